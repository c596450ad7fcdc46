//! Rigs that turn the player's state into a view. None needs a GPU, and none moves a bullet.

mod carry;
mod first_person;
mod flight;
mod optics;
mod sensitivity;
mod weapon_rig;

pub use first_person::{FirstPerson, Viewpoint};
pub use flight::Flight;
pub use optics::{LENS_SHARE, Optics, lens_radius};
pub use sensitivity::look_scale;
pub use weapon_rig::{Grasp, WeaponRig};

/// How the local player sees the world at one moment.
#[derive(Clone, Copy, Debug)]
pub struct Perspective {
    pub viewpoint: Viewpoint,
    /// The viewpoint's angles, with recoil and sway.
    pub look: crate::base::Look,
    pub optics: Optics,
    /// Otherwise the camera has left the player.
    pub is_own_eyes: bool,
}

/// The tangent of half of a field of view given in degrees. Zoom divides this, not the angle.
pub fn half_tangent(fov: f32) -> f32 {
    (fov.to_radians() / 2.0).tan()
}
