//! The kinematic character controller: collide and slide, stepping up, and finding the ground.
//!
//! Props and pieces are swept against, and terrain is read from its height grid.

use glam::Vec3;

use super::BlockingBody;
use crate::sim::space::{BODY_RADIUS, CollisionSpace, Ray, SKIN_WIDTH, SolidContact};

const STEP_HEIGHT: f32 = 0.4;
/// This is the cosine of 55°, the steepest slope that can be stood on.
const MIN_FLOOR_NORMAL_Y: f32 = 0.573_576;
/// The normal of an upright face rises by less than this.
const UPRIGHT: f32 = 1e-3;
const MAX_SLIDES: usize = 4;
/// A slide is turned this far away from the wall, so that rounding never catches it on the same one.
const SLIDE_CLEARANCE: f32 = 1e-4;
/// The legs of a lying body are a ball, in metres, that clears a step and fits wherever the body does.
const LEG_HEIGHT: f32 = 0.58;
const LEG_RADIUS: f32 = 0.18;

fn is_floor(normal: Vec3) -> bool {
    normal.y >= MIN_FLOOR_NORMAL_Y
}

fn falls_short(covered: Vec3, wanted: Vec3) -> bool {
    covered.dot(wanted) < wanted.length_squared() * 0.99
}

/// Moves a body's capsule through the world. It keeps no state: each move takes the feet and returns them.
#[derive(Clone, Copy)]
pub struct CapsuleMover<'a> {
    pub space: &'a CollisionSpace,
    pub height: f32,
    /// Other people stop the capsule, but cannot be stood on.
    pub bodies: &'a [BlockingBody],
}

/// Where a move ended.
#[derive(Clone, Copy)]
pub struct CapsuleMove {
    pub feet: Vec3,
    pub on_ground: bool,
    pub hit_ceiling: bool,
    /// The capsule met something that may be low enough to step onto.
    met_step: bool,
}

/// A place to stand.
struct GroundContact {
    feet: Vec3,
    /// The point that bears the body is at this height. On an edge it is above the feet.
    support: f32,
}

impl CapsuleMover<'_> {
    /// Takes a level `stride` along the ground, up or down a step if there is one.
    pub fn ground_move(self, feet: Vec3, stride: Vec3) -> CapsuleMove {
        let CapsuleMove { feet: slid, met_step, .. } = self.slide_move(feet, stride, true);
        let blocked = met_step && falls_short(slid - feet, stride);
        let progress = |to: Vec3| (to - feet).dot(stride);
        let stepped = if blocked && let Some(start) = self.find_ground(feet, STEP_HEIGHT) {
            self.step_up(feet, stride, start.support)
        } else {
            None
        };
        let ground = match stepped {
            Some(ground) if progress(ground.feet) > progress(slid) => Some(ground),
            _ => self.find_ground(slid, STEP_HEIGHT),
        };
        CapsuleMove {
            on_ground: ground.is_some(),
            feet: ground.map_or(slid, |ground| ground.feet),
            hit_ceiling: false,
            met_step,
        }
    }

    /// Moves through the air, and lands if it is coming down on a floor.
    pub fn air_move(self, feet: Vec3, path: Vec3) -> CapsuleMove {
        let moved = self.slide_move(feet, path, false);
        if path.y <= 0.0
            && let Some(ground) = self.find_ground(moved.feet, 2.0 * SKIN_WIDTH)
        {
            return CapsuleMove { feet: ground.feet, on_ground: true, ..moved };
        }
        moved
    }

    /// Moves through water, and up any step that is in the way.
    pub fn water_move(self, feet: Vec3, path: Vec3) -> Vec3 {
        let slid = self.slide_move(feet, path, false).feet;
        let level = path.with_y(0.0);
        if falls_short(slid - feet, level)
            && let Some(stepped) = self.step_up(feet, level, feet.y)
            && (stepped.feet - slid).dot(level) > 0.0
        {
            return stepped.feet;
        }
        slid
    }

    pub fn is_on_ground(self, feet: Vec3) -> bool {
        self.find_ground(feet, 2.0 * SKIN_WIDTH).is_some()
    }

    pub fn is_blocked(self, feet: Vec3, path: Vec3) -> bool {
        self.sweep(feet, path).or_else(|| self.steep_terrain(feet, path)).is_some()
    }

    /// Returns the move `ahead` that takes a body, lying `length` behind the feet, clear of solids.
    pub fn shuffle_to_lie(self, feet: Vec3, ahead: Vec3, length: f32) -> Vec3 {
        let back = Ray { origin: feet + Vec3::Y * LEG_HEIGHT, direction: -ahead };
        let range = length - LEG_RADIUS;
        let wall = self.space.sweep_limb(LEG_RADIUS, back, range);
        let shortfall = wall.filter(|hit| !is_floor(hit.normal)).map(|hit| range - hit.distance);
        ahead * shortfall.filter(|metres| *metres > SKIN_WIDTH).unwrap_or(0.0)
    }

    /// Sweeps up, along and down again. `base` is the height that the step is measured from.
    fn step_up(self, feet: Vec3, stride: Vec3, base: f32) -> Option<GroundContact> {
        let rise = self.sweep(feet, Vec3::Y * STEP_HEIGHT).map_or(STEP_HEIGHT, |hit| hit.distance);
        let over = self.slide_move(feet + Vec3::Y * rise, stride, true).feet;
        self.find_ground(over, rise + SKIN_WIDTH)
            .filter(|ground| ground.support - base <= STEP_HEIGHT + SKIN_WIDTH)
    }

    /// Follows `wanted`, and slides along whatever it meets. `is_walking` keeps a wall from acting as a ramp.
    fn slide_move(self, start: Vec3, wanted: Vec3, is_walking: bool) -> CapsuleMove {
        let mut feet = start;
        let mut path = wanted;
        let mut hit_ceiling = false;
        let mut last_wall: Option<Vec3> = None;
        let mut met_step = false;
        for _ in 0..MAX_SLIDES {
            path = self.over_terrain(feet, path);
            let solid = self.sweep(feet, path).or_else(|| self.steep_terrain(feet, path));
            let body = self.first_body(feet, path, solid);
            let Some(hit) = body.or(solid) else {
                feet += path;
                break;
            };
            let travelled = path.normalize_or_zero() * hit.distance;
            feet += travelled;
            met_step |= is_walking && body.is_none() && !self.is_wall(feet, &hit);
            hit_ceiling |= is_floor(-hit.normal);
            let upright = is_walking && !is_floor(hit.normal);
            let wall =
                if upright { hit.normal.with_y(0.0).normalize_or(hit.normal) } else { hit.normal };
            path = clip_to_wall(path - travelled, wall, last_wall);
            // Turning back would make the body tremble in a corner.
            if path.dot(wanted) <= 0.0 {
                break;
            }
            last_wall = Some(wall);
        }
        let lifted = self.lift_out_of_terrain(self.space.clamp_to_map(feet));
        CapsuleMove { feet: lifted.unwrap_or(start), on_ground: false, hit_ceiling, met_step }
    }

    /// Whether `hit` is upright and higher than a step. Asking saves the four sweeps that a step up costs.
    fn is_wall(self, feet: Vec3, hit: &SolidContact) -> bool {
        let knee = feet + Vec3::Y * (STEP_HEIGHT + 0.1);
        hit.normal.y.abs() < UPRIGHT
            && (hit.point.y > knee.y
                || self.space.crosses_solid(knee, knee - hit.normal * (BODY_RADIUS + 0.02)))
    }

    /// Rising ground bends the path before it is swept, or it would lift the head into a ceiling.
    fn over_terrain(self, feet: Vec3, path: Vec3) -> Vec3 {
        let (height, normal) = self.space.terrain_under(feet + path);
        if is_floor(normal) { path.with_y(path.y.max(height - feet.y)) } else { path }
    }

    /// Returns `None` if there is no head room for the lift.
    fn lift_out_of_terrain(self, feet: Vec3) -> Option<Vec3> {
        let lifted = feet.with_y(feet.y.max(self.space.terrain_under(feet).0));
        let is_slight = lifted.y - feet.y < SLIDE_CLEARANCE;
        (is_slight || self.sweep(feet, lifted - feet).is_none()).then_some(lifted)
    }

    fn sweep(self, feet: Vec3, path: Vec3) -> Option<SolidContact> {
        let ray = Ray { origin: feet, direction: path.try_normalize()? };
        self.space.sweep_body(self.height, ray, path.length())
    }

    /// Finds the first body that `path` meets before it comes to `solid`.
    fn first_body(
        self,
        feet: Vec3,
        path: Vec3,
        solid: Option<SolidContact>,
    ) -> Option<SolidContact> {
        if self.bodies.is_empty() {
            return None;
        }
        let ray = Ray { origin: feet, direction: path.try_normalize()? };
        let range = solid.map_or(path.length(), |solid| solid.distance);
        let contacts = self.bodies.iter().filter_map(|body| body.contact(self.height, ray, range));
        // Ties go by position, since a client and its server list bodies in different orders.
        contacts.min_by(|a, b| {
            a.distance.total_cmp(&b.distance).then(a.normal.x.total_cmp(&b.normal.x))
        })
    }

    /// Terrain that is too steep to walk on stops the feet as a wall would.
    fn steep_terrain(self, feet: Vec3, path: Vec3) -> Option<SolidContact> {
        let (height, normal) = self.space.terrain_under(feet + path);
        let blocks = height > feet.y + path.y && !is_floor(normal) && path.dot(normal) < 0.0;
        blocks.then(|| SolidContact {
            piece: None,
            prop: None,
            distance: 0.0,
            point: feet,
            normal,
            surface: Default::default(),
        })
    }

    /// Finds the floor within `depth` below the feet, be it a solid or the terrain.
    fn find_ground(self, feet: Vec3, depth: f32) -> Option<GroundContact> {
        let (height, normal) = self.space.terrain_under(feet);
        let drop = feet.y - height;
        match self.sweep(feet, Vec3::NEG_Y * depth.min(drop)) {
            Some(hit) => (is_floor(hit.normal) || self.is_edge_of_floor(&hit)).then(|| {
                GroundContact { feet: feet - Vec3::Y * hit.distance, support: hit.point.y }
            }),
            None => (drop <= depth && is_floor(normal))
                .then(|| GroundContact { feet: feet.with_y(height), support: height }),
        }
    }

    /// The round foot of the capsule meets a stair's edge at a steep angle, so look just past it.
    fn is_edge_of_floor(self, hit: &SolidContact) -> bool {
        const PROBE: f32 = 0.02;
        let inward = -hit.normal.with_y(0.0).normalize_or_zero();
        let ray = Ray { origin: hit.point + (inward + Vec3::Y) * PROBE, direction: Vec3::NEG_Y };
        let top = self.space.cast_ray(ray, 2.0 * PROBE);
        hit.normal.y > 0.0 && top.is_some_and(|top| top.distance > 0.0 && is_floor(top.normal))
    }
}

/// Returns what is left of `path` after meeting `wall`. Between two walls it follows their crease.
fn clip_to_wall(path: Vec3, wall: Vec3, last_wall: Option<Vec3>) -> Vec3 {
    let slid = path - wall * (path.dot(wall).min(0.0) - SLIDE_CLEARANCE);
    if let Some(last_wall) = last_wall
        && slid.dot(last_wall) < 0.0
        && let Some(crease) = last_wall.cross(wall).try_normalize()
    {
        return crease * crease.dot(path);
    }
    slid
}
