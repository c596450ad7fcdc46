//! One player at this machine: their client, their hands and their eyes.

use anyhow::{Context, Result, ensure};
use glam::Vec2;

use crate::app::multiplayer::{LocalIdentities, Reconnector, RemoteServer, is_outage};
use crate::base::{TICKS_PER_SECOND, ViewAngles, ViewDelta, text};
use crate::camera::{CameraDirector, CameraSubject, CameraTool, CameraView, FlythroughCamera};
use crate::client::Client;
use crate::console::CameraCommand;
use crate::input::{InputAction, PlayerInput};
use crate::net::PlayerRequest;
use crate::settings::Settings;
use crate::sim::{Character, GameEvent, Permission, PlayerCommand};

pub struct LocalPlayer {
    pub client: Client,
    /// As they have chosen it. The server may allow less.
    pub character: Character,
    pub controls: PlayerInput,
    pub camera: CameraDirector,
    /// Of the last tick.
    pub events: Vec<GameEvent>,
    was_free_looking: bool,
    /// The client's round when the cameras were last reset.
    round: u32,
    rejoin: Option<Reconnector>,
}

impl LocalPlayer {
    pub fn new(client: Client, character: Character) -> Self {
        let mut controls = PlayerInput::default();
        controls.look = client.pawn().resting_input_look();
        let mut seat = Self {
            round: client.round,
            client,
            character,
            controls,
            camera: CameraDirector::default(),
            events: Vec::new(),
            was_free_looking: false,
            rejoin: None,
        };
        seat.send_character();
        seat
    }

    /// A server starts every login with the default one.
    fn send_character(&mut self) {
        if self.character != Character::default() {
            self.client.send_request(PlayerRequest::Character(self.character.clone()));
        }
    }

    /// The first half of a tick.
    pub fn send_input(&mut self, settings: &Settings) {
        // The cameras finish the last tick first, so that they move alike at any frame rate.
        self.advance_camera(1.0, settings);
        let is_looking_about = self.is_piloting() && self.controls.is_down(InputAction::Aim);
        if std::mem::replace(&mut self.was_free_looking, is_looking_about) && !is_looking_about {
            self.controls.face(ViewAngles::NORTH, self.client.pawn());
            self.camera.recenter();
        }
        let command = self.controls.next_command(self.client.pawn());
        let view = self.perspective(1.0, settings);
        self.client.update_ghost(
            &if view.can_build() { command } else { PlayerCommand::IDLE },
            view.pointer,
        );
        let command = self.camera.filter_command(command, self.client.pawn());
        self.controls.look = command.look;
        self.client.send_command(command);
    }

    /// As `receive`, but it joins `remote` again if the connection is lost. `number` is this seat's,
    /// and it waits for as long as `may_call` is false.
    pub fn receive_or_rejoin(
        &mut self,
        settings: &Settings,
        remote: &RemoteServer,
        passport: &LocalIdentities,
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
                self.rejoin = Some(Reconnector::start());
                self.client.on_link_lost();
                self.receive(settings)
            }
            outcome => outcome,
        }
    }

    /// The second half of a tick.
    pub fn receive(&mut self, settings: &Settings) -> Result<()> {
        self.client.receive()?;
        if std::mem::replace(&mut self.round, self.client.round) != self.client.round {
            self.controls.look = self.client.player_state.pawn.resting_input_look();
            self.camera = CameraDirector::default();
        }
        self.camera.flythrough = self.camera.flythrough.take().and_then(FlythroughCamera::ticked);
        let events = self.client.take_events();
        let now = self.seconds(1.0);
        self.with_camera(1.0, settings, |camera, subject| {
            for event in events.iter() {
                camera.on_event(event, now, subject);
            }
        });
        self.events = events;
        let pawn = self.client.pawn();
        self.controls.is_side_scrolling = pawn.course_run.is_some();
        self.controls.is_building = self.camera.tools().has(CameraTool::Workzone)
            || pawn.in_hand.guid().is_some_and(|it| self.client.content.piece(it).is_some());
        let enemies =
            self.client.actors(1.0).filter(|(_, it)| !it.is_down()).map(|(_, it)| it.position);
        self.camera.step_side_camera(
            &camera_subject(&self.client, &self.controls, settings, 1.0),
            enemies,
        );
        Ok(())
    }

    pub fn advance_camera(&mut self, blend: f32, settings: &Settings) {
        let now = self.seconds(blend);
        self.with_camera(blend, settings, |camera, subject| camera.update(now, subject));
    }

    /// Returns what the command prints.
    pub fn run_camera_command(
        &mut self,
        command: &CameraCommand,
        settings: &Settings,
    ) -> Result<Option<String>> {
        self.advance_camera(1.0, settings);
        match command {
            CameraCommand::Switch { tool, is_on } => {
                let tool = text::parse_choice("camera tool", tool)?;
                let is_on = is_on.unwrap_or(!self.camera.tools().has(tool));
                self.with_camera(1.0, settings, |camera, subject| {
                    camera.set_tool(tool, is_on, subject)
                })?;
            }
            CameraCommand::Off => self.camera.return_to_first_person(),
            CameraCommand::Pose(None) => return Ok(Some(self.camera.free_pose()?.to_string())),
            CameraCommand::Pose(Some(text)) => {
                self.with_camera(1.0, settings, |camera, subject| {
                    camera.jump_to(text.parse()?, subject)
                })?
            }
            CameraCommand::Fly { seconds } => self.start_flythrough(*seconds)?,
        }
        Ok(None)
    }

    pub fn start_flythrough(&mut self, seconds: f32) -> Result<()> {
        let may_fly = seconds == 0.0 || self.client.permissions().has(Permission::FreeCamera);
        ensure!(may_fly, "that needs the permission `free_camera`");
        let flight = || {
            FlythroughCamera::new(&self.client.space.layout, seconds)
                .context("this map has no route to fly; the range and the island have")
        };
        self.camera.flythrough = (seconds > 0.0).then(flight).transpose()?;
        Ok(())
    }

    pub fn move_mouse(&mut self, counts: Vec2, settings: &Settings) {
        self.turn(counts * settings.input.sensitivity, settings);
    }

    /// Lets the look stick act for `seconds`.
    pub fn apply_look_stick(&mut self, seconds: f32, settings: &Settings) {
        self.turn(self.controls.look_stick * settings.input.stick_speed * seconds, settings);
    }

    fn is_piloting(&self) -> bool {
        self.client.pawn().is_flying(&self.client.content) && !self.camera.tools().detaches_camera()
    }

    /// A pilot steers with it, but while aim is held.
    fn turn(&mut self, turn: ViewDelta, settings: &Settings) {
        if turn.is_finite() && self.is_piloting() && !self.controls.is_down(InputAction::Aim) {
            let pitch = if settings.input.invert_flight { -1.0 } else { 1.0 };
            self.controls.steer(self.camera.apply_hallucination(turn) * ViewDelta::new(1.0, pitch));
        } else if turn.is_finite() && turn != ViewDelta::ZERO {
            let turn = self.with_camera(1.0, settings, |camera, subject| {
                camera.apply_look_input(turn, subject)
            });
            self.controls.turn(turn, self.client.pawn());
        }
    }

    /// Simulated time, `blend` of the way from the last tick but one to the last.
    pub fn seconds(&self, blend: f32) -> f64 {
        (f64::from(self.client.tick.0) - 1.0 + f64::from(blend)) / f64::from(TICKS_PER_SECOND)
    }

    pub fn perspective(&self, blend: f32, settings: &Settings) -> CameraView {
        self.camera.view(&camera_subject(&self.client, &self.controls, settings, blend))
    }

    fn with_camera<T>(
        &mut self,
        blend: f32,
        settings: &Settings,
        work: impl FnOnce(&mut CameraDirector, &CameraSubject) -> T,
    ) -> T {
        work(&mut self.camera, &camera_subject(&self.client, &self.controls, settings, blend))
    }
}

fn camera_subject<'a>(
    client: &'a Client,
    controls: &PlayerInput,
    settings: &'a Settings,
    blend: f32,
) -> CameraSubject<'a> {
    CameraSubject {
        surroundings: client.surroundings(),
        pawn: client.pawn(),
        kit: &client.kit,
        permissions: client.permissions(),
        settings,
        interpolated: client.interpolated_pawn(blend),
        input_look: controls.look,
        tick: client.tick,
        blend,
    }
}
