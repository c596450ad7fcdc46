//! The solids of built pieces, in a tree that takes and loses them one at a time.

use rapier3d::geometry::{Aabb, Ray, RayIntersection};
use rapier3d::parry::bounding_volume::BoundingVolume;
use rapier3d::parry::partitioning::Bvh;

use super::{Block, Form, Owner};
use crate::sim::building::PieceId;

#[derive(Default)]
pub struct Masonry {
    tree: Bvh,
    /// By id.
    forms: Vec<Option<Form>>,
}

impl Masonry {
    pub fn set(&mut self, id: PieceId, form: Option<Form>) {
        self.forms.resize(self.forms.len().max(id.index() + 1), None);
        if self.forms[id.index()].is_some() {
            self.tree.remove(id.0);
        }
        for form in form.iter() {
            self.tree.insert(super::aabb(form.bounds()), id.0);
        }
        self.forms[id.index()] = form;
    }

    pub fn touching(&self, bounds: Aabb) -> impl Iterator<Item = PieceId> {
        self.tree.leaves(move |node| node.aabb().intersects(&bounds)).map(PieceId)
    }

    fn blocks_of(&self, id: PieceId) -> impl Iterator<Item = Block<'_>> {
        self.forms[id.index()].iter().flat_map(move |Form { pose, mould }| {
            let parts = mould.parts.iter().enumerate();
            parts.map(move |(index, part)| Block {
                owner: Owner::Piece(id, index),
                pose: *pose,
                shape: &part.shape,
                surface: part.surface,
                is_opaque: part.is_opaque,
            })
        })
    }

    pub(super) fn blocks(&self, bounds: Aabb) -> impl Iterator<Item = Block<'_>> {
        self.touching(bounds).flat_map(|id| self.blocks_of(id))
    }

    /// `is_met` is asked about each box of the tree.
    pub(super) fn blocks_where(
        &self,
        is_met: impl Fn(&Aabb) -> bool,
    ) -> impl Iterator<Item = Block<'_>> {
        self.tree
            .leaves(move |node| is_met(&node.aabb()))
            .flat_map(|id| self.blocks_of(PieceId(id)))
    }

    pub(super) fn cast_ray(&self, ray: &Ray, range: f32) -> Option<(Block<'_>, RayIntersection)> {
        let nearest = |id: u32, range: f32| {
            let hits = self.blocks_of(PieceId(id)).filter_map(|it| {
                Some((it, it.shape.cast_ray_and_get_normal(&it.pose, ray, range, true)?))
            });
            hits.min_by(|a, b| a.1.time_of_impact.total_cmp(&b.1.time_of_impact))
        };
        let (id, _) = self
            .tree
            .cast_ray(ray, range, |id, range| Some(nearest(id, range)?.1.time_of_impact))?;
        nearest(id, range)
    }
}
