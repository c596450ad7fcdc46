//! Rigs that turn the player's state into a view. None needs a GPU, and none moves a bullet.

mod aboard;
mod carry;
mod director;
mod flight;
mod free;
mod hallucination;
mod jolts;
mod on_foot;
mod optics;
mod pose;
mod sensitivity;
mod side;
mod viewpoint;
mod weapon_rig;

pub use director::{Director, Subject};
pub use flight::Flight;
pub use free::{Tool, Tools};
pub use optics::{LENS_SHARE, Optics, lens_radius};
pub use pose::Pose;
use sensitivity::look_scale;
pub use side::Framing;
pub use viewpoint::Viewpoint;
pub use weapon_rig::{Grasp, WeaponRig};

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum CameraMode {
    First,
    Third,
    /// Third person, behind a vehicle.
    Vehicle,
    Death,
    Free,
    Side,
}

impl CameraMode {
    /// Whether the middle of the picture is where the player aims.
    pub fn is_in_play(self) -> bool {
        match self {
            Self::First | Self::Third | Self::Vehicle => true,
            Self::Death | Self::Free | Self::Side => false,
        }
    }
}

/// How the local player sees the world at one moment.
#[derive(Clone, Copy, Debug)]
pub struct Perspective {
    pub mode: CameraMode,
    pub viewpoint: Viewpoint,
    /// The player's angles in the world, with recoil and sway but no flinch or shake.
    pub look: crate::base::Look,
    /// The same, relative to any vehicle that they sit in.
    pub own_look: crate::base::Look,
    /// From 0 to 1.
    pub wind: f32,
    /// Of a course's camera. All zero for any other.
    pub side: Framing,
    /// Through the crosshair, with no jolt.
    pub pointer: crate::sim::building::Pointer,
    pub optics: Optics,
    /// In first person.
    pub is_own_eyes: bool,
    pub shows_body: bool,
    pub tools: Tools,
    /// From 0 to 1.
    pub hallucination: f32,
}

impl Perspective {
    pub fn can_build(&self) -> bool {
        self.mode.is_in_play() || self.pointer.in_workzone
    }
}

/// The tangent of half of a field of view given in degrees. Zoom divides this, not the angle.
pub fn half_tangent(fov: f32) -> f32 {
    (fov.to_radians() / 2.0).tan()
}

#[cfg(test)]
mod tests;
