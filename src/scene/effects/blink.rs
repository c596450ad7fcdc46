//! The flash of a headlamp that is switched, as others see it.

use glam::Vec3;

use super::{Moment, REDUCED_FLASH};
use crate::base::{Guid, PlayerId};
use crate::content::VisionKind;
use crate::render::{Sprite, SpriteShape};

pub const BLINK_SECONDS: f32 = 0.18;
const RADIUS: f32 = 0.9;
const BRIGHTNESS: f32 = 4.0;
/// Metres in front of the eyes.
const LEAD: f32 = 0.35;

pub struct Blink {
    position: Vec3,
    color: Vec3,
}

impl Blink {
    /// Goggles only beep, and one's own lamp flashes in the HUD.
    pub fn of(wearer: PlayerId, glasses: Guid, moment: &Moment) -> Option<Self> {
        let vision = moment.client.content.item(glasses)?.vision()?;
        let (_, figure) = moment.client.bystanders(moment.blend).find(|(id, _)| *id == wearer)?;
        let share = if moment.settings.camera.reduced_flashes { REDUCED_FLASH } else { 1.0 };
        (vision.kind == VisionKind::Headlamp).then(|| Self {
            position: figure.eye() + figure.facing() * Vec3::NEG_Z * LEAD,
            color: vision.color.linear() * BRIGHTNESS * share,
        })
    }

    pub fn sprite(&self, age: f32) -> Sprite {
        Sprite {
            shape: SpriteShape::Glow,
            position: self.position,
            radius: RADIUS,
            color: (self.color * (1.0 - age / BLINK_SECONDS)).extend(0.0),
            heat: 0.0,
        }
    }
}
