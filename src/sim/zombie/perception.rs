//! Zombie sight: how far off, and in which directions, a zombie notices a player.

use glam::Vec3;

use super::ChaseTarget;
use crate::base::{PlayerId, TimeOfDay, smoothstep, yaw_rotation};
use crate::content::FiringPosture;
use crate::sim::{Actor, CollisionSpace, Smoke, Stance, VehicleId};

/// Somebody who stands in daylight is seen from this many metres.
const SIGHT_RANGE: f32 = 28.0;
/// At night the range shrinks to this share.
const DARKNESS: f32 = 0.3;
/// Within this many metres, a zombie needs neither light nor to face its prey.
const TOUCH_RANGE: f32 = 1.8;
/// This is the cosine of half of a zombie's field of view.
const CONE: f32 = 0.2;
const EYE_HEIGHT: f32 = 1.65;

/// Returns the distance from which a player can be seen. One who `is_lit` carries a lamp or stands by one.
pub fn detection_range(stance: Stance, time: TimeOfDay, is_lit: bool) -> f32 {
    let day = smoothstep(7.5, 6.0, (time.hours() - 12.0).abs());
    let light = if is_lit { 1.0 } else { DARKNESS + (1.0 - DARKNESS) * day };
    let exposure = match stance.posture() {
        FiringPosture::Standing => 1.0,
        FiringPosture::Crouching => 0.55,
        FiringPosture::Prone => 0.25,
    };
    SIGHT_RANGE * light * exposure
}

/// A living player outside any safezone.
#[derive(Clone, Copy)]
pub struct ZombiePrey {
    pub id: PlayerId,
    pub feet: Vec3,
    pub eye: Vec3,
    pub detection_range: f32,
    pub velocity: Vec3,
    pub height: f32,
    /// The player stands on this vehicle, or sits in it, and then it takes the attacks for them.
    pub vehicle: Option<VehicleId>,
    pub is_seated: bool,
}

impl ZombiePrey {
    pub fn chase_target(&self) -> ChaseTarget {
        ChaseTarget { feet: self.feet, height: self.height }
    }

    /// Prey that `is_chased` is not lost by turning or by crouching.
    pub fn is_seen_by(
        &self,
        zombie: &Actor,
        is_chased: bool,
        space: &CollisionSpace,
        smoke: &Smoke,
    ) -> bool {
        let (direction, distance) = (self.feet - zombie.position).normalize_and_length();
        let is_ahead = direction.dot(yaw_rotation(zombie.yaw) * Vec3::NEG_Z) > CONE;
        let is_near = if is_chased {
            distance < self.detection_range + SIGHT_RANGE / 2.0
        } else {
            distance < TOUCH_RANGE || (is_ahead && distance < self.detection_range)
        };
        let eye = zombie.position + Vec3::Y * EYE_HEIGHT;
        is_near && !smoke.hides(eye, self.eye) && space.has_line_of_sight(eye, self.eye)
    }
}
