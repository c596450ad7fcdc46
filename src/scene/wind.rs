//! What the wind does to trees, grass, flags and smoke.

use std::f32::consts::FRAC_PI_2;

use glam::{Affine3A, FloatExt, Quat, Vec3};

use super::{FrameContext, ModelCatalog};
use crate::base::smoothstep;
use crate::render::{EntityId, MAX_BEND, ViewportFrame, WindSway};
use crate::sim::SmokeCloud;

/// The parts with this joint turn downwind about it. They are modelled pointing along +X.
pub const VANE_JOINT: &str = "vane";
/// Leaves stir a little even in still air. A gust then passes this many times a second.
const CALM_BEND: f32 = 0.6;
const CALM_GUST_RATE: f64 = 0.27;
/// Plants bend no further past this many metres a second, at which gusts come this much oftener.
const GALE_SPEED: f32 = 18.0;
const GALE_GUST_RATE: f32 = 0.6;
/// A flag hangs this many radians below level in still air, and stands out from this speed.
const MAX_DROOP: f32 = 1.2;
const FLYING_SPEED: f32 = 8.0;

#[derive(Default)]
pub struct WindAnimation {
    /// The gusts that have passed beyond a calm's. They are summed, so a rising wind never jumps.
    extra_gusts: f64,
}

impl WindAnimation {
    pub fn update(&mut self, seconds: f32, context: &FrameContext) {
        self.extra_gusts += f64::from(seconds * GALE_GUST_RATE * strength(context));
    }

    pub fn sway(&self, context: &FrameContext) -> WindSway {
        let bend = CALM_BEND.lerp(MAX_BEND, strength(context));
        WindSway {
            bend: context.client.weather.wind.direction() * bend,
            phase: (context.seconds * CALM_GUST_RATE + self.extra_gusts).fract() as f32,
        }
    }
}

fn strength(context: &FrameContext) -> f32 {
    (context.client.weather.wind.speed / GALE_SPEED).min(1.0)
}

pub fn velocity(context: &FrameContext) -> Vec3 {
    context.client.weather.wind.velocity_3d()
}

/// Returns the velocity at which smoke and dust drift.
pub fn smoke_drift(context: &FrameContext) -> Vec3 {
    velocity(context) * SmokeCloud::WIND_SHARE
}

/// Adds the cloth of flags and windsocks.
pub fn add_vanes(context: &FrameContext, catalog: &ModelCatalog, frame: &mut ViewportFrame) {
    let wind = context.client.weather.wind;
    let flying = smoothstep(0.0, FLYING_SPEED, wind.speed);
    for (index, (model, prop)) in catalog.vanes.iter().enumerate() {
        let wave = |rate: f64| (context.seconds * rate + index as f64).sin() as f32 * flying;
        let downwind = -(wind.bearing - prop.yaw).to_radians() - FRAC_PI_2;
        let turn = Quat::from_rotation_y(downwind + 0.1 * wave(3.1) + 0.04 * wave(9.7))
            * Quat::from_rotation_z(-MAX_DROOP * (1.0 - flying.sqrt()) + 0.04 * wave(5.3));
        let vane =
            catalog.joint_instances(model, VANE_JOINT, prop.transform(), Affine3A::from_quat(turn));
        frame.entities.add(EntityId::new("vane", index)).extend(vane);
    }
}
