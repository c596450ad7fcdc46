//! Flinch and shake. Each is a turn of the picture alone, kept as degrees about the camera's own axes.

use glam::{Quat, Vec3};

use super::CameraViewpoint;
use crate::base::{DampedSpring, SpringParams, ease};
use crate::settings::{self, FlinchMode};
use crate::sim::{DamageInfo, SkillMastery};

/// Harder hits flinch no further, so that a rifle round does not spin the view.
const MAX_FLINCH_DAMAGE: f32 = 25.0;
const FLINCH_DEGREES_PER_DAMAGE: f32 = 0.5;
const FLINCH_EASING: f32 = 4.0;
const SHAKE_SPRING: SpringParams = SpringParams { stiffness: 75.0, damping: 6.0, follow_rate: 6.0 };
/// Degrees. A heap of grenades must not turn the picture over.
const MAX_DEGREES: f32 = 90.0;
/// After this many seconds nothing is left of either.
const SETTLE_SECONDS: f32 = 8.0;

pub struct ShakeSource {
    pub position: Vec3,
    pub radius: f32,
    /// At its centre.
    pub degrees: f32,
}

/// Who is jolted.
#[derive(Clone, Copy)]
pub struct ShakeReceiver<'a> {
    pub view: CameraViewpoint,
    pub toughness: SkillMastery,
    pub settings: &'a settings::CameraSettings,
}

#[derive(Debug, Default)]
pub struct CameraShake {
    flinch: Vec3,
    pub(super) spring: DampedSpring,
    seconds_since_last: f32,
}

impl ShakeReceiver<'_> {
    /// What a push along `direction` tips the camera about. One from straight above or below nods it.
    fn axis(&self, direction: Vec3) -> Vec3 {
        let axis = Vec3::Y.cross(direction).try_normalize();
        axis.map_or(Vec3::NEG_X, |axis| self.view.rotation.inverse() * axis)
    }
}

impl CameraShake {
    pub fn add_flinch(&mut self, harm: DamageInfo, victim: ShakeReceiver) {
        let degrees = harm.amount.min(MAX_FLINCH_DAMAGE)
            * FLINCH_DEGREES_PER_DAMAGE
            * victim.toughness.reduces_by(0.75)
            * victim.settings.flinch_intensity;
        let allowed = match victim.settings.flinch {
            FlinchMode::Directional => Vec3::ONE,
            FlinchMode::RollOnly => Vec3::Z,
            FlinchMode::Off => Vec3::ZERO,
        };
        self.flinch = add_clamped(self.flinch, victim.axis(harm.direction) * allowed * degrees);
        self.seconds_since_last = 0.0;
    }

    pub fn add_blast(&mut self, blast: ShakeSource, victim: ShakeReceiver) {
        let away = victim.view.position - blast.position;
        let degrees = blast.degrees
            * (1.0 - (away.length() / blast.radius).powi(2)).max(0.0)
            * victim.toughness.reduces_by(0.5)
            * victim.settings.shake_intensity;
        self.spring.displacement =
            add_clamped(self.spring.displacement, victim.axis(away) * degrees);
        self.seconds_since_last = 0.0;
    }

    pub fn update(&mut self, seconds: f32) {
        self.seconds_since_last += seconds;
        if self.seconds_since_last < SETTLE_SECONDS {
            self.flinch = ease(self.flinch, Vec3::ZERO, FLINCH_EASING, seconds);
            self.spring.advance(seconds, SHAKE_SPRING);
        } else {
            (self.flinch, self.spring) = Default::default();
        }
    }

    pub fn rotation(&self) -> Quat {
        let turn = |degrees: Vec3| Quat::from_scaled_axis(degrees.map(f32::to_radians));
        turn(self.flinch) * turn(self.spring.follower)
    }
}

/// What is not finite, as from a server gone wrong, adds nothing.
fn add_clamped(present: Vec3, more: Vec3) -> Vec3 {
    if more.is_finite() { (present + more).clamp_length_max(MAX_DEGREES) } else { present }
}
