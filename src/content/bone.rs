//! The rig of every person: its bones, their bind pose, and how a part's `joint` becomes skin weights.
//!
//! Models are written on a broad mannequin that stands with its arms hanging. A pose then scales each bone to
//! the wearer's physique, so one garment fits anybody.

use glam::Vec3;
use strum::{EnumCount, EnumString, IntoStaticStr, VariantArray};

use crate::base::JointWeights;

/// A parent comes before its children.
#[derive(Clone, Copy, Debug, PartialEq, Eq, EnumCount, EnumString, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "snake_case")]
pub enum Bone {
    Hips,
    Chest,
    Head,
    ArmRight,
    ForearmRight,
    HandRight,
    ArmLeft,
    ForearmLeft,
    HandLeft,
    ThighRight,
    ShinRight,
    FootRight,
    ThighLeft,
    ShinLeft,
    FootLeft,
}

impl Bone {
    /// The right one comes first in each pair, and each limb runs from the body outward.
    pub const ARMS: [[Self; 3]; 2] = [
        [Self::ArmRight, Self::ForearmRight, Self::HandRight],
        [Self::ArmLeft, Self::ForearmLeft, Self::HandLeft],
    ];
    pub const LEGS: [[Self; 3]; 2] = [
        [Self::ThighRight, Self::ShinRight, Self::FootRight],
        [Self::ThighLeft, Self::ShinLeft, Self::FootLeft],
    ];

    /// Returns the point of the mannequin that the bone turns about.
    pub const fn pivot(self) -> Vec3 {
        let (x, y) = match self {
            Self::Hips => (0.0, 0.95),
            Self::Chest => (0.0, 1.1),
            Self::Head => (0.0, 1.54),
            Self::ArmRight => (0.31, 1.44),
            Self::ForearmRight => (0.31, 1.16),
            Self::HandRight => (0.31, 0.92),
            Self::ArmLeft => (-0.31, 1.44),
            Self::ForearmLeft => (-0.31, 1.16),
            Self::HandLeft => (-0.31, 0.92),
            Self::ThighRight => (0.115, 0.92),
            Self::ShinRight => (0.115, 0.5),
            Self::FootRight => (0.115, 0.09),
            Self::ThighLeft => (-0.115, 0.92),
            Self::ShinLeft => (-0.115, 0.5),
            Self::FootLeft => (-0.115, 0.09),
        };
        Vec3::new(x, y, 0.0)
    }
}

/// A joint of a person's skin. A pose has a matrix for each, in the order of `index`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SkinJoint {
    Bone(Bone),
    /// This corrective joint turns half as far as the bone does, so that a bent limb keeps its thickness.
    Half(Bone),
    /// The root moves only with the whole body.
    Root,
}

impl SkinJoint {
    /// Each pair is a parent, and the bone that has a half joint.
    pub const HALVED: [[Bone; 2]; 6] = [
        [Bone::ArmRight, Bone::ForearmRight],
        [Bone::ArmLeft, Bone::ForearmLeft],
        [Bone::Hips, Bone::ThighRight],
        [Bone::Hips, Bone::ThighLeft],
        [Bone::ThighRight, Bone::ShinRight],
        [Bone::ThighLeft, Bone::ShinLeft],
    ];
    pub const COUNT: usize = Bone::COUNT + Self::HALVED.len() + 1;

    pub fn index(self) -> usize {
        let half = |bone: Bone| Self::HALVED.iter().position(|pair| pair[1] == bone);
        match self {
            Self::Bone(bone) => bone as usize,
            Self::Half(bone) => half(bone).map_or(bone as usize, |index| Bone::COUNT + index),
            Self::Root => Self::COUNT - 1,
        }
    }
}

/// Several bones, between which a part bends.
#[derive(Clone, Copy, Debug, PartialEq, Eq, EnumString, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "snake_case")]
pub enum BoneChain {
    Trunk,
    WholeArmRight,
    WholeArmLeft,
    WholeLegRight,
    WholeLegLeft,
}

/// What the `joint` of a person's part names.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PersonJoint {
    Rigid(Bone),
    Bending(BoneChain),
}

impl PersonJoint {
    pub fn names() -> impl Iterator<Item = &'static str> {
        Bone::VARIANTS.iter().map(Into::into).chain(BoneChain::VARIANTS.iter().map(Into::into))
    }

    pub fn named(name: &str) -> Option<Self> {
        name.parse().map(Self::Rigid).or_else(|_| name.parse().map(Self::Bending)).ok()
    }

    /// The weights depend only on the height on the mannequin, so a garment bends exactly as the body does.
    pub fn weights_at(self, height: f32) -> JointWeights {
        use SkinJoint::{Bone as Whole, Half};
        let along_arm = |[upper, lower, _]: [Bone; 3]| {
            blend(height, &[(1.09, Whole(lower)), (1.16, Half(lower)), (1.23, Whole(upper))])
        };
        let along_leg = |[thigh, shin, foot]: [Bone; 3]| {
            let stops = [
                (0.1, Whole(foot)),
                (0.17, Whole(shin)),
                (0.41, Whole(shin)),
                (0.5, Half(shin)),
                (0.59, Whole(thigh)),
                (0.78, Whole(thigh)),
                (0.9, Half(thigh)),
                (1.0, Whole(Bone::Hips)),
            ];
            blend(height, &stops)
        };
        match self {
            Self::Rigid(bone) => JointWeights::rigid(bone as u8),
            Self::Bending(BoneChain::Trunk) => {
                blend(height, &[(1.07, Whole(Bone::Hips)), (1.22, Whole(Bone::Chest))])
            }
            Self::Bending(BoneChain::WholeArmRight) => along_arm(Bone::ARMS[0]),
            Self::Bending(BoneChain::WholeArmLeft) => along_arm(Bone::ARMS[1]),
            Self::Bending(BoneChain::WholeLegRight) => along_leg(Bone::LEGS[0]),
            Self::Bending(BoneChain::WholeLegLeft) => along_leg(Bone::LEGS[1]),
        }
    }
}

/// Each of `stops` is the height at which a joint has all the weight. They run from the bottom up.
fn blend(height: f32, stops: &[(f32, SkinJoint)]) -> JointWeights {
    let above = stops.partition_point(|stop| stop.0 < height).clamp(1, stops.len() - 1);
    let [(bottom, lower), (top, upper)] = [stops[above - 1], stops[above]];
    let share = ((height - bottom) / (top - bottom)).clamp(0.0, 1.0);
    let [lower, upper] = [lower, upper].map(|joint| joint.index() as u8);
    let blended = JointWeights::heaviest(&mut [(lower, 1.0 - share), (upper, share)]);
    blended.filter(|_| lower != upper).unwrap_or(JointWeights::rigid(lower))
}
