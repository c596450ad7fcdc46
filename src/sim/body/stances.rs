//! The poses that are not on foot: lying, swimming and in the air.

use glam::{FloatExt, Quat, Vec3};

use super::pose::{sided, tipped, turned};
use super::{BodyPose, Gait, LimbTarget, Physique, SIDES};
use crate::base::smoothstep;
use crate::sim::Stance;

impl BodyPose {
    /// The head stays over the origin, where the eyes are. `pitch` is in degrees above level.
    pub(super) fn prone(gait: Gait, pitch: f32, ground_normal: Vec3) -> Self {
        let moving = smoothstep(0.0, 0.6, gait.speed);
        let (sin, cos) = gait.cycle();
        let (sin, cos) = (sin * moving, cos * moving);
        let hips = turned(-90.0, 9.0 * sin, 0.0);
        let chest = turned(-78.0 + 0.3 * pitch, -6.0 * sin, 0.0);
        let pelvis = Vec3::new(0.05 * sin, 0.135, 0.64);
        let mut pose =
            Self::trunk(&Physique::AVERAGE, pelvis, [hips, chest, tipped(0.7 * pitch - 14.0)]);
        pose.legs = SIDES.map(|side| {
            let drawn_up = (side * sin).max(0.0);
            let ankle = sided(side, 0.22 + 0.06 * drawn_up, 0.1, 1.46 - 0.34 * drawn_up);
            LimbTarget::firm(
                ankle,
                sided(side, 1.0, -0.12, -0.2),
                Quat::from_rotation_z(side * 0.9) * tipped(-115.0),
            )
        });
        pose.arms = SIDES.map(|side| {
            let wrist =
                sided(side, 0.16, 0.05 + 0.05 * (-side * cos).max(0.0), -0.16 + 0.15 * side * sin);
            LimbTarget::limp(wrist, sided(side, 1.0, -0.3, 0.3))
        });
        pose.moved(Quat::from_rotation_arc(Vec3::Y, ground_normal), Vec3::ZERO)
    }

    /// The body is upright when treading water, and stretches out behind the head in a breaststroke.
    pub(super) fn swimming(gait: Gait, pitch: f32) -> Self {
        let pace = smoothstep(0.5, 2.5, gait.speed);
        let (sin, cos) = gait.cycle();
        let tilt = 16.0 + pace * (52.0 - pitch.min(0.0)) + 5.0 * pace * cos;
        let rotations =
            [tipped(-tilt - 8.0 * pace), tipped(-tilt), tipped(0.6 * pitch - 0.2 * tilt)];
        let mut pose = Self::trunk(&Physique::AVERAGE, Vec3::ZERO, rotations);
        pose.pelvis = Vec3::Y * (Stance::Swim.eye_height() - 0.02) - pose.eyes();
        pose.legs = SIDES.map(|side| {
            // A frog kick draws both legs up together, and treading water takes them in turn.
            let drawn_up = 0.5 - 0.5 * (side * cos).lerp(cos, pace);
            let ankle = sided(
                side,
                0.06 + 0.2 * drawn_up + 0.1 * pace * (-sin).max(0.0),
                -0.8 + 0.32 * drawn_up,
                0.14 * drawn_up,
            );
            let knee = sided(side, 0.7, 0.0, -1.0);
            LimbTarget::firm(
                pose.hip(side) + pose.hips * ankle,
                pose.hips * knee,
                pose.hips * tipped(-60.0 + 45.0 * drawn_up),
            )
        });
        pose.arms = SIDES.map(|side| {
            let sculling = sided(side, 0.2 + 0.14 * sin, -0.16, -0.34 - 0.06 * cos);
            let stroking = sided(
                side,
                -0.04 + 0.3 * sin.max(-0.25),
                -0.06 + 0.1 * cos.min(0.0),
                -0.36 - 0.2 * cos,
            );
            let palm_down =
                turned(0.0, -side * 35.0 * sin, 0.0) * tipped(90.0) * turned(0.0, side * 80.0, 0.0);
            LimbTarget::firm(
                pose.shoulder(side) + sculling.lerp(stroking, pace),
                sided(side, 1.0, -0.4, 0.3),
                palm_down,
            )
        });
        pose
    }

    /// The legs tuck at the top of a jump, and reach for the ground as `falling` goes to 1.
    pub(super) fn airborne(self, gait: Gait, falling: f32) -> Self {
        let striding = smoothstep(0.5, 4.0, gait.speed);
        // The leg that was swinging at the jump leads.
        let lead = if gait.phase.fract() < 0.5 { -1.0 } else { 1.0 };
        let legs = SIDES.map(|side| {
            let ahead = side * lead * 0.3.lerp(1.0, striding);
            let tucked = sided(side, 0.03, -0.6 + 0.08 * ahead, 0.1 - 0.26 * ahead);
            let reaching = sided(side, 0.05, -0.76, -0.04 - 0.12 * ahead);
            let foot = self.hips * tipped((-32.0 + 22.0 * ahead).lerp(-12.0, falling));
            LimbTarget::firm(
                self.hip(side) + tucked.lerp(reaching, falling),
                self.hips * sided(side, 0.15, 0.2, -1.0),
                foot,
            )
        });
        Self { legs, ..self }.with_free_arms(|side| {
            [12.0 - 35.0 * side * lead * striding, 22.0.lerp(58.0, falling), 55.0]
        })
    }
}
