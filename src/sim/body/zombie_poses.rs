//! How each kind of zombie stands, moves, strikes and staggers. Each keeps an outline of its own.

use glam::{FloatExt, Quat, Vec3};

use super::on_foot::Carriage;
use super::pose::{sided, tipped};
use super::{BodyPose, Footwork, LimbTarget, Physique, SIDES, Stride};
use crate::base::smoothstep;
use crate::sim::{Actor, ZombieKind};

/// A blow lands at 0.42 of the swing. It is wound up until the first of these shares, and falls until the second.
const WOUND_UP: f32 = 0.3;
const STRUCK: f32 = 0.43;

/// A pose that a zombie's gait and its attack are both blended from. Angles are in degrees.
#[derive(Clone, Copy)]
struct Posture {
    crouch: f32,
    bow: f32,
    twist: f32,
    /// The right arm and the left go forward, go outward and bend by these.
    arms: [Vec3; 2],
}

const fn posture(crouch: f32, bow: f32, twist: f32, right: [f32; 3], left: [f32; 3]) -> Posture {
    Posture { crouch, bow, twist, arms: [Vec3::from_array(right), Vec3::from_array(left)] }
}

impl Posture {
    fn lerp(self, other: Self, share: f32) -> Self {
        Self {
            crouch: self.crouch.lerp(other.crouch, share),
            bow: self.bow.lerp(other.bow, share),
            twist: self.twist.lerp(other.twist, share),
            arms: [0, 1].map(|index| self.arms[index].lerp(other.arms[index], share)),
        }
    }
}

struct ZombieStyle {
    idle: Posture,
    chasing: Posture,
    wound_up: Posture,
    struck: Posture,
    /// With each step the arms swing, and the chest rolls, by these degrees.
    arm_swing: f32,
    roll: f32,
    /// The head is tipped back, turned and rolled by these degrees.
    head: Vec3,
    limp: f32,
}

/// A walker is upright and lopsided, drags a foot, and reaches ahead.
const WALKER: ZombieStyle = ZombieStyle {
    idle: posture(0.02, 13.0, 8.0, [14.0, 5.0, 8.0], [34.0, 3.0, 52.0]),
    chasing: posture(0.03, 17.0, 6.0, [104.0, 5.0, 12.0], [84.0, 9.0, 30.0]),
    wound_up: posture(0.0, -14.0, -18.0, [150.0, 26.0, 42.0], [128.0, 30.0, 50.0]),
    struck: posture(0.13, 36.0, 14.0, [92.0, 0.0, 14.0], [80.0, 0.0, 20.0]),
    arm_swing: 7.0,
    roll: 6.0,
    head: Vec3::new(-6.0, 8.0, -20.0),
    limp: 0.72,
};

/// A runner is bent double, with its arms swept out behind it.
const RUNNER: ZombieStyle = ZombieStyle {
    idle: posture(0.24, 52.0, 0.0, [56.0, 20.0, 38.0], [44.0, 24.0, 50.0]),
    chasing: posture(0.1, 58.0, 0.0, [-22.0, 40.0, 22.0], [-22.0, 40.0, 22.0]),
    wound_up: posture(0.3, 34.0, -42.0, [10.0, 115.0, 50.0], [80.0, 25.0, 50.0]),
    struck: posture(0.08, 44.0, 38.0, [125.0, -8.0, 10.0], [-10.0, 40.0, 40.0]),
    arm_swing: 20.0,
    roll: 3.0,
    head: Vec3::new(4.0, 0.0, 9.0),
    limp: 0.0,
};

/// A brute is as wide as a door, rolls from foot to foot, and brings both fists down.
const BRUTE: ZombieStyle = ZombieStyle {
    idle: posture(0.04, 13.0, 0.0, [12.0, 15.0, 22.0], [12.0, 15.0, 22.0]),
    chasing: posture(0.05, 21.0, 0.0, [16.0, 22.0, 36.0], [16.0, 22.0, 36.0]),
    wound_up: posture(0.0, -16.0, 0.0, [150.0, 10.0, 58.0], [150.0, 10.0, 58.0]),
    struck: posture(0.24, 46.0, 0.0, [96.0, -6.0, 12.0], [96.0, -6.0, 12.0]),
    arm_swing: 20.0,
    roll: 8.0,
    head: Vec3::new(-4.0, 0.0, 0.0),
    limp: 0.0,
};

/// A screamer drifts upright with its arms hanging, and throws them wide to scream.
const SCREAMER: ZombieStyle = ZombieStyle {
    idle: posture(0.0, 2.0, 0.0, [4.0, 4.0, 6.0], [4.0, 4.0, 6.0]),
    chasing: posture(0.02, 8.0, 0.0, [12.0, 24.0, 14.0], [12.0, 24.0, 14.0]),
    wound_up: posture(0.0, -30.0, 0.0, [-10.0, 70.0, 30.0], [-10.0, 70.0, 30.0]),
    struck: posture(0.16, 30.0, 0.0, [-40.0, 55.0, 10.0], [-40.0, 55.0, 10.0]),
    arm_swing: 4.0,
    roll: 4.0,
    head: Vec3::new(16.0, 0.0, 14.0),
    limp: 0.0,
};

/// A spitter waddles with its belly out, and doubles over to spit.
const SPITTER: ZombieStyle = ZombieStyle {
    idle: posture(0.06, -6.0, 0.0, [16.0, 24.0, 60.0], [16.0, 24.0, 60.0]),
    chasing: posture(0.08, -2.0, 0.0, [22.0, 30.0, 50.0], [22.0, 30.0, 50.0]),
    wound_up: posture(0.02, -28.0, 0.0, [30.0, 36.0, 90.0], [30.0, 36.0, 90.0]),
    struck: posture(0.2, 44.0, 0.0, [-20.0, 34.0, 24.0], [-20.0, 34.0, 24.0]),
    arm_swing: 9.0,
    roll: 11.0,
    head: Vec3::new(-8.0, 0.0, 0.0),
    limp: 0.3,
};

/// A climber goes low, with its claws up and ready.
const CLIMBER: ZombieStyle = ZombieStyle {
    idle: posture(0.42, 46.0, 0.0, [70.0, 14.0, 16.0], [70.0, 14.0, 16.0]),
    chasing: posture(0.26, 40.0, 0.0, [140.0, 30.0, 46.0], [140.0, 30.0, 46.0]),
    wound_up: posture(0.2, 4.0, 20.0, [160.0, 40.0, 50.0], [150.0, 50.0, 60.0]),
    struck: posture(0.32, 52.0, -16.0, [100.0, 4.0, 10.0], [96.0, 8.0, 14.0]),
    arm_swing: 28.0,
    roll: 5.0,
    head: Vec3::new(14.0, 0.0, -12.0),
    limp: 0.0,
};

impl ZombieKind {
    pub fn physique(self) -> &'static Physique {
        match self {
            Self::Walker | Self::Screamer => &Physique::AVERAGE,
            Self::Spitter => &Physique::BLOATED,
            Self::Runner | Self::Climber => &Physique::GAUNT,
            Self::Brute => &Physique::HULKING,
        }
    }

    /// Returns the cycles of its gait in one tick. They are exact in binary, so that the phase never drifts
    /// from the clock, and need not be sent.
    pub fn cycles_per_tick(self, is_alerted: bool) -> f32 {
        let [wandering, chasing] = match self {
            Self::Walker => [12.0, 26.0],
            Self::Screamer | Self::Spitter => [12.0, 22.0],
            Self::Climber => [15.0, 30.0],
            Self::Runner => [15.0, 33.0],
            Self::Brute => [10.0, 21.0],
        };
        (if is_alerted { chasing } else { wandering }) / 1024.0
    }

    fn style(self) -> &'static ZombieStyle {
        match self {
            Self::Walker => &WALKER,
            Self::Runner => &RUNNER,
            Self::Brute => &BRUTE,
            Self::Screamer => &SCREAMER,
            Self::Spitter => &SPITTER,
            Self::Climber => &CLIMBER,
        }
    }
}

impl BodyPose {
    pub(in crate::sim) fn of_zombie(
        kind: ZombieKind,
        zombie: &Actor,
        stride: &Stride,
        footwork: &Footwork,
    ) -> Self {
        let style = kind.style();
        let swing = zombie.swing;
        let attacking =
            smoothstep(0.0, WOUND_UP * 0.85, swing) * smoothstep(1.0, STRUCK + 0.15, swing);
        let striking = smoothstep(WOUND_UP, STRUCK, swing);
        let attack = style.wound_up.lerp(style.struck, striking);
        let moving = style.idle.lerp(style.chasing, smoothstep(0.9, 2.2, zombie.gait.speed));
        let Posture { crouch, bow, twist, arms } = moving.lerp(attack, attacking);

        let (sin, cos) = zombie.gait.cycle();
        // Even a zombie that stands still sways.
        let sway = 0.3.lerp(1.0, stride.moving()) * (1.0 - attacking);
        let stagger = zombie.tilt.to_degrees();
        let carriage = Carriage {
            crouch: crouch + 0.003 * stagger.abs(),
            bow: bow - stagger,
            twist: twist + 0.6 * stagger,
            roll: -style.roll * sin * sway + 5.0 * style.limp,
            shift: 0.0,
            lunge: attacking * (-0.08).lerp(0.3, striking),
            head: style.head
                + Vec3::new(
                    1.2 * stagger + 0.4 * (moving.bow - bow),
                    0.0,
                    -0.8 * style.roll * cos * sway,
                ),
            limp: style.limp,
        };
        Self::on_foot(kind.physique(), stride, footwork.samples(stride), carriage).with_free_arms(
            |side| {
                let swung = Vec3::X * -side * style.arm_swing * cos * sway;
                let flung = Vec3::new(0.0, 1.1, 0.5) * stagger.abs();
                (arms[usize::from(side < 0.0)] + swung + flung).into()
            },
        )
    }

    /// A dummy stands stiffly, and its arms trail as it rocks at `tilt_speed` radians a second.
    pub(in crate::sim) fn of_dummy(tilt_speed: f32) -> Self {
        let physique = &Physique::AVERAGE;
        let trail = (tilt_speed * 16.0).clamp(-50.0, 50.0);
        let rotations = [Quat::IDENTITY, Quat::IDENTITY, tipped(-trail / 2.0)];
        let mut pose = Self::trunk(physique, Vec3::Y * physique.pelvis_height(), rotations);
        pose.legs = SIDES.map(|side| {
            LimbTarget::firm(
                sided(side, 0.125, physique.ankle_height(), 0.0),
                Vec3::NEG_Z,
                Quat::IDENTITY,
            )
        });
        pose.with_free_arms(|_| [trail, 9.0, 6.0 + trail.abs()])
    }
}
