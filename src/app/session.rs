//! A solo game without its picture or sound: a server, a client on the loopback link, and the
//! player's hands and eyes.

use std::sync::Arc;
use std::time::Instant;

use anyhow::{Context, Result};
use glam::Vec2;

use super::Loading;
use super::meter::Meter;
use crate::base::{PlayerId, TICKS_PER_SECOND, Turn, text};
use crate::camera::{Director, Flight, Perspective, Subject};
use crate::client::Client;
use crate::console::CameraCommand;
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
    pub camera: Director,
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
            camera: Director::default(),
            meter: Meter::default(),
        })
    }

    /// Runs one fixed step, and returns what happened in it. `progress` hears of it if a map loads.
    pub fn tick(&mut self, mut progress: impl FnMut(Loading)) -> Result<Vec<Event>> {
        let started = Instant::now();
        // The cameras finish the last tick first, so that they move alike at any frame rate.
        self.advance_camera(1.0);
        let pawn = self.client.pawn();
        let command = self.camera.share(self.controls.command(pawn), pawn);
        self.controls.hand = command.look;
        self.client.act(command)?;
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
            (self.controls.hand, self.camera) = (self.client.pawn().look(), Director::default());
        }
        self.camera.flight = self.camera.flight.take().and_then(Flight::ticked);
        let (events, now) = (self.client.take_events(), self.seconds(1.0));
        self.direct(1.0, |camera, subject| {
            events.iter().for_each(|it| camera.witness(it, now, subject))
        });
        Ok(events)
    }

    pub fn advance_camera(&mut self, blend: f32) {
        let now = self.seconds(blend);
        self.direct(blend, |camera, subject| camera.advance(now, subject));
    }

    /// Returns what the command prints.
    pub fn command_camera(&mut self, command: &CameraCommand) -> Result<Option<String>> {
        self.advance_camera(1.0);
        match command {
            CameraCommand::Switch { tool, is_on } => {
                let tool = text::choice("camera tool", tool)?;
                let is_on = is_on.unwrap_or(!self.camera.tools().has(tool));
                self.direct(1.0, |camera, subject| camera.switch(tool, is_on, subject))?;
            }
            CameraCommand::Off => self.camera.end_free_camera(),
            CameraCommand::Pose(None) => return Ok(Some(self.camera.pose()?.to_string())),
            CameraCommand::Pose(Some(text)) => {
                self.direct(1.0, |camera, subject| camera.jump_to(text.parse()?, subject))?
            }
            CameraCommand::Fly { seconds } => self.fly(*seconds)?,
        }
        Ok(None)
    }

    pub fn fly(&mut self, seconds: f32) -> Result<()> {
        let flight = || {
            Flight::over(&self.client.space.layout, seconds)
                .context("this map has no route to fly; `mode survival` has")
        };
        self.camera.flight = (seconds > 0.0).then(flight).transpose()?;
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
        if turn.is_finite() && turn != Turn::ZERO {
            let turn = self.direct(1.0, |camera, subject| camera.turn(turn, subject));
            self.controls.turn(turn, self.client.pawn());
        }
    }

    /// Simulated time, `blend` of the way from the last tick but one to the last.
    pub fn seconds(&self, blend: f32) -> f64 {
        (f64::from(self.client.tick.0) - 1.0 + f64::from(blend)) / f64::from(TICKS_PER_SECOND)
    }

    pub fn perspective(&self, blend: f32) -> Perspective {
        self.camera.perspective(&subject(&self.client, &self.controls, &self.settings, blend))
    }

    fn direct<T>(&mut self, blend: f32, work: impl FnOnce(&mut Director, &Subject) -> T) -> T {
        work(&mut self.camera, &subject(&self.client, &self.controls, &self.settings, blend))
    }
}

fn subject<'a>(
    client: &'a Client,
    controls: &Controls,
    settings: &'a Settings,
    blend: f32,
) -> Subject<'a> {
    Subject {
        around: client.surroundings(),
        pawn: client.pawn(),
        kit: &client.kit,
        permissions: client.permissions(),
        settings,
        stride: client.stride(blend),
        hand: controls.hand,
        tick: client.tick,
        blend,
    }
}
