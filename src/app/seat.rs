//! One player at this machine: their client, their hands and their eyes.

use anyhow::{Context, Result, ensure};
use glam::Vec2;

use super::network::{Passport, Rejoin, Remote, is_outage};
use crate::base::{Look, TICKS_PER_SECOND, Turn, text};
use crate::camera::{Director, Flight, Perspective, Subject, Tool};
use crate::client::Client;
use crate::console::CameraCommand;
use crate::input::{Action, Controls};
use crate::net::Request;
use crate::settings::Settings;
use crate::sim::{Character, Command, Event, Permission};

pub struct Seat {
    pub client: Client,
    /// As they have chosen it. The server may allow less.
    pub character: Character,
    pub controls: Controls,
    pub camera: Director,
    /// Of the last tick.
    pub events: Vec<Event>,
    was_looking_about: bool,
    /// The client's round when the cameras were last reset.
    round: u32,
    rejoin: Option<Rejoin>,
}

impl Seat {
    pub fn new(client: Client, character: Character) -> Self {
        let mut controls = Controls::default();
        controls.hand = client.pawn().resting_hand();
        let mut seat = Self {
            round: client.round,
            client,
            character,
            controls,
            camera: Director::default(),
            events: Vec::new(),
            was_looking_about: false,
            rejoin: None,
        };
        seat.send_character();
        seat
    }

    /// A server starts every login with the default one.
    fn send_character(&mut self) {
        if self.character != Character::default() {
            self.client.ask(Request::Character(self.character.clone()));
        }
    }

    /// The first half of a tick.
    pub fn act(&mut self, settings: &Settings) {
        // The cameras finish the last tick first, so that they move alike at any frame rate.
        self.advance_camera(1.0, settings);
        let is_looking_about = self.is_flying() && self.controls.is_down(Action::Aim);
        if std::mem::replace(&mut self.was_looking_about, is_looking_about) && !is_looking_about {
            self.controls.face(Look::NORTH, self.client.pawn());
            self.camera.recenter();
        }
        let command = self.controls.command(self.client.pawn());
        let view = self.perspective(1.0, settings);
        self.client
            .steer_ghost(&if view.can_build() { command } else { Command::IDLE }, view.pointer);
        let command = self.camera.share(command, self.client.pawn());
        self.controls.hand = command.look;
        self.client.act(command);
    }

    /// As `receive`, but it joins `remote` again if the connection is lost. `number` is this seat's,
    /// and it waits for as long as `may_call` is false.
    pub fn receive_or_rejoin(
        &mut self,
        settings: &Settings,
        remote: &Remote,
        passport: &Passport,
        number: usize,
        may_call: bool,
    ) -> Result<()> {
        if let Some(rejoin) = self.rejoin.as_mut().filter(|_| may_call)
            && let Some((link, welcome)) = rejoin.poll(remote, passport, number)?
        {
            self.rejoin = None;
            self.client.rejoin(link, welcome)?;
            self.send_character();
            tracing::info!("rejoined {}", remote.address);
        }
        match self.receive(settings) {
            Err(error) if is_outage(&error) => {
                tracing::warn!("{error:#}; trying to rejoin");
                self.rejoin = Some(Rejoin::start());
                self.client.lose_link();
                self.receive(settings)
            }
            outcome => outcome,
        }
    }

    /// The second half of a tick.
    pub fn receive(&mut self, settings: &Settings) -> Result<()> {
        self.client.receive()?;
        if std::mem::replace(&mut self.round, self.client.round) != self.client.round {
            self.controls.hand = self.client.own.pawn.resting_hand();
            self.camera = Director::default();
        }
        self.camera.flight = self.camera.flight.take().and_then(Flight::ticked);
        let events = self.client.take_events();
        let now = self.seconds(1.0);
        self.direct(1.0, settings, |camera, subject| {
            for event in events.iter() {
                camera.witness(event, now, subject);
            }
        });
        self.events = events;
        let pawn = self.client.pawn();
        self.controls.is_sidelong = pawn.run.is_some();
        self.controls.is_building = self.camera.tools().has(Tool::Workzone)
            || pawn.in_hand.guid().is_some_and(|it| self.client.content.buildable(it).is_some());
        let enemies =
            self.client.actors(1.0).filter(|(_, it)| !it.is_down()).map(|(_, it)| it.position);
        self.camera.follow_course(&subject(&self.client, &self.controls, settings, 1.0), enemies);
        Ok(())
    }

    pub fn advance_camera(&mut self, blend: f32, settings: &Settings) {
        let now = self.seconds(blend);
        self.direct(blend, settings, |camera, subject| camera.advance(now, subject));
    }

    /// Returns what the command prints.
    pub fn command_camera(
        &mut self,
        command: &CameraCommand,
        settings: &Settings,
    ) -> Result<Option<String>> {
        self.advance_camera(1.0, settings);
        match command {
            CameraCommand::Switch { tool, is_on } => {
                let tool = text::choice("camera tool", tool)?;
                let is_on = is_on.unwrap_or(!self.camera.tools().has(tool));
                self.direct(1.0, settings, |camera, subject| camera.switch(tool, is_on, subject))?;
            }
            CameraCommand::Off => self.camera.return_to_the_eyes(),
            CameraCommand::Pose(None) => return Ok(Some(self.camera.pose()?.to_string())),
            CameraCommand::Pose(Some(text)) => self
                .direct(1.0, settings, |camera, subject| camera.jump_to(text.parse()?, subject))?,
            CameraCommand::Fly { seconds } => self.fly(*seconds)?,
        }
        Ok(None)
    }

    pub fn fly(&mut self, seconds: f32) -> Result<()> {
        let may_fly = seconds == 0.0 || self.client.permissions().has(Permission::FreeCamera);
        ensure!(may_fly, "that needs the permission `free_camera`");
        let flight = || {
            Flight::over(&self.client.space.layout, seconds)
                .context("this map has no route to fly; the range and the island have")
        };
        self.camera.flight = (seconds > 0.0).then(flight).transpose()?;
        Ok(())
    }

    pub fn move_mouse(&mut self, counts: Vec2, settings: &Settings) {
        self.turn(counts * settings.input.sensitivity, settings);
    }

    /// Lets the look stick act for `seconds`.
    pub fn hold_stick(&mut self, seconds: f32, settings: &Settings) {
        self.turn(self.controls.look_stick * settings.input.stick_speed * seconds, settings);
    }

    fn is_flying(&self) -> bool {
        self.client.pawn().is_flying(&self.client.content) && !self.camera.tools().free_the_camera()
    }

    /// A pilot steers with it, but while aim is held.
    fn turn(&mut self, turn: Turn, settings: &Settings) {
        if turn.is_finite() && self.is_flying() && !self.controls.is_down(Action::Aim) {
            let pitch = if settings.input.invert_flight { -1.0 } else { 1.0 };
            self.controls.steer(self.camera.muddled(turn) * Turn::new(1.0, pitch));
        } else if turn.is_finite() && turn != Turn::ZERO {
            let turn = self.direct(1.0, settings, |camera, subject| camera.turn(turn, subject));
            self.controls.turn(turn, self.client.pawn());
        }
    }

    /// Simulated time, `blend` of the way from the last tick but one to the last.
    pub fn seconds(&self, blend: f32) -> f64 {
        (f64::from(self.client.tick.0) - 1.0 + f64::from(blend)) / f64::from(TICKS_PER_SECOND)
    }

    pub fn perspective(&self, blend: f32, settings: &Settings) -> Perspective {
        self.camera.perspective(&subject(&self.client, &self.controls, settings, blend))
    }

    fn direct<T>(
        &mut self,
        blend: f32,
        settings: &Settings,
        work: impl FnOnce(&mut Director, &Subject) -> T,
    ) -> T {
        work(&mut self.camera, &subject(&self.client, &self.controls, settings, blend))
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
