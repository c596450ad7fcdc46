//! The doors, containers and stations of a generated map.

use glam::{Affine3A, Quat, Vec3};
use serde::{Deserialize, Serialize};

use super::PropId;
use crate::base::Aabb;
use crate::content::model::FixtureDef;

/// An open door has swung by this many degrees.
const OPEN_DEGREES: f32 = 100.0;

/// An index into `MapLayout::fixtures`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct FixtureId(pub u32);

#[derive(Clone, Debug)]
pub struct MapFixture {
    pub model: String,
    /// Its `loot` is that of its place, if the model names none.
    pub def: FixtureDef,
    pub transform: Affine3A,
    /// The bounds are in the model's own space.
    pub bounds: Aabb,
    /// A door is also this prop, which stops things while it is shut.
    pub prop: Option<PropId>,
}

impl MapFixture {
    /// A saved world knows the fixture by this point.
    pub fn center(&self) -> Vec3 {
        self.transform.transform_point3(self.bounds.center())
    }

    pub fn world_bounds(&self) -> Aabb {
        self.bounds.transformed(self.transform)
    }

    /// Returns a door's transform, from shut at 0 to open at 1.
    pub fn swung(&self, openness: f32) -> Affine3A {
        let turn = Quat::from_rotation_y(OPEN_DEGREES.to_radians() * openness);
        self.transform * Affine3A::from_quat(turn)
    }
}
