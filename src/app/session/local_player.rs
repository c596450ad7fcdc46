//! One player at this machine: their client, their input and their camera.

use anyhow::{Context, Result, ensure};
use glam::Vec2;

use crate::app::multiplayer::{LocalIdentities, Reconnector, RemoteServer, is_outage};
use crate::base::{TICKS_PER_SECOND, ViewAngles, ViewDelta, text};
use crate::camera::{CameraDirector, CameraSubject, CameraTool, CameraView, FlythroughCamera};
use crate::client::Client;
use crate::console::FreeCameraCommand;
use crate::input::{InputAction, LocalInputState};
use crate::net::PlayerRequest;
use crate::settings::Settings;
use crate::sim::{Character, GameEvent, Permission, PlayerCommand};

pub struct LocalPlayer {
    pub client: Client,
    /// The character as the player has chosen it. The server may allow less.
    pub character: Character,
    pub controls: LocalInputState,
    pub camera: CameraDirector,
    /// The events of the last tick.
    pub events: Vec<GameEvent>,
    was_free_looking: bool,
    /// The client's round when the cameras were last reset.
    world_generation: u32,
    rejoin: Option<Reconnector>,
}

impl LocalPlayer {
    pub fn new(client: Client, character: Character) -> Self {
        let mut controls = LocalInputState::default();
        controls.look = client.pawn().resting_input_look();
        let mut player = Self {
            world_generation: client.world_generation,
            client,
            character,
            controls,
            camera: CameraDirector::default(),
            events: Vec::new(),
            was_free_looking: false,
            rejoin: None,
        };
        player.send_character();
        player
    }

    /// A server starts every login with the default character.
    fn send_character(&mut self) {
        if self.character != Character::default() {
            self.client.send_request(PlayerRequest::Character(self.character.clone()));
        }
    }

    /// Runs the first half of a tick, which turns the input into a command and sends it.
    pub fn send_input(&mut self, settings: &Settings) {
        // The cameras finish the last tick first, so that they move alike at any frame rate.
        self.advance_camera(1.0, settings);
        let is_free_looking = self.is_piloting() && self.controls.is_down(InputAction::Aim);
        if self.was_free_looking && !is_free_looking {
            self.controls.face(ViewAngles::NORTH, self.client.pawn());
            self.camera.recenter();
        }
        self.was_free_looking = is_free_looking;
        let command = self.controls.next_command(self.client.pawn());
        let view = self.camera_view(1.0, settings);
        let ghost_command = if view.can_build() { command } else { PlayerCommand::IDLE };
        self.client.update_ghost(&ghost_command, view.pointer);
        let command = self.camera.filter_command(command, self.client.pawn());
        self.controls.look = command.look;
        self.client.send_command(command);
    }

    /// Does what `receive` does, but joins `remote` again if the connection is lost. That waits for as
    /// long as `may_rejoin` is false.
    pub fn receive_or_rejoin(
        &mut self,
        settings: &Settings,
        remote: &RemoteServer,
        identities: &LocalIdentities,
        seat: usize,
        may_rejoin: bool,
    ) -> Result<()> {
        if may_rejoin
            && let Some(rejoin) = &mut self.rejoin
            && let Some((link, welcome)) = rejoin.poll(remote, identities, seat)?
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

    /// Runs the second half of a tick, which takes in what the server has sent.
    pub fn receive(&mut self, settings: &Settings) -> Result<()> {
        self.client.receive()?;
        if self.world_generation != self.client.world_generation {
            self.world_generation = self.client.world_generation;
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
        self.controls.is_side_scrolling = pawn.is_side_on();
        self.controls.is_sighting = pawn.aim.alpha > 0.0 && self.controls.is_down(InputAction::Aim);
        self.controls.is_building = self.camera.tools().has(CameraTool::Workzone)
            || pawn.in_hand.guid().is_some_and(|guid| self.client.content.piece(guid).is_some());
        let actors = self.client.actors(1.0).map(|(_, actor)| actor);
        let enemies = actors.filter(|actor| !actor.is_down()).map(|actor| actor.position);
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
        command: &FreeCameraCommand,
        settings: &Settings,
    ) -> Result<Option<String>> {
        self.advance_camera(1.0, settings);
        match command {
            FreeCameraCommand::Switch { tool, is_on } => {
                let tool = text::parse_choice("camera tool", tool)?;
                self.switch_tool(tool, *is_on, settings)?;
            }
            FreeCameraCommand::Off => self.camera.return_to_first_person(),
            FreeCameraCommand::Pose(None) => return Ok(Some(self.camera.free_pose()?.to_string())),
            FreeCameraCommand::Pose(Some(text)) => {
                self.with_camera(1.0, settings, |camera, subject| {
                    camera.jump_to(text.parse()?, subject)
                })?
            }
            FreeCameraCommand::Fly { seconds } => self.start_flythrough(*seconds)?,
        }
        Ok(None)
    }

    /// Switches a camera tool on or off, or flips it if `is_on` is `None`.
    pub fn set_camera_tool(
        &mut self,
        tool: CameraTool,
        is_on: Option<bool>,
        settings: &Settings,
    ) -> Result<()> {
        self.advance_camera(1.0, settings);
        self.switch_tool(tool, is_on, settings)
    }

    fn switch_tool(
        &mut self,
        tool: CameraTool,
        is_on: Option<bool>,
        settings: &Settings,
    ) -> Result<()> {
        let is_on = is_on.unwrap_or(!self.camera.tools().has(tool));
        self.with_camera(1.0, settings, |camera, subject| camera.set_tool(tool, is_on, subject))?;
        Ok(())
    }

    /// Flies the camera along the map's route in `seconds`. With 0, it ends the flight.
    pub fn start_flythrough(&mut self, seconds: f32) -> Result<()> {
        let may_fly = seconds == 0.0 || self.client.permissions().has(Permission::FreeCamera);
        ensure!(may_fly, "that needs the permission `free_camera`");
        self.camera.flythrough = if seconds > 0.0 {
            let flythrough = FlythroughCamera::new(&self.client.space.layout, seconds);
            Some(
                flythrough
                    .context("this map has no route to fly; the range and the island have")?,
            )
        } else {
            None
        };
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

    /// Turns the view. A pilot steers the aircraft instead, unless aim is held.
    fn turn(&mut self, turn: ViewDelta, settings: &Settings) {
        if !turn.is_finite() {
            return;
        }
        if self.is_piloting() && !self.controls.is_down(InputAction::Aim) {
            let pitch = if settings.input.invert_flight { -1.0 } else { 1.0 };
            self.controls.steer(self.camera.apply_hallucination(turn) * ViewDelta::new(1.0, pitch));
        } else if turn != ViewDelta::ZERO {
            let turn = self.with_camera(1.0, settings, |camera, subject| {
                camera.apply_look_input(turn, subject)
            });
            self.controls.turn(turn, self.client.pawn());
        }
    }

    /// Returns the simulated time, `blend` of the way between the last two ticks.
    pub fn seconds(&self, blend: f32) -> f64 {
        (f64::from(self.client.tick.0) - 1.0 + f64::from(blend)) / f64::from(TICKS_PER_SECOND)
    }

    pub fn camera_view(&self, blend: f32, settings: &Settings) -> CameraView {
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
    controls: &LocalInputState,
    settings: &'a Settings,
    blend: f32,
) -> CameraSubject<'a> {
    CameraSubject {
        step_context: client.step_context(),
        pawn: client.pawn(),
        gear: &client.gear,
        permissions: client.permissions(),
        settings,
        interpolated: client.interpolated_pawn(blend),
        input_look: controls.look,
        tick: client.tick,
        blend,
    }
}
