//! The lamps of the map and of vehicles: their light, their halos and a beacon's beams.

use glam::{Affine3A, Vec3};

use crate::base::yaw_rotation;
use crate::content::model::LampDef;
use crate::render::{EffectSprite, PunctualLight, SpriteShape, ViewportFrame};

/// The cosine of a directional lamp's half angle.
const CONE: f32 = -0.35;
/// A halo's radius is this share of the lamp's range.
const HALO_RADIUS: f32 = 0.065;
const HALO_BRIGHTNESS: f32 = 0.5;
const BEAM_LENGTH: f32 = 260.0;
const BEAM_RADIUS: f32 = 14.0;
const BEAM_BRIGHTNESS: f32 = 0.55;
const HEADLIGHT_CONE: f32 = 0.72;
const HEADLIGHT_HALO: f32 = 0.4;

pub fn add_headlights(
    lamps: &[LampDef],
    transform: Affine3A,
    night: f32,
    frame: &mut ViewportFrame,
) {
    if night <= 0.0 {
        return;
    }
    for lamp in lamps {
        let position = transform.transform_point3(lamp.at);
        let color = lamp.rgb.to_linear() * night;
        let direction = transform.transform_vector3(lamp.toward).normalize_or(Vec3::NEG_Y);
        frame.lights.push(PunctualLight {
            position,
            color: color * lamp.brightness,
            range: lamp.range,
            direction,
            cos_half_angle: HEADLIGHT_CONE,
        });
        frame.sprites.push(EffectSprite {
            shape: SpriteShape::Glow,
            position,
            radius: HEADLIGHT_HALO,
            color: color.extend(0.0),
            heat: 0.0,
        });
    }
}

/// The lamps' brightness scales with `night`, from 0 to 1.
pub fn add_lamps(lamps: &[LampDef], night: f32, seconds: f64, frame: &mut ViewportFrame) {
    if night <= 0.0 {
        return;
    }
    for lamp in lamps {
        let position = lamp.at;
        let color = lamp.rgb.to_linear() * night;
        let range = lamp.range;
        let cone = if lamp.toward == Vec3::ZERO { -1.0 } else { CONE };
        frame.lights.push(PunctualLight {
            position,
            color: color * lamp.brightness,
            range,
            direction: lamp.toward,
            cos_half_angle: cone,
        });
        let sprite = |shape: SpriteShape, radius: f32, brightness: f32| EffectSprite {
            shape,
            position,
            radius,
            color: (color * brightness).extend(0.0),
            heat: 0.0,
        };
        frame.sprites.push(sprite(SpriteShape::Glow, range * HALO_RADIUS, HALO_BRIGHTNESS));
        if let Some(sweep) = lamp.sweep.filter(|sweep| *sweep > 0.0) {
            let beam = yaw_rotation((seconds / f64::from(sweep)).fract() as f32 * 360.0)
                * Vec3::NEG_Z
                * BEAM_LENGTH;
            let ends = [position + beam, position - beam];
            frame.sprites.extend(
                ends.map(|end| sprite(SpriteShape::Beam { end }, BEAM_RADIUS, BEAM_BRIGHTNESS)),
            );
        }
    }
}
