//! Waits for the server's welcome, and builds a `Client` from it.

use anyhow::{Result, bail};

use super::{
    Client, InterpolationBuffer, InterpolationClock, MapCache, PawnPrediction, RequestQueue,
};
use crate::net::{LinkToServer, ServerMessage, SnapshotDecoder, WelcomeMessage};

/// A conditioned loopback link never holds a welcome for this long.
const MAX_LOCAL_WAIT_TICKS: usize = 10_000;

/// A client that is connected, or connecting, and has had no welcome yet.
pub struct JoiningClient(pub LinkToServer);

impl JoiningClient {
    /// Returns the welcome if it has arrived. A link conditioner counts each call as a tick.
    pub fn poll(&mut self) -> Result<Option<Box<WelcomeMessage>>> {
        self.0.tick();
        while let Some(message) = self.0.receive()? {
            if let ServerMessage::Welcome(welcome) = message {
                return Ok(Some(welcome));
            }
        }
        Ok(None)
    }

    /// Joins a server on this thread, whose welcome is already on the link, though it may be delayed.
    pub fn enter_local(mut self, maps: &MapCache) -> Result<Client> {
        for _ in 0..MAX_LOCAL_WAIT_TICKS {
            if let Some(welcome) = self.poll()? {
                return self.enter(*welcome, maps);
            }
        }
        bail!("the server did not greet this client")
    }

    /// Generates the map, which may take a second, and enters it.
    pub fn enter(self, welcome: WelcomeMessage, maps: &MapCache) -> Result<Client> {
        let WelcomeMessage { arena, seed, left_out, round, tick, weather, player, gear, roster } =
            welcome;
        let space = maps.space(&arena, seed, &left_out)?;
        let mut client = Client {
            link: self.0,
            silence: Default::default(),
            is_rejoining: false,
            maps: maps.clone(),
            content: maps.content.clone(),
            mode_rules: arena.mode.rules_on(&space.layout.map),
            space,
            weather: weather.clamped(),
            arena,
            seed,
            world_generation: round,
            round,
            tick,
            placement: Default::default(),
            received_pieces: Default::default(),
            open_container: None,
            group: Default::default(),
            death_markers: Default::default(),
            server_gear: gear.clone(),
            gear,
            roster: Default::default(),
            appearances: Default::default(),
            player_state: player,
            snapshot_tick: tick,
            is_crowded: false,
            last_hit: None,
            place_marks: Vec::new(),
            pins: Vec::new(),
            story: Default::default(),
            raiders: Default::default(),
            last_searched: None,
            searched: Default::default(),
            best_scores: Default::default(),
            best_ticks: None,
            prediction: PawnPrediction::new(&player),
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
