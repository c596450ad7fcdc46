//! The cameras that stay with the body: first and third person, and the death camera.

use glam::{Quat, Vec3};

use crate::base::{ViewAngles, ViewDelta, ease_factor};
use crate::sim::{CollisionSpace, InterpolatedPawn, LEAN_DEGREES, Ray, sweep_camera};

/// The death camera looks down by this many degrees.
const DEATH_DIP: f32 = 32.0;
/// The death camera circles the body at this many degrees a second.
const DEATH_SPIN: f32 = 16.0;
const DEATH_EASING: f32 = 2.0;
/// The death camera is this many metres from its pivot.
const DEATH_DISTANCE: f32 = 4.0;
/// The pivot is this many metres above the feet.
const DEATH_HEIGHT: f32 = 1.0;

/// Returns the position and rotation of the first- or third-person camera. First person is third
/// person with the boom retracted. `shake` is applied before the boom's sweep, so that it never
/// swings the camera into a wall.
pub fn living_camera(
    interpolated: &InterpolatedPawn,
    look: ViewAngles,
    shake: Quat,
    space: &CollisionSpace,
) -> (Vec3, Quat) {
    let roll = interpolated.figure.lean * LEAN_DEGREES * (1.0 - interpolated.boom.extension);
    let rotation = look.rotation() * Quat::from_rotation_z(-roll.to_radians()) * shake;
    (interpolated.boom.camera_position(rotation, space), rotation)
}

/// Returns the position and rotation of the death camera. `look` is where the body last looked.
/// Easing toward a target that turns steadily has a closed form, so this keeps no state.
pub fn death_camera(
    interpolated: &InterpolatedPawn,
    look: ViewAngles,
    shake: Quat,
    space: &CollisionSpace,
) -> (Vec3, Quat) {
    let seconds = interpolated.seconds_dead;
    let eased = ease_factor(DEATH_EASING, interpolated.seconds_dead);
    let circled = DEATH_SPIN * (seconds - eased / DEATH_EASING);
    let dipped = (ViewAngles::NORTH.pitch + DEATH_DIP - look.pitch) * eased;
    let rotation = (look + ViewDelta::new(-circled, dipped)).rotation() * shake;
    let back = Ray {
        origin: interpolated.boom.point_above_feet(DEATH_HEIGHT, space),
        direction: rotation * Vec3::Z,
    };
    (sweep_camera(back, DEATH_DISTANCE, space), rotation)
}
