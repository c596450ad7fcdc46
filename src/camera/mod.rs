//! Cameras, which turn the player's state into a view. None needs a GPU, and none moves a bullet.
//!
//! An `_EASING` constant is a rate k: the value closes `1 − e^(−k·t)` of its gap in t seconds, at
//! any frame rate.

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

use crate::base::ViewAngles;
use crate::sim::building::BuildAimRay;

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum CameraMode {
    First,
    Third,
    /// The third-person camera follows a vehicle.
    Vehicle,
    Death,
    Free,
    Side,
}

impl CameraMode {
    /// Returns whether the player aims at the centre of the screen.
    pub fn can_aim(self) -> bool {
        match self {
            Self::First | Self::Third | Self::Vehicle => true,
            Self::Death | Self::Free | Self::Side => false,
        }
    }
}

/// Everything about how a local player sees the world in one frame.
#[derive(Clone, Copy, Debug)]
pub struct CameraView {
    pub mode: CameraMode,
    pub viewpoint: CameraViewpoint,
    /// The player's angles in the world, with recoil and sway but no flinch or shake.
    pub look: ViewAngles,
    /// The same angles, relative to any vehicle that the player sits in.
    pub local_look: ViewAngles,
    /// The strength of the wind in a fast aircraft, from 0 to 1.
    pub wind: f32,
    /// The side-scrolling camera's frame. It is all zero for any other camera.
    pub side: SideCameraFrame,
    /// The building ray goes through the crosshair, and ignores shake.
    pub pointer: BuildAimRay,
    pub optics: ViewOptics,
    pub is_first_person: bool,
    pub shows_body: bool,
    pub tools: CameraToolSet,
    /// The strength of the hallucination, from 0 to 1.
    pub hallucination: f32,
}

impl CameraView {
    pub fn can_build(&self) -> bool {
        self.mode.can_aim() || self.pointer.in_workzone
    }
}

#[cfg(test)]
mod tests;
