//! Taking in what the server sends, from its welcome on.

use std::ops::Range;

use anyhow::{Context, Result};
use smallvec::SmallVec;

use super::{Client, Clock, Errands, Maps, Prediction, Timeline};
use crate::base::{Tick, text};
use crate::net::{
    ClientLink, Decoder, LONGEST_CHAT, LONGEST_NAME, Notice, Own, Parting, Shot, Sighting,
    Snapshot, ToClient, Welcome,
};
use crate::sim::{Event, Surroundings};

/// After a stall, only this many of the newest are played.
const MOST_EVENTS: usize = 1024;
/// The shots and sounds of a snapshot are dropped if one that is this many ticks newer comes with it.
const MAX_NEWS_TICKS: u32 = 24;
const KEPT_CHAT: usize = 12;

/// A link on which no welcome has come yet.
pub struct Joining(pub ClientLink);

impl Joining {
    /// Never waits. A spoiled link takes each call for a tick.
    pub fn poll(&mut self) -> Result<Option<Box<Welcome>>> {
        self.0.tick();
        while let Some(message) = self.0.receive()? {
            if let ToClient::Welcome(welcome) = message {
                return Ok(Some(welcome));
            }
        }
        Ok(None)
    }

    /// For a server in this thread, whose welcome is on the link already, however long that holds it.
    pub fn enter_at_once(mut self, maps: &Maps) -> Result<Client> {
        const MOST_TICKS: usize = 10_000;
        let welcome = (0..MOST_TICKS).find_map(|_| self.poll().transpose());
        self.enter(*welcome.context("the server did not greet this client")??, maps)
    }

    /// Lays the map out, which may take a second.
    pub fn enter(self, welcome: Welcome, maps: &Maps) -> Result<Client> {
        let Welcome { arena, seed, round, tick, own, kit, roster } = welcome;
        let mut client = Client {
            link: self.0,
            silence: Default::default(),
            is_rejoining: false,
            maps: maps.clone(),
            content: maps.content.clone(),
            space: maps.space(&arena, seed)?,
            arena,
            seed,
            round,
            server_round: round,
            tick,
            builder: Default::default(),
            store: None,
            fellowship: Default::default(),
            remains: Default::default(),
            told_kit: kit.clone(),
            kit,
            roster: Default::default(),
            appearances: Default::default(),
            own,
            newest: tick,
            is_crowded: false,
            last_hit: None,
            best_ticks: None,
            prediction: Prediction::new(&own),
            decoder: Decoder::default(),
            timeline: Timeline::default(),
            clock: Clock::new(tick, tick),
            errands: Errands::default(),
            events: Vec::new(),
            chat: Default::default(),
            printed: None,
            plugin_commands: Default::default(),
        };
        client.enrol(roster, &[])?;
        client.receive()?;
        client.clock = Clock::new(tick, client.newest);
        Ok(client)
    }
}

impl Client {
    /// From now on it keeps nothing of the world, so that a crowd of them can load a server in its own process.
    pub fn go_blind(&mut self) {
        self.decoder.is_blind = true;
        self.space = self.space.cleared();
        (self.builder, self.timeline) = Default::default();
    }

    /// Once a tick.
    pub fn receive(&mut self) -> Result<()> {
        // Where each snapshot's events lie in `self.events`.
        let mut news = SmallVec::<[(Tick, Range<usize>); 4]>::new();
        while !self.is_rejoining
            && let Some(message) = self.link.receive()?
        {
            match message {
                ToClient::Welcome(welcome) => self.start_afresh(*welcome)?,
                // One of a new round may overtake its welcome. The server takes it for lost.
                ToClient::Snapshot(snapshot) if snapshot.round != self.server_round => {}
                ToClient::Snapshot(snapshot) => {
                    let tick = snapshot.changes.tick;
                    let first = self.events.len();
                    self.accept(*snapshot)?;
                    news.push((tick, first..self.events.len()));
                }
                ToClient::Kit(kit) => self.told_kit = *kit,
                ToClient::Events(events) => events.into_iter().for_each(|event| self.hear(event)),
                ToClient::Dressing(id, dressing) => self.dress(id, dressing),
                ToClient::Pieces(batch) => self.hear_of_pieces(&batch)?,
                ToClient::Felled(props) => props
                    .into_iter()
                    .for_each(|(id, is_felled)| self.space.set_felled(id, is_felled)),
                ToClient::Store(store) => self.store = store,
                ToClient::Fellowship(fellowship) => self.fellowship = fellowship,
                ToClient::Remains(remains) => self.remains = remains,
                ToClient::Roster { changed, gone } => self.enrol(changed, &gone)?,
                ToClient::Notice(notice) => self.note(tidied(notice)),
                ToClient::Printed(it) => self
                    .printed
                    .get_or_insert_default()
                    .extend(it.chars().filter(|it| !it.is_control())),
                ToClient::Commands(all) => {
                    let tidy = |it: &str| text::tidy(it, LONGEST_CHAT);
                    self.plugin_commands =
                        all.iter().map(|(name, does)| (tidy(name), tidy(does))).collect();
                }
                ToClient::Answer(answer, tick) => {
                    let by = self.id();
                    let refusal = self.errands.hear(answer, tick, &mut self.link);
                    self.events.extend(refusal.map(|why| Event::Refused { by, why }));
                }
            }
        }
        for (tick, events) in news.into_iter().rev() {
            if self.newest.since(tick) > MAX_NEWS_TICKS {
                self.events.drain(events);
            }
        }
        self.place_pieces();
        self.events.drain(..self.events.len().saturating_sub(MOST_EVENTS));
        self.kit.clone_from(&self.told_kit);
        if let Some(it) = self.prediction.pawn.weapon() {
            self.kit.store(&self.content, it);
        }
        self.silence = self.link.silence();
        self.clock.tick(self.tick, self.newest, self.is_crowded, self.silence);
        Ok(())
    }

    pub(super) fn start_afresh(&mut self, welcome: Welcome) -> Result<()> {
        let Welcome { arena, seed, round, tick, own, kit, roster } = welcome;
        self.space = self.maps.space(&arena, seed)?;
        self.arena = arena;
        self.seed = seed;
        self.server_round = round;
        self.told_kit = kit;
        self.round += 1;
        (self.decoder, self.timeline, self.roster, self.appearances) = Default::default();
        (self.builder, self.store, self.fellowship, self.remains) = Default::default();
        self.newest = tick;
        self.clock = Clock::new(self.tick, tick);
        self.correct(own, true);
        Ok(self.enrol(roster, &[])?)
    }

    fn correct(&mut self, own: Own, restarted: bool) {
        // The commands that are run again must meet the pieces that the server's met.
        self.place_pieces();
        let around = Surroundings {
            content: &self.content,
            space: &self.space,
            rules: own.rules,
            bodies: &[],
        };
        self.prediction.reconcile(&own, restarted, around, &self.timeline);
        self.own = own;
    }

    fn accept(&mut self, Snapshot { changes, shots, events, .. }: Snapshot) -> Result<(), Parting> {
        let Some(decoded) = self.decoder.decode(&changes, &self.content)? else { return Ok(()) };
        self.newest = changes.tick;
        self.is_crowded = changes.is_crowded;
        for tag in decoded.gone.iter() {
            self.timeline.forget(*tag);
        }
        for id in decoded.gone.iter().filter_map(|tag| tag.vehicle()) {
            self.space.set_vehicle(id, None);
        }
        for (tag, sighting, stood_still) in decoded.sightings {
            if let Sighting::Vehicle(id, vehicle) = &sighting {
                self.space.set_vehicle(*id, Some(vehicle));
            }
            self.timeline.add(tag, changes.tick, sighting, stood_still, &self.space);
        }
        self.correct(decoded.own, false);
        for volley in shots.chunk_by(|a, b| a.shooter == b.shooter) {
            self.hear_volley(volley);
        }
        self.events.extend(events);
        Ok(())
    }

    fn hear_volley(&mut self, volley: &[Shot]) -> Option<()> {
        let Sighting::Player(by, shooter) = self.timeline.newest(volley.first()?.shooter)? else {
            return None;
        };
        let gun = shooter.held?;
        let from = shooter.eye();
        self.events.push(Event::Fired { by, gun, from });
        for shot in volley {
            self.events.push(Event::Flew { by, gun, from, to: shot.end() });
            self.events.extend(shot.hit(from).map(|hit| Event::Hit { by, hit }));
        }
        Some(())
    }

    fn note(&mut self, notice: Notice) {
        let speaker = if let Notice::Said { by, .. } = notice { by } else { None };
        self.chat.drain(..(self.chat.len() + 1).saturating_sub(KEPT_CHAT));
        self.chat.push_back((
            self.tick,
            speaker.and_then(|id| self.roster.get(&id).cloned()),
            notice,
        ));
    }

    fn hear(&mut self, event: Event) {
        if let Event::Hit { by, hit } = event
            && by == self.id()
        {
            self.last_hit = Some(hit);
        }
        self.events.push(event);
    }
}

fn tidied(notice: Notice) -> Notice {
    match notice {
        Notice::Said { by, text, to_team } => {
            Notice::Said { by, text: text::tidy(&text, LONGEST_CHAT), to_team }
        }
        Notice::Joined(name) => Notice::Joined(text::tidy(&name, LONGEST_NAME)),
        Notice::Left(name) => Notice::Left(text::tidy(&name, LONGEST_NAME)),
    }
}
