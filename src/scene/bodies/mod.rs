//! Players, zombies, animals and targets: their animation from frame to frame, their ragdolls and their meshes.

mod actors;
mod corpses;
mod coverage;
mod creatures;
mod players;
mod pose_culling;
mod ragdoll;
mod skins;
#[cfg(test)]
mod tests;

use actors::ActorVisuals;
use corpses::Corpses;
pub use creatures::CreatureMeshes;
use creatures::CreatureVisuals;
use glam::{Vec2, Vec3, Vec4};
use players::PlayerVisuals;
pub use players::PosedPlayer;
pub use skins::{DressedBody, SkinnedModels};

use super::{FrameContext, ModelCatalog};
use crate::base::PlayerId;
use crate::render::{EffectSprite, SpriteShape, ViewportFrame};
use crate::settings::ShadowQuality;
use crate::sim::{GameEvent, Stance};

const BODY_HEAT: f32 = 1.0;
const ZOMBIE_HEAT: f32 = 0.6;
/// The camera would see a body's inside within X metres of its axis, and Y metres above its head.
const CAMERA_CLEARANCE: Vec2 = Vec2::new(0.6, 0.1);
const BLOB_RADIUS: f32 = 0.6;
const BLOB_SHADE: f32 = 0.5;
const BLOB_LIFT: f32 = 0.03;

#[derive(Default)]
pub struct BodyVisuals {
    players: PlayerVisuals,
    actors: ActorVisuals,
    creatures: CreatureVisuals,
    corpses: Corpses,
}

impl BodyVisuals {
    pub fn on_event(&mut self, event: &GameEvent, context: &FrameContext) {
        self.players.on_event(event);
        self.corpses.on_event(event, context.seconds);
    }

    pub fn update(&mut self, seconds: f32, context: &FrameContext) {
        self.players.update(seconds, context, &mut self.corpses);
        self.actors.update(context, &mut self.corpses);
        if !context.client.content.creatures.is_empty() {
            self.creatures.update(context);
        }
        self.corpses.update(seconds, context);
    }

    pub fn add_to_frame(
        &mut self,
        context: &FrameContext,
        catalog: &ModelCatalog,
        frame: &mut ViewportFrame,
    ) {
        self.actors.add_to_frame(context, &self.corpses, catalog, frame);
        self.creatures.add_to_frame(context, catalog, frame);
        self.players.add_to_frame(context, &self.corpses, catalog, frame);
    }

    /// Returns the world position of the muzzle of a player's third-person gun.
    pub fn muzzle_position(&self, id: PlayerId, context: &FrameContext) -> Option<Vec3> {
        self.players.muzzle_position(id, context)
    }
}

/// Bodies keep apart, but a lean or a boom can still put the camera inside one, which then only
/// casts a shadow.
fn contains_camera(feet: Vec3, stance: Stance, context: &FrameContext) -> bool {
    let camera = context.camera.viewpoint.position - feet;
    (0.0..stance.capsule_height() + CAMERA_CLEARANCE.y).contains(&camera.y)
        && camera.with_y(0.0).length() < CAMERA_CLEARANCE.x
}

/// A blob stands in for a cast shadow on the tier that has no shadow maps.
fn blob_shadow(feet: Vec3, scale: f32, context: &FrameContext) -> Option<EffectSprite> {
    (context.settings.graphics.shadows == ShadowQuality::Blobs).then(|| EffectSprite {
        shape: SpriteShape::Decal { normal: context.client.space.terrain_under(feet).1 },
        position: feet + Vec3::Y * BLOB_LIFT,
        radius: BLOB_RADIUS * scale,
        color: Vec4::W * BLOB_SHADE,
        heat: 0.0,
    })
}
