//! One player's picture of the world: their own pawn predicted ahead of the server, and
//! everything else interpolated a little behind it.

mod building;
mod clock;
mod interpolation;
mod map_cache;
mod outage;
mod prediction;
mod receiving;
mod request_queue;
mod roster;
mod vehicles;

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, ensure};
use building::PiecePlacement;
pub use building::PlacementGhost;
use clock::InterpolationClock;
use glam::Vec3;
use interpolation::InterpolationBuffer;
pub use map_cache::MapCache;
pub use outage::LinkState;
use prediction::PawnPrediction;
pub use receiving::JoiningClient;
use request_queue::RequestQueue;
pub use request_queue::RequestTicket;

use crate::base::{FractionalTick, PlayerId, Tick, TimeOfDay, ViewAngles};
use crate::content::Content;
use crate::net::{
    ChatLine, ClientLink, ClientMessage, EntityState, GroupState, NetId, PlayerRequest,
    PlayerState, RosterEntry, SnapshotDecoder,
};
use crate::sim::{
    Actor, ActorId, Arena, CollisionSpace, DeathMarkers, DroppedItemId, DroppedItemState,
    GameEvent, GameRules, InterpolatedPawn, Pawn, PawnAction, PermissionSet, PlayerAppearance,
    PlayerCommand, PlayerFigure, PlayerKit, Ray, RequestRefusal, StepContext, StorageContainer,
    TraceHit, UseTarget, find_use_target, is_nearby, trace,
};

pub struct Client {
    pub link: ClientLink,
    /// How long no snapshot had come, as of the last tick.
    pub silence: Duration,
    is_rejoining: bool,
    maps: MapCache,
    pub content: Arc<Content>,
    pub arena: Arena,
    pub seed: u64,
    pub space: CollisionSpace,
    pub placement: PiecePlacement,
    /// Counts the worlds that it has been welcomed to, so that what was built from an old one can be dropped.
    pub round: u32,
    /// The server's number for the present world, which its snapshots carry.
    server_round: u32,
    /// It starts at the server's, and counts this client's commands from there.
    pub tick: Tick,
    /// As the server last told it, and with the rounds that have been fired since.
    server_kit: PlayerKit,
    pub kit: PlayerKit,
    /// The crate that is open.
    pub open_container: Option<StorageContainer>,
    pub group: GroupState,
    pub remains: DeathMarkers,
    pub roster: BTreeMap<PlayerId, RosterEntry>,
    appearances: BTreeMap<PlayerId, PlayerAppearance>,
    /// The last few lines, oldest first, each with when it came and who said it.
    pub chat: VecDeque<(Tick, Option<RosterEntry>, ChatLine)>,
    /// By the last console line that the server ran, until it is taken.
    pub console_output: Option<String>,
    /// Each with what it does.
    pub plugin_commands: BTreeMap<String, String>,
    /// From the newest snapshot, which was of the tick `newest`.
    pub player_state: PlayerState,
    snapshot_tick: Tick,
    is_crowded: bool,
    /// What the server last said that one of this player's bullets struck.
    pub last_hit: Option<TraceHit>,
    /// For the course, as this machine remembers it.
    pub best_ticks: Option<u32>,
    prediction: PawnPrediction,
    decoder: SnapshotDecoder,
    interpolation: InterpolationBuffer,
    clock: InterpolationClock,
    requests: RequestQueue,
    events: Vec<GameEvent>,
}

impl Client {
    /// Sends one tick's command, and predicts what the server will make of it.
    pub fn send_command(&mut self, command: PlayerCommand) {
        let command = self.effective_command(command);
        let seen = FractionalTick::from_ticks(self.interpolation_tick(1.0));
        self.passenger_vehicle(1.0)
            .and_then(|it| self.prediction.pawn.follow_vehicle(it, &self.content));
        let around = StepContext {
            content: &self.content,
            space: &self.space,
            rules: self.rules(),
            bodies: &[],
        };
        let lag =
            f64::from(self.snapshot_tick.0) - seen.ticks() + self.prediction.ticks_ahead() as f64;
        let command = PlayerCommand { view_time: seen, lag: lag.round() as u8, ..command };
        match self.prediction.advance(command, around, &self.interpolation).action {
            Some(PawnAction::Fired(mut volley)) => {
                volley.line = volley.line.converged(|ray, range| self.trace(ray, range));
                let by = self.id();
                let gun = volley.gun;
                let from = volley.line.eye;
                let range = self.content.gun(gun).map_or(0.0, |gun| gun.range);
                self.events.push(GameEvent::Fired { by, gun, from });
                for ray in volley {
                    let to = self.trace(ray, range).map_or(ray.at(range), |hit| hit.point);
                    self.events.push(GameEvent::BulletTrace { by, gun, from, to });
                }
            }
            Some(PawnAction::Cosmetic(event)) => self.events.push(event),
            _ => {}
        }
        self.tick = self.tick.after(1);
        self.link.tick();
        self.link
            .send(&ClientMessage::Commands(self.prediction.unacked_commands(), self.decoder.ack));
    }

    /// For tracers and the HUD. Whether a shot hit is for the server to say.
    pub fn trace(&self, ray: Ray, range: f32) -> Option<TraceHit> {
        let aboard = self.pawn().ride.map(|it| it.seat.vehicle);
        Some(trace(&self.space, self.actors(1.0), self.remote_players(1.0), aboard, ray, range)?.0)
    }

    pub fn surroundings(&self) -> StepContext<'_> {
        StepContext { content: &self.content, space: &self.space, rules: self.rules(), bodies: &[] }
    }

    /// Where cover would stop a shot short of what the crosshair covers, with the player facing `look`.
    pub fn obstacle(&self, look: ViewAngles, blend: f32) -> Option<Vec3> {
        self.pawn().ride.is_none().then_some(())?;
        let line = self.interpolated_pawn(blend).boom.aim_line(look, &self.space);
        line.obstacle(|ray, range| self.trace(ray, range))
    }

    /// What pressing use would take.
    pub fn in_reach(&self) -> Option<UseTarget<'_>> {
        self.pawn().ride.is_none().then_some(())?;
        find_use_target(
            &self.space,
            &self.content,
            self.dropped_items(1.0),
            self.pawn().aim_line(self.surroundings()),
        )
    }

    /// What lies within reach, whichever way the player faces.
    pub fn nearby_items(&self) -> impl Iterator<Item = (DroppedItemId, DroppedItemState)> {
        self.dropped_items(1.0)
            .filter(|(_, it)| is_nearby(&self.space, self.pawn().motion.eye(), it))
    }

    pub fn send_tracked_request(&mut self, request: PlayerRequest) -> Result<RequestTicket> {
        ensure!(request.fits_in_message(), "that line is too long to send to the server");
        Ok(self.requests.push_tracked(request, &mut self.link))
    }

    /// For a request whose answer nobody waits for. A refusal comes back as an event.
    pub fn send_request(&mut self, request: PlayerRequest) {
        if request.fits_in_message() {
            self.requests.push(request, &mut self.link);
        }
    }

    /// Whether the server has yet to answer some request.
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

    /// The local player `blend` of the way from the last tick but one to the last.
    pub fn interpolated_pawn(&self, blend: f32) -> InterpolatedPawn {
        let mut stride =
            self.prediction.interpolated_pawn(blend, self.passenger_vehicle(blend), &self.content);
        stride.figure.team = self.team_of(self.id());
        stride
    }

    /// The bytes sent and received so far.
    pub fn traffic(&self) -> [u64; 2] {
        [self.link.sent_bytes, self.link.received_bytes]
    }

    /// How often the server disagreed with a prediction.
    pub fn corrections(&self) -> u32 {
        self.prediction.corrections
    }

    pub fn time(&self) -> TimeOfDay {
        self.player_state.time
    }

    pub fn rules(&self) -> GameRules {
        self.player_state.rules
    }

    pub fn permissions(&self) -> PermissionSet {
        self.player_state.permissions
    }

    pub fn actors(&self, blend: f32) -> impl Iterator<Item = (ActorId, Actor)> {
        let shown = self.interpolation.sample(
            self.interpolation_tick(blend),
            self.snapshot_tick,
            NetId::is_actor,
        );
        shown.filter_map(
            |it| if let EntityState::Actor(id, it) = it { Some((id, it)) } else { None },
        )
    }

    pub fn remote_players(&self, blend: f32) -> impl Iterator<Item = (PlayerId, PlayerFigure)> {
        let shown = self.interpolation.sample(
            self.interpolation_tick(blend),
            self.snapshot_tick,
            NetId::is_player,
        );
        shown.filter_map(move |it| {
            if let EntityState::Player(id, it) = it {
                Some((id, self.place_in_seat(it, blend)))
            } else {
                None
            }
        })
    }

    pub fn dropped_items(
        &self,
        blend: f32,
    ) -> impl Iterator<Item = (DroppedItemId, DroppedItemState)> {
        let shown = self.interpolation.sample(
            self.interpolation_tick(blend),
            self.snapshot_tick,
            NetId::is_dropped_item,
        );
        shown.filter_map(|it| {
            if let EntityState::DroppedItem(id, it) = it { Some((id, it)) } else { None }
        })
    }

    fn interpolation_tick(&self, blend: f32) -> f64 {
        self.clock.interpolation_tick(self.tick, blend)
    }
}
