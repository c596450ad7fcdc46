//! The eye's adaptation to a dim room. It goes by the walls around the eye and not by the picture, so it
//! is the same on every tier, and no lamp can fool it.

use glam::{FloatExt, Vec3};

use crate::base::{ease, smoothstep, yaw_rotation};
use crate::scene::FrameContext;

/// Deep indoors the picture is this many times as bright by day, and by night.
const MAX_GAINS: [f32; 2] = [2.6, 1.15];
/// The eye opens and closes at these rates, per second.
const OPENING_RATE: f32 = 1.1;
const CLOSING_RATE: f32 = 2.2;
/// Walls within this many metres count.
const RANGE: f32 = 24.0;
/// While looking out of a door, the eye opens only this share of the way.
const LOOKING_OUT: f32 = 0.35;
/// An eye that jumps by this many metres starts out adapted.
const MAX_STEP: f32 = 5.0;

#[derive(Default)]
pub struct EyeAdaptation {
    /// How far the eye has opened, from 0 to 1.
    opening: f32,
    last_eye: Vec3,
}

impl EyeAdaptation {
    pub fn update(&mut self, seconds: f32, context: &FrameContext) {
        let viewpoint = context.camera.viewpoint;
        let eye = viewpoint.position;
        let is_blocked = |direction: Vec3| {
            f32::from(context.client.space.crosses_solid(eye, eye + direction.normalize() * RANGE))
        };
        let mut wanted = is_blocked(Vec3::Y);
        if wanted > 0.0 {
            let around = |step: u8| yaw_rotation(f32::from(step) * 45.0) * Vec3::new(0.0, 0.5, 1.0);
            let enclosure = (0..8).map(around).map(is_blocked).sum::<f32>() / 8.0;
            let ahead = |aside: f32| viewpoint.rotation * Vec3::new(aside, 0.05, -1.0);
            let facing_in = [-0.4, 0.0, 0.4].map(ahead).map(is_blocked).iter().sum::<f32>() / 3.0;
            wanted = smoothstep(0.4, 0.9, enclosure) * LOOKING_OUT.lerp(1.0, facing_in);
        }
        let rate = if wanted > self.opening { OPENING_RATE } else { CLOSING_RATE };
        let has_jumped = std::mem::replace(&mut self.last_eye, eye).distance(eye) > MAX_STEP;
        self.opening = if has_jumped { wanted } else { ease(self.opening, wanted, rate, seconds) };
    }

    /// `night` is from 0 to 1.
    pub fn gain(&self, night: f32) -> f32 {
        MAX_GAINS[0].lerp(MAX_GAINS[1], night).powf(self.opening)
    }
}
