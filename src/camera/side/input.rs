//! Everything that the side-scrolling camera knows about one tick, as plain values.

use glam::{Vec2, Vec3, Vec3Swizzles};

use crate::content::map::CourseDef;
use crate::sim::{CollisionSpace, CourseRun, InterpolatedPawn, Pawn, Ray, Stance};

/// The player counts as falling above this downward speed, in metres a second.
const FALL_SPEED: f32 = 10.0;
/// Rays look for a ceiling and for a wall up to these distances, in metres.
const CEILING_RANGE: f32 = 12.0;
const WALL_RANGE: f32 = 100.0;
/// Wall rays start at this Z, which is in front of the ground that is walked on.
const FOREGROUND_Z: f32 = 3.0;
/// Wall rays are also cast this far to each side, so that the camera moves in before a wall
/// arrives.
const LOOK_AHEAD: f32 = 9.0;
const WALL_GAP: f32 = 0.6;

#[derive(Clone, Debug, Default)]
pub struct SideCameraInput {
    pub feet: Vec2,
    pub velocity: Vec2,
    pub is_supported: bool,
    pub is_climbing: bool,
    pub is_dead: bool,
    pub teleports: u8,
    /// The movement input, with X right and Y up.
    pub movement: Vec2,
    pub auto_speed: f32,
    pub scroll: Option<f32>,
    /// The height of the ceiling over the player.
    pub ceiling: Option<f32>,
    /// The height of the water under the camera.
    pub water: Option<f32>,
    /// The greatest Z that is short of a wall, where the camera is.
    pub max_z: f32,
    /// The greatest Z that is short of a wall, anywhere near the camera.
    pub max_z_nearby: f32,
    pub enemies: Vec<Vec2>,
}

impl SideCameraInput {
    pub const PLAYER_HEIGHT: f32 = 1.9;

    /// The caller fills in `enemies`.
    pub fn new(
        pawn: &Pawn,
        interpolated: &InterpolatedPawn,
        run: CourseRun,
        camera: Vec3,
        space: &CollisionSpace,
        course: &CourseDef,
    ) -> Self {
        let motion = &pawn.motion;
        let feet = interpolated.figure.position;
        let cast = |origin: Vec3, direction: Vec3, range: f32| {
            space.cast_ray(Ray { origin, direction }, range)
        };
        let max_z_at = |aside: f32| {
            let wall = cast(camera.with_z(FOREGROUND_Z) + Vec3::X * aside, Vec3::Z, WALL_RANGE);
            wall.filter(|hit| hit.distance > 0.0).map_or(f32::MAX, |hit| hit.point.z - WALL_GAP)
        };
        let max_z = max_z_at(0.0);
        Self {
            feet: feet.xy(),
            velocity: motion.velocity.xy(),
            is_supported: motion.on_ground() || motion.stance.needs_both_hands(),
            is_climbing: motion.stance == Stance::Climb,
            is_dead: !pawn.vitals.is_alive(),
            teleports: pawn.teleports,
            movement: run.push,
            auto_speed: run.auto_speed(course),
            scroll: run.scroll,
            ceiling: cast(feet + Vec3::Y * 0.5, Vec3::Y, CEILING_RANGE).map(|hit| hit.point.y),
            water: space.layout.terrain.water_level(camera.xz()),
            max_z,
            max_z_nearby: max_z.min(max_z_at(LOOK_AHEAD)).min(max_z_at(-LOOK_AHEAD)),
            enemies: Vec::new(),
        }
    }

    pub fn is_falling(&self) -> bool {
        !self.is_supported && self.velocity.y < -FALL_SPEED
    }
}
