//! The read-only inputs from which the scene and the HUD are built.

use glam::Vec3;

use super::costume::PlayerCostume;
use crate::base::PlayerId;
use crate::camera::CameraView;
use crate::client::{Client, PlacementGhost};
use crate::settings::Settings;
use crate::sim::PlayerFigure;

/// One local player's client, camera and settings, at the instant that a frame shows.
#[derive(Clone, Copy)]
pub struct FrameContext<'a> {
    pub client: &'a Client,
    pub camera: CameraView,
    pub settings: &'a Settings,
    /// The interpolation factor between the last two ticks, from 0 to 1.
    pub blend: f32,
    /// The simulated time, in seconds.
    pub seconds: f64,
}

impl<'a> FrameContext<'a> {
    pub fn costume(&self, id: PlayerId) -> PlayerCostume<'a> {
        let client = self.client;
        PlayerCostume {
            content: &client.content,
            appearance: client.appearance(id),
            team: client.team_of(id),
            hides_backpack: false,
        }
    }

    pub fn ghost(&self) -> Option<PlacementGhost> {
        if self.camera.can_build() { self.client.ghost(self.camera.pointer) } else { None }
    }

    pub fn is_submerged(&self) -> bool {
        self.client.space.water_depth(self.camera.viewpoint.position) > 0.0
    }

    /// Returns the local player's figure, which turns with the mouse instead of a tick behind it.
    pub(super) fn local_figure(&self) -> PlayerFigure {
        PlayerFigure {
            look: self.camera.local_look,
            ..self.client.interpolated_pawn(self.blend).figure
        }
    }

    /// Returns the tint that the shade of trees gives a body, as it does the ground, alike on every tier.
    pub(super) fn baked_shade(&self, feet: Vec3) -> Vec3 {
        Vec3::splat(self.client.space.layout.outdoor_sky_exposure(feet + Vec3::Y))
    }
}
