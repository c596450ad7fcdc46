//! Props: the static models that stand on a map.

use glam::{Affine3A, Vec2, Vec3};
use serde::{Deserialize, Serialize};

use super::Terrain;
use crate::base::yaw_rotation;
use crate::content::data::default_factor;

/// A prop, or a row of them, that a map's file places by hand.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PropPlacement {
    pub model: String,
    pub(super) at: Vec2,
    /// The height above the ground, in metres.
    #[serde(default)]
    pub(super) height: f32,
    /// `height` is above the water instead.
    #[serde(default)]
    pub(super) afloat: bool,
    #[serde(default)]
    pub(super) yaw: f32,
    #[serde(default = "default_factor")]
    pub scale: f32,
    pub(super) row: Option<PlacementRepeat>,
    /// Its loot points and containers take this loot table, in place of that of its site or place.
    pub loot: Option<String>,
}

impl PropPlacement {
    pub(super) fn positions(&self, origin: Vec2) -> impl Iterator<Item = Vec2> {
        PlacementRepeat::positions(self.row, origin + self.at)
    }

    pub(super) fn instance_at(&self, point: Vec2, terrain: &Terrain) -> PropInstance {
        let ground = terrain.on_ground(point);
        let base = match terrain.water_level(point) {
            Some(water) if self.afloat => water,
            _ => ground.y,
        };
        let position = ground.with_y(base + self.height);
        PropInstance { position, yaw: self.yaw, scale: self.scale, tint: 0.0 }
    }
}

/// A number of copies, and the step from one to the next.
#[derive(Clone, Copy, Debug, Deserialize)]
pub(super) struct PlacementRepeat(u16, Vec2);

impl PlacementRepeat {
    /// With no `row`, the only position is `first`.
    pub fn positions(row: Option<Self>, first: Vec2) -> impl Iterator<Item = Vec2> {
        let Self(count, step) = row.unwrap_or(Self(1, Vec2::ZERO));
        (0..count).map(move |index| first + step * f32::from(index))
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PropInstance {
    pub position: Vec3,
    pub yaw: f32,
    pub scale: f32,
    /// The colour variation, from −1 (cool and dark) to 1 (warm and light).
    pub tint: f32,
}

impl PropInstance {
    pub fn transform(&self) -> Affine3A {
        Affine3A::from_scale_rotation_translation(
            Vec3::splat(self.scale),
            yaw_rotation(self.yaw),
            self.position,
        )
    }
}

/// A prop's index in `MapLayout::all_props`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct PropId(pub u32);
