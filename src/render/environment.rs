//! The sky, the air and the light of a view, as plain values. Colours are linear.

use std::f32::consts::FRAC_PI_2;

use glam::{Vec2, Vec3};

use super::shader::shader_struct;

/// `sky.wgsl` has the same number.
pub const SKY_RINGS: usize = 20;
/// The height of the clouds' undersides, in metres. `lib/clouds.wgsl` has the same number.
pub const CLOUD_BASE: f32 = 900.0;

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
    /// The mean colour of the upper sky, for what mirrors it roughly.
    pub zenith: Vec3,
    /// Fog takes this colour, and toward the sun the next.
    pub horizon: Vec3,
    pub sunward_horizon: Vec3,
    /// The colour that is added to fog around the sun.
    pub sun_glow: Vec3,
    pub sun_disc: Vec3,
    /// The sky behind the clouds is the frame's `SkyRadiance` times the scale, plus the floor.
    pub sky_scale: Vec3,
    pub sky_floor: Vec3,
    pub sun_direction: Vec3,
    pub moon_direction: Vec3,
    pub fog: Fog,
    pub clouds: CloudLayer,
    /// The brightness of stars and lamps, from 0 to 1.
    pub night: f32,
    /// How wet open ground is, and how hard it rains, each from 0 to 1.
    pub wetness: f32,
    pub rain: f32,
    /// Among trees, dust adds this much light in each metre toward the sun. Shafts only share it out.
    pub mote_light: Vec3,
    /// Surfaces show their heat and not their colour.
    pub shows_heat: bool,
    /// From 0 to 1, the sun has warmed dark ground this much, and stone, which keeps its heat for hours, this much.
    pub ground_warmth: f32,
    pub stone_warmth: f32,
    pub is_submerged: bool,
}

impl EnvironmentLighting {
    /// Multiplies every light and every colour of the sky by `factor`.
    #[must_use]
    pub fn scaled(mut self, factor: Vec3) -> Self {
        for color in [
            &mut self.key_light,
            &mut self.sky_light,
            &mut self.ground_light,
            &mut self.zenith,
            &mut self.horizon,
            &mut self.sunward_horizon,
            &mut self.sun_glow,
            &mut self.sun_disc,
            &mut self.mote_light,
            &mut self.sky_scale,
            &mut self.sky_floor,
            &mut self.clouds.light,
            &mut self.clouds.ambient,
        ] {
            *color *= factor;
        }
        self
    }

    /// Replaces the sky with a gradient that has no sun and no clouds.
    #[must_use]
    pub fn with_plain_sky(self, zenith: Vec3, horizon: Vec3) -> Self {
        Self {
            zenith,
            horizon,
            sunward_horizon: horizon,
            sun_glow: Vec3::ZERO,
            sun_disc: Vec3::ZERO,
            mote_light: Vec3::ZERO,
            sky_scale: Vec3::ZERO,
            sky_floor: zenith,
            clouds: CloudLayer::default(),
            ..self
        }
    }
}

shader_struct! {
    /// A density is the fraction of light that is replaced in each metre.
    pub struct Fog {
        /// The density of the haze, which fills all the air.
        pub density: f32,
        /// Mist has this density at the height `mist_base`, and a factor of e less every `mist_height` up.
        pub mist_density: f32,
        pub mist_base: f32,
        pub mist_height: f32,
    }
}

impl Fog {
    pub fn even(density: f32) -> Self {
        Self { density, mist_density: 0.0, mist_base: 0.0, mist_height: 1.0 }
    }
}

shader_struct! {
    pub struct CloudLayer {
        /// The direction to whichever of the sun and the moon lights the clouds.
        pub light_direction: Vec3,
        /// The share of the sky that they cover.
        pub cover: f32,
        pub light: Vec3,
        /// How strong their shadows are, from 0 to 1.
        pub shadow: f32,
        pub ambient: Vec3,
        pub _after_ambient: f32,
        /// How far they have drifted along X and Z, in periods of their pattern.
        pub offset: Vec2,
        pub _padding: Vec2,
    }
}

/// The cloudless sky, as rings from the horizon to the zenith.
pub type SkyRadiance = [SkyRing; SKY_RINGS];

shader_struct! {
    /// The sky at one elevation. Its colour is a quadratic in the cosine of the bearing from the sun.
    pub struct SkyRing {
        constant: Vec3,
        _after_constant: f32,
        linear: Vec3,
        _after_linear: f32,
        quadratic: Vec3,
        _after_quadratic: f32,
        /// Haze adds this light, times its phase function.
        pub aureole: Vec3,
        _after_aureole: f32,
    }
}

impl SkyRing {
    /// Returns a ring's elevation in radians. Rings crowd at the horizon, where the sky changes fastest.
    pub fn elevation(index: usize) -> f32 {
        FRAC_PI_2 * (index as f32 / (SKY_RINGS - 1) as f32).powi(2)
    }

    pub fn new([sunward, aside, away]: [Vec3; 3], aureole: Vec3) -> Self {
        let (linear, quadratic) = ((sunward - away) / 2.0, sunward.midpoint(away) - aside);
        Self { constant: aside, linear, quadratic, aureole, ..Self::default() }
    }

    pub fn toward(self, cosine: f32) -> Vec3 {
        self.constant + (self.linear + self.quadratic * cosine) * cosine
    }

    /// Returns the mean over all bearings, without the aureole.
    pub fn mean(self) -> Vec3 {
        self.constant + self.quadratic / 2.0
    }

    #[must_use]
    pub fn lerp(self, other: Self, blend: f32) -> Self {
        Self {
            constant: self.constant.lerp(other.constant, blend),
            linear: self.linear.lerp(other.linear, blend),
            quadratic: self.quadratic.lerp(other.quadratic, blend),
            aureole: self.aureole.lerp(other.aureole, blend),
            ..self
        }
    }
}
