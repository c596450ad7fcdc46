//! Procedural animation. A pose is a pure function of how somebody is moving, so it needs no state.

use std::f32::consts::TAU;

use glam::{FloatExt, Vec3};
use serde::{Deserialize, Serialize};

use super::BodyPose;
use crate::base::{ViewAngles, smoothstep};
use crate::content::Bone::{self, *};
use crate::sim::{LEAN_DEGREES, PlayerFigure, Stance};

/// A left and a right step cover this many metres. Shorter gaits fit a whole number of cycles in it.
const STRIDE_LENGTH: f32 = 3.2;
const HIPS_TO_EYES: f32 = 0.72;
/// A full lean shifts the hips by this many metres.
const LEAN_SHIFT: f32 = 0.17;
/// The thighs roll by this many degrees to keep the feet in place.
const LEAN_AT_THIGHS: f32 = 10.5;

/// The inputs of the walk cycle.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Gait {
    /// The speed is in metres a second.
    pub speed: f32,
    /// The metres covered so far time the steps, so that feet never skate.
    pub walked: f32,
    pub medium: MovementMedium,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, strum::FromRepr)]
pub enum MovementMedium {
    #[default]
    Ground,
    Air,
    Ladder,
    Water,
}

impl Gait {
    /// `walked` wraps at this many metres, to keep its precision.
    pub const WRAP_DISTANCE: f32 = 100.0 * STRIDE_LENGTH;

    #[must_use]
    pub fn lerp(self, later: Self, share: f32) -> Self {
        let walked =
            self.walked + (later.walked - self.walked).rem_euclid(Self::WRAP_DISTANCE) * share;
        Self { speed: self.speed.lerp(later.speed, share), walked, ..later }
    }

    /// Counts the feet that have come down so far. The count wraps with `walked`.
    pub fn footfalls(self, steps_per_stride: f32) -> u32 {
        (self.walked / STRIDE_LENGTH * steps_per_stride + 0.5) as u32
    }

    /// Returns the sine and cosine of the phase of a cycle that repeats `cycles` times in a stride.
    pub fn cycle(self, cycles: f32) -> (f32, f32) {
        let (sin, cos) = (self.walked / STRIDE_LENGTH * cycles * TAU).sin_cos();
        let moving = smoothstep(0.0, 0.6, self.speed);
        (sin * moving, cos * moving)
    }
}

impl BodyPose {
    /// The height of the eyes blends the stances.
    pub(in crate::sim) fn of_player(figure: &PlayerFigure) -> Self {
        let PlayerFigure { gait, eye_height, .. } = *figure;
        // The pitch is in degrees above level.
        let pitch = 90.0 - figure.look.pitch;
        let upright = match gait.medium {
            _ if figure.stance.is_seated() => return Self::sitting(figure).bend(Head, pitch * 0.6),
            MovementMedium::Ground => Self::walking(gait),
            MovementMedium::Air => Self::falling(),
            MovementMedium::Ladder => return Self::climbing(gait).bend(Head, pitch * 0.5),
            MovementMedium::Water => return Self::swimming(gait, pitch),
        };
        let [standing, crouching, prone] =
            [Stance::Stand, Stance::Crouch, Stance::Prone].map(Stance::eye_height);
        let between = |from: f32, to: f32| f32::inverse_lerp(from, to, eye_height).clamp(0.0, 1.0);
        let pose = upright.lerp(Self::crouching(gait), between(standing, crouching));
        pose.holding(figure, pitch)
            .leaning(figure.lean * figure.handedness())
            .lerp(Self::crawling(gait), between(crouching, prone))
            .bend(Head, pitch * 0.5)
    }

    /// Poses a zombie: a dragging walk with the arms held out, which becomes a run.
    /// `swing` is the progress of its attack.
    pub fn shambling(gait: Gait, swing: f32) -> Self {
        let (sin, cos) = gait.cycle(3.0);
        let dragging = Self::default()
            .legs(|side| {
                [6.0 + 20.0 * side * sin, -14.0 - (18.0 + 8.0 * side) * (side * cos).max(0.0)]
            })
            .arms(|side| [66.0 + 14.0 * side + 6.0 * sin, 22.0 - 10.0 * side])
            .rotate(Chest, Vec3::new(-13.0, 7.0 * sin, 5.0 + 4.0 * cos))
            .shifted(Vec3::NEG_Y * (0.01 + 0.03 * sin.abs()));
        let running = Self::walking(gait).arms(|_| [62.0, -8.0]).bend(Chest, -14.0);
        let raised = smoothstep(0.0, 0.28, swing) * smoothstep(0.44, 0.32, swing);
        let struck = smoothstep(0.32, 0.44, swing) * smoothstep(1.0, 0.55, swing);
        dragging
            .lerp(running, smoothstep(1.2, 2.8, gait.speed))
            .arms(|side| [(85.0 + 15.0 * side) * raised - 25.0 * struck, 25.0 * raised])
            .bend(Chest, 16.0 * raised - 22.0 * struck)
            .rotate(Head, Vec3::new(6.0, 0.0, -16.0))
    }

    /// Adds a flinch of `jolt` radians a second, and blends `fallen` of the way to lying on the ground.
    #[must_use]
    pub fn reeling(self, jolt: f32, fallen: f32) -> Self {
        let sprawled = Self::default()
            .legs(|side| [12.0 + 10.0 * side, -22.0 - 18.0 * side])
            .rotate(ArmRight, Vec3::Z * 70.0)
            .rotate(ArmLeft, Vec3::Z * -35.0)
            .rotate(Head, Vec3::Y * 40.0)
            .shifted(Vec3::NEG_Z * 0.12);
        let lag = (jolt * 16.0).clamp(-50.0, 50.0);
        self.lerp(sprawled, fallen).arms(|_| [lag, lag.abs()]).bend(Head, -lag / 2.0)
    }

    fn walking(gait: Gait) -> Self {
        let (sin, cos) = gait.cycle(1.0);
        let run = smoothstep(1.0, Stance::Sprint.speed(), gait.speed);
        let reach = 24.0.lerp(48.0, run);
        Self::default()
            .legs(|side| {
                [reach * side * sin + 10.0 * run, -15.0 * run - 1.7 * reach * (side * cos).max(0.0)]
            })
            .arms(|side| [-reach * side * sin, 8.0 + 70.0 * run])
            .rotate(Chest, Vec3::new(-12.0 * run, -6.0 * sin, 0.0))
            .bend(Head, 10.0 * run)
            .shifted(Vec3::NEG_Y * 0.07 * sin * sin)
    }

    fn crouching(gait: Gait) -> Self {
        let (sin, cos) = gait.cycle(2.0);
        Self::default()
            .legs(|side| [80.0 + 20.0 * side * sin, -120.0 - 14.0 * side * cos])
            .arms(|side| [35.0 - 12.0 * side * sin, 45.0])
            .bend(Chest, -24.0)
            .bend(Head, 24.0)
            .shifted(Vec3::new(0.0, -0.45, 0.14))
    }

    /// The head stays over the origin, where the eyes are.
    fn crawling(gait: Gait) -> Self {
        let (sin, _) = gait.cycle(3.0);
        Self::default()
            .arms(|side| [112.0 + 22.0 * side * sin, 55.0 - 20.0 * side * sin])
            .rotate(ThighRight, Vec3::Z * (12.0 - 14.0 * sin))
            .rotate(ThighLeft, Vec3::Z * (-12.0 - 14.0 * sin))
            .rotate(Hips, Vec3::new(-88.0, 5.0 * sin, 0.0))
            .bend(Chest, 14.0)
            .bend(Head, 62.0)
            .shifted(Vec3::new(0.0, -0.8, 0.62))
    }

    fn sitting(figure: &PlayerFigure) -> Self {
        let has_controls = figure.stance == Stance::Drive || figure.is_gunner();
        let turned = (figure.look - ViewAngles::NORTH).x
            * figure.handedness()
            * f32::from(!figure.is_gunner());
        Self::default()
            .legs(|_| [84.0, -62.0])
            .arms(|_| if has_controls { [48.0, 32.0] } else { [14.0, 52.0] })
            .rotate(Chest, Vec3::NEG_Y * turned * 0.25)
            .rotate(Head, Vec3::NEG_Y * turned * 0.5)
            .shifted(Vec3::NEG_Y * 0.49)
    }

    fn falling() -> Self {
        Self::default()
            .legs(|side| [22.0 + 20.0 * side, -50.0])
            .arms(|_| [20.0, 40.0])
            .rotate(ArmRight, Vec3::Z * 40.0)
            .rotate(ArmLeft, Vec3::Z * -40.0)
    }

    fn climbing(gait: Gait) -> Self {
        // Hands and feet stay on their rungs when the climber stops.
        let (sin, _) = Gait { speed: 1.0, ..gait }.cycle(2.0);
        Self::default()
            .legs(|side| [48.0 + 30.0 * side * sin, -65.0 - 35.0 * side * sin])
            .arms(|side| [105.0 - 32.0 * side * sin, 42.0 + 26.0 * side * sin])
    }

    /// The body is upright when treading water, and stretches out behind the head when under way.
    fn swimming(gait: Gait, pitch: f32) -> Self {
        let (sin, cos) = gait.cycle(1.0);
        let (kick, _) = gait.cycle(3.0);
        let tilt = 18.0 + smoothstep(0.5, 2.5, gait.speed) * (52.0 - pitch.min(0.0));
        let (back, up) = tilt.to_radians().sin_cos();
        Self::default()
            .legs(|side| [8.0 + 22.0 * side * kick, -25.0])
            .arms(|_| [60.0 + tilt + 30.0 * cos, 30.0 - 25.0 * cos])
            .rotate(ArmRight, Vec3::Z * (25.0 + 25.0 * sin))
            .rotate(ArmLeft, Vec3::Z * (-25.0 - 25.0 * sin))
            .bend(Hips, -tilt)
            .bend(Head, tilt * 0.7)
            .shifted(Vec3::new(0.0, 1.0 - up, back) * HIPS_TO_EYES)
    }

    fn leaning(self, lean: f32) -> Self {
        let roll = Vec3::NEG_Z * lean;
        let root_offset = self.root_offset + Vec3::X * lean * LEAN_SHIFT;
        self.rotate(Chest, roll * LEAN_DEGREES)
            .rotate(ThighRight, roll * LEAN_AT_THIGHS)
            .rotate(ThighLeft, roll * LEAN_AT_THIGHS)
            .shifted(root_offset)
    }

    /// `bends` gives the hip's and the knee's angles for a side: 1 on the right, −1 on the left.
    fn legs(self, bends: impl Fn(f32) -> [f32; 2]) -> Self {
        self.limb([ThighRight, ShinRight], bends(1.0)).limb([ThighLeft, ShinLeft], bends(-1.0))
    }

    fn arms(self, bends: impl Fn(f32) -> [f32; 2]) -> Self {
        self.limb([ArmRight, ForearmRight], bends(1.0)).limb([ArmLeft, ForearmLeft], bends(-1.0))
    }

    fn limb(self, bones: [Bone; 2], bends: [f32; 2]) -> Self {
        self.bend(bones[0], bends[0]).bend(bones[1], bends[1])
    }

    pub(super) fn bend(self, bone: Bone, degrees: f32) -> Self {
        self.rotate(bone, Vec3::X * degrees)
    }

    pub(super) fn rotate(mut self, bone: Bone, degrees: Vec3) -> Self {
        self.bone_angles[bone as usize] += degrees;
        self
    }

    fn shifted(self, root_offset: Vec3) -> Self {
        Self { root_offset, ..self }
    }

    pub(super) fn lerp(self, other: Self, share: f32) -> Self {
        let bone_angles =
            std::array::from_fn(|bone| self.bone_angles[bone].lerp(other.bone_angles[bone], share));
        Self { root_offset: self.root_offset.lerp(other.root_offset, share), bone_angles }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sim::testing::PawnFixture;

    fn standing() -> PlayerFigure {
        PlayerFigure::of(&PawnFixture::empty().pawn)
    }

    fn point(pose: BodyPose, bone: Bone, at_rest: [f32; 3]) -> Vec3 {
        pose.skeleton().bone_transform(bone).transform_point3(at_rest.into())
    }

    #[test]
    fn in_every_stance_the_head_is_at_the_eyes_and_the_feet_are_near_the_ground() {
        let figure = standing();
        for stance in [Stance::Stand, Stance::Sprint, Stance::Crouch, Stance::Prone] {
            for step in 0..32 {
                let gait =
                    Gait { speed: stance.speed(), walked: step as f32 * 0.1, ..Gait::default() };
                let pose = PlayerFigure { gait, eye_height: stance.eye_height(), ..figure }.pose();
                let head = point(pose, Head, [0.0, 1.72, 0.0]);
                assert!(head.distance(Vec3::Y * stance.eye_height()) < 0.22, "{stance:?}: {head}");
                let soles = [(ShinRight, 0.115), (ShinLeft, -0.115)]
                    .map(|(shin, x)| point(pose, shin, [x, 0.0, 0.0]).y);
                assert!((-0.1..0.3).contains(&soles[0].min(soles[1])), "{stance:?}: {soles:?}");
            }
        }
    }

    #[test]
    fn a_swimmers_and_a_climbers_head_is_at_the_eyes() {
        let figure = standing();
        for (medium, speed) in [
            (MovementMedium::Water, 0.0),
            (MovementMedium::Water, 3.0),
            (MovementMedium::Ladder, 2.25),
        ] {
            let pose = PlayerFigure { gait: Gait { speed, walked: 0.5, medium }, ..figure }.pose();
            let head = point(pose, Head, [0.0, 1.72, 0.0]);
            assert!(head.distance(Vec3::Y * 1.75) < 0.22, "{medium:?} at {speed}: {head}");
        }
    }

    #[test]
    fn the_feet_take_turns_in_front_and_rest_side_by_side() {
        let lead = |speed, walked| {
            let pose =
                PlayerFigure { gait: Gait { speed, walked, ..Gait::default() }, ..standing() }
                    .pose();
            point(pose, ShinLeft, [0.0; 3]).z - point(pose, ShinRight, [0.0; 3]).z
        };
        assert!(lead(4.5, STRIDE_LENGTH / 4.0) > 0.6 && lead(4.5, STRIDE_LENGTH * 0.75) < -0.6);
        assert_eq!(lead(0.0, STRIDE_LENGTH / 4.0), 0.0);
    }
}
