//! The solid world. It answers rays, sweeps and overlaps, and keeps rapier to itself.

mod bodies;
mod fleet;
mod landscape;
mod masonry;
mod occlusion;
mod overlap;
mod planes;
#[cfg(feature = "bench")]
pub mod race;
mod segment;
mod sweep;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use bodies::Bodies;
pub use bodies::{BodyId, BodyShape};
pub use fleet::Grain;
use fleet::Parked;
use glam::{Vec3, Vec3Swizzles};
use landscape::Landscape;
use masonry::Masonry;
pub use occlusion::Volume;
pub use overlap::{Blocker, Form};
use rapier3d::geometry::{Aabb, Capsule, ColliderHandle, RayIntersection, SharedShape};
use rapier3d::math::Pose;
use sweep::Pill;

use super::VehicleId;
use super::building::{Built, Piece, PieceId};
use crate::base::{Bounds, smoothstep};
use crate::content::map::{Layout, PropId};
use crate::content::model::Solid;
use crate::content::{Content, Surface};

pub const BODY_RADIUS: f32 = 0.4;
/// The gap that a swept body keeps from solids, so that its next sweep starts outside them.
pub const SKIN: f32 = 0.005;
/// Metres of water. The first does nothing to break a fall, and the second breaks any.
const CUSHIONING_DEPTHS: [f32; 2] = [1.3, 3.0];

#[derive(Clone, Copy, Debug)]
pub struct Ray {
    pub origin: Vec3,
    /// Of length 1.
    pub direction: Vec3,
}

impl Ray {
    pub fn at(&self, distance: f32) -> Vec3 {
        self.origin + self.direction * distance
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Contact {
    /// How far the ray or the body travelled.
    pub distance: f32,
    pub point: Vec3,
    pub normal: Vec3,
    pub surface: Surface,
    pub piece: Option<PieceId>,
    /// Only a ray tells.
    pub prop: Option<PropId>,
}

/// Which solids a query meets.
#[derive(Clone, Copy, PartialEq)]
enum Among {
    /// All that stands still.
    All,
    AllAndVehicles,
    /// With vehicles.
    AllButTerrain,
}

/// Names one solid.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Owner {
    Map(ColliderHandle),
    /// With its place among the piece's.
    Piece(PieceId, usize),
    Vehicle(VehicleId),
}

/// One solid, which is convex unless it is the terrain.
#[derive(Clone, Copy)]
struct Block<'a> {
    owner: Owner,
    pose: Pose,
    shape: &'a SharedShape,
    surface: Surface,
    is_opaque: bool,
}

impl Block<'_> {
    fn contact(&self, ray: Ray, hit: RayIntersection) -> Contact {
        Contact {
            distance: hit.time_of_impact,
            point: ray.at(hit.time_of_impact),
            normal: hit.normal.normalize_or(-ray.direction),
            surface: self.surface,
            piece: self.piece(),
            prop: None,
        }
    }

    fn piece(&self) -> Option<PieceId> {
        if let Owner::Piece(id, _) = self.owner { Some(id) } else { None }
    }
}

pub struct Space {
    pub layout: Arc<Layout>,
    landscape: Arc<Landscape>,
    built: Built,
    masonry: Masonry,
    /// Trees and rocks that have been harvested, and are not yet back.
    felled: BTreeSet<PropId>,
    bodies: Bodies,
    fleet: BTreeMap<VehicleId, Parked>,
}

impl Space {
    pub fn new(layout: Layout, content: &Content) -> Self {
        Self::on(Landscape::new(&layout, content).into(), layout.into())
    }

    fn on(landscape: Arc<Landscape>, layout: Arc<Layout>) -> Self {
        Self {
            bodies: Bodies::new(layout.map.gravity),
            layout,
            landscape,
            built: Built::default(),
            masonry: Masonry::default(),
            felled: BTreeSet::new(),
            fleet: BTreeMap::new(),
        }
    }

    /// Shares this one's map, and has nothing built or loose on it.
    #[must_use]
    pub fn cleared(&self) -> Self {
        Self::on(self.landscape.clone(), self.layout.clone())
    }

    pub fn built(&self) -> &Built {
        &self.built
    }

    /// Adds, changes or with `None` removes a piece. Returns the one that had this id.
    pub fn set_piece(
        &mut self,
        id: PieceId,
        piece: Option<Piece>,
        content: &Content,
    ) -> Option<Piece> {
        let old = self.built.set(id, piece);
        let form = |it: &Piece| (it.kind, it.site, it.is_open);
        if old.as_ref().map(form) != piece.as_ref().map(form) {
            self.bodies.forget(id);
            self.masonry.set(id, piece.and_then(|it| it.form(self, content)));
        }
        old
    }

    pub fn felled(&self) -> &BTreeSet<PropId> {
        &self.felled
    }

    pub fn set_felled(&mut self, prop: PropId, is_felled: bool) {
        if is_felled && self.layout.prop(prop).is_some() {
            self.felled.insert(prop);
            self.bodies.forget_props(|handle| self.landscape.is_among(&self.felled, handle));
        } else {
            self.felled.remove(&prop);
        }
    }

    fn prop_of(&self, block: &Block) -> Option<PropId> {
        let Owner::Map(handle) = block.owner else { return None };
        Some(self.landscape.origin(handle)?.prop)
    }

    /// Those whose boxes touch `bounds`.
    pub fn pieces_in(&self, bounds: Bounds) -> impl Iterator<Item = (PieceId, &Piece)> {
        self.masonry.touching(aabb(bounds)).filter_map(|id| Some((id, self.built.get(id)?)))
    }

    /// Those whose boxes touch `bounds`.
    fn blocks(&self, among: Among, bounds: Aabb) -> impl Iterator<Item = Block<'_>> {
        let vehicles = self.vehicle_blocks(bounds).filter(move |_| among != Among::All);
        self.landscape
            .blocks(among, bounds, &self.felled)
            .chain(self.masonry.blocks(bounds))
            .chain(vehicles)
    }

    /// The first prop, piece or terrain along `ray`.
    pub fn cast_ray(&self, ray: Ray, range: f32) -> Option<Contact> {
        let cast = rapier3d::geometry::Ray::new(ray.origin, ray.direction);
        let of_the_map = self.landscape.cast_ray(&cast, range, &self.felled);
        let range = of_the_map.map_or(range, |(_, hit)| hit.time_of_impact);
        let (block, hit) = self.masonry.cast_ray(&cast, range).or(of_the_map)?;
        Some(Contact { prop: self.prop_of(&block), ..block.contact(ray, hit) })
    }

    /// Whether nothing solid lies between two points.
    pub fn is_clear(&self, from: Vec3, to: Vec3) -> bool {
        self.first_between(from, to).is_none()
    }

    pub fn first_between(&self, from: Vec3, to: Vec3) -> Option<Contact> {
        let (direction, distance) = (to - from).normalize_and_length();
        self.cast_ray(Ray { origin: from, direction }, distance)
    }

    /// The first solid that a ball meets as its centre moves along `path`. What it
    /// starts in counts only if it moves further in.
    pub fn sweep_ball(&self, radius: f32, path: Ray, range: f32) -> Option<Contact> {
        self.sweep(Among::All, Pill { half_height: 0.0, radius }, path, range)
    }

    /// As `sweep_ball`, for one that vehicles stop too.
    pub fn sweep_ball_on_foot(&self, radius: f32, path: Ray, range: f32) -> Option<Contact> {
        self.sweep(Among::AllAndVehicles, Pill { half_height: 0.0, radius }, path, range)
    }

    /// As `sweep_ball_on_foot`, but it ignores the terrain.
    pub fn sweep_limb(&self, radius: f32, path: Ray, range: f32) -> Option<Contact> {
        self.sweep(Among::AllButTerrain, Pill { half_height: 0.0, radius }, path, range)
    }

    /// The first prop or piece that a standing capsule meets as its feet move along `path`.
    /// Terrain is left to `terrain_under`, which is many times as fast.
    pub fn sweep_body(&self, height: f32, path: Ray, range: f32) -> Option<Contact> {
        // It is stopped only by what would take half its skin, and then backs off to a whole one.
        // So a body that slides along a wall or a floor never feels the seam to the next.
        const SLACK: f32 = SKIN / 2.0;
        let path = Ray { origin: path.origin + Vec3::Y * height / 2.0, ..path };
        let pill = Pill { radius: BODY_RADIUS + SLACK, ..body(height) };
        let hit = self.sweep(Among::AllButTerrain, pill, path, range + SLACK)?;
        let distance = hit.distance + SLACK / hit.normal.dot(path.direction);
        Some(Contact { distance: distance.clamp(0.0, range), ..hit })
    }

    pub fn body_fits(&self, feet: Vec3, height: f32) -> bool {
        feet.y >= self.terrain_under(feet).0
            && self.has_room(body(height), feet + Vec3::Y * height / 2.0)
    }

    /// The terrain's height and normal, from the grid.
    pub fn terrain_under(&self, point: Vec3) -> (f32, Vec3) {
        self.layout.terrain.surface(point.xz())
    }

    /// How far under water `point` is.
    pub fn water_depth(&self, point: Vec3) -> f32 {
        self.layout.terrain.water_level(point.xz()).map_or(0.0, |level| (level - point.y).max(0.0))
    }

    /// The share of its speed with which something that falls at `point` meets the bottom. Deep water takes it all.
    pub fn water_cushion(&self, point: Vec3) -> f32 {
        let [shallow, deep] = CUSHIONING_DEPTHS;
        if self.water_depth(point) == 0.0 {
            return 1.0;
        }
        let down = Ray { origin: point + Vec3::Y * SKIN, direction: Vec3::NEG_Y };
        let bottom = self.cast_ray(down, deep);
        bottom.map_or(0.0, |bottom| smoothstep(deep, shallow, self.water_depth(bottom.point)))
    }

    /// Where `ray` comes down on water, whatever else is in the way.
    pub fn cast_at_water(&self, ray: Ray) -> Option<Contact> {
        let terrain = &self.layout.terrain;
        let distances = terrain.water_levels().filter_map(|level| {
            let distance = (level - ray.origin.y) / ray.direction.y;
            let strikes = ray.direction.y < 0.0 && distance > 0.0;
            (strikes && terrain.water_level(ray.at(distance).xz()) == Some(level))
                .then_some(distance)
        });
        let distance = distances.reduce(f32::min)?;
        Some(Contact {
            distance,
            point: ray.at(distance),
            normal: Vec3::Y,
            surface: Surface::Water,
            piece: None,
            prop: None,
        })
    }

    /// The nearest place on the map.
    pub fn within_bounds(&self, point: Vec3) -> Vec3 {
        let inside = self.layout.terrain.inside(point.xz(), BODY_RADIUS);
        Vec3::new(inside.x, point.y, inside.y)
    }
}

fn aabb(bounds: Bounds) -> Aabb {
    Aabb::new(bounds.min, bounds.max)
}

fn body(height: f32) -> Pill {
    Pill { half_height: (height / 2.0 - BODY_RADIUS).max(0.0), radius: BODY_RADIUS }
}

fn hull(solid: &Solid, scale: f32) -> Option<SharedShape> {
    SharedShape::convex_hull(&solid.points.iter().map(|point| *point * scale).collect::<Vec<_>>())
}

/// How far along `ray` it enters the capsule from `a` to `b`.
pub fn ray_to_capsule(ray: Ray, [a, b]: [Vec3; 2], radius: f32) -> Option<f32> {
    use rapier3d::parry::query::RayCast;
    // Starting close by keeps the iterative cast precise at long range.
    let lead = ((a - ray.origin).dot(ray.direction) - a.distance(b) - 2.0 * radius).max(0.0);
    let cast = rapier3d::geometry::Ray::new(ray.at(lead) - a, ray.direction);
    Some(lead + Capsule::new(Vec3::ZERO, b - a, radius).cast_local_ray(&cast, f32::MAX, true)?)
}

/// How far along `ray` it enters the box about `center` whose half size is `extent`.
pub fn ray_to_box(ray: Ray, center: Vec3, extent: Vec3) -> Option<f32> {
    use rapier3d::parry::query::RayCast;
    let cast = rapier3d::geometry::Ray::new(ray.origin - center, ray.direction);
    rapier3d::geometry::Cuboid::new(extent).cast_local_ray(&cast, f32::MAX, true)
}
