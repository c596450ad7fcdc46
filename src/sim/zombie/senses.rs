//! How far off a zombie sees somebody.

use glam::Vec3;

use super::Quarry;
use crate::base::{PlayerId, TimeOfDay, heading, smoothstep};
use crate::content::Posture;
use crate::sim::{Actor, Space, Stance, VehicleId};

/// Metres, for somebody who stands in daylight.
const SIGHT: f32 = 28.0;
const DARKNESS: f32 = 0.3;
/// Within this it needs neither light nor to face them.
const TOUCH: f32 = 1.8;
/// The cosine of half of what it sees.
const CONE: f32 = 0.2;
const EYE_HEIGHT: f32 = 1.65;

/// The distance from which they can be seen. Whoever is `lit` carries a lamp or stands by one.
pub fn conspicuousness(stance: Stance, time: TimeOfDay, is_lit: bool) -> f32 {
    let day = smoothstep(7.5, 6.0, (time.hours() - 12.0).abs());
    let light = if is_lit { 1.0 } else { DARKNESS + (1.0 - DARKNESS) * day };
    SIGHT
        * light
        * match stance.posture() {
            Posture::Standing => 1.0,
            Posture::Crouching => 0.55,
            Posture::Prone => 0.25,
        }
}

/// A living player outside any safezone.
#[derive(Clone, Copy)]
pub struct Prey {
    pub id: PlayerId,
    pub feet: Vec3,
    pub eye: Vec3,
    pub seen_from: f32,
    pub velocity: Vec3,
    pub height: f32,
    /// They sit in this, which then takes the blows for them, or stand on it.
    pub vehicle: Option<VehicleId>,
    pub is_seated: bool,
}

impl Prey {
    pub fn quarry(&self) -> Quarry {
        Quarry { feet: self.feet, height: self.height }
    }

    /// One that `is_chased` is not lost by turning or by crouching.
    pub fn is_seen_by(&self, zombie: &Actor, is_chased: bool, space: &Space) -> bool {
        let (way, distance) = (self.feet - zombie.position).normalize_and_length();
        let is_ahead = way.dot(heading(zombie.yaw) * Vec3::NEG_Z) > CONE;
        let is_near = match is_chased {
            true => distance < self.seen_from + SIGHT / 2.0,
            false => distance < TOUCH || (is_ahead && distance < self.seen_from),
        };
        is_near && space.is_clear(zombie.position + Vec3::Y * EYE_HEIGHT, self.eye)
    }
}
