//! Flinch from hits and shake from blasts. Each rotates only the camera, and is stored as degrees
//! about the camera's own axes.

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
/// The rotation is capped, so that a heap of grenades cannot turn the picture over.
const MAX_DEGREES: f32 = 90.0;
/// Flinch and shake are both reset this many seconds after the last one.
const SETTLE_SECONDS: f32 = 8.0;

/// An explosion that shakes the camera.
pub struct ShakeSource {
    pub position: Vec3,
    pub radius: f32,
    /// The shake has this amplitude at the centre, and none at the radius.
    pub degrees: f32,
}

/// The camera that is shaken, and what scales its response.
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
    /// Returns the camera-space axis that a push along `direction` tips the camera about. A push
    /// from straight above or below pitches it.
    fn axis(&self, direction: Vec3) -> Vec3 {
        let axis = Vec3::Y.cross(direction).try_normalize();
        axis.map_or(Vec3::NEG_X, |axis| self.view.rotation.inverse() * axis)
    }
}

impl CameraShake {
    pub fn add_flinch(&mut self, damage: DamageInfo, receiver: ShakeReceiver) {
        let degrees = damage.amount.min(MAX_FLINCH_DAMAGE)
            * FLINCH_DEGREES_PER_DAMAGE
            * receiver.toughness.reduces_by(0.75)
            * receiver.settings.flinch_intensity;
        let allowed = match receiver.settings.flinch {
            FlinchMode::Directional => Vec3::ONE,
            FlinchMode::RollOnly => Vec3::Z,
            FlinchMode::Off => Vec3::ZERO,
        };
        self.flinch = add_clamped(self.flinch, receiver.axis(damage.direction) * allowed * degrees);
        self.seconds_since_last = 0.0;
    }

    pub fn add_blast(&mut self, blast: ShakeSource, receiver: ShakeReceiver) {
        let away = receiver.view.position - blast.position;
        let degrees = blast.degrees
            * (1.0 - (away.length() / blast.radius).powi(2)).max(0.0)
            * receiver.toughness.reduces_by(0.5)
            * receiver.settings.shake_intensity;
        self.spring.displacement =
            add_clamped(self.spring.displacement, receiver.axis(away) * degrees);
        self.seconds_since_last = 0.0;
    }

    pub fn update(&mut self, seconds: f32) {
        self.seconds_since_last += seconds;
        if self.seconds_since_last < SETTLE_SECONDS {
            self.flinch = ease(self.flinch, Vec3::ZERO, FLINCH_EASING, seconds);
            self.spring.advance(seconds, SHAKE_SPRING);
        } else {
            self.flinch = Vec3::ZERO;
            self.spring = DampedSpring::default();
        }
    }

    pub fn rotation(&self) -> Quat {
        let turn = |degrees: Vec3| Quat::from_scaled_axis(degrees.map(f32::to_radians));
        turn(self.flinch) * turn(self.spring.follower)
    }
}

/// An impulse that is not finite, as from a faulty server, is ignored.
fn add_clamped(current: Vec3, impulse: Vec3) -> Vec3 {
    if impulse.is_finite() { (current + impulse).clamp_length_max(MAX_DEGREES) } else { current }
}
