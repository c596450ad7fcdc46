//! A solo game without its picture or sound: a server, a client on the loopback link, and the
//! player's hands and eyes.

use std::sync::Arc;

use anyhow::Result;
use glam::Vec2;

use crate::base::{Look, PlayerId, TICKS_PER_SECOND, Turn};
use crate::camera::{FirstPerson, Optics, Perspective, look_scale};
use crate::client::Client;
use crate::content::Content;
use crate::input::Controls;
use crate::net::loopback;
use crate::server::{Role, Server};
use crate::settings::Settings;
use crate::sim::{Event, Mode};

const SOLO_PLAYER: PlayerId = PlayerId(1);

pub struct Session {
    server: Server,
    pub client: Client,
    pub controls: Controls,
    pub settings: Settings,
    pub camera: FirstPerson,
}

impl Session {
    pub fn solo(content: Arc<Content>, mode: Mode, seed: u64, settings: Settings) -> Result<Self> {
        let mut server = Server::new(content.clone(), mode, seed)?;
        let (client_end, server_end) = loopback();
        server.connect(server_end, SOLO_PLAYER, Role::Admin)?;
        let client = Client::join(client_end, content)?;
        Ok(Self {
            server,
            client,
            controls: Controls::default(),
            settings,
            camera: FirstPerson::default(),
        })
    }

    /// Runs one fixed step, and returns what happened in it.
    pub fn tick(&mut self) -> Result<Vec<Event>> {
        let round = self.client.round;
        self.client.act(self.controls.command(self.client.pawn()))?;
        self.server.tick();
        self.client.receive()?;
        if self.client.round != round {
            self.controls.hand = Look::NORTH;
        }
        Ok(self.client.take_events())
    }

    pub fn move_mouse(&mut self, counts: Vec2) {
        self.turn(counts * self.settings.input.sensitivity);
    }

    /// Lets the look stick act for `seconds`.
    pub fn hold_stick(&mut self, seconds: f32) {
        self.turn(self.controls.look_stick * self.settings.input.stick_speed * seconds);
    }

    fn turn(&mut self, turn: Turn) {
        let scale = look_scale(&self.settings, self.perspective(1.0).optics.sight_zoom);
        self.controls.turn(turn * scale, self.client.pawn());
    }

    /// Simulated time, `blend` of the way from the last tick but one to the last.
    pub fn seconds(&self, blend: f32) -> f64 {
        (f64::from(self.client.tick.0) - 1.0 + f64::from(blend)) / f64::from(TICKS_PER_SECOND)
    }

    /// The eye is interpolated between ticks, but the hand's angles are always the newest.
    pub fn perspective(&self, blend: f32) -> Perspective {
        let (client, stride) = (&self.client, self.client.stride(blend));
        let look = client.pawn().look_with(self.controls.hand) + stride.drift;
        let mode =
            Optics::allowed_mode(self.settings.graphics.scope_mode, client.rules().scope_overlay);
        Perspective {
            viewpoint: self.camera.viewpoint(stride.eye, look, &self.settings.camera),
            look,
            optics: Optics::of(&client.content, client.pawn(), &client.kit, stride.aim_alpha, mode),
        }
    }
}
