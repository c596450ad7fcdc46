//! What a story sends: an airdrop under its parachute, and the boat of the ending.

use glam::{Affine3A, Quat, Vec3};

use super::{FrameContext, ModelCatalog};
use crate::base::{TICK_SECONDS, ViewAngles, yaw_rotation};
use crate::content::StoryDef;
use crate::content::model::ModelAttachments;
use crate::render::{EntityId, ViewportFrame};
use crate::sim::{AIRDROP_HEIGHT, AIRDROP_TICKS};

/// A crate that waits for somebody to step aside hangs this many metres up.
const HOVER: f32 = 2.5;
/// The crate swings under its canopy by this many radians, and a boat rolls by this many.
const SWING: f32 = 0.07;
const ROLL: f32 = 0.025;

/// Returns the lamps and the smoke of what it has added.
pub fn add_to_frame(
    context: &FrameContext,
    catalog: &ModelCatalog,
    frame: &mut ViewportFrame,
) -> ModelAttachments {
    let mut attachments = ModelAttachments::default();
    let Some(story) = context.client.story_def() else { return attachments };
    let falling = airdrop(story, context).into_iter().flatten();
    for (index, (id, transform)) in falling.chain(arrival(story, context)).enumerate() {
        frame.entities.add(EntityId::new("story", index)).extend(catalog.instances(id, transform));
        if let Some(model) = catalog.model(id) {
            attachments.add(&model.attachments, transform);
        }
    }
    attachments
}

fn airdrop<'a>(
    story: &'a StoryDef,
    context: &FrameContext<'a>,
) -> Option<[(&'a str, Affine3A); 2]> {
    let client = context.client;
    let def = story.airdrop.as_ref()?;
    let state = client.story.airdrop.filter(|airdrop| !airdrop.has_landed)?;
    let ticks_left =
        state.landing_tick.wrapping_sub(client.weather.ticks) as i32 as f32 - context.blend;
    let height = if ticks_left < -30.0 {
        HOVER
    } else {
        AIRDROP_HEIGHT * ticks_left.max(0.0) / AIRDROP_TICKS as f32
    };
    let swing = Quat::from_rotation_z(SWING * (context.seconds * 1.3).sin() as f32);
    let transform = Affine3A::from_rotation_translation(swing, state.at + Vec3::Y * height);
    let crate_model = &client.content.item_named(&def.item).ok()?.piece.as_ref()?.model;
    Some([(crate_model, transform), (&def.parachute, transform)])
}

/// The boat slows as it comes in.
fn arrival<'a>(story: &'a StoryDef, context: &FrameContext) -> Option<(&'a str, Affine3A)> {
    let client = context.client;
    let def = story.ending.arrival.as_ref()?;
    let ticks = client.weather.ticks.wrapping_sub(client.story.ending?.tick) as f32 + context.blend;
    let left = 1.0 - (ticks * TICK_SECONDS / def.seconds).min(1.0);
    let at = def.to.lerp(def.from, left * left);
    let level = client.space.layout.terrain.water_level(at)?;
    let course = def.to - def.from;
    let heading = yaw_rotation(ViewAngles::from_direction(Vec3::new(course.x, 0.0, course.y)).yaw);
    let roll = Quat::from_rotation_z(ROLL * (context.seconds * 0.8).sin() as f32);
    Some((
        &def.model,
        Affine3A::from_rotation_translation(heading * roll, Vec3::new(at.x, level, at.y)),
    ))
}
