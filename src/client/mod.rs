//! One player's view of the world. Their own pawn is predicted ahead of the server, and every other
//! entity is interpolated a little behind it.
//!
//! Each tick, the caller runs `Client::send_command` and `Client::receive`. Each frame, it reads the
//! interpolated state and drains the events.

mod building;
mod clock;
mod entities;
mod interpolation;
mod joining;
mod map_cache;
mod outage;
mod placement;
mod prediction;
mod received_pieces;
mod receiving;
mod request_queue;
mod roster;
mod sighting;

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, ensure};
use clock::InterpolationClock;
use glam::Vec3;
use interpolation::InterpolationBuffer;
pub use joining::JoiningClient;
pub use map_cache::MapCache;
pub use outage::LinkState;
use placement::PiecePlacementState;
pub use placement::PlacementGhost;
use prediction::PawnPrediction;
use received_pieces::ReceivedPieceQueue;
use request_queue::RequestQueue;
pub use request_queue::RequestTicket;
pub use sighting::RangeReading;

use crate::base::{FractionalTick, PlayerId, Tick, TimeOfDay, ViewAngles};
use crate::content::Content;
use crate::content::StoryDef;
use crate::content::map::FixtureId;
use crate::net::{
    ChatLine, ClientMessage, GroupState, LinkToServer, PlayerRequest, PlayerState, RosterEntry,
    SnapshotDecoder,
};
use crate::sim::{
    Arena, CollisionSpace, DeathMarkers, DroppedItemId, DroppedItemState, GameEvent, GameRules,
    InterpolatedPawn, MatchState, ModeRules, Pawn, PawnAction, PermissionSet, PlaceMark,
    PlayerAnimator, PlayerAppearance, PlayerCommand, PlayerFigure, PlayerGear, Ray, RequestRefusal,
    RewoundCover, ShotPellets, StepContext, StorageContainer, StoryState, TraceHit, UseTarget,
    Weather, find_use_target, is_nearby, trace,
};
use glam::Vec2;

pub struct Client {
    pub link: LinkToServer,
    /// The time since the last snapshot arrived, as of the last tick.
    pub silence: Duration,
    is_rejoining: bool,
    maps: MapCache,
    pub content: Arc<Content>,
    pub arena: Arena,
    pub mode_rules: ModeRules,
    pub seed: u64,
    pub space: CollisionSpace,
    /// The server's last weather, stepped on with each tick since.
    pub weather: Weather,
    pub placement: PiecePlacementState,
    received_pieces: ReceivedPieceQueue,
    /// This count goes up with each welcome, so that caches built from an old world can be dropped.
    pub world_generation: u32,
    /// The server's number for the current world, which its snapshots carry.
    round: u32,
    /// The client's tick starts at the server's, and goes up by one with each command.
    pub tick: Tick,
    /// The gear as the server last sent it.
    server_gear: PlayerGear,
    /// The server's gear, with the predicted rounds of the gun in hand.
    pub gear: PlayerGear,
    pub open_container: Option<StorageContainer>,
    pub group: GroupState,
    pub death_markers: DeathMarkers,
    pub roster: BTreeMap<PlayerId, RosterEntry>,
    appearances: BTreeMap<PlayerId, PlayerAppearance>,
    /// The last few chat lines, oldest first, each with its arrival tick and its speaker.
    pub chat: VecDeque<(Tick, Option<RosterEntry>, ChatLine)>,
    /// The output of the last console line that the server ran, until the caller takes it.
    pub console_output: Option<String>,
    /// The description of each command that the server's plugins add, by name.
    pub plugin_commands: BTreeMap<String, String>,
    /// The local player as the newest snapshot had them, without prediction.
    pub player_state: PlayerState,
    /// The server tick of the newest snapshot.
    snapshot_tick: Tick,
    /// The newest snapshot had no room for some players.
    is_crowded: bool,
    /// The last hit by this player that the server confirmed, and the seconds that its bullet flew.
    pub last_hit: Option<(TraceHit, f32)>,
    pub place_marks: Vec<PlaceMark>,
    /// The player and their group have pinned these places on the map.
    pub pins: Vec<Vec2>,
    pub story: StoryState,
    /// The tick at which this player last opened each of the map's containers.
    pub searched: BTreeMap<FixtureId, Tick>,
    /// The container that the player last opened, if it is one of the map's.
    pub last_searched: Option<FixtureId>,
    /// The name of each raider, who is on no roster.
    pub raiders: BTreeMap<PlayerId, String>,
    /// The best score that this machine has recorded for each stage of the trials, by its id.
    pub best_scores: BTreeMap<String, u8>,
    /// The best time on the course that this machine has recorded.
    pub best_ticks: Option<u32>,
    prediction: PawnPrediction,
    decoder: SnapshotDecoder,
    interpolation: InterpolationBuffer,
    clock: InterpolationClock,
    requests: RequestQueue,
    /// Events raised since the caller last took them.
    events: Vec<GameEvent>,
}

impl Client {
    /// Sends one tick's command, and predicts what the server will make of it.
    pub fn send_command(&mut self, command: PlayerCommand) {
        let command = self.effective_command(command);
        let view_time = FractionalTick::from_ticks(self.interpolation_tick(1.0));
        if let Some(vehicle) = self.passenger_vehicle(1.0) {
            self.prediction.pawn.follow_vehicle(vehicle, &self.content);
        }
        let context = StepContext {
            content: &self.content,
            space: &self.space,
            rules: self.rules(),
            mode_rules: self.mode_rules,
            bodies: &[],
        };
        // The lag is how many ticks behind the predicted pawn the other bodies are drawn.
        let lag = f64::from(self.snapshot_tick.0) - view_time.ticks()
            + self.prediction.ticks_ahead() as f64;
        let command = PlayerCommand { view_time, lag: lag.round() as u8, ..command };
        match self.prediction.advance(command, context, &self.interpolation).action {
            Some(PawnAction::Fired(pellets)) => self.predict_shot(pellets),
            Some(PawnAction::Cosmetic(event)) => self.events.push(event),
            // The server decides what these do, and reports it.
            Some(
                PawnAction::Struck(_)
                | PawnAction::Threw
                | PawnAction::Marked
                | PawnAction::Consumed
                | PawnAction::Hammered
                | PawnAction::Built
                | PawnAction::Salvaged
                | PawnAction::HealedOther
                | PawnAction::Crashed(_),
            )
            | None => {}
        }
        self.tick = self.tick.after(1);
        self.weather.step();
        self.link.tick();
        let commands = self.prediction.unacked_commands();
        self.link.send(&ClientMessage::Commands(commands, self.decoder.ack));
    }

    /// Raises the local player's muzzle flash and tracers without waiting for the server.
    fn predict_shot(&mut self, mut pellets: ShotPellets) {
        pellets.line = pellets.line.converged(|ray, range| self.trace(ray, range));
        let by = self.id();
        let gun = pellets.gun;
        let content = self.content.clone();
        let Some(def) = content.gun(gun) else { return };
        self.events.push(pellets.fired_event(by));
        if self.bullets_fly() {
            while let Some((_, bullet)) = pellets.next_flying(def) {
                self.events.push(GameEvent::bullet_launched(by, gun, &bullet));
            }
            return;
        }
        for ray in pellets {
            let to = self.trace(ray, def.range).map_or(ray.at(def.range), |hit| hit.point);
            self.events.push(GameEvent::BulletTrace { by, gun, from: ray.origin, to });
        }
    }

    /// Traces a ray through the world as it is drawn, for tracers and the HUD. Only the server decides hits.
    pub fn trace(&self, ray: Ray, range: f32) -> Option<TraceHit> {
        let aboard = self.pawn().ride.map(|ride| ride.seat.vehicle);
        let pose = |_: PlayerId, figure: &PlayerFigure| {
            PlayerAnimator::settled(figure, &self.space)
                .pose(figure, self.pose_context(figure, 1.0))
        };
        Some(
            trace(
                (&self.space, &self.content),
                self.space.first_cover(ray, range, aboard, RewoundCover::PRESENT),
                self.actors(1.0),
                self.remote_players(1.0),
                pose,
                ray,
                range,
            )?
            .0,
        )
    }

    pub fn step_context(&self) -> StepContext<'_> {
        StepContext {
            content: &self.content,
            space: &self.space,
            rules: self.rules(),
            mode_rules: self.mode_rules,
            bodies: &[],
        }
    }

    /// Returns the point where cover would stop a shot short of the crosshair's target.
    pub fn obstacle(&self, look: ViewAngles, blend: f32) -> Option<Vec3> {
        if self.pawn().ride.is_some() {
            return None;
        }
        let line = self.interpolated_pawn(blend).boom.aim_line(look, &self.space);
        line.obstacle(|ray, range| self.trace(ray, range))
    }

    /// Returns what the use button would act on.
    pub fn in_reach(&self) -> Option<UseTarget<'_>> {
        if self.pawn().ride.is_some() {
            return None;
        }
        let context = self.step_context();
        find_use_target(context, self.dropped_items(1.0), self.pawn().aim_line(context))
    }

    /// Returns the dropped items within reach, whichever way the player faces.
    pub fn nearby_items(&self) -> impl Iterator<Item = (DroppedItemId, DroppedItemState)> {
        self.dropped_items(1.0)
            .filter(|(_, item)| is_nearby(&self.space, self.pawn().motion.eye(), item))
    }

    /// Sends a request whose response the caller will claim with `take_response`.
    pub fn send_tracked_request(&mut self, request: PlayerRequest) -> Result<RequestTicket> {
        ensure!(request.fits_in_message(), "that line is too long to send to the server");
        Ok(self.requests.push_tracked(request, &mut self.link))
    }

    /// Sends a request whose response nobody waits for. A refusal comes back as an event.
    pub fn send_request(&mut self, request: PlayerRequest) {
        if request.fits_in_message() {
            self.requests.push(request, &mut self.link);
        }
    }

    pub fn has_pending_request(&self) -> bool {
        self.requests.has_pending()
    }

    pub fn take_response(&mut self, ticket: RequestTicket) -> Option<Result<(), RequestRefusal>> {
        self.requests.take_response(ticket, self.snapshot_tick)
    }

    pub fn take_events(&mut self) -> Vec<GameEvent> {
        std::mem::take(&mut self.events)
    }

    pub fn id(&self) -> PlayerId {
        self.pawn().id
    }

    pub fn pawn(&self) -> &Pawn {
        &self.prediction.pawn
    }

    /// Returns the local player, `blend` of the way from the previous tick to the current one.
    pub fn interpolated_pawn(&self, blend: f32) -> InterpolatedPawn {
        let mut pawn =
            self.prediction.interpolated_pawn(blend, self.passenger_vehicle(blend), &self.content);
        pawn.figure.team = self.team_of(self.id());
        pawn
    }

    /// Returns the bytes sent and the bytes received so far.
    pub fn traffic(&self) -> [u64; 2] {
        [self.link.sent_bytes, self.link.received_bytes]
    }

    /// Returns how many times the server has disagreed with a prediction.
    pub fn corrections(&self) -> u32 {
        self.prediction.corrections
    }

    pub fn time(&self) -> TimeOfDay {
        self.player_state.time
    }

    pub fn rules(&self) -> GameRules {
        self.player_state.rules
    }

    /// Returns the map's story, if it is being played.
    pub fn story_def(&self) -> Option<&StoryDef> {
        self.rules().story_on(&self.mode_rules, &self.space.layout.map)
    }

    /// Whether one of the map's lamps at `point` has power.
    pub fn has_power(&self, point: Vec3) -> bool {
        self.story_def().is_none_or(|story| self.story.has_power(story, point))
    }

    pub fn bullets_fly(&self) -> bool {
        self.player_state.bullets_fly
    }

    pub fn match_state(&self) -> Option<MatchState> {
        self.player_state.mode_state.as_match()
    }

    pub fn permissions(&self) -> PermissionSet {
        self.player_state.permissions
    }
}
