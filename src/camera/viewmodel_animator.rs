//! Procedural animation of the first-person viewmodel: kick, bob, lag, and blends between poses.

use std::f32::consts::{PI, TAU};

use glam::{Affine3A, EulerRot, Quat, Vec2, Vec3};

use super::viewmodel_offsets::{
    HIP, HOLSTERED, LOWERED, RELOADING, SAWING, SPRINTING, gesture_offset,
};
use crate::base::{Rng, ViewAngles, ViewDelta, ease, smoothstep};
use crate::content::GunDef;
use crate::sim::{GestureKind, HeldGun, Pawn, Stance};

const MAX_KICK: ViewDelta = ViewDelta::new(360.0, 90.0);
/// A shot drives the gun back by this many metres.
const KICKBACK: f32 = 0.03;
const KICKBACK_EASING: f32 = 14.0;
/// One cycle of bob, which is two steps, takes this many metres of walking.
const BOB_METRES: f32 = 4.2;
const BOB_SIZE: Vec2 = Vec2::new(0.009, 0.006);
/// The gun lags behind a turn by this share of it.
const LAG_SHARE: f32 = 0.12;
/// The lag is capped at this many degrees.
const MAX_LAG: f32 = 3.0;
const POSE_EASING: f32 = 10.0;
/// Aiming down the sight leaves this share of the gun's own motion.
const AIMED_MOTION_SHARE: f32 = 0.1;

/// A running chainsaw shakes by up to this many metres.
const SAW_SHAKE: f32 = 0.05;
const SHAKES_PER_SECOND: f32 = 30.0;
const SHAKE_EASING: f32 = 14.0;

/// The facts about the held item that its pose depends on.
#[derive(Clone, Copy, Debug)]
pub struct ViewmodelPoseInput {
    pub hip_position: Vec3,
    /// This point of the model is at the eye when the sight is raised.
    pub eye: Vec3,
    pub aim_alpha: f32,
    /// The current gesture, and its progress from 0 to 1.
    pub gesture: Option<(GestureKind, f32)>,
}

#[derive(Debug, Default)]
pub struct ViewmodelAnimator {
    kick: ViewDelta,
    kick_target: ViewDelta,
    kickback: f32,
    lag: ViewDelta,
    last_look: Option<ViewAngles>,
    bob_phase: f32,
    /// The bob's amplitude goes from 0 standing still to about 1.5 sprinting.
    bob_strength: f32,
    /// This and the next four are the blend weights of poses, from 0 to 1.
    sprinting: f32,
    reloading: f32,
    holstered: f32,
    /// A gun is lowered against a wall.
    lowered: f32,
    sawing: f32,
    shake: Vec3,
    /// The chainsaw has been running for this many seconds.
    shake_clock: f32,
}

impl ViewmodelAnimator {
    /// Starts the gun from below the screen, as when it is drawn.
    pub fn start_raise(&mut self) {
        self.holstered = 1.0;
    }

    pub fn fire(&mut self, pawn: &Pawn, gun: &GunDef) {
        let mut rng = Rng::keyed(&[u64::from(pawn.shots_fired)]);
        let added =
            ViewDelta::new(rng.signed(), rng.signed()) * gun.kick.degrees * pawn.recoil_factor(gun);
        self.kick = (self.kick + added).clamp(-MAX_KICK, MAX_KICK);
        self.kick_target = self.kick;
        self.kickback = KICKBACK;
    }

    /// `bob` is the player's setting for the bob's strength.
    pub fn update(
        &mut self,
        seconds: f32,
        pawn: &Pawn,
        gun: Option<&GunDef>,
        look: ViewAngles,
        bob: f32,
    ) {
        let return_speed = gun.map_or(POSE_EASING, |gun| gun.kick.return_speed);
        let snappiness = gun.map_or(POSE_EASING, |gun| gun.kick.snappiness);
        self.kick_target = ease(self.kick_target, ViewDelta::ZERO, return_speed, seconds);
        self.kick = ease(self.kick, self.kick_target, snappiness, seconds);
        self.kickback = ease(self.kickback, 0.0, KICKBACK_EASING, seconds);

        let turned = self.last_look.replace(look).map_or(ViewDelta::ZERO, |last| look - last);
        let lag = (self.lag - turned * LAG_SHARE).clamp_length_max(MAX_LAG);
        self.lag = ease(lag, ViewDelta::ZERO, POSE_EASING, seconds);

        let motion = &pawn.motion;
        let speed =
            if motion.on_ground() && pawn.ride.is_none() { motion.velocity.length() } else { 0.0 };
        self.bob_phase = (self.bob_phase + speed * seconds / BOB_METRES * TAU) % TAU;
        self.bob_strength =
            ease(self.bob_strength, bob * speed / Stance::Stand.speed(), POSE_EASING, seconds);
        self.update_pose_weights(seconds, pawn);
    }

    fn update_pose_weights(&mut self, seconds: f32, pawn: &Pawn) {
        let stance = pawn.motion.stance;
        let saws = pawn.gesture.is_some_and(|gesture| gesture.kind == GestureKind::Saw);
        let reloads = pawn.weapon().is_some_and(HeldGun::is_reloading);
        let weights = [
            (&mut self.sprinting, stance == Stance::Sprint && !reloads),
            (&mut self.reloading, reloads),
            (&mut self.holstered, !pawn.has_free_hands()),
            (&mut self.sawing, saws),
        ];
        for (weight, applies) in weights {
            *weight = ease(*weight, f32::from(applies), POSE_EASING, seconds);
        }
        let is_carried = pawn.weapon().is_some() && !pawn.is_busy() && stance != Stance::Sprint;
        let lowered = if is_carried { pawn.aim.lowered } else { 0.0 };
        self.lowered = ease(self.lowered, lowered, POSE_EASING, seconds);
        self.shake_clock = if saws { self.shake_clock + seconds } else { 0.0 };
        let jolt =
            Rng::keyed(&[(self.shake_clock * SHAKES_PER_SECOND) as u64]).in_cube() * SAW_SHAKE;
        self.shake = ease(self.shake, jolt * f32::from(saws), SHAKE_EASING, seconds);
    }

    /// Returns how far the held item has been put away, from 0 to 1.
    pub fn holstered(&self) -> f32 {
        self.holstered
    }

    /// Returns how far the eye is off the sight's axis, in degrees.
    pub fn misalignment(&self) -> ViewDelta {
        self.kick + self.lag * 0.3
    }

    /// Returns the model's transform in camera space.
    pub fn pose(&self, input: ViewmodelPoseInput) -> Affine3A {
        let aimed = smoothstep(0.0, 1.0, input.aim_alpha);
        let gesture = input.gesture.map(|(kind, progress)| gesture_offset(kind, progress));
        let offset = HIP
            + SPRINTING * self.sprinting
            + RELOADING * self.reloading
            + HOLSTERED * self.holstered
            + LOWERED * self.lowered
            + SAWING * self.sawing
            + gesture.unwrap_or_default();

        let swing = Vec2::new(self.bob_phase.sin(), (2.0 * self.bob_phase + PI / 2.0).sin());
        let sway_translation =
            (swing * BOB_SIZE * self.bob_strength).extend(self.kickback) + self.shake;
        let wobble = self.kick + self.lag;
        let sway_rotation = Vec3::new(-wobble.y, -wobble.x, 0.0);
        let sway_weight = 1.0 + (AIMED_MOTION_SHARE - 1.0) * aimed;

        let position = (input.hip_position + offset.translation).lerp(-input.eye, aimed)
            + sway_translation * sway_weight;
        let angles = (offset.rotation * (1.0 - aimed) + sway_rotation * sway_weight.max(0.4))
            .map(f32::to_radians);
        Affine3A::from_rotation_translation(
            Quat::from_euler(EulerRot::YXZ, angles.y, angles.x, angles.z),
            position,
        )
    }
}
