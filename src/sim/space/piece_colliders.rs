//! The colliders of built pieces, in a BVH that takes and loses them one at a time.

use rapier3d::geometry::{Aabb as ParryAabb, Ray, RayIntersection};
use rapier3d::parry::bounding_volume::BoundingVolume;
use rapier3d::parry::partitioning::Bvh;

use super::{PlacedPieceShape, SolidId, SolidRef};
use crate::sim::building::PieceId;

#[derive(Default)]
pub struct PieceColliders {
    tree: Bvh,
    /// A piece's id is its index here.
    shapes: Vec<Option<PlacedPieceShape>>,
}

impl PlacedPieceShape {
    pub(super) fn solids(&self, id: PieceId) -> impl Iterator<Item = SolidRef<'_>> {
        self.shape.parts.iter().enumerate().map(move |(index, part)| SolidRef {
            id: SolidId::Piece(id, index),
            pose: self.pose,
            shape: &part.shape,
            surface: part.surface,
            is_opaque: part.is_opaque,
        })
    }
}

impl PieceColliders {
    pub fn set(&mut self, id: PieceId, shape: Option<PlacedPieceShape>) {
        self.shapes.resize(self.shapes.len().max(id.index() + 1), None);
        if self.shapes[id.index()].is_some() {
            self.tree.remove(id.0);
        }
        if let Some(shape) = &shape {
            self.tree.insert(super::aabb(shape.bounds()), id.0);
        }
        self.shapes[id.index()] = shape;
    }

    pub fn touching(&self, bounds: ParryAabb) -> impl Iterator<Item = PieceId> {
        self.tree.leaves(move |node| node.aabb().intersects(&bounds)).map(PieceId)
    }

    pub fn shape(&self, id: PieceId) -> Option<&PlacedPieceShape> {
        self.shapes.get(id.index())?.as_ref()
    }

    fn solids_of(&self, id: PieceId) -> impl Iterator<Item = SolidRef<'_>> {
        self.shape(id).into_iter().flat_map(move |shape| shape.solids(id))
    }

    pub(super) fn solids(&self, bounds: ParryAabb) -> impl Iterator<Item = SolidRef<'_>> {
        self.touching(bounds).flat_map(|id| self.solids_of(id))
    }

    /// `is_met` is asked about each box of the BVH.
    pub(super) fn solids_where(
        &self,
        is_met: impl Fn(&ParryAabb) -> bool,
    ) -> impl Iterator<Item = SolidRef<'_>> {
        self.tree
            .leaves(move |node| is_met(&node.aabb()))
            .flat_map(|id| self.solids_of(PieceId(id)))
    }

    pub(super) fn cast_ray(
        &self,
        ray: &Ray,
        range: f32,
        is_skipped: impl Fn(PieceId) -> bool,
    ) -> Option<(SolidRef<'_>, RayIntersection)> {
        let nearest = |id: u32, range: f32| {
            let solids = self.solids_of(PieceId(id)).filter(|_| !is_skipped(PieceId(id)));
            let hits = solids.filter_map(|solid| Some((solid, solid.cast_ray(ray, range)?)));
            hits.min_by(|a, b| a.1.time_of_impact.total_cmp(&b.1.time_of_impact))
        };
        let (id, _) = self
            .tree
            .cast_ray(ray, range, |id, range| Some(nearest(id, range)?.1.time_of_impact))?;
        nearest(id, range)
    }
}
