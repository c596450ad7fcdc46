//! Lightning: its flash on the land and the clouds, and its bolt.

use glam::{Vec3, Vec4};

use crate::base::{Rng, TICK_SECONDS, smoothstep, yaw_rotation};
use crate::render::{CLOUD_BASE, EffectSprite, EnvironmentLighting, SpriteShape, ViewportFrame};
use crate::sim::LightningStrike;

const FLASH_COLOR: Vec3 = Vec3::new(0.5, 0.56, 0.78);
/// Each stroke has its start in seconds, and its strength.
const STROKES: [[f32; 2]; 2] = [[0.0, 1.0], [0.2, 0.7]];
/// A stroke fades by a factor of e in this many seconds.
const STROKE_SECONDS: f32 = 0.075;
/// With reduced flashes there is one faint swell, of this strength and this many seconds.
const SWELL: [f32; 2] = [0.025, 1.6];

const BOLT_SEGMENTS: u8 = 22;
const BRANCH_SEGMENTS: u8 = 7;
const BOLT_RADIUS: f32 = 1.5;
const BOLT_COLOR: Vec4 = Vec4::new(5.0, 5.2, 7.0, 0.0);

fn flash_strength(strike: LightningStrike, is_reduced: bool) -> f32 {
    let seconds = strike.age as f32 * TICK_SECONDS;
    if is_reduced {
        return SWELL[0] * smoothstep(1.0, 0.0, (2.0 * seconds / SWELL[1] - 1.0).abs());
    }
    let begun = STROKES.into_iter().filter(|[start, _]| seconds >= *start);
    begun.map(|[start, strength]| strength * ((start - seconds) / STROKE_SECONDS).exp()).sum()
}

/// The clouds spread the flash over the whole sky, so it casts no shadow.
pub fn light_by_lightning(
    mut lighting: EnvironmentLighting,
    strike: LightningStrike,
    is_reduced: bool,
) -> EnvironmentLighting {
    let flash = FLASH_COLOR * flash_strength(strike, is_reduced);
    lighting.sky_light += flash;
    lighting.ground_light += flash * 0.2;
    lighting.zenith += flash * 0.5;
    lighting.horizon += flash * 0.3;
    lighting.sunward_horizon += flash * 0.3;
    lighting.sky_floor += flash;
    lighting.clouds.ambient += flash * 0.8;
    lighting
}

/// Adds a jagged bolt from the clouds to the ground, with a few branches.
pub fn add_bolt(strike: LightningStrike, frame: &mut ViewportFrame) {
    let strength = flash_strength(strike, false);
    if strength < 0.02 {
        return;
    }
    let mut rng = Rng::keyed(&[strike.number.into()]);
    let foot = frame.view.position + yaw_rotation(strike.bearing) * Vec3::NEG_Z * strike.distance;
    let drop = CLOUD_BASE / f32::from(BOLT_SEGMENTS);
    // The bolt is brighter by what the rain will take, so it always shows.
    let color = BOLT_COLOR * strength * (frame.view.lighting.fog.density * strike.distance).exp();
    let mut add_segment = |from: Vec3, lean: Vec3, width: f32, rng: &mut Rng| {
        let to = from + (rng.in_cube().with_y(0.0) * 0.6 + lean - Vec3::Y) * drop;
        for (position, tail) in [(from, to), (to, from)] {
            let (shape, radius) = (SpriteShape::Streak { tail }, BOLT_RADIUS * width);
            frame.sprites.push(EffectSprite {
                shape,
                position,
                radius,
                color: color * width,
                heat: 1.0,
            });
        }
        to
    };
    let mut trunk = foot.with_y(CLOUD_BASE);
    for index in 0..BOLT_SEGMENTS {
        trunk = add_segment(trunk, Vec3::ZERO, 1.0, &mut rng);
        if index % 4 == 3 && index + BRANCH_SEGMENTS < BOLT_SEGMENTS {
            let (mut branch, lean) = (trunk, rng.in_cube().with_y(0.3));
            for _ in 0..BRANCH_SEGMENTS {
                branch = add_segment(branch, lean, 0.25, &mut rng);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reduced_flashes_turn_a_strike_into_a_faint_slow_swell() {
        let strengths = |is_reduced: bool| -> Vec<f32> {
            let strike = |age| LightningStrike { age, bearing: 0.0, distance: 600.0, number: 0 };
            (0..240).map(|age| flash_strength(strike(age), is_reduced)).collect()
        };
        let (full, reduced) = (strengths(false), strengths(true));
        assert!(full[0] == 1.0 && full[60] < 0.001);
        assert!(reduced.iter().all(|strength| *strength < 0.05) && reduced[0] == 0.0);
        assert!(reduced.windows(2).all(|pair| (pair[0] - pair[1]).abs() < 0.002));
    }
}
