//! How the air scatters sunlight: Rayleigh and Mie scattering and ozone's absorption, over a round earth.
//!
//! The model and its constants are Hillaire's (2020). Lengths are in kilometres, and the sun's
//! illuminance is 1. A `mu` is the cosine of the angle from straight up.

use std::f32::consts::PI;

use glam::Vec3;

const GROUND_RADIUS: f32 = 6360.0;
const TOP_HEIGHT: f32 = 80.0;
const RAYLEIGH: Vec3 = Vec3::new(5.802e-3, 13.558e-3, 33.1e-3);
const RAYLEIGH_HEIGHT: f32 = 8.0;
const MIE: f32 = 4.44e-3;
const MIE_ALBEDO: f32 = 0.9;
const MIE_HEIGHT: f32 = 1.2;
/// There is twice the paper's ozone, which keeps a low sun's sky blue. Red takes more again, since ozone
/// absorbs most at orange, and an eye's red lies nearer to that than the paper's 680 nm.
const OZONE: Vec3 = Vec3::new(3.7e-3, 3.762e-3, 0.17e-3);
/// Ozone is densest at the first height, and ends the second above and below it.
const OZONE_LAYER: [f32; 2] = [25.0, 15.0];
const GROUND_ALBEDO: f32 = 0.12;
const STEPS: u8 = 16;

/// The air at one height.
struct Medium {
    rayleigh: Vec3,
    mie: f32,
    extinction: Vec3,
}

impl Medium {
    fn at(height: f32) -> Self {
        let rayleigh = RAYLEIGH * (-height / RAYLEIGH_HEIGHT).exp();
        let haze = MIE * (-height / MIE_HEIGHT).exp();
        let ozone = OZONE * (1.0 - (height - OZONE_LAYER[0]).abs() / OZONE_LAYER[1]).max(0.0);
        Self { rayleigh, mie: haze * MIE_ALBEDO, extinction: rayleigh + haze + ozone }
    }
}

/// A function of height and `mu`, sampled most finely near the ground and the horizon.
struct LookupTable {
    size: [usize; 2],
    values: Vec<Vec3>,
}

impl LookupTable {
    fn new(size: [usize; 2], function: impl Fn(f32, f32) -> Vec3) -> Self {
        let value = |index: usize| {
            let across = (index % size[0]) as f32 / (size[0] - 1) as f32;
            let down = (index / size[0]) as f32 / (size[1] - 1) as f32 * 2.0 - 1.0;
            function(across * across * TOP_HEIGHT, down * down.abs())
        };
        Self { size, values: (0..size[0] * size[1]).map(value).collect() }
    }

    fn at(&self, height: f32, mu: f32) -> Vec3 {
        let split = |fraction: f32, count: usize| {
            let position = fraction.clamp(0.0, 0.9999) * (count - 1) as f32;
            (position as usize, position.fract())
        };
        let (column, across) = split((height / TOP_HEIGHT).sqrt(), self.size[0]);
        let (row, down) = split(mu.abs().sqrt().copysign(mu) / 2.0 + 0.5, self.size[1]);
        let in_row = |row: usize| {
            let first = row * self.size[0] + column;
            self.values[first].lerp(self.values[first + 1], across)
        };
        in_row(row).lerp(in_row(row + 1), down)
    }
}

/// One step of a ray's march.
struct MarchStep {
    height: f32,
    up: Vec3,
    medium: Medium,
    /// The step's length, times the transmittance from the ray's start.
    weight: Vec3,
}

/// Visits the air along a ray. Returns its transmittance, and whether it ends on the ground.
fn march(height: f32, direction: Vec3, mut visit: impl FnMut(&MarchStep)) -> (Vec3, bool) {
    let origin = Vec3::Y * (GROUND_RADIUS + height);
    let along = origin.dot(direction);
    // The difference of squares is factored, which keeps its precision.
    let discriminant =
        |level: f32| along * along - (height - level) * (2.0 * GROUND_RADIUS + height + level);
    let hits_ground = along < 0.0 && discriminant(0.0) >= 0.0;
    let length = if hits_ground {
        -along - discriminant(0.0).sqrt()
    } else {
        -along + discriminant(TOP_HEIGHT).max(0.0).sqrt()
    };
    let mut transmittance = Vec3::ONE;
    for index in (0..STEPS).map(f32::from) {
        let [near, far] = [index, index + 1.0].map(|it| (it / f32::from(STEPS)).powi(2) * length);
        let (up, radius) = (origin + direction * near.midpoint(far)).normalize_and_length();
        let height = (radius - GROUND_RADIUS).max(0.0);
        let medium = Medium::at(height);
        let passed = (-medium.extinction * (far - near) / 2.0).exp();
        visit(&MarchStep { height, up, medium, weight: transmittance * passed * (far - near) });
        transmittance *= passed * passed;
    }
    (transmittance, hits_ground)
}

fn direction_with(mu: f32) -> Vec3 {
    Vec3::new((1.0 - mu * mu).max(0.0).sqrt(), mu, 0.0)
}

/// The light that the air sends along one ray.
#[derive(Clone, Copy, Default)]
pub struct Inscattering {
    /// This is Rayleigh scattering, and all that was scattered more than once.
    pub smooth: Vec3,
    /// Haze scatters this much once. Its sharp phase function is left to the caller.
    pub aureole: Vec3,
}

pub struct Atmosphere {
    transmittance: LookupTable,
    multiple_scattering: LookupTable,
}

impl Atmosphere {
    pub fn new() -> Self {
        let transmittance = LookupTable::new([24, 64], |height, mu| {
            let (passed, hits_ground) = march(height, direction_with(mu), |_| ());
            if hits_ground { Vec3::ZERO } else { passed }
        });
        let multiple_scattering = LookupTable::new([6, 24], |height, mu| {
            sum_scattering_orders(&transmittance, height, direction_with(mu))
        });
        Self { transmittance, multiple_scattering }
    }

    /// Returns the sunlight that reaches `height` while the sun is at `mu`.
    pub fn sunlight(&self, height: f32, mu: f32) -> Vec3 {
        self.transmittance.at(height, mu)
    }

    pub fn inscattering(&self, height: f32, ray: Vec3, sun: Vec3) -> Inscattering {
        let rayleigh_phase = 3.0 / (16.0 * PI) * (1.0 + ray.dot(sun).powi(2));
        let mut sum = Inscattering::default();
        march(height, ray, |MarchStep { height, up, medium, weight }| {
            let direct = self.sunlight(*height, up.dot(sun));
            let indirect = self.multiple_scattering.at(*height, up.dot(sun));
            let scattered = medium.rayleigh * rayleigh_phase * direct
                + (medium.rayleigh + medium.mie) * indirect;
            sum.smooth += weight * scattered;
            sum.aureole += weight * medium.mie * direct;
        });
        sum
    }
}

/// Returns the light that has been scattered any number of times on its way to a point. Each order is
/// taken to be isotropic and the same fraction of the last, so they sum as a geometric series.
fn sum_scattering_orders(transmittance: &LookupTable, height: f32, sun: Vec3) -> Vec3 {
    const RAYS: u8 = 16;
    const GOLDEN_ANGLE: f32 = 2.399_963;
    let (mut once, mut fraction) = (Vec3::ZERO, Vec3::ZERO);
    for index in (0..RAYS).map(f32::from) {
        let ray = direction_with(1.0 - (2.0 * index + 1.0) / f32::from(RAYS));
        let (passed, hits_ground) = march(height, ray.rotate_y(index * GOLDEN_ANGLE), |step| {
            let scattered = step.weight * (step.medium.rayleigh + step.medium.mie);
            once += scattered * transmittance.at(step.height, step.up.dot(sun)) / (4.0 * PI);
            fraction += scattered;
        });
        if hits_ground {
            once += passed * transmittance.at(0.0, sun.y) * sun.y.max(0.0) * GROUND_ALBEDO / PI;
        }
    }
    once / (f32::from(RAYS) - fraction)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn overhead_sunlight_has_lost_each_layer_s_optical_depth() {
        let depth = RAYLEIGH * RAYLEIGH_HEIGHT + MIE * MIE_HEIGHT + OZONE * OZONE_LAYER[1];
        assert!(Atmosphere::new().sunlight(0.0, 1.0).abs_diff_eq((-depth).exp(), 0.005));
    }

    #[test]
    fn the_sky_is_blue_and_a_setting_sun_is_red_and_still_lights_the_clouds() {
        let air = Atmosphere::new();
        let zenith = air.inscattering(0.1, Vec3::Y, direction_with(0.7)).smooth;
        assert!(zenith.z > 3.0 * zenith.x, "{zenith}");
        let setting = air.sunlight(0.1, 0.02);
        assert!(setting.x > 10.0 * setting.z, "{setting}");
        assert!(air.sunlight(0.1, -0.02) == Vec3::ZERO && air.sunlight(4.0, -0.02).x > 0.01);
    }
}
