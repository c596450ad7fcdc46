//! Rigs that turn the player's state into a view. None needs a GPU, and none moves a bullet.

mod director;
mod flythrough;
mod free;
mod hallucination;
mod on_foot;
mod optics;
mod pose;
mod sensitivity;
mod shake;
mod side;
mod vehicle;
mod viewmodel_animator;
mod viewmodel_offsets;
mod viewpoint;

pub use director::{CameraDirector, CameraSubject};
pub use flythrough::FlythroughCamera;
pub use free::{CameraTool, CameraToolSet};
pub use optics::{LENS_SHARE, ViewOptics, lens_radius};
pub use pose::CameraPose;
use sensitivity::look_scale;
pub use side::SideCameraFrame;
pub use viewmodel_animator::{ViewmodelAnimator, ViewmodelPoseInput};
pub use viewpoint::CameraViewpoint;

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
    pub fn can_aim(self) -> bool {
        match self {
            Self::First | Self::Third | Self::Vehicle => true,
            Self::Death | Self::Free | Self::Side => false,
        }
    }
}

/// How the local player sees the world at one moment.
#[derive(Clone, Copy, Debug)]
pub struct CameraView {
    pub mode: CameraMode,
    pub viewpoint: CameraViewpoint,
    /// The player's angles in the world, with recoil and sway but no flinch or shake.
    pub look: crate::base::ViewAngles,
    /// The same, relative to any vehicle that they sit in.
    pub local_look: crate::base::ViewAngles,
    /// From 0 to 1.
    pub wind: f32,
    /// Of a course's camera. All zero for any other.
    pub side: SideCameraFrame,
    /// Through the crosshair, with no jolt.
    pub pointer: crate::sim::building::BuildPointer,
    pub optics: ViewOptics,
    /// In first person.
    pub is_first_person: bool,
    pub shows_body: bool,
    pub tools: CameraToolSet,
    /// From 0 to 1.
    pub hallucination: f32,
}

impl CameraView {
    pub fn can_build(&self) -> bool {
        self.mode.can_aim() || self.pointer.in_workzone
    }
}

/// The tangent of half of a field of view given in degrees. Zoom divides this, not the angle.
pub fn half_tangent(fov: f32) -> f32 {
    (fov.to_radians() / 2.0).tan()
}

#[cfg(test)]
mod tests;
