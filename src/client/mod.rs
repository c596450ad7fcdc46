//! One player's picture of the world: their own pawn predicted ahead of the server, and
//! everything else interpolated a little behind it.

mod builder;
mod clock;
mod company;
mod errands;
mod maps;
mod outage;
mod prediction;
mod receiving;
mod timeline;
mod vehicles;

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, ensure};
use builder::Builder;
pub use builder::Ghost;
use clock::Clock;
use errands::Errands;
pub use errands::Ticket;
use glam::Vec3;
pub use maps::Maps;
pub use outage::LinkState;
use prediction::Prediction;
pub use receiving::Joining;
use timeline::Timeline;

use crate::base::{FineTick, Look, PlayerId, Tick, TimeOfDay};
use crate::content::Content;
use crate::net::{
    ClientLink, Decoder, Fellowship, Member, Notice, Own, Request, Sighting, Tag, ToServer,
};
use crate::sim::{
    Actor, ActorId, Appearance, Arena, Command, Deed, Event, Figure, Hit, Kit, LooseId, Pawn,
    Permissions, Ray, Refusal, Remains, Rules, Space, Store, Strewn, Stride, Surroundings,
    Takeable, in_reach, is_nearby, trace,
};

pub struct Client {
    pub link: ClientLink,
    /// How long no snapshot had come, as of the last tick.
    pub silence: Duration,
    is_rejoining: bool,
    maps: Maps,
    pub content: Arc<Content>,
    pub arena: Arena,
    pub seed: u64,
    pub space: Space,
    pub builder: Builder,
    /// Counts the worlds that it has been welcomed to, so that what was built from an old one can be dropped.
    pub round: u32,
    /// The server's number for the present world, which its snapshots carry.
    server_round: u32,
    /// It starts at the server's, and counts this client's commands from there.
    pub tick: Tick,
    /// As the server last told it, and with the rounds that have been fired since.
    told_kit: Kit,
    pub kit: Kit,
    /// The crate that is open.
    pub store: Option<Store>,
    pub fellowship: Fellowship,
    pub remains: Remains,
    pub roster: BTreeMap<PlayerId, Member>,
    appearances: BTreeMap<PlayerId, Appearance>,
    /// The last few lines, oldest first, each with when it came and who said it.
    pub chat: VecDeque<(Tick, Option<Member>, Notice)>,
    /// By the last console line that the server ran, until it is taken.
    pub printed: Option<String>,
    /// Each with what it does.
    pub plugin_commands: BTreeMap<String, String>,
    /// From the newest snapshot, which was of the tick `newest`.
    pub own: Own,
    newest: Tick,
    is_crowded: bool,
    /// What the server last said that one of this player's bullets struck.
    pub last_hit: Option<Hit>,
    /// For the course, as this machine remembers it.
    pub best_ticks: Option<u32>,
    prediction: Prediction,
    decoder: Decoder,
    timeline: Timeline,
    clock: Clock,
    errands: Errands,
    events: Vec<Event>,
}

impl Client {
    /// Sends one tick's command, and predicts what the server will make of it.
    pub fn act(&mut self, command: Command) {
        let command = self.feasible(command);
        let seen = FineTick::near(self.shown_tick(1.0));
        self.carrier(1.0).and_then(|it| self.prediction.pawn.carry(it, &self.content));
        let around = Surroundings {
            content: &self.content,
            space: &self.space,
            rules: self.rules(),
            bodies: &[],
        };
        let lag = f64::from(self.newest.0) - seen.ticks() + self.prediction.lead() as f64;
        let command = Command { seen, lag: lag.round() as u8, ..command };
        match self.prediction.advance(command, around, &self.timeline).deed {
            Some(Deed::Fired(mut volley)) => {
                volley.line = volley.line.converged(|ray, range| self.trace(ray, range));
                let by = self.id();
                let gun = volley.gun;
                let from = volley.line.eye;
                let range = self.content.gun(gun).map_or(0.0, |gun| gun.range);
                self.events.push(Event::Fired { by, gun, from });
                for ray in volley {
                    let to = self.trace(ray, range).map_or(ray.at(range), |hit| hit.point);
                    self.events.push(Event::Flew { by, gun, from, to });
                }
            }
            Some(Deed::Showed(event)) => self.events.push(event),
            _ => {}
        }
        self.tick = self.tick.after(1);
        self.link.tick();
        self.link.send(&ToServer::Commands(self.prediction.unconfirmed(), self.decoder.receipt));
    }

    /// For tracers and the HUD. Whether a shot hit is for the server to say.
    pub fn trace(&self, ray: Ray, range: f32) -> Option<Hit> {
        let aboard = self.pawn().ride.map(|it| it.seat.vehicle);
        Some(trace(&self.space, self.actors(1.0), self.bystanders(1.0), aboard, ray, range)?.0)
    }

    pub fn surroundings(&self) -> Surroundings<'_> {
        Surroundings {
            content: &self.content,
            space: &self.space,
            rules: self.rules(),
            bodies: &[],
        }
    }

    /// Where cover would stop a shot short of what the crosshair covers, with the player facing `look`.
    pub fn obstacle(&self, look: Look, blend: f32) -> Option<Vec3> {
        self.pawn().ride.is_none().then_some(())?;
        let line = self.stride(blend).boom.sightline(look, &self.space);
        line.obstacle(|ray, range| self.trace(ray, range))
    }

    /// What pressing use would take.
    pub fn in_reach(&self) -> Option<Takeable<'_>> {
        self.pawn().ride.is_none().then_some(())?;
        in_reach(
            &self.space,
            &self.content,
            self.loose(1.0),
            self.pawn().sightline(self.surroundings()),
        )
    }

    /// What lies within reach, whichever way the player faces.
    pub fn nearby(&self) -> impl Iterator<Item = (LooseId, Strewn)> {
        self.loose(1.0).filter(|(_, it)| is_nearby(&self.space, self.pawn().motion.eye(), it))
    }

    pub fn request(&mut self, request: Request) -> Result<Ticket> {
        ensure!(request.fits_a_message(), "that line is too long to send to the server");
        Ok(self.errands.ask(request, &mut self.link))
    }

    /// For a request whose answer nobody waits for. A refusal comes back as an event.
    pub fn ask(&mut self, request: Request) {
        if request.fits_a_message() {
            self.errands.send_off(request, &mut self.link);
        }
    }

    /// Whether the server has yet to answer some request.
    pub fn is_asking(&self) -> bool {
        self.errands.is_waiting()
    }

    pub fn take_answer(&mut self, ticket: Ticket) -> Option<Result<(), Refusal>> {
        self.errands.take(ticket, self.newest)
    }

    pub fn take_events(&mut self) -> Vec<Event> {
        std::mem::take(&mut self.events)
    }

    pub fn id(&self) -> PlayerId {
        self.pawn().id
    }

    pub fn pawn(&self) -> &Pawn {
        &self.prediction.pawn
    }

    /// The local player `blend` of the way from the last tick but one to the last.
    pub fn stride(&self, blend: f32) -> Stride {
        let mut stride = self.prediction.stride(blend, self.carrier(blend), &self.content);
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
        self.own.time
    }

    pub fn rules(&self) -> Rules {
        self.own.rules
    }

    pub fn permissions(&self) -> Permissions {
        self.own.permissions
    }

    pub fn actors(&self, blend: f32) -> impl Iterator<Item = (ActorId, Actor)> {
        let shown = self.timeline.at(self.shown_tick(blend), self.newest, Tag::is_an_actors);
        shown.filter_map(|it| if let Sighting::Actor(id, it) = it { Some((id, it)) } else { None })
    }

    pub fn bystanders(&self, blend: f32) -> impl Iterator<Item = (PlayerId, Figure)> {
        let shown = self.timeline.at(self.shown_tick(blend), self.newest, Tag::is_a_players);
        shown.filter_map(move |it| {
            if let Sighting::Player(id, it) = it {
                Some((id, self.seated(it, blend)))
            } else {
                None
            }
        })
    }

    pub fn loose(&self, blend: f32) -> impl Iterator<Item = (LooseId, Strewn)> {
        let shown = self.timeline.at(self.shown_tick(blend), self.newest, Tag::is_loose);
        shown.filter_map(|it| if let Sighting::Loose(id, it) = it { Some((id, it)) } else { None })
    }

    fn shown_tick(&self, blend: f32) -> f64 {
        self.clock.shown(self.tick, blend)
    }
}
