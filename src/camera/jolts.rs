//! Flinch and shake. Each is a turn of the picture alone, kept as degrees about the camera's own axes.

use glam::{Quat, Vec3};

use super::Viewpoint;
use crate::base::{Spring, SpringRates, ease};
use crate::settings::{self, Flinch};
use crate::sim::{Harm, Mastery};

/// Harder hits flinch no further, so that a rifle round does not spin the view.
const FLINCH_DAMAGE_CAP: f32 = 25.0;
const FLINCH_DEGREES_PER_DAMAGE: f32 = 0.5;
const FLINCH_EASING: f32 = 4.0;
const SHAKE: SpringRates = SpringRates { stiffness: 75.0, damping: 6.0, following: 6.0 };
/// Degrees. A heap of grenades must not turn the picture over.
const LARGEST: f32 = 90.0;
/// After this many seconds nothing is left of either.
const STILL_AFTER: f32 = 8.0;

pub struct Blast {
    pub at: Vec3,
    pub radius: f32,
    /// At its centre.
    pub degrees: f32,
}

/// Who is jolted.
#[derive(Clone, Copy)]
pub struct Victim<'a> {
    pub view: Viewpoint,
    pub toughness: Mastery,
    pub settings: &'a settings::Camera,
}

#[derive(Debug, Default)]
pub struct Jolts {
    flinch: Vec3,
    pub(super) shake: Spring,
    seconds_since_last: f32,
}

impl Victim<'_> {
    /// What a push along `direction` tips the camera about. One from straight above or below nods it.
    fn axis(&self, direction: Vec3) -> Vec3 {
        let axis = Vec3::Y.cross(direction).try_normalize();
        axis.map_or(Vec3::NEG_X, |axis| self.view.rotation.inverse() * axis)
    }
}

impl Jolts {
    pub fn flinch(&mut self, harm: Harm, victim: Victim) {
        let degrees = harm.amount.min(FLINCH_DAMAGE_CAP)
            * FLINCH_DEGREES_PER_DAMAGE
            * victim.toughness.reduces_by(0.75)
            * victim.settings.flinch_intensity;
        let allowed = match victim.settings.flinch {
            Flinch::Directional => Vec3::ONE,
            Flinch::RollOnly => Vec3::Z,
            Flinch::Off => Vec3::ZERO,
        };
        self.flinch = added(self.flinch, victim.axis(harm.direction) * allowed * degrees);
        self.seconds_since_last = 0.0;
    }

    pub fn shake(&mut self, blast: Blast, victim: Victim) {
        let away = victim.view.position - blast.at;
        let degrees = blast.degrees
            * (1.0 - (away.length() / blast.radius).powi(2)).max(0.0)
            * victim.toughness.reduces_by(0.5)
            * victim.settings.shake_intensity;
        self.shake.displacement = added(self.shake.displacement, victim.axis(away) * degrees);
        self.seconds_since_last = 0.0;
    }

    pub fn update(&mut self, seconds: f32) {
        self.seconds_since_last += seconds;
        if self.seconds_since_last < STILL_AFTER {
            self.flinch = ease(self.flinch, Vec3::ZERO, FLINCH_EASING, seconds);
            self.shake.advance(seconds, SHAKE);
        } else {
            (self.flinch, self.shake) = Default::default();
        }
    }

    pub fn rotation(&self) -> Quat {
        let turn = |degrees: Vec3| Quat::from_scaled_axis(degrees.map(f32::to_radians));
        turn(self.flinch) * turn(self.shake.follower)
    }
}

/// What is not finite, as from a server gone wrong, adds nothing.
fn added(present: Vec3, more: Vec3) -> Vec3 {
    if more.is_finite() { (present + more).clamp_length_max(LARGEST) } else { present }
}
