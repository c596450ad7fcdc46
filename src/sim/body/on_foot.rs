//! Stands a trunk on its feet: the pelvis rides over the footwork, and the legs reach for it.

use std::f32::consts::TAU;

use glam::{FloatExt, Quat, Vec2, Vec3, Vec3Swizzles};

use super::footwork::FootSample;
use super::pose::{tipped, turned};
use super::{BodyPose, LimbTarget, Physique, SIDES, Stride};
use crate::base::smoothstep;
use crate::content::Bone;

/// A foot rolls over these points of the mannequin's sole, measured along Z from the ankle.
const TOE: f32 = -0.15;
const HEEL: f32 = 0.06;
/// A leg that bears weight is straightened to at most this share of its length, so that its knee never snaps.
const MAX_EXTENSION: f32 = 0.992;
/// The pelvis sinks by at most this many metres to reach a low foothold.
const MAX_SINK: f32 = 0.32;

/// How a body holds itself over its feet. Angles are in degrees.
#[derive(Clone, Copy, Default)]
pub(super) struct Carriage {
    /// The pelvis is this many metres lower than the gait would have it.
    pub crouch: f32,
    /// The chest bows forward, turns left and rolls left by these.
    pub bow: f32,
    pub twist: f32,
    pub roll: f32,
    /// The pelvis is this many metres to the right, and forward.
    pub shift: f32,
    pub lunge: f32,
    /// The head is tipped back, turned left and rolled left by these, whatever the chest does.
    pub head: Vec3,
    /// The left foot drags by this share.
    pub limp: f32,
}

impl BodyPose {
    /// The arms are yet to be placed.
    pub(super) fn on_foot(
        physique: &'static Physique,
        stride: &Stride,
        mut feet: [FootSample; 2],
        carriage: Carriage,
    ) -> Self {
        let Carriage { crouch, bow, twist, roll, shift, lunge, head, limp } = carriage;
        let moving = stride.moving();
        let running = smoothstep(0.55, 0.35, stride.duty());
        let (sin, cos) = stride.gait.cycle();
        // Nobody lifts their knees to run backward, or while they crouch.
        let backward =
            stride.gait.velocity().normalize_or_zero().dot(stride.transform.z_axis.into());
        let lift = 1.0.lerp(0.5, smoothstep(-0.8, 0.5, backward).max(smoothstep(0.1, 0.3, crouch)));
        feet[0].lift *= lift;
        feet[1].lift *= lift * (1.0 - limp);

        let toes = feet[0].sole.forward + feet[1].sole.forward;
        let feet_turn = (-toes.x).atan2(-toes.z).to_degrees();
        // The hips turn with the leading leg, and the shoulders against it.
        let counter = cos * moving * 6.0.lerp(9.0, running);
        let hips = turned(
            -0.45 * bow,
            feet_turn.lerp(twist, 0.3) + counter,
            0.3 * roll + 2.5 * sin * moving,
        );
        let chest = turned(-bow, twist + 0.2 * feet_turn - counter, roll);
        let mut pose =
            Self::trunk(physique, Vec3::ZERO, [hips, chest, turned(head.x, head.y, head.z)]);

        // A walker vaults over the planted leg, and a runner sinks into it.
        let over_foot = ((2.0 * stride.gait.phase - stride.duty()) * TAU).cos();
        let bob = (0.012 * over_foot - 0.03).lerp(-0.035 * over_foot - 0.06, running)
            + 0.05 * limp * sin.min(0.0);
        let height = physique.pelvis_height() - 0.008 + bob * moving - crouch;
        // The hips go back as the chest goes forward, which keeps the weight over the feet.
        let balance = -0.55.lerp(0.3, moving) * pose.neck().z;
        pose.pelvis =
            Vec3::new(shift + 0.02 * sin * moving * (1.0 - running), height, balance - lunge);

        pose.legs = [0, 1].map(|index| pose.leg(SIDES[index], feet[index]));
        let sinks = [0, 1].map(|index| pose.sink_to_reach(index) * feet[index].support);
        pose.pelvis.y -= sinks[0].max(sinks[1]).clamp(0.0, MAX_SINK);
        pose
    }

    /// The heel lifts as a foot falls behind, and the toes as it reaches ahead.
    fn leg(&self, side: f32, FootSample { sole, lift, support }: FootSample) -> LimbTarget {
        let behind = (self.hip(side) - sole.position).dot(sole.forward);
        let heel_up =
            52.0 * smoothstep(0.12, 0.62, behind) + 130.0 * lift * smoothstep(-0.3, 0.3, behind);
        let toes_up = 15.0 * smoothstep(-0.12, -0.4, behind);
        let roll = tipped(toes_up - heel_up.min(100.0));
        let scale = self.physique.scale(Bone::FootRight).z;
        // A foot in the air turns about its ankle instead.
        let fulcrum = Vec3::Z * scale * if heel_up > toes_up { TOE } else { HEEL };
        let upright = Vec3::Y * self.physique.ankle_height();
        let ankle = upright.lerp(fulcrum + roll * (upright - fulcrum), 0.6.lerp(1.0, support));

        let facing = Quat::from_rotation_y((-sole.forward.x).atan2(-sole.forward.z));
        let flat = Quat::from_rotation_arc(Vec3::Y, sole.normal) * facing;
        let knee = sole.forward + self.hips * Vec3::new(0.32 * side, 0.3, -0.3);
        LimbTarget::firm(sole.position + flat * ankle + Vec3::Y * lift, knee, flat * roll)
    }

    /// Returns how far the pelvis must come down for a leg to reach its target, which is negative if it does.
    fn sink_to_reach(&self, index: usize) -> f32 {
        let offset = self.hip(SIDES[index]) - self.legs[index].end;
        let length = self.physique.leg_length() * MAX_EXTENSION;
        offset.y - (length * length - Vec2::length_squared(offset.xz())).max(0.0).sqrt()
    }

    /// Swings each arm against its leg. `spread` is in degrees.
    pub(super) fn swinging_arms(self, stride: &Stride, spread: f32) -> Self {
        let run = smoothstep(1.5, 6.5, stride.gait.speed);
        let jog = smoothstep(1.2, 3.5, stride.gait.speed);
        // An arm is furthest back a little before the foot on its side comes down.
        let swing = -((stride.gait.phase + 0.1 * jog) * TAU).cos() * stride.moving();
        self.with_free_arms(|side| {
            let forward = side * swing * 20.0.lerp(56.0, run) - 4.0 - 8.0 * jog;
            [forward, spread, 14.0.lerp(82.0, jog) + 14.0 * side * swing * jog]
        })
    }
}
