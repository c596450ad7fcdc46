//! How what is held moves in the hands: kick, bob, lag, and the change from one carry to another.

use std::f32::consts::{PI, TAU};

use glam::{Affine3A, EulerRot, Quat, Vec2, Vec3};

use super::viewmodel_offsets;
use super::viewmodel_offsets::{HIP, HOLSTERED, LOWERED, RELOADING, SAWING, SPRINTING};
use crate::base::{Rng, ViewAngles, ViewDelta, ease, smoothstep};
use crate::content::GunDef;
use crate::sim::{GestureKind, HeldGun, Pawn, Stance};

const MAX_KICK: ViewDelta = ViewDelta::new(360.0, 90.0);
/// How far a shot drives the gun back, in metres.
const KICKBACK: f32 = 0.03;
const KICKBACK_EASING: f32 = 14.0;
/// The walk covers this many metres in one swing of the gun, which is two steps.
const BOB_METRES: f32 = 4.2;
const BOB_SIZE: Vec2 = Vec2::new(0.009, 0.006);
/// The share of a turn by which the gun falls behind, and the most that it does, in degrees.
const LAG_SHARE: f32 = 0.12;
const MAX_LAG: f32 = 3.0;
const CARRY_EASING: f32 = 10.0;
/// The share of the gun's own movement that is left with the sight up.
const AIMED_MOTION_SHARE: f32 = 0.1;

/// The most that a repeating weapon shakes, in metres, and how often it changes its way.
const SHAKE: f32 = 0.05;
const SHAKES_PER_SECOND: f32 = 30.0;
const SHAKE_EASING: f32 = 14.0;

/// What the rig needs to know of what is held.
#[derive(Clone, Copy, Debug)]
pub struct ViewmodelPoseInput {
    pub hip_position: Vec3,
    /// The point of the model that is at the eye with the sight up.
    pub eye: Vec3,
    pub aim_alpha: f32,
    /// With how far through it is.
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
    /// From 0 standing still to about 1.5 sprinting.
    bob_strength: f32,
    sprinting: f32,
    reloading: f32,
    holstered: f32,
    /// How far a gun has come down against a wall.
    lowered: f32,
    sawing: f32,
    shake: Vec3,
    /// Seconds of sawing.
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

    /// `bob` is the player's setting.
    pub fn update(
        &mut self,
        seconds: f32,
        pawn: &Pawn,
        gun: Option<&GunDef>,
        look: ViewAngles,
        bob: f32,
    ) {
        let (return_speed, snappiness) = gun
            .map_or((CARRY_EASING, CARRY_EASING), |it| (it.kick.return_speed, it.kick.snappiness));
        self.kick_target = ease(self.kick_target, ViewDelta::ZERO, return_speed, seconds);
        self.kick = ease(self.kick, self.kick_target, snappiness, seconds);
        self.kickback = ease(self.kickback, 0.0, KICKBACK_EASING, seconds);

        let turned = self.last_look.replace(look).map_or(ViewDelta::ZERO, |last| look - last);
        let lag = (self.lag - turned * LAG_SHARE).clamp_length_max(MAX_LAG);
        self.lag = ease(lag, ViewDelta::ZERO, CARRY_EASING, seconds);

        let motion = &pawn.motion;
        let speed = if motion.on_ground() { motion.velocity.length() } else { 0.0 };
        self.bob_phase = (self.bob_phase + speed * seconds / BOB_METRES * TAU) % TAU;
        self.bob_strength =
            ease(self.bob_strength, bob * speed / Stance::Stand.speed(), CARRY_EASING, seconds);
        self.update_pose_weights(seconds, pawn);
    }

    fn update_pose_weights(&mut self, seconds: f32, pawn: &Pawn) {
        let stance = pawn.motion.stance;
        let saws = pawn.gesture.is_some_and(|it| it.kind == GestureKind::Saw);
        let reloads = pawn.weapon().is_some_and(HeldGun::is_reloading);
        let weights = [
            (&mut self.sprinting, stance == Stance::Sprint && !reloads),
            (&mut self.reloading, reloads),
            (&mut self.holstered, stance.needs_both_hands()),
            (&mut self.sawing, saws),
        ];
        for (weight, applies) in weights {
            *weight = ease(*weight, f32::from(applies), CARRY_EASING, seconds);
        }
        let is_carried = pawn.weapon().is_some() && !pawn.is_busy() && stance != Stance::Sprint;
        let lowered = if is_carried { pawn.aim.lowered } else { 0.0 };
        self.lowered = ease(self.lowered, lowered, CARRY_EASING, seconds);
        self.shake_clock = if saws { self.shake_clock + seconds } else { 0.0 };
        let jolt = Rng::keyed(&[(self.shake_clock * SHAKES_PER_SECOND) as u64]).in_cube() * SHAKE;
        self.shake = ease(self.shake, jolt * f32::from(saws), SHAKE_EASING, seconds);
    }

    /// From 0 to 1: how far what is held has been put away.
    pub fn holstered(&self) -> f32 {
        self.holstered
    }

    /// How far the eye is off the sight's axis, in degrees.
    pub fn misalignment(&self) -> ViewDelta {
        self.kick + self.lag * 0.3
    }

    /// The model in the camera's space.
    pub fn pose(&self, grasp: ViewmodelPoseInput) -> Affine3A {
        let aimed = smoothstep(0.0, 1.0, grasp.aim_alpha);
        let gesture =
            grasp.gesture.map(|(kind, progress)| viewmodel_offsets::gesture_offset(kind, progress));
        let viewmodel_offsets::ViewmodelOffset { translation: shift, rotation: turn } = HIP
            + SPRINTING * self.sprinting
            + RELOADING * self.reloading
            + HOLSTERED * self.holstered
            + LOWERED * self.lowered
            + SAWING * self.sawing
            + gesture.unwrap_or_default();

        let swing = Vec2::new(self.bob_phase.sin(), (2.0 * self.bob_phase + PI / 2.0).sin());
        let loose_shift = (swing * BOB_SIZE * self.bob_strength).extend(self.kickback) + self.shake;
        let wobble = self.kick + self.lag;
        let loose_turn = Vec3::new(-wobble.y, -wobble.x, 0.0);
        let looseness = 1.0 + (AIMED_MOTION_SHARE - 1.0) * aimed;

        let position =
            (grasp.hip_position + shift).lerp(-grasp.eye, aimed) + loose_shift * looseness;
        let turn = (turn * (1.0 - aimed) + loose_turn * looseness.max(0.4)).map(f32::to_radians);
        Affine3A::from_rotation_translation(
            Quat::from_euler(EulerRot::YXZ, turn.y, turn.x, turn.z),
            position,
        )
    }
}
