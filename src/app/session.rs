//! A solo game without its picture or sound: a server, a client on the loopback link, and the
//! player's hands and eyes.

use std::sync::Arc;
use std::time::Instant;

use anyhow::{Context, Result};
use glam::Vec2;

use super::Loading;
use super::meter::Meter;
use crate::base::{PlayerId, TICKS_PER_SECOND, Turn};
use crate::camera::{FirstPerson, Flight, Optics, Perspective, look_scale};
use crate::client::Client;
use crate::content::Content;
use crate::input::Controls;
use crate::net::loopback;
use crate::profile::milliseconds;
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
    /// Takes the camera away from the player while it lasts.
    pub flight: Option<Flight>,
    pub meter: Meter,
}

impl Session {
    pub fn solo(
        content: Arc<Content>,
        mode: Mode,
        seed: u64,
        settings: Settings,
        mut progress: impl FnMut(Loading),
    ) -> Result<Self> {
        progress(Loading::Land);
        let mut server = Server::new(content.clone(), mode, seed)?;
        let (client_end, server_end) = loopback();
        server.connect(server_end, SOLO_PLAYER, Role::Admin)?;
        progress(Loading::Joining);
        let client = Client::join(client_end, content)?;
        let mut controls = Controls::default();
        controls.hand = client.pawn().look();
        Ok(Self {
            server,
            client,
            controls,
            settings,
            camera: FirstPerson::default(),
            flight: None,
            meter: Meter::default(),
        })
    }

    /// Runs one fixed step, and returns what happened in it. `progress` hears of it if a map loads.
    pub fn tick(&mut self, mut progress: impl FnMut(Loading)) -> Result<Vec<Event>> {
        let started = Instant::now();
        self.client.act(self.controls.command(self.client.pawn()))?;
        let acted = Instant::now();
        self.server.tick();
        let server_ms = milliseconds(acted.elapsed());
        let restarts = self.server.round() != self.client.round;
        if restarts {
            progress(Loading::Joining);
        }
        self.client.receive()?;
        self.meter.count(server_ms, milliseconds(started.elapsed()) - server_ms, &self.client);
        if restarts {
            self.controls.hand = self.client.pawn().look();
        }
        self.flight = self.flight.take().filter(|_| !restarts).and_then(Flight::ticked);
        Ok(self.client.take_events())
    }

    pub fn fly(&mut self, seconds: f32) -> Result<()> {
        let flight = || {
            Flight::over(&self.client.space.layout, seconds)
                .context("this map has no route to fly; `mode survival` has")
        };
        self.flight = (seconds > 0.0).then(flight).transpose()?;
        Ok(())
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
        let (eye, look) = match &self.flight {
            Some(flight) => flight.view(&client.space.layout, blend),
            None => (stride.eye, client.pawn().look_with(self.controls.hand) + stride.drift),
        };
        let (aim_alpha, lean) =
            if self.flight.is_some() { (0.0, 0.0) } else { (stride.aim_alpha, stride.lean) };
        let mode =
            Optics::allowed_mode(self.settings.graphics.scope_mode, client.rules().scope_overlay);
        Perspective {
            viewpoint: self.camera.viewpoint(eye, look, lean, &self.settings.camera),
            look,
            optics: Optics::of(&client.content, client.pawn(), &client.kit, aim_alpha, mode),
            is_own_eyes: self.flight.is_none(),
        }
    }
}
