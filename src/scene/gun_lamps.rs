//! The white lights and the infrared lasers on guns.

use glam::{Vec3, Vec4};

use super::bodies::BodyVisuals;
use super::{FrameContext, lamps};
use crate::content::GunLampDef;
use crate::render::{EffectSprite, LightMobility, PunctualLight, SpriteShape, ViewportFrame};
use crate::sim::Ray;

/// The player's own lamp is here in their view, where it lights the world and not the gun.
const OWN_LAMP_OFFSET: Vec3 = Vec3::new(0.12, -0.14, -0.75);
const GLOW_RADIUS: f32 = 0.35;
const LASER_RANGE: f32 = 800.0;
const LASER_RADIUS: f32 = 0.002;
/// The beam has this share of a halo's light, and its spot this share of a halo's size.
const LASER_LIGHT: f32 = 0.22;
const SPOT_SIZE: f32 = 0.4;

pub fn add_to_frame(bodies: &BodyVisuals, context: &FrameContext, frame: &mut ViewportFrame) {
    let client = context.client;
    let is_seen = |lamp: &&GunLampDef| !lamp.infrared || context.camera.optics.has_tube();
    for (id, figure) in client.remote_players(context.blend) {
        let Some(lamp) = figure.lit_lamp(&client.content).filter(is_seen) else { continue };
        let aim = Ray { origin: figure.eye(), direction: figure.facing() * Vec3::NEG_Z };
        let position = bodies.muzzle_position(id, context).unwrap_or(aim.origin);
        let position = add_lamp(lamp, aim, position, context, frame);
        let color = if lamp.infrared { Vec3::ZERO } else { lamp.rgb.to_linear() * 3.0 };
        lamps::add_glow(position, aim.direction, GLOW_RADIUS, color, context, frame);
    }
    if let Some(lamp) = client.pawn().lit_lamp(&client.content).filter(is_seen) {
        let view = &context.camera;
        let figure = context.local_figure();
        let (origin, facing) = if view.is_first_person {
            (view.viewpoint.position, view.viewpoint.rotation)
        } else {
            (figure.eye(), figure.facing())
        };
        let position = origin + facing * (OWN_LAMP_OFFSET * Vec3::ONE.with_x(figure.handedness()));
        add_lamp(lamp, Ray { origin, direction: facing * Vec3::NEG_Z }, position, context, frame);
    }
}

/// Returns where the lamp is, once it has been kept on its holder's side of any wall.
fn add_lamp(
    lamp: &GunLampDef,
    aim: Ray,
    position: Vec3,
    context: &FrameContext,
    frame: &mut ViewportFrame,
) -> Vec3 {
    let position = lamps::kept_off_walls(&context.client.space, aim.origin, position);
    let color = lamp.rgb.to_linear() * lamp.brightness;
    frame.lights.push(PunctualLight {
        direction: aim.direction,
        cos_half_angle: (lamp.cone / 2.0).to_radians().cos(),
        is_infrared: lamp.infrared,
        ..PunctualLight::point(position, color, lamp.range, LightMobility::Moving)
    });
    if lamp.laser {
        // The trace starts past the holder's own hands, and on the line of sight, where the spot belongs.
        let start = aim.at(aim.origin.distance(position));
        let hit = context.client.trace(Ray { origin: start, ..aim }, LASER_RANGE);
        let end = hit.map_or(aim.at(LASER_RANGE), |hit| hit.point);
        frame.sprites.push(EffectSprite {
            shape: SpriteShape::Laser { tail: position },
            position: end,
            radius: LASER_RADIUS,
            color: Vec4::splat(LASER_LIGHT).with_w(0.0),
            heat: 0.0,
        });
        frame.sprites.extend(hit.and_then(|hit| lamps::halo(hit.point, SPOT_SIZE, context)));
    }
    position
}
