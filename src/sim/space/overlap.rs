//! A piece's shape in some place, and what it would overlap there.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, PoisonError};

use glam::{Affine3A, Vec3};
use rapier3d::geometry::SharedShape;
use rapier3d::math::Pose;
use rapier3d::parry::query;

use super::{Among, BODY_RADIUS, Block, Space, aabb, body, hull};
use crate::base::{Bounds, Guid};
use crate::content::model::Solid;
use crate::content::{Content, Surface};
use crate::sim::building::PieceId;

/// Metres by which two solids may sink into each other and still only touch.
const SNUGNESS: f32 = 0.05;

/// The solids of one kind of piece.
pub(super) struct Mould {
    pub parts: Vec<(SharedShape, Surface)>,
    /// The same, each less `SNUGNESS` all round. Asking whether they meet is surer than asking how deeply.
    cores: Vec<SharedShape>,
    bounds: Bounds,
}

fn core(solid: &Solid) -> Option<SharedShape> {
    let bounds = Bounds::around(solid.points.iter().copied());
    let scale = (1.0 - SNUGNESS / bounds.extent()).max(Vec3::splat(0.1));
    let points = solid.points.iter().map(|it| bounds.center() + (*it - bounds.center()) * scale);
    SharedShape::convex_hull(&points.collect::<Vec<_>>())
}

/// Each is made when it is first needed.
#[derive(Default)]
pub struct Moulds(Mutex<BTreeMap<Guid, Option<Arc<Mould>>>>);

impl Moulds {
    fn of(&self, kind: Guid, content: &Content) -> Option<Arc<Mould>> {
        let make = || {
            let solids = &content.models.get(&content.buildable(kind)?.model)?.solids;
            let parts = solids.iter().filter_map(|it| Some((hull(it, 1.0)?, it.surface))).collect();
            Some(Arc::new(Mould {
                parts,
                cores: solids.iter().filter_map(core).collect(),
                bounds: Bounds::around(solids.iter().flat_map(|it| it.points.iter().copied())),
            }))
        };
        self.0
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .entry(kind)
            .or_insert_with(make)
            .clone()
    }
}

#[derive(Clone)]
pub struct Form {
    pub(super) pose: Pose,
    pub(super) mould: Arc<Mould>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Blocker<'a> {
    /// The id of its model.
    Prop(&'a str),
    Piece(PieceId),
}

impl Form {
    /// In its own space.
    pub fn own_bounds(&self) -> Bounds {
        self.mould.bounds
    }

    pub fn bounds(&self) -> Bounds {
        self.mould.bounds.transformed(Affine3A::from_rotation_translation(
            self.pose.rotation,
            self.pose.translation,
        ))
    }

    /// Whether a body there would no longer fit.
    pub fn touches_body(&self, feet: Vec3, height: f32) -> bool {
        let middle = feet + Vec3::Y * height / 2.0;
        self.bounds().distance(middle) < height + BODY_RADIUS
            && !self
                .mould
                .parts
                .iter()
                .all(|(shape, _)| body(height).clears(middle, self.pose, shape))
    }

    pub fn contains(&self, point: Vec3) -> bool {
        self.mould.parts.iter().any(|(shape, _)| shape.contains_point(&self.pose, point))
    }

    fn sinks_into(&self, block: &Block) -> bool {
        self.mould.cores.iter().any(|core| {
            query::intersection_test(&self.pose, &**core, &block.pose, &**block.shape)
                .is_ok_and(|it| it.intersecting)
        })
    }
}

impl Space {
    /// Of a `kind` of piece. `place` neither scales nor mirrors.
    pub fn form(&self, kind: Guid, place: Affine3A, content: &Content) -> Option<Form> {
        let (_, rotation, position) = place.to_scale_rotation_translation();
        Some(Form {
            pose: Pose::from_parts(position, rotation),
            mould: self.landscape.moulds.of(kind, content)?,
        })
    }

    /// A piece that `form` overlaps and that `counts`, or else a prop or a vehicle.
    pub fn blocker(&self, form: &Form, counts: impl Fn(PieceId) -> bool) -> Option<Blocker<'_>> {
        let bounds = aabb(form.bounds().grown(-SNUGNESS / 2.0));
        let pieces = self.masonry.blocks(bounds).filter(|it| it.piece().is_some_and(&counts));
        let props = self.landscape.blocks(Among::AllButTerrain, bounds, &self.felled);
        let block = pieces
            .chain(props)
            .chain(self.vehicle_blocks(bounds))
            .find(|it| form.sinks_into(it))?;
        let prop = self.prop_of(&block).and_then(|id| self.layout.prop(id));
        Some(block.piece().map_or(Blocker::Prop(prop.map_or("vehicle", |it| it.0)), Blocker::Piece))
    }
}
