//! The cloudless sky, and the light that it gives, at each height of the sun.
//!
//! Its colours come from `scattering.rs`. The sun is 400 times as bright at noon as at sunset, so its
//! levels are set by curves, which stand for the eye's adaptation.

use std::f32::consts::PI;
use std::sync::LazyLock;

use glam::{FloatExt, Vec3};

use super::scattering::Atmosphere;
use crate::base::luminance;
use crate::render::{SKY_RINGS, SkyRadiance, SkyRing};

/// The sky is worked out at this many heights of the sun, which lie closest together at twilight.
const KEYFRAMES: usize = 40;
/// The sky is black when the sine of the sun's elevation is below this.
const LOWEST_SUN: f32 = -0.22;
/// The sky at each first height of the sun has the colours of the second. A day here lasts 48 minutes, and
/// its golden hour would otherwise be over in one.
const COLOR_CURVE: [[f32; 2]; 6] =
    [[-0.14, -0.08], [-0.05, -0.035], [0.05, -0.003], [0.22, 0.045], [0.45, 0.26], [1.0, 1.0]];
/// A ring's brightness against the whole sky's is taken to this power, so that the horizon keeps its colour.
const CONTRAST: f32 = 0.62;
/// The tone curve greys bright colours, so each colour of the sky is taken this much further from grey.
const SATURATION: f32 = 1.22;
/// The eye's and the clouds' heights are in kilometres. Clouds are lit as if they were higher than
/// they are drawn, so that they glow on after sunset.
const EYE_HEIGHT: f32 = 0.2;
const CLOUD_HEIGHT: f32 = 3.0;
/// The sunlight keeps the colour that it has at these heights, for the ground and for the clouds.
const REDDEST_SUN: [f32; 2] = [0.04, 0.008];
/// The land is lit as by a sun this much higher than the sky's, or grass would turn brown too soon.
const SUNLIGHT_LEAD: f32 = 0.045;
/// Haze sends this share of its aureole's light up from the horizon, averaged over the sky.
const MEAN_AUREOLE_PHASE: f32 = 1.0 / (4.0 * PI);
/// Distant land fades into the colours of this ring, which is two degrees up.
const HORIZON_RING: usize = 3;

/// Each point of a curve is the sine of the sun's elevation, and a luminance.
const SUNLIGHT_CURVE: [[f32; 2]; 4] = [[-0.05, 0.0], [0.05, 1.15], [0.2, 1.95], [0.55, 1.5]];
const CLOUD_LIGHT_CURVE: [[f32; 2]; 4] = [[-0.12, 0.0], [-0.03, 0.4], [0.15, 0.95], [0.55, 1.55]];
const SKYLIGHT_CURVE: [[f32; 2]; 5] =
    [[LOWEST_SUN, 0.0], [-0.05, 0.1], [0.05, 0.19], [0.2, 0.25], [0.55, 0.29]];

static TABLE: LazyLock<Vec<ClearSky>> = LazyLock::new(|| {
    let air = Atmosphere::new();
    let sun_height = |index: usize| {
        LOWEST_SUN.lerp(1.0, (index as f32 / (KEYFRAMES - 1) as f32).powf(KEYFRAME_SPACING))
    };
    (0..KEYFRAMES).map(|index| ClearSky::new(&air, sun_height(index))).collect()
});
const KEYFRAME_SPACING: f32 = 1.6;

#[derive(Clone, Copy)]
pub struct ClearSky {
    pub radiance: SkyRadiance,
    /// The sky's mean radiance, as level ground receives it.
    pub skylight: Vec3,
    pub sunlight: Vec3,
    pub cloud_light: Vec3,
}

impl ClearSky {
    /// `sun_height` is the sine of the sun's elevation.
    pub fn at(sun_height: f32) -> Self {
        let fraction = f32::inverse_lerp(LOWEST_SUN, 1.0, sun_height).clamp(0.0, 0.999);
        let position = fraction.powf(1.0 / KEYFRAME_SPACING) * (KEYFRAMES - 1) as f32;
        let (from, to) = (&TABLE[position as usize], &TABLE[position as usize + 1]);
        let blend = position.fract();
        Self {
            radiance: std::array::from_fn(|ring| {
                from.radiance[ring].lerp(to.radiance[ring], blend)
            }),
            skylight: from.skylight.lerp(to.skylight, blend),
            sunlight: from.sunlight.lerp(to.sunlight, blend),
            cloud_light: from.cloud_light.lerp(to.cloud_light, blend),
        }
    }

    pub fn horizon(&self) -> SkyRing {
        self.radiance[HORIZON_RING]
    }

    fn new(air: &Atmosphere, sun_height: f32) -> Self {
        let mu = read_curve(&COLOR_CURVE, sun_height);
        let sun = Vec3::new((1.0 - mu * mu).sqrt(), mu, 0.0);
        let rings: SkyRadiance = std::array::from_fn(|index| {
            let (up, level) = SkyRing::elevation(index).sin_cos();
            let [sunward, aside, away] = [Vec3::X, Vec3::Z, Vec3::NEG_X]
                .map(|bearing| air.inscattering(EYE_HEIGHT, bearing * level + Vec3::Y * up, sun));
            SkyRing::new([sunward, aside, away].map(|it| saturated(it.smooth)), sunward.aureole)
        });
        let skylight = mean_radiance(&rings);
        let gain = read_curve(&SKYLIGHT_CURVE, sun_height) / luminance(skylight);
        let direct = |height: f32, lead: f32, reddest: f32, curve: &[[f32; 2]]| {
            let light = air.sunlight(height, (mu + lead).max(reddest));
            light * read_curve(curve, sun_height) / luminance(light)
        };
        Self {
            radiance: rings.map(|ring| {
                let brightness = luminance(ring.toward(0.7)) / luminance(skylight);
                SkyRing::default().lerp(ring, gain * brightness.powf(CONTRAST - 1.0))
            }),
            skylight: skylight * gain,
            sunlight: direct(EYE_HEIGHT, SUNLIGHT_LEAD, REDDEST_SUN[0], &SUNLIGHT_CURVE),
            cloud_light: direct(CLOUD_HEIGHT, 0.0, REDDEST_SUN[1], &CLOUD_LIGHT_CURVE),
        }
    }
}

/// Weights each band between two rings by the solid angle that it projects onto level ground.
fn mean_radiance(rings: &SkyRadiance) -> Vec3 {
    let mean = |ring: SkyRing| ring.mean() + ring.aureole * MEAN_AUREOLE_PHASE;
    let band = |index: usize| {
        let [low, high] = [index - 1, index].map(|it| SkyRing::elevation(it).sin().powi(2));
        mean(rings[index - 1]).midpoint(mean(rings[index])) * (high - low)
    };
    (1..SKY_RINGS).map(band).sum()
}

fn saturated(color: Vec3) -> Vec3 {
    let stronger = color.powf(SATURATION);
    stronger * (luminance(color) / luminance(stronger).max(f32::MIN_POSITIVE))
}

fn read_curve(points: &[[f32; 2]], at: f32) -> f32 {
    let later = points.partition_point(|point| point[0] < at).clamp(1, points.len() - 1);
    let ([from, start], [to, end]) = (points[later - 1], points[later]);
    start.lerp(end, f32::inverse_lerp(from, to, at).clamp(0.0, 1.0))
}
