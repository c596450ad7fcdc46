//! The static colliders of the map: terrain and props. They never change, so the server and the
//! clients in one process share them.

use std::collections::{BTreeSet, HashMap};

use glam::{UVec2, Vec3};
use rapier3d::geometry::{
    Aabb as ParryAabb, Collider, ColliderBuilder, ColliderHandle, Ray, RayIntersection, SharedShape,
};
use rapier3d::math::Pose;
use rapier3d::parry::bounding_volume::BoundingVolume;
use rapier3d::parry::shape::HeightFieldCellStatus;
use rapier3d::parry::utils::Array2;
use rapier3d::pipeline::{PhysicsWorld, QueryFilter};

use super::piece_shape::PieceShapeCache;
use super::vehicle_colliders::VehicleHull;
use super::{SolidFilter, SolidId, SolidRef, convex_hull};
use crate::base::yaw_rotation;
use crate::content::map::{MapLayout, PropId, Terrain};
use crate::content::{Content, SurfaceKind};

/// The prop that a collider is part of.
#[derive(Clone, Copy)]
pub struct PropColliderInfo {
    pub prop: PropId,
    surface: SurfaceKind,
    is_opaque: bool,
}

pub struct MapColliders {
    physics: PhysicsWorld,
    /// The index of a collider's handle finds its entry. The terrain has none.
    prop_infos: Vec<Option<PropColliderInfo>>,
    pub piece_shapes: PieceShapeCache,
    /// Each kind of vehicle has one.
    pub vehicle_hulls: Vec<VehicleHull>,
}

impl MapColliders {
    pub fn new(layout: &MapLayout, content: &Content) -> Self {
        let mut physics = PhysicsWorld::new();
        let mut prop_infos = vec![None];
        physics.insert_collider(terrain_collider(layout), None);
        let mut first = 0;
        for (id, props) in &layout.props {
            for solid in content.models.get(id).into_iter().flat_map(|model| &model.hulls) {
                let mut by_scale: HashMap<u32, Option<SharedShape>> = HashMap::new();
                for (index, prop) in (first..).zip(props) {
                    let shape = by_scale
                        .entry(prop.scale.to_bits())
                        .or_insert_with(|| convex_hull(solid, prop.scale));
                    let Some(shape) = shape.clone() else { continue };
                    let pose = Pose::from_parts(prop.position, yaw_rotation(prop.yaw));
                    physics.insert_collider(ColliderBuilder::new(shape).position(pose), None);
                    let surface = solid.surface;
                    // A door may open at any moment, so it hides nobody.
                    let is_opaque = solid.is_opaque && !content.models[id].is_door();
                    prop_infos.push(Some(PropColliderInfo {
                        prop: PropId(index),
                        surface,
                        is_opaque,
                    }));
                }
            }
            first += props.len() as u32;
        }
        // Queries miss new colliders until a step has updated the broad phase.
        physics.step();
        let vehicle_hulls =
            content.vehicles.iter().map(|def| VehicleHull::new(def, content)).collect();
        Self { physics, prop_infos, piece_shapes: PieceShapeCache::default(), vehicle_hulls }
    }

    pub fn prop_info(&self, handle: ColliderHandle) -> Option<PropColliderInfo> {
        *self.prop_infos.get(handle.into_raw_parts().0 as usize)?
    }

    fn solid(&self, handle: ColliderHandle) -> SolidRef<'_> {
        let collider = &self.physics.colliders[handle];
        let surface = self.prop_info(handle).map_or(SurfaceKind::Earth, |info| info.surface);
        SolidRef {
            id: SolidId::Map(handle),
            pose: *collider.position(),
            shape: collider.shared_shape(),
            surface,
            is_opaque: self.prop_info(handle).is_some_and(|info| info.is_opaque),
        }
    }

    pub fn is_among(&self, props: &BTreeSet<PropId>, handle: ColliderHandle) -> bool {
        self.prop_info(handle).is_some_and(|info| props.contains(&info.prop))
    }

    pub(super) fn solids<'a>(
        &'a self,
        filter: SolidFilter,
        bounds: ParryAabb,
        passable: &'a BTreeSet<PropId>,
    ) -> impl Iterator<Item = SolidRef<'a>> {
        self.solids_where(filter, move |node| node.intersects(&bounds), passable)
    }

    /// `is_met` is asked about each box of the BVH.
    pub(super) fn solids_where<'a>(
        &'a self,
        filter: SolidFilter,
        is_met: impl Fn(&ParryAabb) -> bool + 'a,
        passable: &'a BTreeSet<PropId>,
    ) -> impl Iterator<Item = SolidRef<'a>> {
        let leaves = self.physics.query_pipeline().bvh.leaves(move |node| is_met(&node.aabb()));
        let found = leaves.filter_map(|leaf| Some(self.physics.colliders.get_unknown_gen(leaf)?.1));
        found
            .filter(move |handle| {
                filter != SolidFilter::AllButTerrain || self.prop_info(*handle).is_some()
            })
            .filter(|handle| !self.is_among(passable, *handle))
            .map(|handle| self.solid(handle))
    }

    pub(super) fn cast_ray(
        &self,
        ray: &Ray,
        range: f32,
        passable: &BTreeSet<PropId>,
    ) -> Option<(SolidRef<'_>, RayIntersection)> {
        let stands = |handle: ColliderHandle, _: &Collider| !self.is_among(passable, handle);
        let filter = QueryFilter::default().predicate(&stands);
        let (handle, hit) = self
            .physics
            .query_pipeline()
            .with_filter(filter)
            .cast_ray_and_get_normal(ray, range, true)?;
        Some((self.solid(handle), hit))
    }
}

/// The terrain has a hole wherever a cellar comes up through it.
fn terrain_collider(layout: &MapLayout) -> Collider {
    let terrain = &layout.terrain;
    let mut collider = heightfield(terrain);
    if !layout.cellars.is_empty()
        && let Some(field) = collider.shape_mut().as_heightfield_mut()
    {
        for x in 0..terrain.cells {
            for z in 0..terrain.cells {
                let middle =
                    terrain.origin + (UVec2::new(x, z).as_vec2() + 0.5) * terrain.cell_size;
                if layout.has_hole_at(middle) {
                    field.set_cell_status(
                        z as usize,
                        x as usize,
                        HeightFieldCellStatus::CELL_REMOVED,
                    );
                }
            }
        }
    }
    collider
}

pub fn heightfield(terrain: &Terrain) -> Collider {
    let nodes = terrain.cells as usize + 1;
    let center = terrain.origin + terrain.size() / 2.0;
    let scale = Vec3::new(terrain.size(), 1.0, terrain.size());
    ColliderBuilder::heightfield(Array2::new(nodes, nodes, terrain.heights.clone()), scale)
        .translation(Vec3::new(center.x, 0.0, center.y))
        .build()
}
