//! A camera into the world, with the lighting and the vision that it sees by.

use glam::{Quat, Vec3};

/// One look at the world. The lens of a dual scope is just another of these.
#[derive(Clone, Copy, Debug, Default)]
pub struct RenderView {
    pub position: Vec3,
    pub rotation: Quat,
    /// Of half the vertical field of view.
    pub tan_half_fov: f32,
    /// Things get the detail that they would have this many times as near.
    pub magnification: f32,
    /// What a scope is pointed at. Grass, detail and a shadow cascade are spent there.
    pub focus: Option<Vec3>,
    pub lighting: EnvironmentLighting,
    pub intensifier: Option<ImageIntensifier>,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct EnvironmentLighting {
    /// Toward whichever of the sun and the moon casts the shadows.
    pub key_direction: Vec3,
    pub key_light: Vec3,
    pub sky_light: Vec3,
    pub ground_light: Vec3,
    /// Added to surfaces, as far as they are warm.
    pub body_light: f32,
    pub zenith: Vec3,
    pub horizon: Vec3,
    /// Added to the sky around the sun.
    pub sun_glow: Vec3,
    pub sun_direction: Vec3,
    pub moon_direction: Vec3,
    /// The share of light that fog replaces in each metre.
    pub fog_density: f32,
    /// From 0 to 1: how far stars and lamps are on.
    pub night: f32,
    /// Surfaces show their heat and not their colour.
    pub shows_heat: bool,
    /// The eye is under water, where fog starts at once.
    pub is_submerged: bool,
}

/// What the `nightvision` pass does to a view.
#[derive(Clone, Copy, Debug)]
pub struct ImageIntensifier {
    pub tint: Vec3,
    pub gain: f32,
    pub grain: f32,
    /// The side of one grain, in pixels of a picture 720 high.
    pub grain_size: f32,
    pub glow: f32,
    /// Darkens the corners with the outline of a pair of goggles.
    pub has_rim: bool,
}
