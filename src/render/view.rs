//! A camera into the world, with the lighting and the vision that it sees by.

use glam::{Quat, Vec3};

use super::EnvironmentLighting;

/// One view of the world. The lens of a dual scope is a second one.
#[derive(Clone, Copy, Debug, Default)]
pub struct RenderView {
    pub position: Vec3,
    pub rotation: Quat,
    /// The tangent of half the vertical field of view.
    pub tan_half_fov: f32,
    /// LODs are selected as if everything were this many times nearer.
    pub magnification: f32,
    /// The point that a scope is aimed at. Its surroundings get grass, fine LODs and a shadow
    /// cascade.
    pub focus: Option<Vec3>,
    /// Water at this height mirrors the land, where the settings allow.
    pub mirror_height: Option<f32>,
    pub glint: Glint,
    pub lighting: EnvironmentLighting,
    pub intensifier: Option<ImageIntensifier>,
}

/// The sun or the moon, as the water shows it.
#[derive(Clone, Copy, Debug, Default)]
pub struct Glint {
    /// This points to the source.
    pub direction: Vec3,
    /// This runs from 0 where hills hide the source to 1 where none do.
    pub visibility: f32,
}

impl RenderView {
    /// Returns the image intensifier, unless it is a thermal sensor.
    pub fn tube(&self) -> Option<ImageIntensifier> {
        self.intensifier.filter(|it| it.sensor.is_none())
    }
}

/// The parameters of night vision, or of a thermal sight.
#[derive(Clone, Copy, Debug)]
pub struct ImageIntensifier {
    pub tint: Vec3,
    pub gain: f32,
    pub grain: f32,
    /// The side of one grain, in pixels at a height of 720.
    pub grain_size: f32,
    pub glow: f32,
    /// The outline of a pair of goggles darkens the screen's corners.
    pub has_rim: bool,
    /// A monocular shows a circle, and this is the tangent of half the angle that it spans at the eye.
    pub field_tangent: Option<f32>,
    pub sensor: Option<ThermalSensor>,
}

#[derive(Clone, Copy, Debug)]
pub struct ThermalSensor {
    /// The view is this many of the sensor's pixels high.
    pub rows: f32,
    /// This is 0 for white-hot, 1 for black-hot and 2 for colour.
    pub palette: u32,
}
