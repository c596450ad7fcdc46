//! Which sound each thing makes.

use glam::Vec3;

use crate::base::TICK_SECONDS;
use crate::client::Client;
use crate::content::{Surface, VisionKind};
use crate::sim::{Event, Ray, Struck};

/// Metres from one footfall to the next.
const STEP_LENGTH: f32 = 2.1;

#[derive(Debug, PartialEq)]
pub struct Cue<'a> {
    pub sound: &'a str,
    /// `None` is on the listener's own body.
    pub position: Option<Vec3>,
    pub pitch: f32,
}

impl<'a> Cue<'a> {
    fn new(sound: &'a str, position: Option<Vec3>) -> Self {
        Self { sound, position, pitch: 1.0 }
    }
}

pub fn of<'a>(event: &Event, client: &'a Client) -> Option<Cue<'a>> {
    let content = &client.content;
    let doer =
        client.bystanders(1.0).find(|(id, _)| *id == event.by()).map(|(_, other)| other.position);
    let sound = match *event {
        Event::Hit { hit, .. } => return Some(impact(hit.struck, hit.point)),
        Event::Fired { gun, .. } => &content.gun(gun)?.sound,
        Event::BeganReload { .. } => "reload",
        Event::Clicked { .. } | Event::CouldNotTake { .. } => "click",
        Event::Took { .. } | Event::Handled { .. } => "handle",
        Event::Dressed { garment, .. } => &content.garment(garment)?.sound,
        Event::Switched { glasses, on, .. } => match content.item(glasses)?.vision()?.kind {
            VisionKind::Headlamp => "click",
            _ => return Some(Cue { pitch: if on { 1.0 } else { 0.7 }, ..Cue::new("beep", doer) }),
        },
    };
    Some(Cue::new(sound, doer))
}

fn impact(struck: Struck, point: Vec3) -> Cue<'static> {
    let (sound, pitch) = match struck {
        // A larger plate rings lower.
        Struck::Plate { diameter } => ("plate", diameter.powf(-0.4)),
        Struck::World(Surface::Metal) => ("impact_hard", 1.5),
        Struck::World(Surface::Stone) => ("impact_hard", 1.0),
        Struck::World(Surface::Wood) => ("impact_hard", 0.55),
        Struck::World(Surface::Water) => ("splash", 1.3),
        Struck::World(Surface::Earth) => ("impact_soft", 1.0),
        Struck::World(Surface::Cloth) | Struck::Body(_) => ("impact_soft", 1.4),
    };
    Cue { sound, position: Some(point), pitch }
}

#[derive(Default)]
pub struct Footsteps {
    /// Metres since the last.
    walked: f32,
    was_airborne: bool,
}

impl Footsteps {
    pub fn tick(&mut self, client: &Client) -> Option<Cue<'static>> {
        let motion = &client.pawn().motion;
        let landed =
            std::mem::replace(&mut self.was_airborne, !motion.on_ground()) && motion.on_ground();
        if motion.on_ground() {
            self.walked += motion.velocity.length() * TICK_SECONDS;
        }
        if self.walked < STEP_LENGTH && !landed {
            return None;
        }
        self.walked = 0.0;
        if client.space.water_depth(motion.position) > 0.0 {
            return Some(Cue::new("splash", None));
        }
        let underfoot = client
            .space
            .cast_ray(Ray { origin: motion.position + Vec3::Y * 0.2, direction: Vec3::NEG_Y }, 1.0);
        let is_soft =
            underfoot.is_none_or(|floor| matches!(floor.surface, Surface::Earth | Surface::Cloth));
        Some(Cue::new(if is_soft { "step_soft" } else { "step_hard" }, None))
    }
}
