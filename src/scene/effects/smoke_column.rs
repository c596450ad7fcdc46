//! A column of smoke that never ends. Its puffs are a function of the time, so it keeps no state.

use std::f32::consts::TAU;

use glam::{Vec3, Vec4};

use crate::base::{Rng, smoothstep};
use crate::content::model::SmokeColumnDef;
use crate::render::{EffectSprite, SpriteShape};
use crate::scene::FrameContext;

const PUFFS: u8 = 26;
/// Smoke rises at about this many metres a second.
const RISE: f32 = 2.4;
/// A puff starts with a radius of this many metres, and gains this much for each metre that it rises.
const FIRST_RADIUS: f32 = 0.3;
const SPREAD: f32 = 0.085;
/// The wind bends the column by this share of its speed.
const WIND_SHARE: f32 = 0.2;
const OPACITY: f32 = 0.55;
/// A roof that is nearer than this many metres keeps the smoke in, and none is drawn.
const ROOF_HEIGHT: f32 = 12.0;

/// `light` falls on the smoke.
pub fn add(
    column: &SmokeColumnDef,
    light: Vec3,
    context: &FrameContext,
    sprites: &mut Vec<EffectSprite>,
) {
    let client = context.client;
    let above = column.at + Vec3::Y;
    if client.space.crosses_solid(above, above + Vec3::Y * ROOF_HEIGHT) {
        return;
    }
    let lifetime = column.height / RISE;
    let lean = client.weather.wind.velocity_3d() * WIND_SHARE / RISE;
    let first = sprites.len();
    for puff in 0..PUFFS {
        let lives = context.seconds / f64::from(lifetime) + f64::from(puff) / f64::from(PUFFS);
        let share = lives.fract() as f32;
        let mut rng = Rng::keyed(&[puff.into(), lives as u64]);
        // Young puffs are small, so they rise slowly and stay close together.
        let height = column.height * share.powf(1.8);
        let radius = FIRST_RADIUS + SPREAD * height;
        let opacity = OPACITY * smoothstep(0.0, 0.04, share) * smoothstep(1.0, 0.6, share);
        sprites.push(EffectSprite {
            shape: SpriteShape::Smoke {
                angle: rng.unit() * TAU + share * rng.signed(),
                seed: rng.unit(),
            },
            position: column.at + (Vec3::Y + lean * share) * height + rng.in_cube() * radius * 0.4,
            radius: radius * rng.between(0.9, 1.3),
            color: Vec4::from((column.rgb.to_linear() * light, 1.0)) * opacity,
            heat: 0.0,
        });
    }
    // Blending needs the furthest first.
    let distance =
        |sprite: &EffectSprite| sprite.position.distance_squared(context.camera.viewpoint.position);
    sprites[first..].sort_unstable_by(|a, b| distance(b).total_cmp(&distance(a)));
}
