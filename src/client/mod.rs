//! One player's picture of the world: their own pawn predicted ahead of the server, and
//! everything else interpolated a little behind it.

mod prediction;
mod timeline;

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use anyhow::{Context, Result, bail};
use glam::Vec3;
use prediction::Prediction;
use timeline::Timeline;

use crate::base::{Look, PlayerId, Tick, TimeOfDay};
use crate::content::Content;
use crate::content::map::Layout;
use crate::net::{Link, Request, Snapshot, ToClient, ToServer};
use crate::sim::{
    Actor, ActorId, Command, Deed, Event, Figure, Hit, Kit, LooseId, Mode, Pawn, Permissions, Ray,
    Refusal, Rules, Space, Strewn, Stride, Surroundings, Takeable, in_reach, trace,
};

/// Others are shown this far in the past, so that there is a snapshot on each side of them.
const INTERPOLATION_TICKS: u32 = 2;

/// Claims the answer to one request.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Ticket(u32);

pub struct Client {
    link: Link<ToServer, ToClient>,
    pub content: Arc<Content>,
    pub mode: Mode,
    pub space: Space,
    /// Counts the modes that have started, so that what was built from an old one can be dropped.
    pub round: u32,
    /// The server's tick, as well as the client can tell.
    pub tick: Tick,
    pub kit: Kit,
    /// What the server last said that one of this player's bullets struck.
    pub last_hit: Option<Hit>,
    prediction: Prediction,
    timeline: Timeline,
    /// The first has been sent. The rest wait for its answer.
    requests: VecDeque<Request>,
    answers: BTreeMap<Ticket, Result<(), Refusal>>,
    answered: u32,
    events: Vec<Event>,
}

impl Client {
    /// The server must have sent its greeting already.
    pub fn join(mut link: Link<ToServer, ToClient>, content: Arc<Content>) -> Result<Self> {
        let greeting = [link.receive()?, link.receive()?, link.receive()?];
        let [
            Some(ToClient::Welcome { mode, seed }),
            Some(ToClient::Kit(kit)),
            Some(ToClient::Snapshot(first)),
        ] = greeting
        else {
            bail!("the server did not greet this client");
        };
        Ok(Self {
            link,
            mode,
            space: space_for(&content, mode, seed)?,
            content,
            round: 0,
            tick: first.tick,
            kit: *kit,
            last_hit: None,
            prediction: Prediction::new(&first),
            timeline: Timeline::new(*first),
            requests: VecDeque::new(),
            answers: BTreeMap::new(),
            answered: 0,
            events: Vec::new(),
        })
    }

    /// Sends one tick's command, and predicts what the server will make of it.
    pub fn act(&mut self, command: Command) -> Result<()> {
        self.tick = self.tick.after(1);
        let seen = Tick(self.tick.0.saturating_sub(INTERPOLATION_TICKS));
        let around =
            Surroundings { content: &self.content, space: &self.space, rules: self.rules() };
        let (command, outcome) = self.prediction.advance(Command { seen, ..command }, around);
        match outcome.deed {
            Some(Deed::Fired(mut volley)) => {
                volley.line = volley.line.converged(|ray, range| self.trace(ray, range));
                let (by, gun, from) = (self.id(), volley.gun, volley.line.eye);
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
        self.link.send(&ToServer::Command(command)).context("lost the server")
    }

    /// For tracers and the HUD. Whether a shot hit is for the server to say.
    fn trace(&self, ray: Ray, range: f32) -> Option<Hit> {
        let Snapshot { actors, bystanders, .. } = self.timeline.newest();
        let actors = actors.iter().map(|(id, actor)| (*id, actor));
        Some(trace(&self.space, actors, bystanders.iter().copied(), ray, range)?.0)
    }

    pub fn surroundings(&self) -> Surroundings<'_> {
        Surroundings { content: &self.content, space: &self.space, rules: self.rules() }
    }

    /// Where cover would stop a shot short of what the crosshair covers, with the player facing `look`.
    pub fn obstacle(&self, look: Look, blend: f32) -> Option<Vec3> {
        let line = self.stride(blend).boom.sightline(look, &self.space);
        line.obstacle(|ray, range| self.trace(ray, range))
    }

    /// What pressing use would take.
    pub fn in_reach(&self) -> Option<Takeable<'_>> {
        let loose = self.timeline.newest().loose.iter().copied();
        in_reach(&self.space, &self.content, loose, self.pawn().sightline(self.surroundings()))
    }

    pub fn request(&mut self, request: Request) -> Result<Ticket> {
        let ticket = Ticket(self.answered + self.requests.len() as u32);
        self.requests.push_back(request);
        if self.requests.len() == 1 {
            self.send_request()?;
        }
        Ok(ticket)
    }

    fn send_request(&mut self) -> Result<()> {
        let Some(request) = self.requests.front() else { return Ok(()) };
        self.link.send(&ToServer::Request(request.clone())).context("lost the server")
    }

    pub fn receive(&mut self) -> Result<()> {
        let mut restarted = false;
        while let Some(message) = self.link.receive().context("lost the server")? {
            match message {
                ToClient::Welcome { mode, seed } => {
                    self.space = space_for(&self.content, mode, seed)?;
                    self.mode = mode;
                    self.round += 1;
                    restarted = true;
                }
                ToClient::Snapshot(snapshot) => {
                    self.accept(*snapshot, std::mem::take(&mut restarted))
                }
                ToClient::Kit(kit) => self.kit = *kit,
                ToClient::Events(events) => events.into_iter().for_each(|event| self.hear(event)),
                ToClient::Answer(answer) => {
                    // Asking again is how a request waits out its rate limit.
                    if answer != Err(Refusal::TooSoon) {
                        self.requests.pop_front();
                        self.answers.insert(Ticket(self.answered), answer);
                        self.answered += 1;
                    }
                    self.send_request()?;
                }
            }
        }
        Ok(())
    }

    fn hear(&mut self, event: Event) {
        if let Event::Hit { by, hit } = event
            && by == self.id()
        {
            self.last_hit = Some(hit);
        }
        self.events.push(event);
    }

    fn accept(&mut self, snapshot: Snapshot, restarted: bool) {
        let around =
            Surroundings { content: &self.content, space: &self.space, rules: snapshot.rules };
        self.tick = snapshot.tick;
        self.prediction.reconcile(&snapshot, restarted, around);
        if restarted {
            self.timeline = Timeline::new(snapshot);
        } else {
            self.timeline.push(snapshot);
        }
    }

    pub fn take_answer(&mut self, ticket: Ticket) -> Option<Result<(), Refusal>> {
        self.answers.remove(&ticket)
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
        self.prediction.stride(blend, &self.content)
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
        self.timeline.newest().time
    }

    pub fn rules(&self) -> Rules {
        self.timeline.newest().rules
    }

    pub fn permissions(&self) -> Permissions {
        self.timeline.newest().permissions
    }

    pub fn actors(&self, blend: f32) -> impl Iterator<Item = (ActorId, Actor)> {
        self.timeline.actors(self.shown_tick(blend))
    }

    pub fn bystanders(&self, blend: f32) -> impl Iterator<Item = (PlayerId, Figure)> {
        self.timeline.bystanders(self.shown_tick(blend))
    }

    pub fn loose(&self, blend: f32) -> impl Iterator<Item = (LooseId, Strewn)> {
        self.timeline.loose(self.shown_tick(blend))
    }

    fn shown_tick(&self, blend: f32) -> f64 {
        f64::from(self.tick.0) - f64::from(INTERPOLATION_TICKS) + f64::from(blend)
    }
}

fn space_for(content: &Content, mode: Mode, seed: u64) -> Result<Space> {
    Ok(Space::new(Layout::generate(content, mode.map(), seed)?, content))
}
