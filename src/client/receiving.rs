//! Taking in what the server sends, from its welcome on.

use std::ops::Range;

use anyhow::{Context, Result};
use smallvec::SmallVec;

use super::{
    Client, InterpolationBuffer, InterpolationClock, MapCache, PawnPrediction, RequestQueue,
};
use crate::base::{Tick, text};
use crate::net::{
    ChatLine, ClientLink, DisconnectReason, EntityState, MAX_CHAT_CHARS, MAX_NAME_CHARS,
    PackedShot, PlayerState, ServerMessage, Snapshot, SnapshotDecoder, WelcomeMessage,
};
use crate::sim::{GameEvent, StepContext};

/// After a stall, only this many of the newest are played.
const MAX_EVENTS: usize = 1024;
/// The shots and sounds of a snapshot are dropped if one that is this many ticks newer comes with it.
const MAX_EVENT_AGE_TICKS: u32 = 24;
const MAX_CHAT_LINES: usize = 12;

/// A link on which no welcome has come yet.
pub struct JoiningClient(pub ClientLink);

impl JoiningClient {
    /// Never waits. A spoiled link takes each call for a tick.
    pub fn poll(&mut self) -> Result<Option<Box<WelcomeMessage>>> {
        self.0.tick();
        while let Some(message) = self.0.receive()? {
            if let ServerMessage::Welcome(welcome) = message {
                return Ok(Some(welcome));
            }
        }
        Ok(None)
    }

    /// For a server in this thread, whose welcome is on the link already, however long that holds it.
    pub fn enter_local(mut self, maps: &MapCache) -> Result<Client> {
        const MOST_TICKS: usize = 10_000;
        let welcome = (0..MOST_TICKS).find_map(|_| self.poll().transpose());
        self.enter(*welcome.context("the server did not greet this client")??, maps)
    }

    /// Lays the map out, which may take a second.
    pub fn enter(self, welcome: WelcomeMessage, maps: &MapCache) -> Result<Client> {
        let WelcomeMessage { arena, seed, round, tick, player: own, kit, roster } = welcome;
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
            placement: Default::default(),
            open_container: None,
            group: Default::default(),
            remains: Default::default(),
            server_kit: kit.clone(),
            kit,
            roster: Default::default(),
            appearances: Default::default(),
            player_state: own,
            snapshot_tick: tick,
            is_crowded: false,
            last_hit: None,
            best_ticks: None,
            prediction: PawnPrediction::new(&own),
            decoder: SnapshotDecoder::default(),
            interpolation: InterpolationBuffer::default(),
            clock: InterpolationClock::new(tick, tick),
            requests: RequestQueue::default(),
            events: Vec::new(),
            chat: Default::default(),
            console_output: None,
            plugin_commands: Default::default(),
        };
        client.update_roster(roster, &[])?;
        client.receive()?;
        client.clock = InterpolationClock::new(tick, client.snapshot_tick);
        Ok(client)
    }
}

impl Client {
    /// From now on it keeps nothing of the world, so that a crowd of them can load a server in its own process.
    pub fn discard_world(&mut self) {
        self.decoder.skips_entities = true;
        self.space = self.space.cleared();
        (self.placement, self.interpolation) = Default::default();
    }

    /// Once a tick.
    pub fn receive(&mut self) -> Result<()> {
        // Where each snapshot's events lie in `self.events`.
        let mut news = SmallVec::<[(Tick, Range<usize>); 4]>::new();
        while !self.is_rejoining
            && let Some(message) = self.link.receive()?
        {
            match message {
                ServerMessage::Welcome(welcome) => self.on_welcome(*welcome)?,
                // One of a new round may overtake its welcome. The server takes it for lost.
                ServerMessage::Snapshot(snapshot) if snapshot.round != self.server_round => {}
                ServerMessage::Snapshot(snapshot) => {
                    let tick = snapshot.delta.tick;
                    let first = self.events.len();
                    self.on_snapshot(*snapshot)?;
                    news.push((tick, first..self.events.len()));
                }
                ServerMessage::Kit(kit) => self.server_kit = *kit,
                ServerMessage::Events(events) => {
                    events.into_iter().for_each(|event| self.on_event(event))
                }
                ServerMessage::Appearance(id, dressing) => self.on_appearance(id, dressing),
                ServerMessage::Pieces(batch) => self.on_pieces(&batch)?,
                ServerMessage::FelledProps(props) => props
                    .into_iter()
                    .for_each(|(id, is_felled)| self.space.set_felled(id, is_felled)),
                ServerMessage::OpenContainer(store) => self.open_container = store,
                ServerMessage::Group(fellowship) => self.group = fellowship,
                ServerMessage::Remains(remains) => self.remains = remains,
                ServerMessage::Roster { changed, removed: gone } => {
                    self.update_roster(changed, &gone)?
                }
                ServerMessage::Chat(notice) => self.on_chat(sanitize(notice)),
                ServerMessage::ConsoleOutput(it) => self
                    .console_output
                    .get_or_insert_default()
                    .extend(it.chars().filter(|it| !it.is_control())),
                ServerMessage::PluginCommands(all) => {
                    let tidy = |it: &str| text::sanitize_line(it, MAX_CHAT_CHARS);
                    self.plugin_commands =
                        all.iter().map(|(name, does)| (tidy(name), tidy(does))).collect();
                }
                ServerMessage::Response(answer, tick) => {
                    let by = self.id();
                    let refusal = self.requests.on_response(answer, tick, &mut self.link);
                    self.events.extend(refusal.map(|why| GameEvent::Refused { by, why }));
                }
            }
        }
        for (tick, events) in news.into_iter().rev() {
            if self.snapshot_tick.since(tick) > MAX_EVENT_AGE_TICKS {
                self.events.drain(events);
            }
        }
        self.apply_received_pieces();
        self.events.drain(..self.events.len().saturating_sub(MAX_EVENTS));
        self.kit.clone_from(&self.server_kit);
        if let Some(it) = self.prediction.pawn.weapon() {
            self.kit.sync_weapon(&self.content, it);
        }
        self.silence = self.link.silence();
        self.clock.tick(self.tick, self.snapshot_tick, self.is_crowded, self.silence);
        Ok(())
    }

    pub(super) fn on_welcome(&mut self, welcome: WelcomeMessage) -> Result<()> {
        let WelcomeMessage { arena, seed, round, tick, player: own, kit, roster } = welcome;
        self.space = self.maps.space(&arena, seed)?;
        self.arena = arena;
        self.seed = seed;
        self.server_round = round;
        self.server_kit = kit;
        self.round += 1;
        (self.decoder, self.interpolation, self.roster, self.appearances) = Default::default();
        (self.placement, self.open_container, self.group, self.remains) = Default::default();
        self.snapshot_tick = tick;
        self.clock = InterpolationClock::new(self.tick, tick);
        self.reconcile(own, true);
        Ok(self.update_roster(roster, &[])?)
    }

    fn reconcile(&mut self, own: PlayerState, restarted: bool) {
        // The commands that are run again must meet the pieces that the server's met.
        self.apply_received_pieces();
        let around = StepContext {
            content: &self.content,
            space: &self.space,
            rules: own.rules,
            bodies: &[],
        };
        self.prediction.reconcile(&own, restarted, around, &self.interpolation);
        self.player_state = own;
    }

    fn on_snapshot(
        &mut self,
        Snapshot { delta: changes, shots, events, .. }: Snapshot,
    ) -> Result<(), DisconnectReason> {
        let Some(decoded) = self.decoder.decode(&changes, &self.content)? else { return Ok(()) };
        self.snapshot_tick = changes.tick;
        self.is_crowded = changes.is_crowded;
        for tag in decoded.removed.iter() {
            self.interpolation.remove(*tag);
        }
        for id in decoded.removed.iter().filter_map(|tag| tag.vehicle()) {
            self.space.set_vehicle(id, None);
        }
        for (tag, sighting, stood_still) in decoded.entities {
            if let EntityState::Vehicle(id, vehicle) = &sighting {
                self.space.set_vehicle(*id, Some(vehicle));
            }
            self.interpolation.add(tag, changes.tick, sighting, stood_still, &self.space);
        }
        self.reconcile(decoded.player, false);
        for volley in shots.chunk_by(|a, b| a.shooter == b.shooter) {
            self.on_shots(volley);
        }
        self.events.extend(events);
        Ok(())
    }

    fn on_shots(&mut self, volley: &[PackedShot]) -> Option<()> {
        let EntityState::Player(by, shooter) =
            self.interpolation.newest(volley.first()?.shooter)?
        else {
            return None;
        };
        let gun = shooter.held?;
        let from = shooter.eye();
        self.events.push(GameEvent::Fired { by, gun, from });
        for shot in volley {
            self.events.push(GameEvent::BulletTrace { by, gun, from, to: shot.end() });
            self.events.extend(shot.hit(from).map(|hit| GameEvent::Hit { by, hit }));
        }
        Some(())
    }

    fn on_chat(&mut self, notice: ChatLine) {
        let speaker = if let ChatLine::Said { by, .. } = notice { by } else { None };
        self.chat.drain(..(self.chat.len() + 1).saturating_sub(MAX_CHAT_LINES));
        self.chat.push_back((
            self.tick,
            speaker.and_then(|id| self.roster.get(&id).cloned()),
            notice,
        ));
    }

    fn on_event(&mut self, event: GameEvent) {
        if let GameEvent::Hit { by, hit } = event
            && by == self.id()
        {
            self.last_hit = Some(hit);
        }
        self.events.push(event);
    }
}

fn sanitize(notice: ChatLine) -> ChatLine {
    match notice {
        ChatLine::Said { by, text, to_team } => {
            ChatLine::Said { by, text: text::sanitize_line(&text, MAX_CHAT_CHARS), to_team }
        }
        ChatLine::Joined(name) => ChatLine::Joined(text::sanitize_line(&name, MAX_NAME_CHARS)),
        ChatLine::Left(name) => ChatLine::Left(text::sanitize_line(&name, MAX_NAME_CHARS)),
    }
}
