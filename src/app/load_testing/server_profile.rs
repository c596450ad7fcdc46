//! `nightglass profile server`: what a tick costs with a crowd that never stops running and firing.
//!
//! Real clients play over links that are as narrow as a network's, and only the server's tick is
//! timed. Between ticks they are healed and given rounds, so that none ever drops out of the fight.

use std::fmt;
use std::time::Instant;

use anyhow::{Context, Result};
use glam::{Vec2, Vec3, Vec3Swizzles};
use serde::Serialize;

use crate::app::LaunchOptions;
use crate::base::{PlayerId, Rng, TICK_SECONDS, TICKS_PER_SECOND, ViewAngles, seconds_to_ticks};
use crate::client::{Client, JoiningClient, MapCache};
use crate::net::{IdentityKey, IncomingPlayer, LinkConditions, loopback};
use crate::profile::{Percentiles, milliseconds};
use crate::server::{PlayerRole, Server};
use crate::sim::systems::{construction, items, placing};
use crate::sim::{
    Actor, ActorId, ActorKind, CommandButton, FULL_HEALTH, GameMode, GameRules, PlayerCommand,
    PlayerVitals, World, ZombieKind, ZombieOrigin,
};

/// Players turn back this many metres from the centre of the site.
const RADIUS: f32 = 40.0;
/// The test is held at the island's farm, which has no safezone.
const SITE_INDEX: usize = 1;
/// Zombies are reset to this health on every tick, and no tick's bullets take as much.
const ZOMBIE_HEALTH: f32 = 5_000.0;
const ZOMBIE_MIX: [ZombieKind; 4] =
    [ZombieKind::Walker, ZombieKind::Walker, ZombieKind::Runner, ZombieKind::Brute];
const GUN: &str = "carbine";
const WARM_UP_TICKS: u32 = 2 * TICKS_PER_SECOND;
/// Delta baselines are a round trip old, so a snapshot's size depends on the latency.
const LINK: LinkConditions = LinkConditions { latency_ms: 60.0, jitter_ms: 0.0, loss: 0.0 };

#[derive(Clone, Copy, Debug)]
pub struct ServerLoadOptions {
    pub players: usize,
    pub zombies: usize,
    pub pieces: usize,
    pub seconds: f32,
    /// The players fire at about this pitch, where 90 is level.
    pub pitch: f32,
}

#[derive(Serialize)]
pub struct ServerLoadReport {
    tick_ms: Percentiles,
    /// The traffic to the client that received the most.
    bytes_per_client_per_s: u64,
    /// The whole process's peak memory, clients included. Only Linux reports it.
    peak_rss_bytes: Option<u64>,
    players: usize,
    pieces: usize,
    seconds: f32,
    shots_fired: u32,
    /// This and the next two are means over the ticks.
    players_moving: f32,
    zombies_moving: f32,
    bullets_flying: f32,
    /// The mean number of entity updates in a snapshot.
    actors_sent: f32,
    /// How often one of a client's nearest 32 entities had changed and did not fit in a snapshot.
    nearest_missed: usize,
    /// The longest that any client waited for an entity's update.
    oldest_update_ms: f32,
    /// The longest that any client waited for a player's update.
    oldest_player_update_ms: f32,
    /// The greatest distance between two players.
    spread_metres: f32,
}

/// Sums and maxima over the timed ticks.
#[derive(Default)]
struct ServerLoadStats {
    tick_ms: Vec<f32>,
    players_moving: usize,
    zombies_moving: usize,
    bullets_flying: usize,
    records: usize,
    misses: usize,
    /// The longest waits in ticks, for a player's update and for any entity's.
    max_player_wait: u32,
    max_entity_wait: u32,
    spread: f32,
}

impl ServerLoadStats {
    fn record_tick(&mut self, server: &Server, zombies_before: &[Vec3]) {
        let motions = || server.world.players.people().map(|player| &player.pawn.motion);
        self.players_moving += motions().filter(|motion| motion.is_moving()).count();
        self.zombies_moving += zombie_positions(&server.world)
            .zip(zombies_before)
            .filter(|(now, then)| now != *then)
            .count();
        self.bullets_flying += server.world.bullets.len();
        for stats in server.snapshot_stats() {
            self.records += stats.entity_deltas;
            self.misses += stats.misses;
            self.max_player_wait = self.max_player_wait.max(stats.max_player_wait);
            self.max_entity_wait = self.max_entity_wait.max(stats.max_entity_wait);
        }
        let gaps = motions().flat_map(|a| motions().map(|b| a.position.distance(b.position)));
        self.spread = gaps.fold(self.spread, f32::max);
    }
}

fn zombie_positions(world: &World) -> impl Iterator<Item = Vec3> {
    world
        .actors
        .values()
        .filter(|actor| matches!(actor.kind, ActorKind::Zombie { .. }))
        .map(|actor| actor.position)
}

struct ServerLoadTest {
    server: Server,
    /// Each client, with the bearing that it runs along, in degrees.
    clients: Vec<(Client, f32)>,
    /// Each zombie, with the player that it is made to chase.
    zombie_targets: Vec<(ActorId, PlayerId)>,
    center: Vec2,
    pitch: f32,
    rng: Rng,
}

impl ServerLoadTest {
    fn new(launch: &LaunchOptions, options: ServerLoadOptions) -> Result<Self> {
        let maps = MapCache::new(launch.load_content()?);
        let rules = GameRules { zombies: false, ..launch.rules };
        let server = Server::new(maps.content.clone(), GameMode::Survival, launch.seed, rules)?;
        let sites = &server.world.space.layout.map.sites;
        let center = sites.get(SITE_INDEX).context("the island has no farm")?.at;
        let mut test = Self {
            server,
            clients: Vec::new(),
            zombie_targets: Vec::new(),
            center,
            pitch: options.pitch,
            rng: Rng::keyed(&[launch.seed]),
        };
        test.server.world.actors.clear();
        construction::add_town(&mut test.server.world, center, options.pieces, PlayerId::NOBODY)?;
        for number in 0..options.players {
            test.add_client(IdentityKey::from_name(&format!("load {number}"))?.id(), &maps)?;
        }
        let targets: Vec<PlayerId> =
            test.server.world.players.people().map(|player| player.pawn.id).collect();
        for (number, id) in targets.into_iter().cycle().take(options.zombies).enumerate() {
            let kind = ZOMBIE_MIX[number % ZOMBIE_MIX.len()];
            let feet = test.random_position(RADIUS);
            let zombie = test.server.world.zombie_ai.spawn(
                &mut test.server.world.actors,
                &test.server.world.space,
                Actor::zombie(kind, None, &test.server.world.content, feet),
                ZombieOrigin::Placed,
            )?;
            test.zombie_targets.push((zombie, id));
        }
        Ok(test)
    }

    /// Picks a point on dry ground, with room to stand.
    fn random_position(&mut self, radius: f32) -> Vec3 {
        let space = &self.server.world.space;
        let mut candidates = (0..100)
            .map(|_| space.layout.terrain.on_ground(self.center + self.rng.in_disc() * radius));
        let free = candidates.find(|feet| {
            space.water_depth(*feet) == 0.0 && space.body_fits(*feet + Vec3::Y * 0.1, 2.0)
        });
        free.unwrap_or(space.layout.terrain.on_ground(self.center))
    }

    fn add_client(&mut self, id: PlayerId, maps: &MapCache) -> Result<()> {
        let (client_link, link) = loopback(LINK);
        let feet = self.random_position(RADIUS);
        self.server.admit(PlayerRole::Guest, IncomingPlayer { id, name: String::new(), link });
        placing::teleport(&mut self.server.world, id, feet)?;
        let mut client = JoiningClient(client_link).enter_local(maps)?;
        // A copy of the world for each client would dwarf the server's share of the peak memory.
        client.discard_world();
        self.clients.push((client, self.rng.unit() * 360.0));
        Ok(())
    }

    /// Does all of a tick's work but the server's own, which alone is timed.
    fn tick_clients(&mut self) -> Result<()> {
        for (client, bearing) in &mut self.clients {
            client.receive()?;
            client.take_events();
            let pawn = client.pawn();
            let to_center = self.center - pawn.motion.position.xz();
            // A client with no world predicts no obstacle, so only the server knows that it is stuck.
            let player = self.server.world.players.get(&pawn.id);
            let is_stuck = player.is_some_and(|player| !player.pawn.motion.is_moving());
            *bearing += self.rng.signed() * 4.0 + if is_stuck { 15.0 } else { 0.0 };
            if to_center.length() > RADIUS {
                *bearing = ViewAngles::from_direction(Vec3::new(to_center.x, 0.0, to_center.y)).yaw;
            }
            let look = ViewAngles { yaw: *bearing, pitch: self.pitch + self.rng.signed() }
                + -pawn.aim.offset;
            let is_empty = pawn.weapon().is_some_and(|weapon| weapon.state.ammo == 0);
            let held = [CommandButton::Fire].into_iter().collect();
            let pressed = is_empty.then_some(CommandButton::Reload).into_iter().collect();
            client.send_command(PlayerCommand {
                look,
                movement: Vec2::Y,
                held,
                pressed,
                ..PlayerCommand::IDLE
            });
            heal_and_rearm(&mut self.server.world, client.id())?;
        }
        for &(zombie, target) in &self.zombie_targets {
            self.server.world.zombie_ai.provoke(zombie, target);
            if let Some(ActorKind::Zombie { health, .. }) =
                self.server.world.actors.get_mut(zombie).map(|actor| &mut actor.kind)
            {
                *health = ZOMBIE_HEALTH;
            }
        }
        Ok(())
    }
}

fn heal_and_rearm(world: &mut World, id: PlayerId) -> Result<()> {
    let player = world.players.get_mut(&id).context("a player was dropped")?;
    if player.pawn.vitals.health < FULL_HEALTH {
        player.pawn.vitals = PlayerVitals::default();
        player.interventions += 1;
    }
    if player.pawn.weapon().is_none_or(|weapon| weapon.reserve == 0) {
        let content = world.content.clone();
        let gun = content.item_named(GUN)?;
        items::change_gear(world, id, |gear, content| {
            gear.take_all();
            gear.give(content, gun, 1);
            gear.equip(Some(gun))
        })?;
    }
    Ok(())
}

pub fn profile_server(
    launch: &LaunchOptions,
    options: ServerLoadOptions,
) -> Result<ServerLoadReport> {
    let mut test = ServerLoadTest::new(launch, options)?;
    let mut stats = ServerLoadStats::default();
    let ticks = seconds_to_ticks(options.seconds).max(2);
    let mut warm_up_ticks = 0;
    while warm_up_ticks < WARM_UP_TICKS || test.server.is_streaming_pieces() {
        warm_up_ticks += 1;
        test.tick_clients()?;
        test.server.tick();
    }
    let totals =
        |(client, _): &(Client, f32)| (client.link.received_bytes, client.pawn().shots_fired);
    let before: Vec<_> = test.clients.iter().map(totals).collect();
    for _ in 0..ticks {
        test.tick_clients()?;
        let zombies = zombie_positions(&test.server.world).collect::<Vec<_>>();
        let started = Instant::now();
        test.server.tick();
        stats.tick_ms.push(milliseconds(started.elapsed()));
        stats.record_tick(&test.server, &zombies);
    }
    let mut max_bytes = 0;
    let mut shots_fired = 0;
    for ((client, _), (bytes_before, shots_before)) in test.clients.iter().zip(before) {
        max_bytes = u64::max(max_bytes, client.link.received_bytes - bytes_before);
        shots_fired += client.pawn().shots_fired - shots_before;
    }
    let seconds = ticks as f32 * TICK_SECONDS;
    let [oldest_player_update_ms, oldest_update_ms] =
        [stats.max_player_wait, stats.max_entity_wait]
            .map(|wait| (wait as f32 * TICK_SECONDS * 1000.0).round());
    Ok(ServerLoadReport {
        tick_ms: Percentiles::of(stats.tick_ms).context("no tick was timed")?,
        bytes_per_client_per_s: (max_bytes as f32 / seconds) as u64,
        peak_rss_bytes: peak_resident_bytes(),
        players: options.players,
        pieces: test.server.world.space.pieces().count(),
        seconds,
        shots_fired,
        players_moving: stats.players_moving as f32 / ticks as f32,
        zombies_moving: stats.zombies_moving as f32 / ticks as f32,
        bullets_flying: stats.bullets_flying as f32 / ticks as f32,
        actors_sent: stats.records as f32 / (ticks as usize * options.players.max(1)) as f32,
        nearest_missed: stats.misses,
        oldest_update_ms,
        oldest_player_update_ms,
        spread_metres: stats.spread,
    })
}

fn peak_resident_bytes() -> Option<u64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let kibibytes = status.lines().find_map(|line| line.strip_prefix("VmHWM:"))?;
    Some(kibibytes.trim().strip_suffix("kB")?.trim().parse::<u64>().ok()? * 1024)
}

impl fmt::Display for ServerLoadReport {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Self {
            tick_ms: Percentiles { p50, p99, max, .. }, players, seconds, shots_fired, ..
        } = self;
        writeln!(
            out,
            "{players} players within {:.0} m of each other, for {seconds:.0} s",
            self.spread_metres
        )?;
        writeln!(
            out,
            "tick       {p50:.2} ms at the median, {p99:.2} at the 99th percentile, {max:.2} at worst"
        )?;
        writeln!(
            out,
            "sent       {} bytes a second to the busiest client, with headers",
            self.bytes_per_client_per_s
        )?;
        writeln!(
            out,
            "going on   {shots_fired} shots, {:.0} bullets flying, {:.1} players and {:.1} zombies moving",
            self.bullets_flying, self.players_moving, self.zombies_moving
        )?;
        write!(
            out,
            "snapshots  {:.1} things in each; news waited at most {} ms, and of a player {}; the nearest missed {}",
            self.actors_sent,
            self.oldest_update_ms,
            self.oldest_player_update_ms,
            self.nearest_missed
        )?;
        if let Some(bytes) = self.peak_rss_bytes {
            write!(out, "\nmemory     {} MB at most, with the clients", bytes / 1_000_000)?;
        }
        Ok(())
    }
}
