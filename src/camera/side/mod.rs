//! The camera of a course. It takes one step a tick and is drawn between the last two, so its path is
//! the same at any frame rate.

mod input;
mod targeting;
#[cfg(test)]
mod tests;

use glam::{EulerRot, FloatExt, Quat, Vec3, Vec3Swizzles};
pub use input::SideCameraInput;
use targeting::SideCameraTargeting;

use super::{CameraViewpoint, half_tangent};
use crate::base::{TICK_SECONDS, ease, ease_factor, move_toward};
use crate::content::map::{CameraFocusZone, CourseDef};

/// Each is multiplied by the map's camera speed, and Y's by the metres that are left.
const EASING: Vec3 = Vec3::new(50.0, 2.5, 30.0);
const ROTATION_EASING: f32 = 0.6;
const LENS_EASING: f32 = 1.2;
const CAVE_EASING: f32 = 2.0;
/// Metres. With further to go, it is there at once.
const SNAP_DISTANCE: f32 = 30.0;
/// Of the circle round the player that finds focus zones.
const FOCUS_RADIUS: f32 = 1.0;
/// The share of the view's height within which a falling player stays.
const FALL_BAND: f32 = 0.8;

/// What a tick leaves to be drawn.
#[derive(Clone, Copy, Debug, Default)]
pub struct SideCameraFrame {
    pub position: Vec3,
    pub rotation: Quat,
    pub fov: f32,
    /// Each from 0 to 1: how black the picture is, how dark the day, and how hard the ground shakes.
    pub fade: f32,
    pub cave_darkness: f32,
    pub quake: f32,
}

impl SideCameraFrame {
    pub fn viewpoint(&self) -> CameraViewpoint {
        CameraViewpoint { position: self.position, rotation: self.rotation, fov: self.fov }
    }
}

#[derive(Debug)]
pub struct SideScrollCamera {
    targeting: SideCameraTargeting,
    /// Before any quake.
    current: SideCameraFrame,
    distance: f32,
    /// The seconds that a quake has left, and its metres.
    quake: (f32, f32),
    /// A tick ago.
    last: (f32, u8),
    frames: [SideCameraFrame; 2],
}

impl SideScrollCamera {
    /// It starts black.
    pub fn new(input: &SideCameraInput, course: &CourseDef) -> Self {
        let now = SideCameraFrame {
            fov: course.camera.fov.degrees(),
            fade: 1.0,
            ..SideCameraFrame::default()
        };
        let last = (input.feet.x, input.teleports.wrapping_sub(1));
        let habits = SideCameraTargeting::new(input);
        let distance = course.camera.distance;
        let mut camera = Self {
            targeting: habits,
            current: now,
            distance,
            quake: (0.0, 0.0),
            last,
            frames: [now; 2],
        };
        camera.step(input, course);
        camera
    }

    /// Before any quake.
    pub fn position(&self) -> Vec3 {
        self.current.position
    }

    pub fn step(&mut self, input: &SideCameraInput, course: &CourseDef) {
        let (was_at, teleports) =
            std::mem::replace(&mut self.last, (input.feet.x, input.teleports));
        let has_jumped = teleports != input.teleports;
        let focus = course.focus.iter().find(|it| it.within.distance(input.feet) <= FOCUS_RADIUS);
        if has_jumped {
            self.targeting = SideCameraTargeting::new(input);
            self.quake = (0.0, 0.0);
        }
        self.update_lens(focus, input, course, has_jumped);
        let half_height = self.distance.min(input.max_z[1]) * half_tangent(self.current.fov);
        let wish = self.targeting.update_target(
            input,
            course,
            focus,
            self.current.position.xy(),
            half_height,
        );
        let target = wish.extend(course.camera.lock_z.unwrap_or(self.distance).min(input.max_z[1]));
        let snaps = has_jumped || target.distance(self.current.position) > SNAP_DISTANCE;
        self.current.position =
            if snaps { target } else { self.follow(target, input, course, half_height) };

        let begun =
            course.quakes.iter().find(|it| !has_jumped && was_at < it.x && it.x <= input.feet.x);
        self.quake = begun.map_or(((self.quake.0 - TICK_SECONDS).max(0.0), self.quake.1), |it| {
            (it.seconds, it.metres)
        });
        let shot = self.with_quake();
        self.frames = [if snaps { shot } else { self.frames[1] }, shot];
    }

    /// All but its place.
    fn update_lens(
        &mut self,
        focus: Option<&CameraFocusZone>,
        input: &SideCameraInput,
        course: &CourseDef,
        at_once: bool,
    ) {
        let share = |rate: f32| if at_once { 1.0 } else { ease_factor(rate, TICK_SECONDS) };
        let now = &mut self.current;
        let framing = course.camera;
        let turn = -focus.map_or(Vec3::ZERO, |it| it.rotation).map(f32::to_radians);
        now.rotation = now
            .rotation
            .slerp(Quat::from_euler(EulerRot::YXZ, turn.x, turn.y, turn.z), share(ROTATION_EASING));
        now.fov = now
            .fov
            .lerp(focus.and_then(|it| it.fov).unwrap_or(framing.fov).degrees(), share(LENS_EASING));
        self.distance = self
            .distance
            .lerp(focus.and_then(|it| it.distance).unwrap_or(framing.distance), share(LENS_EASING));
        let is_in_a_cave = course.caves.iter().any(|it| it.distance(input.feet) == 0.0);
        now.cave_darkness = now.cave_darkness.lerp(is_in_a_cave.into(), share(CAVE_EASING));
        now.fade = move_toward(now.fade, input.is_dead.into(), framing.fade_speed * TICK_SECONDS);
    }

    fn follow(
        &self,
        target: Vec3,
        input: &SideCameraInput,
        course: &CourseDef,
        half_height: f32,
    ) -> Vec3 {
        let from = self.current.position;
        let rates = EASING * course.camera.speed;
        let mut to = Vec3::new(
            ease(from.x, target.x, rates.x, TICK_SECONDS),
            ease(from.y, target.y, rates.y * (target.y - from.y).abs(), TICK_SECONDS),
            ease(from.z, target.z, rates.z, TICK_SECONDS).min(input.max_z[0]),
        );
        if input.is_falling() && input.scroll.is_none() && course.camera.lock_y.is_none() {
            // It goes down only to where it wants to be, or every jump would end in a dip.
            to.y = (to.y + input.velocity.y * TICK_SECONDS).max(target.y.min(to.y));
            let band = FALL_BAND * half_height;
            to.y =
                to.y.min(input.feet.y + band)
                    .max(input.feet.y + SideCameraInput::PLAYER_HEIGHT - band);
        }
        to
    }

    /// A quake dies away over its last second.
    fn with_quake(&self) -> SideCameraFrame {
        let (left, metres) = self.quake;
        let quake = left.min(1.0);
        let shake = Vec3::new(
            (left * 41.0).sin() + (left * 17.0).sin(),
            (left * 53.0).sin() + (left * 23.0).sin(),
            0.0,
        );
        SideCameraFrame {
            position: self.current.position + shake * metres * quake / 2.0,
            quake,
            ..self.current
        }
    }

    pub fn interpolate(&self, blend: f32) -> SideCameraFrame {
        let [from, to] = self.frames;
        SideCameraFrame {
            position: from.position.lerp(to.position, blend),
            rotation: from.rotation.lerp(to.rotation, blend),
            fov: from.fov.lerp(to.fov, blend),
            fade: from.fade.lerp(to.fade, blend),
            cave_darkness: from.cave_darkness.lerp(to.cave_darkness, blend),
            ..to
        }
    }
}
