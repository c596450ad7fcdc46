//! The collision world. It answers rays, sweeps and overlap queries, and keeps rapier to itself.

#[cfg(feature = "bench")]
pub mod benchmark;
mod cover;
mod map_colliders;
mod occlusion;
mod piece_colliders;
mod piece_shape;
mod planes;
mod rigid_bodies;
mod screens;
mod segment;
mod sweep;
mod vehicle_colliders;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

pub use cover::{CoverHit, RewoundCover};
use glam::{Vec3, Vec3Swizzles};
use map_colliders::MapColliders;
pub use occlusion::BoundingCylinder;
use piece_colliders::PieceColliders;
pub use piece_shape::{PlacedPieceShape, PlacementBlocker};
use rapier3d::geometry::{
    Aabb as ParryAabb, Capsule, ColliderHandle, RayIntersection, SharedShape,
};
use rapier3d::math::Pose;
use rigid_bodies::RigidBodies;
pub use rigid_bodies::{RigidBodyId, RigidBodyShape};
pub use screens::SightScreens;
use sweep::UprightCapsule;
use vehicle_colliders::VehicleCollider;
pub use vehicle_colliders::VehicleColliderSet;

use super::DoorState;
use super::VehicleId;
use super::building::{BuildingPiece, BuiltPieces, PieceId};
use crate::base::{Aabb, smoothstep};
use crate::content::map::{FixtureId, MapLayout, PropId};
use crate::content::model::ConvexHullDef;
use crate::content::{Content, SurfaceKind};

pub const BODY_RADIUS: f32 = 0.4;
/// A swept body keeps this many metres from solids, so that its next sweep starts outside them.
pub const SKIN_WIDTH: f32 = 0.005;
/// Water this many metres deep does nothing to break a fall.
const MIN_CUSHIONING_DEPTH: f32 = 1.3;
/// Water this many metres deep breaks any fall.
const FULL_CUSHIONING_DEPTH: f32 = 3.0;

#[derive(Clone, Copy, Debug)]
pub struct Ray {
    pub origin: Vec3,
    /// The direction is a unit vector.
    pub direction: Vec3,
}

impl Ray {
    pub fn at(&self, distance: f32) -> Vec3 {
        self.origin + self.direction * distance
    }
}

/// Where a ray or a sweep met a solid.
#[derive(Clone, Copy, Debug)]
pub struct SolidContact {
    /// The ray or the body travelled this far.
    pub distance: f32,
    pub point: Vec3,
    pub normal: Vec3,
    pub surface: SurfaceKind,
    pub piece: Option<PieceId>,
    /// Only rays report the prop. Sweeps leave it out.
    pub prop: Option<PropId>,
}

/// Which solids a query meets.
#[derive(Clone, Copy, PartialEq)]
enum SolidFilter {
    /// The query meets terrain, props and pieces.
    Static,
    StaticAndVehicles,
    /// The query meets props, pieces and vehicles.
    AllButTerrain,
}

/// Identifies one solid.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum SolidId {
    Map(ColliderHandle),
    /// The number indexes the piece's solids.
    Piece(PieceId, usize),
    Vehicle(VehicleId),
}

/// One solid, which is convex unless it is the terrain.
#[derive(Clone, Copy)]
struct SolidRef<'a> {
    id: SolidId,
    pose: Pose,
    shape: &'a SharedShape,
    surface: SurfaceKind,
    is_opaque: bool,
}

impl SolidRef<'_> {
    fn cast_ray(&self, ray: &rapier3d::geometry::Ray, range: f32) -> Option<RayIntersection> {
        self.shape.cast_ray_and_get_normal(&self.pose, ray, range, true)
    }

    fn contact(&self, ray: Ray, hit: RayIntersection) -> SolidContact {
        SolidContact {
            distance: hit.time_of_impact,
            point: ray.at(hit.time_of_impact),
            normal: hit.normal.normalize_or(-ray.direction),
            surface: self.surface,
            piece: self.piece(),
            prop: None,
        }
    }

    fn piece(&self) -> Option<PieceId> {
        if let SolidId::Piece(id, _) = self.id { Some(id) } else { None }
    }
}

/// All that is solid: the map, built pieces and vehicles. The server and each client have their own.
pub struct CollisionSpace {
    pub layout: Arc<MapLayout>,
    map_colliders: Arc<MapColliders>,
    pieces: BuiltPieces,
    piece_colliders: PieceColliders,
    /// These trees and rocks have been harvested, and are not yet back.
    felled: BTreeSet<PropId>,
    doors: BTreeMap<FixtureId, DoorState>,
    /// The felled props and the open doors stop nothing.
    passable: BTreeSet<PropId>,
    bodies: RigidBodies,
    vehicle_colliders: BTreeMap<VehicleId, VehicleCollider>,
}

impl CollisionSpace {
    pub fn new(layout: MapLayout, content: &Content) -> Self {
        Self::with_map(MapColliders::new(&layout, content).into(), layout.into())
    }

    fn with_map(map_colliders: Arc<MapColliders>, layout: Arc<MapLayout>) -> Self {
        Self {
            bodies: RigidBodies::new(layout.map.gravity),
            layout,
            map_colliders,
            pieces: BuiltPieces::default(),
            piece_colliders: PieceColliders::default(),
            felled: BTreeSet::new(),
            doors: BTreeMap::new(),
            passable: BTreeSet::new(),
            vehicle_colliders: BTreeMap::new(),
        }
    }

    /// Returns a space that shares this one's map, with nothing built or dropped on it.
    #[must_use]
    pub fn cleared(&self) -> Self {
        Self::with_map(self.map_colliders.clone(), self.layout.clone())
    }

    pub fn pieces(&self) -> &BuiltPieces {
        &self.pieces
    }

    /// Adds, changes or with `None` removes a piece. Returns the one that had this id.
    pub fn set_piece(
        &mut self,
        id: PieceId,
        piece: Option<BuildingPiece>,
        content: &Content,
    ) -> Option<BuildingPiece> {
        let old = self.pieces.set(id, piece);
        let shape_key = |piece: &BuildingPiece| (piece.kind, piece.site, piece.is_open);
        if old.as_ref().map(shape_key) != piece.as_ref().map(shape_key) {
            self.bodies.remove_piece(id);
            self.piece_colliders.set(id, piece.and_then(|piece| piece.placed_shape(self, content)));
        }
        old
    }

    pub fn piece_shape(&self, id: PieceId) -> Option<&PlacedPieceShape> {
        self.piece_colliders.shape(id)
    }

    pub fn felled(&self) -> &BTreeSet<PropId> {
        &self.felled
    }

    pub fn set_felled(&mut self, prop: PropId, is_felled: bool) {
        if is_felled && self.layout.prop(prop).is_some() {
            self.felled.insert(prop);
        } else {
            self.felled.remove(&prop);
        }
        self.set_passable(prop, self.felled.contains(&prop));
    }

    pub fn door(&self, id: FixtureId) -> DoorState {
        self.doors.get(&id).copied().unwrap_or_default()
    }

    /// Lists the doors that anybody has touched.
    pub fn doors(&self) -> impl Iterator<Item = (FixtureId, DoorState)> {
        self.doors.iter().map(|(id, state)| (*id, *state))
    }

    /// Does nothing to a fixture that is no door.
    pub fn set_door(&mut self, id: FixtureId, state: DoorState) {
        if let Some(prop) = self.layout.fixture(id).and_then(|door| door.prop) {
            self.doors.insert(id, state);
            self.set_passable(prop, state.is_open());
        }
    }

    fn set_passable(&mut self, prop: PropId, is_passable: bool) {
        if is_passable {
            self.passable.insert(prop);
            self.bodies.remove_props(|handle| self.map_colliders.is_among(&self.passable, handle));
        } else {
            self.passable.remove(&prop);
        }
    }

    fn prop_of(&self, solid: &SolidRef) -> Option<PropId> {
        let SolidId::Map(handle) = solid.id else { return None };
        Some(self.map_colliders.prop_info(handle)?.prop)
    }

    /// Lists the pieces whose bounding boxes touch `bounds`.
    pub fn pieces_in(&self, bounds: Aabb) -> impl Iterator<Item = (PieceId, &BuildingPiece)> {
        self.piece_colliders
            .touching(aabb(bounds))
            .filter_map(|id| Some((id, self.pieces.get(id)?)))
    }

    /// Lists the solids whose bounding boxes touch `bounds`.
    fn solids(&self, filter: SolidFilter, bounds: ParryAabb) -> impl Iterator<Item = SolidRef<'_>> {
        let vehicles = self.vehicle_solids(bounds).filter(move |_| filter != SolidFilter::Static);
        self.map_colliders
            .solids(filter, bounds, &self.passable)
            .chain(self.piece_colliders.solids(bounds))
            .chain(vehicles)
    }

    /// Finds the first prop, piece or terrain along `ray`.
    pub fn cast_ray(&self, ray: Ray, range: f32) -> Option<SolidContact> {
        let cast = rapier3d::geometry::Ray::new(ray.origin, ray.direction);
        let map_hit = self.map_colliders.cast_ray(&cast, range, &self.passable);
        let range = map_hit.map_or(range, |(_, hit)| hit.time_of_impact);
        let (solid, hit) = self.piece_colliders.cast_ray(&cast, range, |_| false).or(map_hit)?;
        Some(SolidContact { prop: self.prop_of(&solid), ..solid.contact(ray, hit) })
    }

    /// Whether nothing solid lies between two points.
    pub fn has_line_of_sight(&self, from: Vec3, to: Vec3) -> bool {
        self.first_between(from, to).is_none()
    }

    pub fn first_between(&self, from: Vec3, to: Vec3) -> Option<SolidContact> {
        let (direction, distance) = (to - from).normalize_and_length();
        self.cast_ray(Ray { origin: from, direction }, distance)
    }

    /// Finds the first solid that a ball meets as its centre moves along `path`. A solid that it
    /// starts in counts only if it moves further in.
    pub fn sweep_ball(&self, radius: f32, path: Ray, range: f32) -> Option<SolidContact> {
        self.sweep(SolidFilter::Static, UprightCapsule { half_height: 0.0, radius }, path, range)
    }

    /// Sweeps as `sweep_ball` does, but vehicles stop the ball too.
    pub fn sweep_ball_with_vehicles(
        &self,
        radius: f32,
        path: Ray,
        range: f32,
    ) -> Option<SolidContact> {
        self.sweep(
            SolidFilter::StaticAndVehicles,
            UprightCapsule { half_height: 0.0, radius },
            path,
            range,
        )
    }

    /// Sweeps as `sweep_ball_with_vehicles` does, but ignores the terrain.
    pub fn sweep_limb(&self, radius: f32, path: Ray, range: f32) -> Option<SolidContact> {
        self.sweep(
            SolidFilter::AllButTerrain,
            UprightCapsule { half_height: 0.0, radius },
            path,
            range,
        )
    }

    /// Finds the first prop, piece or vehicle that a body's capsule meets as its feet move along `path`.
    /// Terrain is left to `terrain_under`, which is many times as fast.
    pub fn sweep_body(&self, height: f32, path: Ray, range: f32) -> Option<SolidContact> {
        // The body is stopped only by what would take half its skin, and then backs off to a whole one.
        // So a body that slides along a wall or a floor never feels the seam to the next.
        const SLACK: f32 = SKIN_WIDTH / 2.0;
        let path = Ray { origin: path.origin + Vec3::Y * height / 2.0, ..path };
        let capsule = UprightCapsule { radius: BODY_RADIUS + SLACK, ..body_capsule(height) };
        let hit = self.sweep(SolidFilter::AllButTerrain, capsule, path, range + SLACK)?;
        let distance = hit.distance + SLACK / hit.normal.dot(path.direction);
        Some(SolidContact { distance: distance.clamp(0.0, range), ..hit })
    }

    pub fn body_fits(&self, feet: Vec3, height: f32) -> bool {
        feet.y >= self.terrain_under(feet).0
            && self.has_room(body_capsule(height), feet + Vec3::Y * height / 2.0)
    }

    /// Reads the terrain's height and normal from its grid. In a cellar, the ground is the cellar's bottom.
    pub fn terrain_under(&self, point: Vec3) -> (f32, Vec3) {
        if let Some(cellar) = self.layout.cellar_at(point) {
            return (cellar.min.y, Vec3::Y);
        }
        self.layout.terrain.height_and_normal(point.xz())
    }

    /// Returns how many metres under water `point` is.
    pub fn water_depth(&self, point: Vec3) -> f32 {
        self.layout.terrain.water_level(point.xz()).map_or(0.0, |level| (level - point.y).max(0.0))
    }

    /// Returns the share of its speed with which something that falls in at `point` meets the bottom.
    /// In deep water that is 0.
    pub fn water_cushion(&self, point: Vec3) -> f32 {
        if self.water_depth(point) == 0.0 {
            return 1.0;
        }
        let down = Ray { origin: point + Vec3::Y * SKIN_WIDTH, direction: Vec3::NEG_Y };
        let Some(bottom) = self.cast_ray(down, FULL_CUSHIONING_DEPTH) else { return 0.0 };
        smoothstep(FULL_CUSHIONING_DEPTH, MIN_CUSHIONING_DEPTH, self.water_depth(bottom.point))
    }

    /// Finds where `ray` comes down on water, whatever else is in the way.
    pub fn cast_at_water(&self, ray: Ray) -> Option<SolidContact> {
        let terrain = &self.layout.terrain;
        let distances = terrain.water_levels().filter_map(|level| {
            let distance = (level - ray.origin.y) / ray.direction.y;
            let strikes = ray.direction.y < 0.0 && distance > 0.0;
            (strikes && terrain.water_level(ray.at(distance).xz()) == Some(level))
                .then_some(distance)
        });
        let distance = distances.reduce(f32::min)?;
        Some(SolidContact {
            distance,
            point: ray.at(distance),
            normal: Vec3::Y,
            surface: SurfaceKind::Water,
            piece: None,
            prop: None,
        })
    }

    /// Returns the nearest place on the map, at the same height.
    pub fn clamp_to_map(&self, point: Vec3) -> Vec3 {
        let inside = self.layout.terrain.clamp_inside(point.xz(), BODY_RADIUS);
        Vec3::new(inside.x, point.y, inside.y)
    }
}

fn aabb(bounds: Aabb) -> ParryAabb {
    ParryAabb::new(bounds.min, bounds.max)
}

fn body_capsule(height: f32) -> UprightCapsule {
    UprightCapsule { half_height: (height / 2.0 - BODY_RADIUS).max(0.0), radius: BODY_RADIUS }
}

fn convex_hull(solid: &ConvexHullDef, scale: f32) -> Option<SharedShape> {
    SharedShape::convex_hull(&solid.points.iter().map(|point| *point * scale).collect::<Vec<_>>())
}

/// Returns how far along `ray` it enters the capsule from `a` to `b`.
pub fn ray_to_capsule(ray: Ray, [a, b]: [Vec3; 2], radius: f32) -> Option<f32> {
    use rapier3d::parry::query::RayCast;
    // Starting close by keeps the iterative cast precise at long range.
    let lead = ((a - ray.origin).dot(ray.direction) - a.distance(b) - 2.0 * radius).max(0.0);
    let cast = rapier3d::geometry::Ray::new(ray.at(lead) - a, ray.direction);
    Some(lead + Capsule::new(Vec3::ZERO, b - a, radius).cast_local_ray(&cast, f32::MAX, true)?)
}

/// Returns how far along `ray` it enters the box about `center` whose half size is `extent`.
pub fn ray_to_box(ray: Ray, center: Vec3, extent: Vec3) -> Option<f32> {
    use rapier3d::parry::query::RayCast;
    let cast = rapier3d::geometry::Ray::new(ray.origin - center, ray.direction);
    rapier3d::geometry::Cuboid::new(extent).cast_local_ray(&cast, f32::MAX, true)
}
