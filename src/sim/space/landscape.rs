//! The map's own solids. They never change, so all who play on one machine share them.

use std::collections::{BTreeSet, HashMap};

use glam::Vec3;
use rapier3d::geometry::{
    Aabb, Collider, ColliderBuilder, ColliderHandle, Ray, RayIntersection, SharedShape,
};
use rapier3d::math::Pose;
use rapier3d::parry::bounding_volume::BoundingVolume;
use rapier3d::parry::utils::Array2;
use rapier3d::pipeline::{PhysicsWorld, QueryFilter};

use super::fleet::Hull;
use super::overlap::Moulds;
use super::{Among, Block, Owner, hull};
use crate::base::heading;
use crate::content::map::{Layout, PropId, Terrain};
use crate::content::{Content, Surface};

/// The prop that a collider is part of.
#[derive(Clone, Copy)]
pub struct Origin {
    pub prop: PropId,
    surface: Surface,
    is_opaque: bool,
}

pub struct Landscape {
    physics: PhysicsWorld,
    /// By the index of each collider's handle. The terrain has none.
    origins: Vec<Option<Origin>>,
    pub moulds: Moulds,
    /// For each kind of vehicle.
    pub hulls: Vec<Hull>,
}

impl Landscape {
    pub fn new(layout: &Layout, content: &Content) -> Self {
        let mut physics = PhysicsWorld::new();
        let mut origins = vec![None];
        physics.insert_collider(heightfield(&layout.terrain), None);
        let mut first = 0;
        for (id, props) in &layout.props {
            for solid in content.models.get(id).into_iter().flat_map(|model| &model.solids) {
                let mut by_scale: HashMap<u32, Option<SharedShape>> = HashMap::new();
                for (index, prop) in (first..).zip(props) {
                    let shape = by_scale
                        .entry(prop.scale.to_bits())
                        .or_insert_with(|| hull(solid, prop.scale));
                    let Some(shape) = shape.clone() else { continue };
                    let pose = Pose::from_parts(prop.position, heading(prop.yaw));
                    physics.insert_collider(ColliderBuilder::new(shape).position(pose), None);
                    let surface = solid.surface;
                    let is_opaque = solid.is_opaque;
                    origins.push(Some(Origin { prop: PropId(index), surface, is_opaque }));
                }
            }
            first += props.len() as u32;
        }
        // Queries miss new colliders until a step has updated the broad phase.
        physics.step();
        let hulls = content.vehicles.iter().map(|def| Hull::new(def, content)).collect();
        Self { physics, origins, moulds: Moulds::default(), hulls }
    }

    pub fn origin(&self, handle: ColliderHandle) -> Option<Origin> {
        *self.origins.get(handle.into_raw_parts().0 as usize)?
    }

    fn block(&self, handle: ColliderHandle) -> Block<'_> {
        let collider = &self.physics.colliders[handle];
        let surface = self.origin(handle).map_or(Surface::Earth, |it| it.surface);
        Block {
            owner: Owner::Map(handle),
            pose: *collider.position(),
            shape: collider.shared_shape(),
            surface,
            is_opaque: self.origin(handle).is_some_and(|it| it.is_opaque),
        }
    }

    pub fn is_among(&self, props: &BTreeSet<PropId>, handle: ColliderHandle) -> bool {
        self.origin(handle).is_some_and(|it| props.contains(&it.prop))
    }

    pub(super) fn blocks<'a>(
        &'a self,
        among: Among,
        bounds: Aabb,
        felled: &'a BTreeSet<PropId>,
    ) -> impl Iterator<Item = Block<'a>> {
        self.blocks_where(among, move |it| it.intersects(&bounds), felled)
    }

    /// `is_met` is asked about each box of the tree.
    pub(super) fn blocks_where<'a>(
        &'a self,
        among: Among,
        is_met: impl Fn(&Aabb) -> bool + 'a,
        felled: &'a BTreeSet<PropId>,
    ) -> impl Iterator<Item = Block<'a>> {
        let leaves = self.physics.query_pipeline().bvh.leaves(move |node| is_met(&node.aabb()));
        let found = leaves.filter_map(|leaf| Some(self.physics.colliders.get_unknown_gen(leaf)?.1));
        found
            .filter(move |it| among != Among::AllButTerrain || self.origin(*it).is_some())
            .filter(|it| !self.is_among(felled, *it))
            .map(|it| self.block(it))
    }

    pub(super) fn cast_ray(
        &self,
        ray: &Ray,
        range: f32,
        felled: &BTreeSet<PropId>,
    ) -> Option<(Block<'_>, RayIntersection)> {
        let stands = |handle: ColliderHandle, _: &Collider| !self.is_among(felled, handle);
        let filter = QueryFilter::default().predicate(&stands);
        let (handle, hit) = self
            .physics
            .query_pipeline()
            .with_filter(filter)
            .cast_ray_and_get_normal(ray, range, true)?;
        Some((self.block(handle), hit))
    }
}

pub fn heightfield(terrain: &Terrain) -> Collider {
    let nodes = terrain.cells as usize + 1;
    let center = terrain.origin + terrain.size() / 2.0;
    let scale = Vec3::new(terrain.size(), 1.0, terrain.size());
    ColliderBuilder::heightfield(Array2::new(nodes, nodes, terrain.heights.clone()), scale)
        .translation(Vec3::new(center.x, 0.0, center.y))
        .build()
}
