//! Handles the server's messages.

use std::ops::Range;

use anyhow::Result;
use smallvec::SmallVec;

use super::{Client, InterpolationClock};
use crate::base::names::MAX_NAME_CHARS;
use crate::base::trace::{self, SpanKind};
use crate::base::{Tick, text};
use crate::net::{
    ChatLine, DisconnectReason, EntityState, MAX_CHAT_CHARS, PackedPellet, PlayerState,
    ServerMessage, Snapshot, WelcomeMessage,
};
use crate::sim::{GameEvent, PieceEventKind, RequestRefusal, StepContext};

/// After a stall, only this many of the newest events are played.
const MAX_EVENTS: usize = 1024;
/// A snapshot's cosmetic events are dropped if it arrives together with one that is this much newer.
const MAX_EVENT_AGE_TICKS: u32 = 24;
const MAX_CHAT_LINES: usize = 12;

impl Client {
    /// Stops keeping the world's entities and pieces, so that a load test can run a crowd of clients cheaply.
    pub fn discard_world(&mut self) {
        self.decoder.skips_entities = true;
        self.space = self.space.cleared();
        self.placement = Default::default();
        self.received_pieces = Default::default();
        self.interpolation = Default::default();
    }

    /// Starts a new frame's budget for received pieces. A caller that draws no frames calls it each tick.
    pub fn begin_frame(&mut self) {
        self.received_pieces.begin_frame();
    }

    /// Handles every message that has arrived. Call this once a tick.
    pub fn receive(&mut self) -> Result<()> {
        // Each entry is a snapshot's tick, and the range of `self.events` that it added.
        let mut snapshot_events = SmallVec::<[(Tick, Range<usize>); 4]>::new();
        while !self.is_rejoining
            && let Some(message) = self.link.receive()?
        {
            let snapshot_tick = match &message {
                ServerMessage::Snapshot(snapshot) => Some(snapshot.delta.tick),
                _ => None,
            };
            let first_event = self.events.len();
            self.on_message(message)?;
            if let Some(tick) = snapshot_tick {
                snapshot_events.push((tick, first_event..self.events.len()));
            }
        }
        for (tick, range) in snapshot_events.into_iter().rev() {
            if self.snapshot_tick.since(tick) > MAX_EVENT_AGE_TICKS {
                self.events.drain(range);
            }
        }
        self.apply_received_pieces();
        self.events.drain(..self.events.len().saturating_sub(MAX_EVENTS));
        self.gear.clone_from(&self.server_gear);
        if let Some(weapon) = self.prediction.pawn.weapon() {
            self.gear.sync_weapon(&self.content, weapon);
        }
        self.silence = self.link.silence();
        self.clock.tick(self.tick, self.snapshot_tick, self.is_crowded, self.silence);
        Ok(())
    }

    fn on_message(&mut self, message: ServerMessage) -> Result<()> {
        match message {
            ServerMessage::Welcome(welcome) => self.on_welcome(*welcome)?,
            ServerMessage::Snapshot(snapshot) => self.on_snapshot(*snapshot)?,
            ServerMessage::Gear(gear) => self.server_gear = *gear,
            ServerMessage::Events(events) => {
                for event in events {
                    self.on_event(event);
                }
            }
            ServerMessage::Appearance(id, update) => self.on_appearance(id, update),
            ServerMessage::Pieces(batch) => {
                if !self.decoder.skips_entities {
                    self.received_pieces.push(&batch, &self.content)?;
                }
            }
            ServerMessage::FelledProps(props) => {
                for (id, is_felled) in props {
                    self.space.set_felled(id, is_felled);
                }
            }
            ServerMessage::Doors(doors) => {
                for (id, state) in doors {
                    self.space.set_door(id, state);
                }
            }
            ServerMessage::Story(story) => self.story = *story,
            ServerMessage::Pins(pins) => self.pins = pins,
            ServerMessage::OpenContainer(container) => self.open_container = container,
            ServerMessage::Group(group) => self.group = group,
            ServerMessage::DeathMarkers(death_markers) => self.death_markers = death_markers,
            ServerMessage::PlaceMarks(marks) => self.place_marks = marks,
            ServerMessage::Roster { changed, removed } => self.update_roster(changed, &removed)?,
            ServerMessage::Weather(weather) => self.weather = weather.clamped(),
            ServerMessage::Chat(line) => self.on_chat(sanitize(line)),
            ServerMessage::ConsoleOutput(text) => {
                let printable = text.chars().filter(|letter| !letter.is_control());
                self.console_output.get_or_insert_default().extend(printable);
            }
            ServerMessage::PluginCommands(commands) => {
                let clean = |line: &str| text::sanitize_line(line, MAX_CHAT_CHARS);
                self.plugin_commands =
                    commands.iter().map(|(name, help)| (clean(name), clean(help))).collect();
            }
            ServerMessage::Response(response, tick) => self.on_response(response, tick),
        }
        Ok(())
    }

    pub(super) fn on_response(&mut self, response: Result<(), RequestRefusal>, tick: Tick) {
        if let Some(why) = self.requests.on_response(response, tick, &mut self.link) {
            self.events.push(GameEvent::Refused { by: self.id(), why });
        }
    }

    fn apply_received_pieces(&mut self) {
        let mut span = None;
        while let Some((id, piece)) = self.received_pieces.pop(self.link.is_bandwidth_limited) {
            span.get_or_insert_with(|| trace::span(SpanKind::Streaming));
            let old = self.space.set_piece(id, piece, &self.content);
            let has_moved = old.map(|old| old.site) != piece.map(|piece| piece.site);
            if has_moved && self.placement.selected == Some(id) {
                self.placement.selected = None;
            }
        }
    }

    /// Forgets the old world, and enters the one that `welcome` describes.
    pub(super) fn on_welcome(&mut self, welcome: WelcomeMessage) -> Result<()> {
        let _span = trace::span(SpanKind::Loading);
        let WelcomeMessage { arena, seed, left_out, round, tick, weather, player, gear, roster } =
            welcome;
        self.space = self.maps.space(&arena, seed, &left_out)?;
        self.mode_rules = arena.mode.rules_on(&self.space.layout.map);
        self.arena = arena;
        self.seed = seed;
        self.weather = weather.clamped();
        self.round = round;
        self.server_gear = gear;
        self.world_generation += 1;
        self.decoder = Default::default();
        self.interpolation = Default::default();
        self.roster.clear();
        self.appearances.clear();
        self.placement = Default::default();
        self.received_pieces = Default::default();
        self.open_container = None;
        self.group = Default::default();
        self.death_markers = Default::default();
        self.place_marks.clear();
        self.pins.clear();
        self.story = Default::default();
        self.raiders.clear();
        self.searched.clear();
        self.snapshot_tick = tick;
        self.clock = InterpolationClock::new(self.tick, tick);
        self.reconcile(player, true);
        Ok(self.update_roster(roster, &[])?)
    }

    fn reconcile(&mut self, player: PlayerState, restarted: bool) {
        // Replayed commands must collide with the same pieces as they did on the server.
        self.apply_received_pieces();
        let context = StepContext {
            content: &self.content,
            space: &self.space,
            rules: player.rules,
            mode_rules: self.mode_rules,
            bodies: &[],
        };
        self.prediction.reconcile(&player, restarted, context, &self.interpolation);
        self.player_state = player;
    }

    fn on_snapshot(&mut self, snapshot: Snapshot) -> Result<(), DisconnectReason> {
        let Snapshot { round, delta, shots, events } = snapshot;
        // A snapshot of a new round may overtake its welcome. The server counts it as lost.
        if round != self.round {
            return Ok(());
        }
        let Some(decoded) = self.decoder.decode(&delta, &self.content)? else { return Ok(()) };
        self.snapshot_tick = delta.tick;
        self.is_crowded = delta.is_crowded;
        for &net_id in decoded.removed {
            self.interpolation.remove(net_id);
            if let Some(id) = net_id.vehicle() {
                self.space.set_vehicle(id, None);
            }
        }
        for entity in decoded.entities {
            if let EntityState::Vehicle(id, vehicle) = &entity.state {
                self.space.set_vehicle(*id, Some(vehicle));
            }
            self.interpolation.add(
                entity.net_id,
                delta.tick,
                entity.state,
                entity.stood_still,
                &self.space,
            );
        }
        self.reconcile(decoded.player, false);
        for pellets in shots.chunk_by(|first, second| first.shooter == second.shooter) {
            self.on_shots(pellets);
        }
        self.events.extend(events);
        Ok(())
    }

    /// Raises the events for one remote player's pellets, of which there is at least one.
    fn on_shots(&mut self, pellets: &[PackedPellet]) {
        let shooter = self.interpolation.newest(pellets[0].shooter);
        let Some(EntityState::Player(by, shooter)) = shooter else { return };
        let Some(gun) = shooter.held else { return };
        let from = shooter.eye();
        let suppressor = shooter.attachments.suppressor.filter(|_| !shooter.is_gunner);
        self.events.push(GameEvent::Fired { by, gun, suppressor, from });
        for pellet in pellets {
            if self.bullets_fly() {
                self.events.push(GameEvent::BulletLaunched { by, gun, from, toward: pellet.end() });
                continue;
            }
            self.events.push(GameEvent::BulletTrace { by, gun, from, to: pellet.end() });
            if let Some(hit) = pellet.hit(from) {
                self.events.push(GameEvent::Hit { by, hit, seconds: 0.0 });
            }
        }
    }

    fn on_chat(&mut self, line: ChatLine) {
        let speaker = match &line {
            ChatLine::Said { by: Some(id), .. } => self.roster.get(id).cloned(),
            ChatLine::Said { by: None, .. } | ChatLine::Joined(_) | ChatLine::Left(_) => None,
        };
        while self.chat.len() >= MAX_CHAT_LINES {
            self.chat.pop_front();
        }
        self.chat.push_back((self.tick, speaker, line));
    }

    fn on_event(&mut self, event: GameEvent) {
        if let GameEvent::Hit { by, hit, seconds } = event
            && by == self.id()
        {
            self.last_hit = Some((hit, seconds));
        }
        match event {
            GameEvent::Searched { fixture, .. } => {
                self.searched.insert(fixture, self.tick);
                self.last_searched = Some(fixture);
            }
            GameEvent::PieceChanged { by, action: PieceEventKind::Opened, .. }
                if by == self.id() =>
            {
                self.last_searched = None;
            }
            _ => {}
        }
        self.events.push(event);
    }
}

/// Cleans and shortens the text of a chat line, since a client does not trust its server.
fn sanitize(line: ChatLine) -> ChatLine {
    match line {
        ChatLine::Said { by, text, to_team } => {
            ChatLine::Said { by, text: text::sanitize_line(&text, MAX_CHAT_CHARS), to_team }
        }
        ChatLine::Joined(name) => ChatLine::Joined(text::sanitize_line(&name, MAX_NAME_CHARS)),
        ChatLine::Left(name) => ChatLine::Left(text::sanitize_line(&name, MAX_NAME_CHARS)),
    }
}
