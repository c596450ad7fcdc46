//! The solid world. It answers rays, sweeps and overlaps, and keeps rapier to itself.

mod bodies;
#[cfg(feature = "bench")]
pub mod race;
mod sweep;

use std::collections::HashMap;

pub use bodies::{BodyId, BodyShape};
use glam::{Vec3, Vec3Swizzles};
use rapier3d::geometry::{
    Capsule, Collider, ColliderBuilder, ColliderHandle, Group, InteractionGroups, SharedShape,
};
use rapier3d::math::Pose;
use rapier3d::parry::utils::Array2;
use rapier3d::pipeline::{PhysicsWorld, QueryFilter, QueryPipeline};
use sweep::Pill;

use crate::base::heading;
use crate::content::map::{Layout, Terrain};
use crate::content::model::Solid;
use crate::content::{Content, Surface};

pub const BODY_RADIUS: f32 = 0.4;
/// The gap that a swept body keeps from solids, so that its next sweep starts outside them.
pub const SKIN: f32 = 0.005;
const PROPS: Group = Group::GROUP_1;
const TERRAIN: Group = Group::GROUP_2;
const FIXED: Group = PROPS.union(TERRAIN);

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
}

pub struct Space {
    pub layout: Layout,
    physics: PhysicsWorld,
    surfaces: HashMap<ColliderHandle, Surface>,
}

impl Space {
    pub fn new(layout: Layout, content: &Content) -> Self {
        let mut physics = PhysicsWorld::new();
        physics.gravity = Vec3::NEG_Y * layout.map.gravity;
        let mut surfaces = HashMap::new();
        physics.insert_collider(heightfield(&layout.terrain), None);
        for (model, props) in &layout.props {
            for solid in content.models.get(model).into_iter().flat_map(|model| &model.solids) {
                let mut by_scale: HashMap<u32, Option<SharedShape>> = HashMap::new();
                for prop in props {
                    let shape = by_scale
                        .entry(prop.scale.to_bits())
                        .or_insert_with(|| hull(solid, prop.scale));
                    let Some(shape) = shape.clone() else { continue };
                    let pose = Pose::from_parts(prop.position, heading(prop.yaw));
                    let collider = ColliderBuilder::new(shape)
                        .position(pose)
                        .collision_groups(member_of(PROPS));
                    surfaces.insert(physics.insert_collider(collider, None), solid.surface);
                }
            }
        }
        // Queries miss new colliders until a step has updated the broad phase.
        physics.step();
        Self { layout, physics, surfaces }
    }

    /// The first prop or terrain along `ray`.
    pub fn cast_ray(&self, ray: Ray, range: f32) -> Option<Contact> {
        let cast = rapier3d::geometry::Ray::new(ray.origin, ray.direction);
        let (handle, hit) = self.query(FIXED).cast_ray_and_get_normal(&cast, range, true)?;
        Some(Contact {
            distance: hit.time_of_impact,
            point: ray.at(hit.time_of_impact),
            normal: hit.normal.normalize_or(-ray.direction),
            surface: self.surface(handle),
        })
    }

    /// Whether nothing solid lies between two points.
    pub fn is_clear(&self, from: Vec3, to: Vec3) -> bool {
        let (direction, distance) = (to - from).normalize_and_length();
        self.cast_ray(Ray { origin: from, direction }, distance).is_none()
    }

    /// The first prop or terrain that a ball meets as its centre moves along `path`. What it
    /// starts in counts only if it moves further in.
    pub fn sweep_ball(&self, radius: f32, path: Ray, range: f32) -> Option<Contact> {
        self.sweep(FIXED, Pill { half_height: 0.0, radius }, path, range)
    }

    /// The first prop that a standing capsule meets as its feet move along `path`.
    /// Terrain is left to `terrain_under`, which is many times as fast.
    pub fn sweep_body(&self, height: f32, path: Ray, range: f32) -> Option<Contact> {
        // It is stopped only by what would take half its skin, and then backs off to a whole one.
        // So a body that slides along a wall or a floor never feels the seam to the next.
        const SLACK: f32 = SKIN / 2.0;
        let path = Ray { origin: path.origin + Vec3::Y * height / 2.0, ..path };
        let pill = Pill { radius: BODY_RADIUS + SLACK, ..body(height) };
        let hit = self.sweep(PROPS, pill, path, range + SLACK)?;
        let distance = hit.distance + SLACK / hit.normal.dot(path.direction);
        Some(Contact { distance: distance.clamp(0.0, range), ..hit })
    }

    pub fn body_fits(&self, feet: Vec3, height: f32) -> bool {
        feet.y >= self.terrain_under(feet).0
            && self.has_room(PROPS, body(height), feet + Vec3::Y * height / 2.0)
    }

    /// The terrain's height and normal, from the grid.
    pub fn terrain_under(&self, point: Vec3) -> (f32, Vec3) {
        self.layout.terrain.surface(point.xz())
    }

    /// How far under water `point` is.
    pub fn water_depth(&self, point: Vec3) -> f32 {
        self.layout.terrain.water_level(point.xz()).map_or(0.0, |level| (level - point.y).max(0.0))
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
        })
    }

    /// The nearest place on the map.
    pub fn within_bounds(&self, point: Vec3) -> Vec3 {
        let inside = self.layout.terrain.inside(point.xz(), BODY_RADIUS);
        Vec3::new(inside.x, point.y, inside.y)
    }

    fn query(&self, among: Group) -> QueryPipeline<'_> {
        let groups = InteractionGroups::all().with_filter(among);
        self.physics.query_pipeline_with_filter(QueryFilter::new().groups(groups))
    }

    fn surface(&self, handle: ColliderHandle) -> Surface {
        self.surfaces.get(&handle).copied().unwrap_or(Surface::Earth)
    }
}

fn member_of(group: Group) -> InteractionGroups {
    InteractionGroups::all().with_memberships(group)
}

fn body(height: f32) -> Pill {
    Pill { half_height: (height / 2.0 - BODY_RADIUS).max(0.0), radius: BODY_RADIUS }
}

fn hull(solid: &Solid, scale: f32) -> Option<SharedShape> {
    SharedShape::convex_hull(&solid.points.iter().map(|point| *point * scale).collect::<Vec<_>>())
}

fn heightfield(terrain: &Terrain) -> Collider {
    let nodes = terrain.cells as usize + 1;
    let center = terrain.origin + terrain.size() / 2.0;
    let scale = Vec3::new(terrain.size(), 1.0, terrain.size());
    ColliderBuilder::heightfield(Array2::new(nodes, nodes, terrain.heights.clone()), scale)
        .translation(Vec3::new(center.x, 0.0, center.y))
        .collision_groups(member_of(TERRAIN))
        .build()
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
