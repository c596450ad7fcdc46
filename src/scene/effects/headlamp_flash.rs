//! The flash that other players see when a headlamp is switched.

use glam::Vec3;

use super::{FrameContext, REDUCED_FLASH};
use crate::base::{Guid, PlayerId};
use crate::content::VisionEffectKind;
use crate::render::{EffectSprite, SpriteShape};

pub const HEADLAMP_FLASH_SECONDS: f32 = 0.18;
const RADIUS: f32 = 0.9;
const BRIGHTNESS: f32 = 4.0;
/// The flash is this many metres in front of the eyes.
const FORWARD_OFFSET: f32 = 0.35;

pub struct HeadlampFlash {
    position: Vec3,
    color: Vec3,
}

impl HeadlampFlash {
    /// Returns `None` for goggles, which only beep, and for the local player, whose lamp flashes in
    /// the HUD.
    pub fn new(wearer: PlayerId, glasses: Guid, context: &FrameContext) -> Option<Self> {
        let vision = context.client.content.item(glasses)?.vision()?;
        let (_, figure) =
            context.client.remote_players(context.blend).find(|(id, _)| *id == wearer)?;
        let share = if context.settings.camera.reduced_flashes { REDUCED_FLASH } else { 1.0 };
        (vision.kind == VisionEffectKind::Headlamp).then(|| Self {
            position: figure.eye() + figure.facing() * Vec3::NEG_Z * FORWARD_OFFSET,
            color: vision.color.to_linear() * BRIGHTNESS * share,
        })
    }

    pub fn sprite(&self, age: f32) -> EffectSprite {
        EffectSprite {
            shape: SpriteShape::Glow,
            position: self.position,
            radius: RADIUS,
            color: (self.color * (1.0 - age / HEADLAMP_FLASH_SECONDS)).extend(0.0),
            heat: 0.0,
        }
    }
}
