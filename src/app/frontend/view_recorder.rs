//! Notes what each frame looks at, so that a script can put it back.

use std::fmt::{self, Write};
use std::sync::Arc;

use crate::app::session::GameSession;
use crate::base::{Guid, ViewAngles};
use crate::client::Client;
use crate::content::ClothingSlot;
use crate::profile::{FrameCamera, FrameView};
use crate::render::Size;
use crate::settings::{GraphicsSettings, Settings};
use crate::sim::{Arena, Stance, WeatherKind, Wind};

/// All that the setup's lines are made from, but for the arena, which cannot be copied.
#[derive(Clone, Copy, PartialEq)]
struct ViewSetup {
    seed: u64,
    size: Size,
    graphics: GraphicsSettings,
    fov: f32,
    day_minutes: f32,
    weather: WeatherKind,
    wind: Wind,
    held: Option<Guid>,
    attachments: [Option<Guid>; 5],
    /// Only a variable scope has a zoom to set.
    zoom: Option<f32>,
    is_lamp_on: bool,
    /// Worn glasses count only while they are switched on.
    glasses: Option<Guid>,
}

/// The lines are written again only when the setup changes, so a steady frame allocates nothing.
#[derive(Default)]
pub struct ViewRecorder {
    last: Option<(ViewSetup, Arena, Arc<str>)>,
}

impl ViewRecorder {
    /// Returns the first player's view.
    pub fn view(&mut self, session: &GameSession, blend: f32, size: Size) -> FrameView {
        let client = session.client();
        let setup = ViewSetup::of(client, &session.settings, size);
        self.last.take_if(|(last, arena, _)| *last != setup || *arena != client.arena);
        let (.., lines) = self.last.get_or_insert_with(|| {
            let lines = fmt::from_fn(|out| setup.write(client, out)).to_string();
            (setup, client.arena.clone(), lines.into())
        });
        FrameView { setup: lines.clone(), time: client.time(), camera: camera(session, blend) }
    }
}

fn camera(session: &GameSession, blend: f32) -> FrameCamera {
    let player = &session.players[0];
    let view = player.camera_view(blend, &session.settings);
    let pawn = player.client.pawn();
    let detached = FrameCamera::Detached {
        position: view.viewpoint.position,
        look: ViewAngles::from_direction(view.viewpoint.forward()),
    };
    let stance_action = match pawn.motion.stance {
        _ if !view.is_first_person => return detached,
        Stance::Stand | Stance::Sprint => None,
        Stance::Crouch => Some("crouch"),
        Stance::Prone => Some("prone"),
        Stance::Climb | Stance::Swim | Stance::Drive | Stance::Sit => return detached,
    };
    FrameCamera::FirstPerson {
        feet: pawn.motion.position,
        look: pawn.look_with(player.controls.look),
        stance_action,
        is_aiming: view.optics.aim_alpha > 0.5,
    }
}

impl ViewSetup {
    fn of(client: &Client, settings: &Settings, size: Size) -> Self {
        let in_hand = &client.pawn().in_hand;
        let is_variable =
            client.pawn().sight(&client.content).is_some_and(|it| it.min_zoom.is_some());
        let wardrobe = &client.gear.wardrobe;
        let glasses = wardrobe.vision(&client.content).and(wardrobe.worn(ClothingSlot::Glasses));
        Self {
            seed: client.seed,
            size,
            graphics: settings.graphics,
            fov: settings.camera.fov,
            day_minutes: client.rules().day_minutes,
            weather: client.weather.kind,
            wind: client.weather.coming_wind,
            held: in_hand.guid(),
            attachments: in_hand.attachments().to_array(),
            zoom: Some(client.pawn().sight_zoom(&client.content)).filter(|_| is_variable),
            is_lamp_on: client.pawn().lit_lamp(&client.content).is_some(),
            glasses: glasses.map(|glasses| glasses.guid),
        }
    }

    fn write(&self, client: &Client, out: &mut impl Write) -> fmt::Result {
        let Self { seed, size: [width, height], graphics, fov, day_minutes, .. } = *self;
        writeln!(out, "# One frame's view. What was built, and who else was there, is not in it.")?;
        writeln!(out, "# nightglass profile --script FILE --seed {seed} --size {width}x{height}")?;
        writeln!(out, "mode {} \"{}\"", client.arena.mode, client.arena.map)?;
        writeln!(out, "set rules.day_minutes {day_minutes}\nset camera.fov {fov}")?;
        writeln!(out, "weather {}\nwind {} {}", self.weather, self.wind.speed, self.wind.bearing)?;
        writeln!(out, "set graphics.tier {}", graphics.tier)?;
        for (key, value, _) in graphics.differences(graphics.tier.graphics()) {
            writeln!(out, "set {key} {value}")?;
        }
        let id = |guid: Option<Guid>| Some(&client.content.item(guid?)?.id);
        if let Some(glasses) = id(self.glasses) {
            writeln!(out, "give {glasses}\nwear {glasses}\ntap vision")?;
        }
        match id(self.held) {
            Some(item) => writeln!(out, "give {item}\nequip {item}")?,
            None => writeln!(out, "unequip")?,
        }
        for attachment in self.attachments.into_iter().filter_map(id) {
            writeln!(out, "give {attachment}\nattach {attachment}")?;
        }
        if let Some(zoom) = self.zoom {
            writeln!(out, "zoom {zoom}")?;
        }
        if self.is_lamp_on {
            writeln!(out, "tap lamp")?;
        }
        Ok(())
    }
}
