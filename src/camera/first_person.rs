use glam::{Quat, Vec3};

use super::half_tangent;
use crate::base::{Look, ease};
use crate::settings;
use crate::sim::{LEAN_DEGREES, Stance};

const SPRINT_DEGREES: f32 = 10.0;
const FOV_EASING: f32 = 8.0;

/// Where a camera is and how wide it sees.
#[derive(Clone, Copy, Debug)]
pub struct Viewpoint {
    pub position: Vec3,
    pub rotation: Quat,
    /// Vertical, in degrees, before any zoom.
    pub fov: f32,
}

impl Viewpoint {
    pub fn forward(&self) -> Vec3 {
        self.rotation * Vec3::NEG_Z
    }

    /// The tangent of half the vertical angle that is left at `zoom`.
    pub fn half_tangent(&self, zoom: f32) -> f32 {
        half_tangent(self.fov) / zoom
    }
}

#[derive(Debug, Default)]
pub struct FirstPerson {
    /// `None` until the first update, so that the game does not start with a zoom.
    fov: Option<f32>,
}

impl FirstPerson {
    pub fn update(&mut self, seconds: f32, stance: Stance, settings: &settings::Camera) {
        let boost =
            if stance == Stance::Sprint { SPRINT_DEGREES * settings.sprint_boost } else { 0.0 };
        let target = settings.fov + boost;
        self.fov = Some(self.fov.map_or(target, |fov| ease(fov, target, FOV_EASING, seconds)));
    }

    pub fn viewpoint(
        &self,
        eye: Vec3,
        look: Look,
        lean: f32,
        settings: &settings::Camera,
    ) -> Viewpoint {
        Viewpoint {
            position: eye,
            rotation: look.rotation() * Quat::from_rotation_z(-(lean * LEAN_DEGREES).to_radians()),
            fov: self.fov.unwrap_or(settings.fov),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sprinting_widens_the_view_by_ten_degrees_easing_at_eight() {
        let settings = settings::Settings::default().camera;
        let mut rig = FirstPerson::default();
        rig.update(0.0, Stance::Stand, &settings);
        (0..18).for_each(|_| rig.update(1.0 / 144.0, Stance::Sprint, &settings));
        let expected = 100.0 - 10.0 / std::f32::consts::E;
        assert!(
            (rig.viewpoint(Vec3::ZERO, Look::NORTH, 0.0, &settings).fov - expected).abs() < 1e-3
        );
    }
}
