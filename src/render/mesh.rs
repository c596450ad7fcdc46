//! Meshes and their places, before they reach the GPU.

use std::sync::Arc;

use glam::Vec4;

use super::{Placed, Vertex};
use crate::base::{Alpha, Skin};
use crate::profile::Kind;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MeshId(pub(super) usize);

/// All that a world needs on the GPU for as long as it lasts.
#[derive(Default)]
pub struct Scenery {
    pub(super) meshes: Vec<Mesh>,
    pub(super) skins: Vec<Skin>,
    pub props: Vec<Placed>,
}

impl Scenery {
    pub fn add(&mut self, mesh: Mesh) -> MeshId {
        self.meshes.push(mesh);
        MeshId(self.meshes.len() - 1)
    }

    /// The cheapest style that shows `skin`.
    pub fn style(&mut self, skin: &Skin) -> Style {
        match skin.alpha {
            _ if skin.is_plain() => Style::Painted,
            Alpha::Opaque => Style::Textured(self.add_skin(skin.clone())),
            Alpha::Mask(_) => Style::Masked(self.add_skin(skin.clone())),
            Alpha::Blend => Style::Blended(self.add_skin(skin.clone())),
        }
    }

    pub fn add_skin(&mut self, skin: Skin) -> SkinId {
        self.skins.push(skin);
        SkinId(self.skins.len() - 1)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SkinId(pub(super) usize);

/// Which pipeline draws a mesh.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    Painted,
    Textured(SkinId),
    Masked(SkinId),
    /// Its base texture holds the depth. `water.wgsl` says how.
    Water(SkinId),
    Blended(SkinId),
}

impl Style {
    pub(super) fn skin(self) -> Option<SkinId> {
        match self {
            Self::Painted => None,
            Self::Textured(id) | Self::Masked(id) | Self::Water(id) | Self::Blended(id) => Some(id),
        }
    }

    /// It is drawn after all that is not, from far to near.
    pub(super) fn is_clear(self) -> bool {
        matches!(self, Self::Water(_) | Self::Blended(_))
    }

    pub(super) fn is_solid(self) -> bool {
        !self.is_clear()
    }
}

pub struct Mesh {
    /// For the profiler. Several meshes may share one.
    pub name: Arc<str>,
    pub kind: Kind,
    /// From finest to coarsest.
    pub levels: Vec<Level>,
    pub casts_shadow: bool,
    pub style: Style,
}

impl Mesh {
    /// With one level, for every distance.
    pub fn single(name: &str, kind: Kind, geometry: Geometry, style: Style) -> Self {
        let levels = vec![Level { reach: Reach::ENDLESS, geometry }];
        Self { name: name.into(), kind, levels, casts_shadow: !style.is_clear(), style }
    }
}

pub struct Level {
    pub reach: Reach,
    pub geometry: Geometry,
}

/// How far away a level is drawn, in metres.
///
/// A change that could show or hide somebody happens at the same distance on every tier. Only the
/// loss of decoration follows the player's detail setting. That is what keeps the tiers fair.
#[derive(Clone, Copy, Debug)]
pub struct Reach {
    cover: f32,
    decoration: f32,
}

impl Reach {
    pub const ENDLESS: Self = Self::cover(f32::INFINITY);

    pub const fn cover(metres: f32) -> Self {
        Self { cover: metres, decoration: f32::INFINITY }
    }

    /// Also ends at `metres` times the detail setting, if that comes first.
    #[must_use]
    pub fn or_decoration(self, metres: f32) -> Self {
        Self { decoration: self.decoration.min(metres), ..self }
    }

    pub(super) fn at(self, detail: f32) -> f32 {
        self.cover.min(self.decoration * detail)
    }

    pub(super) fn is_endless(self) -> bool {
        self.at(1.0).is_infinite()
    }
}

#[derive(Default)]
pub struct Geometry {
    pub(super) vertices: Vec<Vertex>,
    /// For each vertex, if it has a skin: its place in the base texture, and then in the emissive one.
    pub(super) texture_places: Vec<Vec4>,
    pub(super) indices: Vec<u32>,
}

impl Geometry {
    /// Triangles, wound anticlockwise, whose `indices` are all within `vertices`.
    pub fn indexed(vertices: Vec<Vertex>, texture_places: Vec<Vec4>, indices: Vec<u32>) -> Self {
        Self { vertices, texture_places, indices }
    }

    /// For a style that has a skin, but no picture in it.
    #[must_use]
    pub fn untextured(self) -> Self {
        Self { texture_places: vec![Vec4::ZERO; self.vertices.len()], ..self }
    }

    pub fn is_empty(&self) -> bool {
        self.indices.is_empty()
    }

    pub(super) fn append(&mut self, other: &Self) {
        let base = self.vertices.len();
        if !other.texture_places.is_empty() {
            self.texture_places.resize(base, Vec4::ZERO);
            self.texture_places.extend(&other.texture_places);
        }
        self.vertices.extend(&other.vertices);
        self.indices.extend(other.indices.iter().map(|index| base as u32 + index));
    }

    /// Gives the vertices that were last added their places in the textures.
    pub fn map(&mut self, places: impl IntoIterator<Item = Vec4>) {
        self.texture_places.extend(places);
    }

    /// Adds a convex polygon, wound anticlockwise.
    pub fn polygon(&mut self, corners: impl IntoIterator<Item = Vertex>) {
        let first = self.vertices.len() as u32;
        self.vertices.extend(corners);
        let last = self.vertices.len() as u32;
        self.indices.extend((first + 2..last).flat_map(|corner| [first, corner - 1, corner]));
    }
}
