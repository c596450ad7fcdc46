//! Zombie sight: how far off, and in which directions, a zombie notices a player.

use glam::Vec3;

use super::ChaseTarget;
use crate::base::{PlayerId, yaw_rotation};
use crate::content::FiringPosture;
use crate::sim::{Actor, CollisionSpace, Smoke, Stance, VehicleId};

/// At night a zombie's sight reaches this share as far as by day.
const DARKNESS: f32 = 0.3;
/// In the dark, somebody by a lamp and somebody who carries one are seen these many times as far as by day.
const BY_LAMP: f32 = 1.5;
const WITH_LAMP: f32 = 2.5;
/// Prey that is chased is kept in sight for this many metres more.
const PURSUIT_RANGE: f32 = 14.0;
/// Within this many metres, a zombie needs neither light nor to face its prey.
const TOUCH_RANGE: f32 = 1.8;
/// This is the cosine of half of a zombie's field of view.
const CONE: f32 = 0.2;
pub const EYE_HEIGHT: f32 = 1.65;

/// The light that shows somebody up at night.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Illumination {
    None,
    NearLamp,
    CarriedLamp,
}

/// Returns the share of its sight from which a zombie sees a player. `daylight` is from 0 to 1.
pub fn visibility(stance: Stance, daylight: f32, illumination: Illumination) -> f32 {
    let exposure = match stance.posture() {
        FiringPosture::Standing => 1.0,
        FiringPosture::Crouching => 0.55,
        FiringPosture::Prone => 0.25,
    };
    let in_the_dark = match illumination {
        Illumination::None => DARKNESS * exposure,
        Illumination::NearLamp => BY_LAMP * exposure,
        // A lamp is as bright low down.
        Illumination::CarriedLamp => WITH_LAMP,
    };
    in_the_dark + (exposure - in_the_dark) * daylight
}

/// A living player outside any safezone.
#[derive(Clone, Copy)]
pub struct ZombiePrey {
    pub id: PlayerId,
    pub feet: Vec3,
    pub eye: Vec3,
    /// A zombie sees the player from this share of its sight.
    pub visibility: f32,
    /// A light in the dark catches the eye from any side.
    pub is_shining: bool,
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
        sight: f32,
        is_chased: bool,
        space: &CollisionSpace,
        smoke: &Smoke,
    ) -> bool {
        let (direction, distance) = (self.feet - zombie.position).normalize_and_length();
        let is_ahead = direction.dot(yaw_rotation(zombie.yaw) * Vec3::NEG_Z) > CONE;
        let is_near = if is_chased {
            distance < sight * self.visibility + PURSUIT_RANGE
        } else {
            distance < TOUCH_RANGE
                || ((is_ahead || self.is_shining) && distance < sight * self.visibility)
        };
        let eye = zombie.position + Vec3::Y * EYE_HEIGHT;
        is_near && !smoke.hides(eye, self.eye) && space.has_line_of_sight(eye, self.eye)
    }
}
