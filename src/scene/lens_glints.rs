//! The flash of a scope that faces the sun, as whoever it points at sees it.

use glam::Vec3;

use super::{FrameContext, lamps};
use crate::render::{EffectSprite, EnvironmentLighting, SpriteShape, ViewportFrame};
use crate::sim::{Ray, Stance, glint_strength};

/// The star's rays reach this many radians at the eye.
const RADIUS: f32 = 0.045;
const COLOR: Vec3 = Vec3::new(9.0, 8.2, 6.6);
/// The objective is this many metres ahead of the eye.
const OBJECTIVE_REACH: f32 = 0.55;
/// No hand holds a lens quite still, so a glint dims by this share, at this many radians a second.
const TWINKLE: f32 = 0.3;
const TWINKLE_RATE: f64 = 5.0;

pub fn add_to_frame(
    context: &FrameContext,
    daylight: &EnvironmentLighting,
    frame: &mut ViewportFrame,
) {
    let client = context.client;
    let eye = context.camera.viewpoint.position;
    let of_players =
        client.remote_players(context.blend).filter_map(|(_, it)| it.bare_lens(&client.content));
    for lens in of_players.chain(lens_of_trial_target(context)) {
        let strength = glint_strength(lens, eye, client.time(), &client.weather);
        let position = lens.at(OBJECTIVE_REACH);
        if strength > 0.0
            && lamps::is_in_sight(position, context)
            && lamps::is_sunlit(position, daylight, context)
        {
            let wave = (context.seconds * TWINKLE_RATE).sin() as f32;
            frame.sprites.push(EffectSprite {
                shape: SpriteShape::Glint,
                position,
                radius: RADIUS * (1.0 - TWINKLE * wave * wave),
                color: (COLOR * strength).extend(0.0),
                heat: 0.0,
            });
        }
    }
}

/// The figure watches whoever is looking for it.
fn lens_of_trial_target(context: &FrameContext) -> Option<Ray> {
    let client = context.client;
    let layout = &client.space.layout;
    let target = client.trial()?.target_def(layout).filter(|target| target.glints)?;
    let origin = layout.terrain.on_ground(target.at) + Vec3::Y * Stance::Stand.eye_height();
    Some(Ray { origin, direction: (context.camera.viewpoint.position - origin).try_normalize()? })
}
