//! State that only its own player is sent, whole and reliably, whenever it changes.

use crate::base::{PlayerId, TICKS_PER_SECOND};
use crate::net::{GroupState, ServerMessage};
use crate::sim::{
    DeathMarkers, PlaceMark, PlayerGear, StorageContainer, StoryState, Weather, World,
};
use glam::Vec2;

/// The weather is sent at least this often, which keeps the client's moon and its lightning in step.
const WEATHER_REFRESH_TICKS: u32 = 8 * TICKS_PER_SECOND;

/// A copy of the private state that one client has. The default is that of a client which has not
/// been welcomed yet.
#[derive(Default)]
pub struct SentPrivateState {
    round: Option<u32>,
    gear: Option<PlayerGear>,
    open_container: Option<StorageContainer>,
    death_markers: DeathMarkers,
    group: GroupState,
    place_marks: Vec<PlaceMark>,
    pins: Vec<Vec2>,
    story: StoryState,
    /// The weather as the client has stepped it.
    weather: Weather,
}

impl SentPrivateState {
    /// The state of a client that has just been welcomed to `round`.
    pub fn new(round: u32, gear: PlayerGear, weather: Weather) -> Self {
        Self { round: Some(round), gear: Some(gear), weather, ..Self::default() }
    }

    pub fn is_for_round(&self, round: u32) -> bool {
        self.round == Some(round)
    }

    /// Returns the message to send, if the player's gear has changed.
    pub fn update_gear(&mut self, id: PlayerId, world: &World) -> Option<ServerMessage> {
        let body = &world.players[&id];
        let sent = self.gear.as_mut()?;
        // The client has the held weapon's state from its pawn, so firing resends nothing.
        if let Some(weapon) = body.pawn.weapon() {
            sent.sync_weapon(&world.content, weapon);
        }
        if *sent == body.gear {
            return None;
        }
        sent.clone_from(&body.gear);
        Some(ServerMessage::Gear(Box::new(body.gear.clone())))
    }

    /// Returns a message for each other part that has changed.
    pub fn update_all_but_gear(&mut self, id: PlayerId, world: &World) -> Vec<ServerMessage> {
        let body = &world.players[&id];
        let mut messages = Vec::new();
        let container = world.container_opened_by(body);
        if self.open_container.as_ref() != container {
            self.open_container = container.cloned();
            messages.push(ServerMessage::OpenContainer(container.cloned()));
        }
        if self.death_markers != body.death_markers {
            self.death_markers.clone_from(&body.death_markers);
            messages.push(ServerMessage::DeathMarkers(body.death_markers.clone()));
        }
        let group =
            GroupState { mates: world.groups.mates_of(id).collect(), invited_by: body.invited_by };
        if self.group != group {
            self.group.clone_from(&group);
            messages.push(ServerMessage::Group(group));
        }
        let marks = world.place_marks.seen_by(id, &world.players, &world.groups);
        if self.place_marks != marks {
            self.place_marks.clone_from(&marks);
            messages.push(ServerMessage::PlaceMarks(marks));
        }
        let pinners =
            world.groups.mates_of(id).filter_map(|mate| world.players.get(&mate)).chain([body]);
        let pins: Vec<Vec2> = pinners.flat_map(|player| player.pins.iter().copied()).collect();
        if self.pins != pins {
            self.pins.clone_from(&pins);
            messages.push(ServerMessage::Pins(pins));
        }
        if self.story != world.story {
            self.story.clone_from(&world.story);
            messages.push(ServerMessage::Story(Box::new(world.story.clone())));
        }
        messages.extend(self.update_weather(world.weather));
        messages
    }

    fn update_weather(&mut self, now: Weather) -> Option<ServerMessage> {
        /// The clock moves the moon on by less than this many days in a tick, and a command by more.
        const MOON_JUMP: f32 = 0.01;
        let mut expected = std::mem::replace(&mut self.weather, now);
        if expected.ticks != now.ticks {
            expected.step();
        }
        let is_expected = Weather { moon: now.moon, ..expected } == now
            && (now.moon.days() - expected.moon.days()).abs() < MOON_JUMP;
        let is_due = now.ticks.is_multiple_of(WEATHER_REFRESH_TICKS);
        (is_due || !is_expected).then_some(ServerMessage::Weather(now))
    }
}
