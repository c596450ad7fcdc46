//! The lamps of the map and of vehicles: their light, their glows and halos, and a beacon's beams.

use glam::{Affine3A, Vec3};

use super::FrameContext;
use crate::base::yaw_rotation;
use crate::content::model::LampDef;
use crate::render::{
    EffectSprite, EnvironmentLighting, LightBeam, LightMobility, PunctualLight, SpriteShape,
    ViewportFrame,
};
use crate::sim::CollisionSpace;

/// The cosine of a directional lamp's half angle.
const CONE: f32 = -0.35;
/// A glow's radius is this share of the lamp's range.
const GLOW_RADIUS: f32 = 0.065;
const GLOW_BRIGHTNESS: f32 = 0.5;
/// A solid within this many metres of a lamp hides all of its glow, which would otherwise stick out of a hut.
const GLOW_WALL_RANGE: f32 = 12.0;
/// Glows are larger by this share in the heaviest rain or fog.
const GLOW_SWELL: f32 = 1.2;
/// A lamp's own housing is within this many metres of it.
const HOUSING_RADIUS: f32 = 0.4;
const BEAM_LENGTH: f32 = 420.0;
/// A beam has fallen to a third this many radians off its axis.
const BEAM_SPREAD: f32 = 0.035;
const BEAM_BRIGHTNESS: f32 = 1.0;
const HEADLIGHT_CONE: f32 = 0.72;
const HEADLIGHT_GLOW: f32 = 0.4;
/// A carried light keeps this many metres from a wall, or as far as its holder does.
const WALL_CLEARANCE: f32 = 0.4;

/// Returns `wanted`, or if a wall is between it and the `holder`, the last place on the holder's side.
pub fn kept_off_walls(space: &CollisionSpace, holder: Vec3, wanted: Vec3) -> Vec3 {
    let beyond = wanted + (wanted - holder).normalize_or_zero() * WALL_CLEARANCE;
    let wall = space.first_entered(holder, beyond);
    wall.map_or(wanted, |wall| wall.point.move_towards(holder, WALL_CLEARANCE))
}

/// Whether a wall near a light stands between it and the eye.
pub fn is_behind_wall(position: Vec3, context: &FrameContext) -> bool {
    let toward_eye = position.move_towards(context.camera.viewpoint.position, GLOW_WALL_RANGE);
    context.client.space.crosses_solid(position, toward_eye)
}

/// Whether nothing solid at all hides a light, but for its own housing.
pub fn is_in_sight(position: Vec3, context: &FrameContext) -> bool {
    let eye = context.camera.viewpoint.position;
    let outside = position.move_towards(eye, HOUSING_RADIUS);
    outside == eye
        || (context.client.space.has_line_of_sight(eye, outside)
            && !context.client.space.crosses_solid(position, outside))
}

pub fn is_sunlit(position: Vec3, daylight: &EnvironmentLighting, context: &FrameContext) -> bool {
    const SHADOW_RANGE: f32 = 2000.0;
    context
        .client
        .space
        .has_line_of_sight(position, position + daylight.sun_direction * SHADOW_RANGE)
}

/// Returns the halo that a light makes in a tube, if the player has one. A `size` of 1 is a full halo.
pub fn halo(position: Vec3, size: f32, context: &FrameContext) -> Option<EffectSprite> {
    (context.camera.optics.has_tube() && is_in_sight(position, context)).then_some(EffectSprite {
        shape: SpriteShape::Halo,
        position,
        radius: size,
        color: Vec3::ONE.extend(0.0),
        heat: 0.0,
    })
}

/// Adds a lamp's glow in the air, and its halo. The lamp shines `toward` that way, or if it is zero, all round.
pub fn add_glow(
    position: Vec3,
    toward: Vec3,
    radius: f32,
    color: Vec3,
    context: &FrameContext,
    frame: &mut ViewportFrame,
) {
    if is_behind_wall(position, context) {
        return;
    }
    let conditions = context.client.weather.conditions;
    frame.sprites.push(EffectSprite {
        shape: SpriteShape::LampGlow,
        position,
        radius: radius * (1.0 + GLOW_SWELL * conditions.fog.max(conditions.rain)),
        color: color.extend(0.0),
        heat: 0.0,
    });
    let to_eye = (context.camera.viewpoint.position - position).normalize_or_zero();
    if toward.dot(to_eye) > CONE {
        frame.sprites.extend(halo(position, 1.0, context));
    }
}

/// `transform` is the vehicle's.
pub fn add_headlights(
    lamps: &[LampDef],
    transform: Affine3A,
    night: f32,
    context: &FrameContext,
    frame: &mut ViewportFrame,
) {
    if night <= 0.0 {
        return;
    }
    for lamp in lamps {
        let middle = transform.transform_point3(lamp.at.with_z(0.0));
        let position =
            kept_off_walls(&context.client.space, middle, transform.transform_point3(lamp.at));
        let color = lamp.rgb.to_linear() * night;
        let direction = transform.transform_vector3(lamp.toward).normalize_or(Vec3::NEG_Y);
        frame.lights.push(PunctualLight {
            direction,
            cos_half_angle: HEADLIGHT_CONE,
            ..PunctualLight::point(
                position,
                color * lamp.brightness,
                lamp.range,
                LightMobility::Moving,
            )
        });
        add_glow(position, direction, HEADLIGHT_GLOW, color, context, frame);
    }
}

/// The lamps' brightness scales with `night`, from 0 to 1.
pub fn add_lamps<'a>(
    lamps: impl IntoIterator<Item = &'a LampDef>,
    night: f32,
    context: &FrameContext,
    frame: &mut ViewportFrame,
) {
    if night <= 0.0 {
        return;
    }
    let forward = frame.view.rotation * Vec3::NEG_Z;
    for lamp in lamps {
        let color = lamp.rgb.to_linear() * night;
        frame.lights.push(PunctualLight {
            direction: lamp.toward,
            cos_half_angle: if lamp.toward == Vec3::ZERO { -1.0 } else { CONE },
            ..PunctualLight::point(
                lamp.at,
                color * lamp.brightness,
                lamp.range,
                LightMobility::Fixed,
            )
        });
        if forward.dot(lamp.at - frame.view.position) > 0.0 {
            let radius = lamp.range * GLOW_RADIUS;
            add_glow(lamp.at, lamp.toward, radius, color * GLOW_BRIGHTNESS, context, frame);
        }
        if let Some(sweep) = lamp.sweep.filter(|sweep| *sweep > 0.0) {
            let turn = yaw_rotation((context.seconds / f64::from(sweep)).fract() as f32 * 360.0);
            frame.beams.extend([Vec3::NEG_Z, Vec3::Z].map(|ahead| LightBeam {
                position: lamp.at,
                length: BEAM_LENGTH,
                direction: turn * ahead,
                spread: BEAM_SPREAD,
                color: (color * BEAM_BRIGHTNESS).extend(0.0),
            }));
        }
    }
}
