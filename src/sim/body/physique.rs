//! The proportions of a body, as scales of the mannequin's bones.

use glam::{Vec2, Vec3};

use crate::content::Bone;

/// A limb's scale is its girth in X, and its length in Y.
#[derive(Debug, PartialEq)]
pub struct Physique {
    hips: Vec3,
    chest: Vec3,
    head: f32,
    upper_arm: Vec2,
    forearm: Vec2,
    hand: f32,
    leg: Vec2,
    foot: f32,
    /// The right arm and the head are joined to these points of the mannequin's chest.
    pub(super) shoulder: Vec3,
    pub(super) neck: Vec3,
}

impl Physique {
    pub const AVERAGE: Self = Self {
        hips: Vec3::new(0.87, 1.0, 0.94),
        chest: Vec3::new(0.86, 1.0, 0.92),
        head: 0.87,
        upper_arm: Vec2::new(1.04, 1.08),
        forearm: Vec2::new(1.06, 1.1),
        hand: 1.05,
        leg: Vec2::new(1.0, 1.0),
        foot: 1.0,
        shoulder: Vec3::new(0.27, 1.43, 0.0),
        neck: Vec3::new(0.0, 1.565, -0.01),
    };

    pub const GAUNT: Self = Self {
        hips: Vec3::new(0.7, 1.0, 0.76),
        chest: Vec3::new(0.74, 1.0, 0.82),
        head: 0.82,
        upper_arm: Vec2::new(0.7, 1.28),
        forearm: Vec2::new(0.72, 1.36),
        hand: 1.05,
        leg: Vec2::new(0.72, 1.06),
        foot: 0.95,
        ..Self::AVERAGE
    };

    pub const BLOATED: Self = Self {
        hips: Vec3::new(1.4, 1.0, 2.0),
        chest: Vec3::new(1.25, 1.0, 1.9),
        head: 0.95,
        upper_arm: Vec2::new(1.3, 1.05),
        leg: Vec2::new(1.25, 1.0),
        ..Self::AVERAGE
    };

    pub const HULKING: Self = Self {
        hips: Vec3::new(1.45, 1.05, 1.85),
        chest: Vec3::new(1.7, 1.35, 2.0),
        head: 0.98,
        upper_arm: Vec2::new(2.0, 1.45),
        forearm: Vec2::new(2.4, 1.55),
        hand: 1.9,
        leg: Vec2::new(1.6, 1.0),
        foot: 1.4,
        shoulder: Vec3::new(0.27, 1.43, 0.0),
        neck: Vec3::new(0.0, 1.52, -0.055),
    };

    pub fn scale(&self, bone: Bone) -> Vec3 {
        let limb = |scale: Vec2| Vec3::new(scale.x, scale.y, scale.x);
        match bone {
            Bone::Hips => self.hips,
            Bone::Chest => self.chest,
            Bone::Head => Vec3::splat(self.head),
            Bone::ArmRight | Bone::ArmLeft => limb(self.upper_arm),
            Bone::ForearmRight | Bone::ForearmLeft => limb(self.forearm),
            Bone::HandRight | Bone::HandLeft => Vec3::splat(self.hand),
            Bone::ThighRight | Bone::ThighLeft | Bone::ShinRight | Bone::ShinLeft => limb(self.leg),
            Bone::FootRight | Bone::FootLeft => Vec3::splat(self.foot),
        }
    }

    /// Returns the way from a bone's pivot to `point` of the mannequin, at this body's size.
    pub fn offset(&self, bone: Bone, point: Vec3) -> Vec3 {
        (point - bone.pivot()) * self.scale(bone)
    }

    /// Returns the lengths of a limb's two long bones.
    pub fn lengths(&self, [upper, lower, end]: [Bone; 3]) -> [f32; 2] {
        [-self.offset(upper, lower.pivot()).y, -self.offset(lower, end.pivot()).y]
    }

    pub(super) fn leg_length(&self) -> f32 {
        self.lengths(Bone::LEGS[0]).iter().sum()
    }

    pub(super) fn ankle_height(&self) -> f32 {
        Bone::FootRight.pivot().y * self.foot
    }

    /// Returns the height of the pelvis over straight legs.
    pub(super) fn pelvis_height(&self) -> f32 {
        self.ankle_height() + self.leg_length()
            - self.offset(Bone::Hips, Bone::ThighRight.pivot()).y
    }
}
