//! All that the side camera knows of one tick, as plain values.

use glam::{Vec2, Vec3, Vec3Swizzles};

use crate::content::map::CourseDef;
use crate::sim::{CollisionSpace, CourseRun, InterpolatedPawn, Pawn, Ray, Stance};

/// Metres a second, downward.
const FALL_SPEED: f32 = 10.0;
/// Metres. Ceilings are looked for up to the first, and walls out to the second.
const RANGES: [f32; 2] = [12.0, 100.0];
/// Walls are looked for from this Z on, which is in front of what is walked on.
const FOREGROUND_Z: f32 = 3.0;
/// And this far to each side too, so that it has moved in before one comes.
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
    /// What is held: right and up.
    pub movement: Vec2,
    pub auto_speed: f32,
    pub scroll: Option<f32>,
    /// Heights: of what is over the player, and of the water under the camera.
    pub ceiling: Option<f32>,
    pub water: Option<f32>,
    /// The greatest Z that is short of a wall: where the camera is, and anywhere near.
    pub max_z: [f32; 2],
    pub enemies: Vec<Vec2>,
}

impl SideCameraInput {
    /// Of the player.
    pub const PLAYER_HEIGHT: f32 = 1.9;

    /// With no enemies.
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
        let room = |aside: f32| {
            let wall = cast(camera.with_z(FOREGROUND_Z) + Vec3::X * aside, Vec3::Z, RANGES[1]);
            wall.filter(|it| it.distance > 0.0).map_or(f32::MAX, |it| it.point.z - WALL_GAP)
        };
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
            ceiling: cast(feet + Vec3::Y * 0.5, Vec3::Y, RANGES[0]).map(|it| it.point.y),
            water: space.layout.terrain.water_level(camera.xz()),
            max_z: [room(0.0), room(0.0).min(room(LOOK_AHEAD)).min(room(-LOOK_AHEAD))],
            enemies: Vec::new(),
        }
    }

    pub fn is_falling(&self) -> bool {
        !self.is_supported && self.velocity.y < -FALL_SPEED
    }
}
