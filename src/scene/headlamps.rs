//! The light of each headlamp that is worn.

use glam::Vec3;

use super::{FrameContext, lamps};
use crate::base::{PlayerId, Srgb, ViewAngles};
use crate::content::VisionEffectKind;
use crate::render::{LightMobility, PunctualLight, ViewportFrame};
use crate::sim::PlayerFigure;

const HEADLAMP_RANGE: f32 = 64.0;
const HEADLAMP_DEGREES: f32 = 90.0;
const HEADLAMP_BRIGHTNESS: f32 = 380.0;
/// The lamp is well forward of the eyes, so that it does not bleach its wearer's gun. It is also above and
/// beside them, so that its shadows show.
const HEADLAMP_OFFSET: Vec3 = Vec3::new(0.14, 0.16, -0.35);

pub fn add_to_frame(context: &FrameContext, frame: &mut ViewportFrame) {
    for (id, other) in context.client.remote_players(context.blend) {
        add_headlamp(id, &other, context, frame);
    }
    if let Some(color) = context.camera.optics.headlamp {
        let eye = context.client.interpolated_pawn(context.blend).boom.eye;
        frame.lights.push(headlamp_light(eye, context.camera.look, color, context));
    }
}

fn add_headlamp(
    id: PlayerId,
    wearer: &PlayerFigure,
    context: &FrameContext,
    frame: &mut ViewportFrame,
) {
    let vision = context.client.appearance(id).wardrobe.vision(&context.client.content);
    if let Some(lamp) = vision.filter(|vision| vision.kind == VisionEffectKind::Headlamp) {
        let light = headlamp_light(
            wearer.eye(),
            ViewAngles::from_direction(wearer.facing() * Vec3::NEG_Z),
            lamp.color,
            context,
        );
        let brow = wearer.eye() + wearer.facing() * HEADLAMP_OFFSET.with_x(0.0) * 0.6;
        lamps::add_glow(brow, light.direction, 0.3, lamp.color.to_linear() * 3.0, context, frame);
        frame.lights.push(light);
    }
}

fn headlamp_light(
    eye: Vec3,
    look: ViewAngles,
    color: Srgb,
    context: &FrameContext,
) -> PunctualLight {
    let wanted = eye + look.rotation() * HEADLAMP_OFFSET;
    PunctualLight {
        position: lamps::kept_off_walls(&context.client.space, eye, wanted),
        mobility: LightMobility::Moving,
        is_infrared: false,
        color: color.to_linear() * HEADLAMP_BRIGHTNESS,
        range: HEADLAMP_RANGE,
        direction: look.forward(),
        cos_half_angle: (HEADLAMP_DEGREES / 2.0).to_radians().cos(),
    }
}
