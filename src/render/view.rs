//! A camera into the world, with the lighting and the vision that it sees by.

use glam::{Quat, Vec3};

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
    pub lighting: EnvironmentLighting,
    pub intensifier: Option<ImageIntensifier>,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct EnvironmentLighting {
    /// The direction to the key light, which is whichever of the sun and the moon casts the
    /// shadows.
    pub key_direction: Vec3,
    pub key_light: Vec3,
    pub sky_light: Vec3,
    pub ground_light: Vec3,
    /// This much light is added to a surface for each unit of its heat.
    pub body_light: f32,
    pub zenith: Vec3,
    pub horizon: Vec3,
    /// The colour that is added to the sky around the sun.
    pub sun_glow: Vec3,
    pub sun_direction: Vec3,
    pub moon_direction: Vec3,
    /// The fraction of light that fog replaces in each metre.
    pub fog_density: f32,
    /// The brightness of stars and lamps, from 0 to 1.
    pub night: f32,
    /// Surfaces show their heat and not their colour.
    pub shows_heat: bool,
    /// The eye is under water, where fog starts at once.
    pub is_submerged: bool,
}

/// The parameters of night vision.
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
}
