//! The collision shapes of building pieces, and what one would overlap at a site.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, PoisonError};

use glam::{Affine3A, Vec3};
use rapier3d::geometry::SharedShape;
use rapier3d::math::Pose;
use rapier3d::parry::query;

use super::{BODY_RADIUS, CollisionSpace, SolidFilter, SolidRef, aabb, body_capsule};
use crate::base::{Aabb, Guid};
use crate::content::model::ConvexHullDef;
use crate::content::{Content, PieceRole, SurfaceKind};
use crate::sim::building::PieceId;

/// Two solids may sink into each other by this many metres and still only touch.
const OVERLAP_TOLERANCE: f32 = 0.05;
/// Solids overlap their neighbours by these metres, so that no ray finds a gap: round a door's
/// leaf, between floors or roofs, and between walls.
const DOOR_SEAL: Vec3 = Vec3::new(0.025, 0.025, 0.0);
const DECK_SEAL: Vec3 = Vec3::new(0.001, 0.0, 0.001);
const WALL_SEAL: Vec3 = Vec3::new(0.001, 0.001, 0.0);

pub(super) struct PieceShapePart {
    pub shape: SharedShape,
    pub surface: SurfaceKind,
    pub is_opaque: bool,
}

/// The solids of one kind of piece.
pub(super) struct PieceShape {
    pub parts: Vec<PieceShapePart>,
    /// These are the parts, shrunk by `OVERLAP_TOLERANCE` all round. Asking whether they meet is surer
    /// than asking how deeply.
    cores: Vec<SharedShape>,
    bounds: Aabb,
    fills_its_face: bool,
}

/// Whether opaque `parts` fill the side or the top of a cell, as far as their role should.
/// A window and a hatch do not.
fn fills_its_face(role: PieceRole, parts: &[PieceShapePart]) -> bool {
    // The points are a tenth of a metre apart, and none is on an edge.
    let steps = |count: u8, first: f32| (0..count).map(move |index| first + f32::from(index) * 0.1);
    let is_in_doorway = |point: &Vec3| point.x.abs() < 0.7 && point.y < 2.4;
    let upright = steps(40, -1.95).flat_map(|x| steps(32, 0.05).map(move |y| Vec3::new(x, y, 0.0)));
    let level =
        steps(40, -1.95).flat_map(|x| steps(40, -1.95).map(move |z| Vec3::new(x, -0.02, z)));
    let is_filled = |point: Vec3| {
        parts.iter().any(|part| part.is_opaque && part.shape.contains_local_point(point))
    };
    match role {
        PieceRole::Floor | PieceRole::Roof => level.into_iter().all(is_filled),
        PieceRole::Wall => upright.into_iter().all(is_filled),
        PieceRole::Doorway => upright.filter(|point| !is_in_doorway(point)).all(is_filled),
        PieceRole::Door => upright.filter(is_in_doorway).all(is_filled),
        PieceRole::Stairs
        | PieceRole::Rampart
        | PieceRole::Pillar
        | PieceRole::Post
        | PieceRole::Furniture
        | PieceRole::Bed => false,
    }
}

/// Returns the hull of `solid`, with each face moved out by `margin` along its axis.
fn resized(solid: &ConvexHullDef, margin: Vec3) -> Option<SharedShape> {
    let bounds = Aabb::from_points(solid.points.iter().copied());
    let growth =
        (margin / bounds.half_extents().max(Vec3::splat(f32::EPSILON))).max(Vec3::splat(-0.9));
    let points = solid.points.iter().map(|point| *point + (*point - bounds.center()) * growth);
    SharedShape::convex_hull(&points.collect::<Vec<_>>())
}

/// Each kind's shape is made when it is first needed.
#[derive(Default)]
pub struct PieceShapeCache(Mutex<BTreeMap<Guid, Option<Arc<PieceShape>>>>);

impl PieceShapeCache {
    fn get(&self, kind: Guid, content: &Content) -> Option<Arc<PieceShape>> {
        let make = || {
            let def = content.piece(kind)?;
            let solids = &content.models.get(&def.model)?.hulls;
            let seal = match def.role {
                PieceRole::Door => DOOR_SEAL,
                PieceRole::Floor | PieceRole::Roof => DECK_SEAL,
                PieceRole::Wall | PieceRole::Doorway => WALL_SEAL,
                PieceRole::Stairs
                | PieceRole::Rampart
                | PieceRole::Pillar
                | PieceRole::Post
                | PieceRole::Furniture
                | PieceRole::Bed => Vec3::ZERO,
            };
            let part = |solid: &ConvexHullDef| {
                let ConvexHullDef { surface, is_opaque, .. } = *solid;
                Some(PieceShapePart { shape: resized(solid, seal)?, surface, is_opaque })
            };
            let core = |solid: &ConvexHullDef| resized(solid, Vec3::splat(-OVERLAP_TOLERANCE));
            let points = solids.iter().flat_map(|solid| &solid.points);
            let parts: Vec<PieceShapePart> = solids.iter().filter_map(part).collect();
            Some(Arc::new(PieceShape {
                fills_its_face: fills_its_face(def.role, &parts),
                parts,
                cores: solids.iter().filter_map(core).collect(),
                bounds: Aabb::from_points(points.flat_map(|point| [point - seal, point + seal])),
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

/// A piece's shape with a position and a rotation in the world.
#[derive(Clone)]
pub struct PlacedPieceShape {
    pub(super) pose: Pose,
    pub(super) shape: Arc<PieceShape>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum PlacementBlocker<'a> {
    /// The text is the id of the prop's model.
    Prop(&'a str),
    Piece(PieceId),
}

impl PlacedPieceShape {
    pub fn local_bounds(&self) -> Aabb {
        self.shape.bounds
    }

    pub fn bounds(&self) -> Aabb {
        self.shape.bounds.transformed(Affine3A::from_rotation_translation(
            self.pose.rotation,
            self.pose.translation,
        ))
    }

    /// Whether a body there would no longer fit.
    pub fn touches_body(&self, feet: Vec3, height: f32) -> bool {
        let middle = feet + Vec3::Y * height / 2.0;
        self.bounds().distance(middle) < height + BODY_RADIUS
            && !self
                .shape
                .parts
                .iter()
                .all(|part| body_capsule(height).clears(middle, self.pose, &part.shape))
    }

    pub fn contains(&self, point: Vec3) -> bool {
        self.shape.parts.iter().any(|part| part.shape.contains_point(&self.pose, point))
    }

    /// Returns points a little inside the shape, the nearest to `origin` first. Some of them are in
    /// view from there if any fair part of the shape is.
    pub fn probes(&self, origin: Vec3) -> Vec<Vec3> {
        let mut probes = Vec::new();
        for core in &self.shape.cores {
            let vertices = core.as_convex_polyhedron().map_or(&[][..], |hull| hull.points());
            let center = core.compute_local_aabb().center();
            let local = vertices.iter().flat_map(|vertex| [*vertex, vertex.midpoint(center)]);
            probes.extend(local.map(|vertex| self.pose.transform_point(vertex)));
            probes.push(core.project_point(&self.pose, origin, true).point);
        }
        probes.sort_by(|a, b| a.distance_squared(origin).total_cmp(&b.distance_squared(origin)));
        probes
    }

    fn overlaps(&self, solid: &SolidRef) -> bool {
        self.shape.cores.iter().any(|core| {
            query::intersection_test(&self.pose, &**core, &solid.pose, &**solid.shape)
                .is_ok_and(|test| test.intersecting)
        })
    }
}

impl CollisionSpace {
    /// Places the shape of a `kind` of piece. `transform` must neither scale nor mirror.
    pub fn placed_shape(
        &self,
        kind: Guid,
        transform: Affine3A,
        content: &Content,
    ) -> Option<PlacedPieceShape> {
        let (_, rotation, position) = transform.to_scale_rotation_translation();
        Some(PlacedPieceShape {
            pose: Pose::from_parts(position, rotation),
            shape: self.map_colliders.piece_shapes.get(kind, content)?,
        })
    }

    pub fn fills_its_face(&self, kind: Guid, content: &Content) -> bool {
        self.map_colliders.piece_shapes.get(kind, content).is_some_and(|shape| shape.fills_its_face)
    }

    /// Finds a piece that `shape` overlaps and that `can_block`, or else a prop or a vehicle.
    pub fn find_blocker(
        &self,
        shape: &PlacedPieceShape,
        can_block: impl Fn(PieceId) -> bool,
    ) -> Option<PlacementBlocker<'_>> {
        let bounds = aabb(shape.bounds().expanded(-OVERLAP_TOLERANCE / 2.0));
        let pieces = self
            .piece_colliders
            .solids(bounds)
            .filter(|solid| solid.piece().is_some_and(&can_block));
        let props = self.map_colliders.solids(SolidFilter::AllButTerrain, bounds, &self.passable);
        let solid = pieces
            .chain(props)
            .chain(self.vehicle_solids(bounds))
            .find(|solid| shape.overlaps(solid))?;
        if let Some(piece) = solid.piece() {
            return Some(PlacementBlocker::Piece(piece));
        }
        let prop = self.prop_of(&solid).and_then(|id| self.layout.prop(id));
        Some(PlacementBlocker::Prop(prop.map_or("vehicle", |(model, _)| model)))
    }
}
