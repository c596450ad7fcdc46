//! The course's side-scrolling camera. It steps once a tick and is interpolated between the last
//! two steps, so its path is the same at any frame rate.

mod input;
mod targeting;
#[cfg(test)]
mod tests;

use glam::{EulerRot, FloatExt, Quat, Vec3, Vec3Swizzles};
pub use input::SideCameraInput;
use targeting::SideCameraTargeting;

use super::viewpoint::{CameraViewpoint, half_tangent};
use crate::base::{TICK_SECONDS, ease, ease_factor, move_toward};
use crate::content::map::{CameraFocusZone, CourseDef};

/// Each axis's rate is multiplied by the map's camera speed, and Y's also by the metres left to go.
const EASING: Vec3 = Vec3::new(50.0, 2.5, 30.0);
const ROTATION_EASING: f32 = 0.6;
const LENS_EASING: f32 = 1.2;
const CAVE_EASING: f32 = 2.0;
/// The camera cuts to a target that is more than this many metres away.
const SNAP_DISTANCE: f32 = 30.0;
/// A focus zone applies within this many metres of the player.
const FOCUS_RADIUS: f32 = 1.0;
/// A falling player is kept within this share of the view's height.
const FALL_BAND: f32 = 0.8;

/// The side-scrolling camera's output for one tick.
#[derive(Clone, Copy, Debug, Default)]
pub struct SideCameraFrame {
    pub position: Vec3,
    pub rotation: Quat,
    pub fov: f32,
    /// The fade to black, from 0 to 1.
    pub fade: f32,
    /// The darkness of a cave, from 0 to 1.
    pub cave_darkness: f32,
    /// The strength of an earthquake, from 0 to 1.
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
    /// The camera's state without the earthquake's shake.
    current: SideCameraFrame,
    distance: f32,
    quake_seconds_left: f32,
    quake_metres: f32,
    /// The player's X at the last tick.
    last_x: f32,
    /// The player's teleport count at the last tick.
    last_teleports: u8,
    /// The previous and the latest tick's output.
    frames: [SideCameraFrame; 2],
}

impl SideScrollCamera {
    /// The camera starts faded to black.
    pub fn new(input: &SideCameraInput, course: &CourseDef) -> Self {
        let current = SideCameraFrame {
            fov: course.camera.fov.degrees(),
            fade: 1.0,
            ..SideCameraFrame::default()
        };
        let mut camera = Self {
            targeting: SideCameraTargeting::new(input),
            current,
            distance: course.camera.distance,
            quake_seconds_left: 0.0,
            quake_metres: 0.0,
            last_x: input.feet.x,
            // The first step looks like a teleport, and so cuts to its target.
            last_teleports: input.teleports.wrapping_sub(1),
            frames: [current; 2],
        };
        camera.step(input, course);
        camera
    }

    /// Returns the position without the earthquake's shake.
    pub fn position(&self) -> Vec3 {
        self.current.position
    }

    pub fn step(&mut self, input: &SideCameraInput, course: &CourseDef) {
        let teleported = self.last_teleports != input.teleports;
        let focus =
            course.focus.iter().find(|zone| zone.within.distance(input.feet) <= FOCUS_RADIUS);
        if teleported {
            self.targeting = SideCameraTargeting::new(input);
            self.quake_seconds_left = 0.0;
            self.quake_metres = 0.0;
        }
        self.update_lens(focus, input, course, teleported);
        let half_height = self.distance.min(input.max_z_nearby) * half_tangent(self.current.fov);
        let target_xy = self.targeting.update_target(
            input,
            course,
            focus,
            self.current.position.xy(),
            half_height,
        );
        let target =
            target_xy.extend(course.camera.lock_z.unwrap_or(self.distance).min(input.max_z_nearby));
        let snaps = teleported || target.distance(self.current.position) > SNAP_DISTANCE;
        self.current.position =
            if snaps { target } else { self.follow(target, input, course, half_height) };

        let passed =
            course.quakes.iter().find(|quake| self.last_x < quake.x && quake.x <= input.feet.x);
        match passed {
            Some(quake) if !teleported => {
                self.quake_seconds_left = quake.seconds;
                self.quake_metres = quake.metres;
            }
            _ => self.quake_seconds_left = (self.quake_seconds_left - TICK_SECONDS).max(0.0),
        }
        self.last_x = input.feet.x;
        self.last_teleports = input.teleports;

        let latest = self.with_quake();
        let previous = if snaps { latest } else { self.frames[1] };
        self.frames = [previous, latest];
    }

    /// Eases everything but the position: rotation, field of view, distance, darkness and fade.
    fn update_lens(
        &mut self,
        focus: Option<&CameraFocusZone>,
        input: &SideCameraInput,
        course: &CourseDef,
        snap: bool,
    ) {
        let factor = |rate: f32| if snap { 1.0 } else { ease_factor(rate, TICK_SECONDS) };
        let current = &mut self.current;
        let defaults = course.camera;
        let angles = -focus.map_or(Vec3::ZERO, |zone| zone.rotation).map(f32::to_radians);
        let rotation = Quat::from_euler(EulerRot::YXZ, angles.x, angles.y, angles.z);
        let fov = focus.and_then(|zone| zone.fov).unwrap_or(defaults.fov).degrees();
        let distance = focus.and_then(|zone| zone.distance).unwrap_or(defaults.distance);
        current.rotation = current.rotation.slerp(rotation, factor(ROTATION_EASING));
        current.fov = current.fov.lerp(fov, factor(LENS_EASING));
        self.distance = self.distance.lerp(distance, factor(LENS_EASING));
        let is_in_a_cave = course.caves.iter().any(|cave| cave.distance(input.feet) == 0.0);
        current.cave_darkness =
            current.cave_darkness.lerp(is_in_a_cave.into(), factor(CAVE_EASING));
        current.fade =
            move_toward(current.fade, input.is_dead.into(), defaults.fade_speed * TICK_SECONDS);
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
            ease(from.z, target.z, rates.z, TICK_SECONDS).min(input.max_z),
        );
        if input.is_falling() && input.scroll.is_none() && course.camera.lock_y.is_none() {
            // The camera falls only as far as its target, or every jump would end in a dip.
            to.y = (to.y + input.velocity.y * TICK_SECONDS).max(target.y.min(to.y));
            let band = FALL_BAND * half_height;
            to.y =
                to.y.min(input.feet.y + band)
                    .max(input.feet.y + SideCameraInput::PLAYER_HEIGHT - band);
        }
        to
    }

    /// Adds the earthquake's shake, which dies away over its last second.
    fn with_quake(&self) -> SideCameraFrame {
        let seconds_left = self.quake_seconds_left;
        let quake = seconds_left.min(1.0);
        let shake = Vec3::new(
            (seconds_left * 41.0).sin() + (seconds_left * 17.0).sin(),
            (seconds_left * 53.0).sin() + (seconds_left * 23.0).sin(),
            0.0,
        );
        SideCameraFrame {
            position: self.current.position + shake * self.quake_metres * quake / 2.0,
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
