//! A mythic's particles. Where each is follows from the time alone, so they need no pool.

use std::f32::consts::TAU;

use glam::Vec3;

use super::costume::Aura;
use crate::base::Rng;
use crate::content::Drift;
use crate::render::{Sprite, SpriteShape};

const MOTES: u32 = 16;
const LIFETIME: f64 = 1.7;
/// In metres.
const MOTE_RADIUS: f32 = 0.05;
const TRAVEL: f32 = 0.32;
const LEEWAY: f32 = 0.06;
const BRIGHTNESS: f32 = 5.0;

pub struct Mote {
    pub position: Vec3,
    /// In linear light.
    pub color: Vec3,
    /// From 0 to 1.
    pub strength: f32,
}

impl Aura<'_> {
    /// `scale` shortens their way.
    pub fn motes(&self, seconds: f64, scale: f32) -> impl Iterator<Item = Mote> + use<> {
        let place = self.place;
        let extent = self.extent + LEEWAY * scale;
        let drift = self.mythic.drift;
        let [young, old] = self.mythic.rgb.map(|color| color.linear());
        (0..MOTES).map(move |index| {
            let lives = seconds / LIFETIME + f64::from(index) / f64::from(MOTES);
            let age = lives.fract().abs() as f32;
            let mut rng = Rng::keyed(&[index.into(), lives as u64]);
            let start = rng.in_cube() * 0.8;
            let (sin, cos) = ((rng.unit() + age * 0.6) * TAU).sin_cos();
            let (on_it, rise) = match drift {
                Drift::Rise => (start, age),
                Drift::Fall => (start, 0.7 - age),
                Drift::Circle => (Vec3::new(sin, start.y, cos), 0.1 * sin),
            };
            let position = place.transform_point3(on_it * extent)
                + Vec3::new(sin * 0.1, rise, cos * 0.1) * TRAVEL * scale;
            Mote { position, color: young.lerp(old, age), strength: 4.0 * age * (1.0 - age) }
        })
    }

    /// `scale` makes them smaller, for a gun at the eye.
    pub fn sprites(&self, seconds: f64, scale: f32) -> impl Iterator<Item = Sprite> + use<> {
        self.motes(seconds, scale).map(move |mote| Sprite {
            shape: SpriteShape::Glow,
            position: mote.position,
            radius: MOTE_RADIUS * scale,
            color: (mote.color * mote.strength * BRIGHTNESS).extend(0.0),
            heat: 0.0,
        })
    }
}
