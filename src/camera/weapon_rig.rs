//! How what is held moves in the hands: kick, bob, lag, and the change from one carry to another.

use std::f32::consts::{PI, TAU};

use glam::{Affine3A, EulerRot, Quat, Vec2, Vec3};

use super::carry::{self, HIP, HOLSTERED, LOWERED, RELOADING, SAWING, SPRINTING};
use crate::base::{Look, Rng, Turn, ease, smoothstep};
use crate::content::Gun;
use crate::sim::{Move, Pawn, Stance, Weapon};

const LARGEST_KICK: Turn = Turn::new(360.0, 90.0);
/// How far a shot drives the gun back, in metres.
const SHOVE: f32 = 0.03;
const SHOVE_EASING: f32 = 14.0;
/// The walk covers this many metres in one swing of the gun, which is two steps.
const BOB_METRES: f32 = 4.2;
const BOB_SIZE: Vec2 = Vec2::new(0.009, 0.006);
/// The share of a turn by which the gun falls behind, and the most that it does, in degrees.
const LAG_SHARE: f32 = 0.12;
const LARGEST_LAG: f32 = 3.0;
const CARRY_EASING: f32 = 10.0;
/// The share of the gun's own movement that is left with the sight up.
const AIMED_LOOSENESS: f32 = 0.1;

/// The most that a repeating weapon shakes, in metres, and how often it changes its way.
const SHAKE: f32 = 0.05;
const SHAKES_A_SECOND: f32 = 30.0;
const SHAKE_EASING: f32 = 14.0;

/// What the rig needs to know of what is held.
#[derive(Clone, Copy, Debug)]
pub struct Grasp {
    pub hip_position: Vec3,
    /// The point of the model that is at the eye with the sight up.
    pub eye: Vec3,
    pub aim_alpha: f32,
    /// With how far through it is.
    pub gesture: Option<(Move, f32)>,
}

#[derive(Debug, Default)]
pub struct WeaponRig {
    kick: Turn,
    kick_target: Turn,
    shove: f32,
    lag: Turn,
    last_look: Option<Look>,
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

impl WeaponRig {
    /// Starts the gun from below the screen, as when it is drawn.
    pub fn draw(&mut self) {
        self.holstered = 1.0;
    }

    pub fn fire(&mut self, pawn: &Pawn, gun: &Gun) {
        let mut rng = Rng::keyed(&[u64::from(pawn.shots_fired)]);
        let added =
            Turn::new(rng.signed(), rng.signed()) * gun.kick.degrees * pawn.unsteadiness(gun);
        self.kick = (self.kick + added).clamp(-LARGEST_KICK, LARGEST_KICK);
        self.kick_target = self.kick;
        self.shove = SHOVE;
    }

    /// `bob` is the player's setting.
    pub fn update(&mut self, seconds: f32, pawn: &Pawn, gun: Option<&Gun>, look: Look, bob: f32) {
        let (return_speed, snappiness) = gun
            .map_or((CARRY_EASING, CARRY_EASING), |it| (it.kick.return_speed, it.kick.snappiness));
        self.kick_target = ease(self.kick_target, Turn::ZERO, return_speed, seconds);
        self.kick = ease(self.kick, self.kick_target, snappiness, seconds);
        self.shove = ease(self.shove, 0.0, SHOVE_EASING, seconds);

        let turned = self.last_look.replace(look).map_or(Turn::ZERO, |last| look - last);
        let lag = (self.lag - turned * LAG_SHARE).clamp_length_max(LARGEST_LAG);
        self.lag = ease(lag, Turn::ZERO, CARRY_EASING, seconds);

        let motion = &pawn.motion;
        let speed = if motion.on_ground() { motion.velocity.length() } else { 0.0 };
        self.bob_phase = (self.bob_phase + speed * seconds / BOB_METRES * TAU) % TAU;
        self.bob_strength =
            ease(self.bob_strength, bob * speed / Stance::Stand.speed(), CARRY_EASING, seconds);
        self.change_carry(seconds, pawn);
    }

    fn change_carry(&mut self, seconds: f32, pawn: &Pawn) {
        let stance = pawn.motion.stance;
        let saws = pawn.gesture.is_some_and(|it| it.kind == Move::Saw);
        let reloads = pawn.weapon().is_some_and(Weapon::is_reloading);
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
        let jolt = Rng::keyed(&[(self.shake_clock * SHAKES_A_SECOND) as u64]).in_cube() * SHAKE;
        self.shake = ease(self.shake, jolt * f32::from(saws), SHAKE_EASING, seconds);
    }

    /// From 0 to 1: how far what is held has been put away.
    pub fn holstered(&self) -> f32 {
        self.holstered
    }

    /// How far the eye is off the sight's axis, in degrees.
    pub fn misalignment(&self) -> Turn {
        self.kick + self.lag * 0.3
    }

    /// The model in the camera's space.
    pub fn pose(&self, grasp: Grasp) -> Affine3A {
        let aimed = smoothstep(0.0, 1.0, grasp.aim_alpha);
        let gesture = grasp.gesture.map(|(kind, progress)| carry::gesturing(kind, progress));
        let carry::Carry { shift, turn } = HIP
            + SPRINTING * self.sprinting
            + RELOADING * self.reloading
            + HOLSTERED * self.holstered
            + LOWERED * self.lowered
            + SAWING * self.sawing
            + gesture.unwrap_or_default();

        let swing = Vec2::new(self.bob_phase.sin(), (2.0 * self.bob_phase + PI / 2.0).sin());
        let loose_shift = (swing * BOB_SIZE * self.bob_strength).extend(self.shove) + self.shake;
        let wobble = self.kick + self.lag;
        let loose_turn = Vec3::new(-wobble.y, -wobble.x, 0.0);
        let looseness = 1.0 + (AIMED_LOOSENESS - 1.0) * aimed;

        let position =
            (grasp.hip_position + shift).lerp(-grasp.eye, aimed) + loose_shift * looseness;
        let turn = (turn * (1.0 - aimed) + loose_turn * looseness.max(0.4)).map(f32::to_radians);
        Affine3A::from_rotation_translation(
            Quat::from_euler(EulerRot::YXZ, turn.y, turn.x, turn.z),
            position,
        )
    }
}
