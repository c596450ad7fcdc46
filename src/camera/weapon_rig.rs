//! How the gun moves in the hands: kick, bob, lag, and the carries for sprinting and reloading.

use std::f32::consts::{PI, TAU};

use glam::{Affine3A, EulerRot, Quat, Vec2, Vec3};

use crate::base::{Look, Rng, Turn, ease, smoothstep};
use crate::content::Gun;
use crate::sim::{Pawn, Stance};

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

/// A shift in metres, and a turn in degrees: up, left and anticlockwise.
type Carry = (Vec3, Vec3);
const HIP: Carry = (Vec3::ZERO, Vec3::new(1.0, 5.0, -5.0));
const SPRINTING: Carry = (Vec3::new(-0.03, -0.03, 0.02), Vec3::new(-12.0, 36.0, 14.0));
const RELOADING: Carry = (Vec3::new(-0.03, 0.035, 0.0), Vec3::new(13.0, 17.0, -27.0));
const HOLSTERED: Carry = (Vec3::new(0.02, -0.2, 0.08), Vec3::new(-38.0, 14.0, 0.0));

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
    holstered: f32,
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
    pub fn update(&mut self, seconds: f32, pawn: &Pawn, gun: &Gun, look: Look, bob: f32) {
        self.kick_target = ease(self.kick_target, Turn::ZERO, gun.kick.return_speed, seconds);
        self.kick = ease(self.kick, self.kick_target, gun.kick.snappiness, seconds);
        self.shove = ease(self.shove, 0.0, SHOVE_EASING, seconds);

        let turned = self.last_look.replace(look).map_or(Turn::ZERO, |last| look - last);
        let lag = (self.lag - turned * LAG_SHARE).clamp_length_max(LARGEST_LAG);
        self.lag = ease(lag, Turn::ZERO, CARRY_EASING, seconds);

        let motion = &pawn.motion;
        let speed = if motion.on_ground() { motion.velocity.length() } else { 0.0 };
        self.bob_phase = (self.bob_phase + speed * seconds / BOB_METRES * TAU) % TAU;
        self.bob_strength =
            ease(self.bob_strength, bob * speed / Stance::Stand.speed(), CARRY_EASING, seconds);
        self.sprinting =
            ease(self.sprinting, f32::from(motion.stance == Stance::Sprint), CARRY_EASING, seconds);
        self.holstered = ease(self.holstered, 0.0, CARRY_EASING, seconds);
    }

    /// How far the eye is off the sight's axis, in degrees.
    pub fn misalignment(&self) -> Turn {
        self.kick + self.lag * 0.3
    }

    /// The gun in the camera's space. With the sight up, the model's point `eye` is at the origin.
    /// `reload` runs from 0 to 1.
    pub fn pose(&self, gun: &Gun, eye: Vec3, aim_alpha: f32, reload: f32) -> Affine3A {
        let aimed = smoothstep(0.0, 1.0, aim_alpha);
        let reloading = smoothstep(0.0, 0.15, reload) * smoothstep(1.0, 0.85, reload);
        let carries = [
            (HIP, 1.0),
            (SPRINTING, self.sprinting),
            (RELOADING, reloading),
            (HOLSTERED, self.holstered),
        ];
        let (shift, turn) =
            carries.iter().fold((Vec3::ZERO, Vec3::ZERO), |sum, ((shift, turn), weight)| {
                (sum.0 + *shift * *weight, sum.1 + *turn * *weight)
            });

        let swing = Vec2::new(self.bob_phase.sin(), (2.0 * self.bob_phase + PI / 2.0).sin());
        let loose_shift = (swing * BOB_SIZE * self.bob_strength).extend(self.shove);
        let wobble = self.kick + self.lag;
        let loose_turn = Vec3::new(-wobble.y, -wobble.x, 0.0);
        let looseness = 1.0 + (AIMED_LOOSENESS - 1.0) * aimed;

        let position = (gun.hip_position + shift).lerp(-eye, aimed) + loose_shift * looseness;
        let turn = (turn * (1.0 - aimed) + loose_turn * looseness.max(0.4)).map(f32::to_radians);
        Affine3A::from_rotation_translation(
            Quat::from_euler(EulerRot::YXZ, turn.y, turn.x, turn.z),
            position,
        )
    }
}
