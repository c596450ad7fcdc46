//! What hides somebody without stopping a bullet: leaves, bushes, nets, and every other face that a prop is drawn with.
//!
//! A line of sight is tested against the props' own triangles, of every LOD that is cover, so it is
//! never clearer than a player's view along it.

use std::cell::OnceCell;
use std::collections::HashMap;

use glam::{Affine3A, IVec2, Vec3, Vec3Swizzles};
use rapier3d::parry::query::RayCast;
use rapier3d::parry::shape::TriMesh;

use super::CollisionSpace;
use crate::base::Aabb;
use crate::content::Content;
use crate::content::map::{MapLayout, PropId};
use crate::content::model::{Model, PartLod};

/// Props are listed by squares of this many metres.
const SQUARE: f32 = 8.0;

struct Screen {
    prop: PropId,
    /// This is an index into `SightScreens::models`.
    model: usize,
    model_from_world: Affine3A,
}

pub struct SightScreens {
    screens: Vec<Screen>,
    by_square: HashMap<IVec2, Vec<u32>>,
    /// Each model's id, and its mesh once a line has come near it.
    models: Vec<(String, OnceCell<Option<TriMesh>>)>,
}

fn square_of(point: Vec3) -> IVec2 {
    (point.xz() / SQUARE).floor().as_ivec2()
}

impl SightScreens {
    pub fn new(layout: &MapLayout, content: &Content) -> Self {
        /// A prop that is wider than this many squares is scenery beyond the playing area.
        const MAX_SQUARES: i32 = 32;
        let mut this = Self { screens: Vec::new(), by_square: HashMap::new(), models: Vec::new() };
        for (prop, (id, instance)) in layout.all_props() {
            let Some(model) = content.models.get(id) else { continue };
            if this.models.last().is_none_or(|(last, _)| last != id) {
                this.models.push((id.to_owned(), OnceCell::new()));
            }
            // A line is sampled every half square, so it may miss a corner by a quarter.
            let Aabb { min, max } =
                model.bounds.transformed(instance.transform()).expanded(SQUARE / 4.0);
            let (first, last) = (square_of(min), square_of(max));
            if (last - first).max_element() > MAX_SQUARES {
                continue;
            }
            for square in
                (first.x..=last.x).flat_map(|x| (first.y..=last.y).map(move |z| IVec2::new(x, z)))
            {
                this.by_square.entry(square).or_default().push(this.screens.len() as u32);
            }
            this.screens.push(Screen {
                prop,
                model: this.models.len() - 1,
                model_from_world: instance.transform().inverse(),
            });
        }
        this
    }

    /// Whether a face of any prop that stands lies between two points.
    pub fn hides(&self, from: Vec3, to: Vec3, space: &CollisionSpace, content: &Content) -> bool {
        let steps = (from.distance(to) / (SQUARE / 2.0)).ceil().max(1.0);
        let squares =
            (0..=steps as u16).map(|step| square_of(from.lerp(to, f32::from(step) / steps)));
        let mut near: Vec<u32> =
            squares.filter_map(|square| self.by_square.get(&square)).flatten().copied().collect();
        near.sort_unstable();
        near.dedup();
        near.into_iter().map(|index| &self.screens[index as usize]).any(|screen| {
            let (id, mesh) = &self.models[screen.model];
            let [start, end] =
                [from, to].map(|point| screen.model_from_world.transform_point3(point));
            let ray = rapier3d::geometry::Ray::new(start, end - start);
            !space.passable.contains(&screen.prop)
                && mesh
                    .get_or_init(|| mesh_of(content.models.get(id)?))
                    .as_ref()
                    .is_some_and(|mesh| mesh.intersects_local_ray(&ray, 1.0))
        })
    }
}

fn mesh_of(model: &Model) -> Option<TriMesh> {
    let mut vertices = Vec::new();
    let mut triangles = Vec::new();
    for face in model
        .faces
        .iter()
        .filter(|face| matches!(face.lod, PartLod::Always | PartLod::Near | PartLod::Far))
    {
        let first = vertices.len() as u32;
        vertices.extend(face.positions());
        triangles.extend((first + 2..vertices.len() as u32).map(|last| [first, last - 1, last]));
    }
    TriMesh::new(vertices, triangles).ok()
}
