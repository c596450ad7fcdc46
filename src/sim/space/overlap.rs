//! A piece's shape in some place, and what it would overlap there.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, PoisonError};

use glam::{Affine3A, Vec3};
use rapier3d::geometry::SharedShape;
use rapier3d::math::Pose;
use rapier3d::parry::query;

use super::{Among, BODY_RADIUS, Block, Space, aabb, body};
use crate::base::{Bounds, Guid};
use crate::content::model::Solid;
use crate::content::{Content, Role, Surface};
use crate::sim::building::PieceId;

/// Metres by which two solids may sink into each other and still only touch.
const SNUGNESS: f32 = 0.05;
/// Metres by which solids overlap their neighbours, so that no ray finds a gap: round a door's leaf,
/// between floors or roofs, and between walls.
const DOOR_SEAL: Vec3 = Vec3::new(0.025, 0.025, 0.0);
const DECK_SEAL: Vec3 = Vec3::new(0.001, 0.0, 0.001);
const WALL_SEAL: Vec3 = Vec3::new(0.001, 0.001, 0.0);

pub(super) struct MouldPart {
    pub shape: SharedShape,
    pub surface: Surface,
    pub is_opaque: bool,
}

/// The solids of one kind of piece.
pub(super) struct Mould {
    pub parts: Vec<MouldPart>,
    /// The same, each less `SNUGNESS` all round. Asking whether they meet is surer than asking how deeply.
    cores: Vec<SharedShape>,
    bounds: Bounds,
    fills_its_face: bool,
}

/// Whether opaque `parts` fill the side or the top of a cell, as far as their role should. A window and a hatch do not.
fn fills_its_face(role: Role, parts: &[MouldPart]) -> bool {
    // The points are a tenth of a metre apart, and none is on an edge.
    let steps = |count: u8, first: f32| (0..count).map(move |it| first + f32::from(it) * 0.1);
    let is_in_doorway = |point: &Vec3| point.x.abs() < 0.7 && point.y < 2.4;
    let upright = steps(40, -1.95).flat_map(|x| steps(32, 0.05).map(move |y| Vec3::new(x, y, 0.0)));
    let level =
        steps(40, -1.95).flat_map(|x| steps(40, -1.95).map(move |z| Vec3::new(x, -0.02, z)));
    let is_filled =
        |point: Vec3| parts.iter().any(|it| it.is_opaque && it.shape.contains_local_point(point));
    match role {
        Role::Floor | Role::Roof => level.into_iter().all(is_filled),
        Role::Wall => upright.into_iter().all(is_filled),
        Role::Doorway => upright.filter(|it| !is_in_doorway(it)).all(is_filled),
        Role::Door => upright.filter(is_in_doorway).all(is_filled),
        _ => false,
    }
}

/// The hull of `solid`, with each face moved out by `margin` along its axis.
fn resized(solid: &Solid, margin: Vec3) -> Option<SharedShape> {
    let bounds = Bounds::around(solid.points.iter().copied());
    let growth = (margin / bounds.extent().max(Vec3::splat(f32::EPSILON))).max(Vec3::splat(-0.9));
    let points = solid.points.iter().map(|it| *it + (*it - bounds.center()) * growth);
    SharedShape::convex_hull(&points.collect::<Vec<_>>())
}

/// Each is made when it is first needed.
#[derive(Default)]
pub struct Moulds(Mutex<BTreeMap<Guid, Option<Arc<Mould>>>>);

impl Moulds {
    fn of(&self, kind: Guid, content: &Content) -> Option<Arc<Mould>> {
        let make = || {
            let def = content.buildable(kind)?;
            let solids = &content.models.get(&def.model)?.solids;
            let seal = match def.role {
                Role::Door => DOOR_SEAL,
                Role::Floor | Role::Roof => DECK_SEAL,
                Role::Wall | Role::Doorway => WALL_SEAL,
                _ => Vec3::ZERO,
            };
            let part = |solid: &Solid| {
                let Solid { surface, is_opaque, .. } = *solid;
                Some(MouldPart { shape: resized(solid, seal)?, surface, is_opaque })
            };
            let core = |solid: &Solid| resized(solid, Vec3::splat(-SNUGNESS));
            let points = solids.iter().flat_map(|it| &it.points);
            let parts: Vec<MouldPart> = solids.iter().filter_map(part).collect();
            Some(Arc::new(Mould {
                fills_its_face: fills_its_face(def.role, &parts),
                parts,
                cores: solids.iter().filter_map(core).collect(),
                bounds: Bounds::around(points.flat_map(|it| [it - seal, it + seal])),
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
                .all(|part| body(height).clears(middle, self.pose, &part.shape))
    }

    pub fn contains(&self, point: Vec3) -> bool {
        self.mould.parts.iter().any(|part| part.shape.contains_point(&self.pose, point))
    }

    /// Points a little inside it, of which some are in view from `origin` if any fair part of it is.
    /// The nearest is first.
    pub fn probes(&self, origin: Vec3) -> Vec<Vec3> {
        let mut probes = Vec::new();
        for core in &self.mould.cores {
            let vertices = core.as_convex_polyhedron().map_or(&[][..], |it| it.points());
            let center = core.compute_local_aabb().center();
            let local = vertices.iter().flat_map(|it| [*it, it.midpoint(center)]);
            probes.extend(local.map(|it| self.pose.transform_point(it)));
            probes.push(core.project_point(&self.pose, origin, true).point);
        }
        probes.sort_by(|a, b| a.distance_squared(origin).total_cmp(&b.distance_squared(origin)));
        probes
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

    pub fn fills_its_face(&self, kind: Guid, content: &Content) -> bool {
        self.landscape.moulds.of(kind, content).is_some_and(|mould| mould.fills_its_face)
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
