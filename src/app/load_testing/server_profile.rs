//! `profile server`: what a tick costs with a crowd that never stops running and firing.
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
use crate::sim::{
    ActorId, ActorKind, CommandButton, FULL_HEALTH, GameMode, GameRules, PlayerCommand,
    PlayerVitals, World, ZombieKind, ZombieOrigin,
};

/// Metres. Players turn back at this distance from the middle of `SITE_INDEX`.
const RADIUS: f32 = 40.0;
/// The farm, which has no safezone.
const SITE_INDEX: usize = 1;
/// More than any tick's bullets take.
const ZOMBIE_HEALTH: f32 = 5_000.0;
const GUN: &str = "carbine";
const WARM_UP_TICKS: u32 = 2 * TICKS_PER_SECOND;
/// Baselines are a round trip old, so a snapshot's size depends on it.
const LINK: LinkConditions = LinkConditions { latency_ms: 60.0, jitter_ms: 0.0, loss: 0.0 };

#[derive(Clone, Copy, Debug)]
pub struct ServerLoadOptions {
    pub players: usize,
    pub zombies: usize,
    pub pieces: usize,
    pub seconds: f32,
}

#[derive(Serialize)]
pub struct ServerLoadReport {
    tick_ms: Percentiles,
    /// Of the client that got the most.
    bytes_per_client_per_s: u64,
    /// Of the whole process, clients included. Only Linux tells.
    peak_rss_bytes: Option<u64>,
    players: usize,
    pieces: usize,
    seconds: f32,
    shots_fired: u32,
    /// Means over the ticks.
    players_moving: f32,
    zombies_moving: f32,
    /// Players and all else, in a snapshot on average.
    actors_sent: f32,
    /// How often one of a client's nearest 32 had news and no room in a snapshot.
    nearest_missed: usize,
    /// The longest that any client waited for news of anything, and of a player.
    oldest_update_ms: f32,
    oldest_player_update_ms: f32,
    /// The most that two players were ever apart.
    spread_metres: f32,
}

#[derive(Default)]
struct ServerLoadStats {
    tick_ms: Vec<f32>,
    /// Players and zombies.
    moving: [usize; 2],
    records: usize,
    misses: usize,
    longest_waits: [u32; 2],
    spread: f32,
}

impl ServerLoadStats {
    fn record_tick(&mut self, server: &Server, zombies_before: &[Vec3]) {
        let motions = || server.world.players.values().map(|it| &it.pawn.motion);
        self.moving[0] += motions().filter(|it| it.is_moving()).count();
        self.moving[1] += zombie_positions(&server.world)
            .zip(zombies_before)
            .filter(|(now, then)| now != *then)
            .count();
        for tally in server.snapshot_stats() {
            self.records += tally.records;
            self.misses += tally.misses;
            self.longest_waits =
                [0, 1].map(|kind| self.longest_waits[kind].max(tally.longest_waits[kind]));
        }
        let gaps = motions().flat_map(|a| motions().map(|b| a.position.distance(b.position)));
        self.spread = gaps.fold(self.spread, f32::max);
    }
}

fn zombie_positions(world: &World) -> impl Iterator<Item = Vec3> {
    world
        .actors
        .values()
        .filter(|it| matches!(it.kind, ActorKind::Zombie { .. }))
        .map(|it| it.position)
}

struct ServerLoadTest {
    server: Server,
    /// Each with the bearing that it runs along.
    clients: Vec<(Client, f32)>,
    /// Each zombie, and whom it is kept after.
    zombie_targets: Vec<(ActorId, PlayerId)>,
    center: Vec2,
    rng: Rng,
}

impl ServerLoadTest {
    fn new(launch: &LaunchOptions, load: ServerLoadOptions) -> Result<Self> {
        let maps = MapCache::new(launch.load_content()?);
        let rules = GameRules { zombies: false, ..GameRules::default() };
        let server = Server::new(maps.content.clone(), GameMode::Survival, launch.seed, rules)?;
        let middle = server
            .world
            .space
            .layout
            .map
            .sites
            .get(SITE_INDEX)
            .context("the island has no farm")?
            .at;
        let mut crowd = Self {
            server,
            clients: Vec::new(),
            zombie_targets: Vec::new(),
            center: middle,
            rng: Rng::keyed(&[launch.seed]),
        };
        crowd.server.world.actors.clear();
        crowd.server.world.add_town(middle, load.pieces, PlayerId::NOBODY)?;
        for number in 0..load.players {
            crowd.add_client(IdentityKey::from_name(&format!("load {number}"))?.id(), &maps)?;
        }
        let prey: Vec<PlayerId> = crowd.server.world.players.keys().copied().collect();
        for (number, id) in prey.into_iter().cycle().take(load.zombies).enumerate() {
            let breed =
                [ZombieKind::Walker, ZombieKind::Walker, ZombieKind::Runner, ZombieKind::Brute]
                    [number % 4];
            let feet = crowd.random_position(RADIUS);
            let zombie = crowd.server.world.spawn_zombie(breed, feet, ZombieOrigin::Placed)?;
            crowd.zombie_targets.push((zombie, id));
        }
        Ok(crowd)
    }

    /// On dry ground, with room to stand.
    fn random_position(&mut self, radius: f32) -> Vec3 {
        let space = &self.server.world.space;
        let mut places = (0..100)
            .map(|_| space.layout.terrain.on_ground(self.center + self.rng.in_disc() * radius));
        let free = places.find(|feet| {
            space.water_depth(*feet) == 0.0 && space.body_fits(*feet + Vec3::Y * 0.1, 2.0)
        });
        free.unwrap_or(space.layout.terrain.on_ground(self.center))
    }

    fn add_client(&mut self, id: PlayerId, maps: &MapCache) -> Result<()> {
        let (near, link) = loopback(LINK);
        let feet = self.random_position(RADIUS);
        self.server.admit(PlayerRole::Guest, IncomingPlayer { id, name: String::new(), link });
        self.server.world.teleport(id, feet)?;
        let mut client = JoiningClient(near).enter_local(maps)?;
        // A copy of the world for each of them would swamp the server's memory in the figure.
        client.discard_world();
        self.clients.push((client, self.rng.unit() * 360.0));
        Ok(())
    }

    /// All but the server's tick.
    fn tick_clients(&mut self) -> Result<()> {
        for (client, bearing) in &mut self.clients {
            client.receive()?;
            client.take_events();
            let pawn = client.pawn();
            let home = self.center - pawn.motion.position.xz();
            // A blind client predicts no obstacle, so only the server knows that it is stuck.
            let player = self.server.world.players.get(&pawn.id);
            let is_stuck = player.is_some_and(|it| !it.pawn.motion.is_moving());
            *bearing += self.rng.signed() * 4.0 + f32::from(is_stuck) * 15.0;
            if home.length() > RADIUS {
                *bearing = ViewAngles::from_direction(Vec3::new(home.x, 0.0, home.y)).yaw;
            }
            let look =
                ViewAngles { yaw: *bearing, pitch: 92.0 + self.rng.signed() } + -pawn.aim.offset;
            let is_empty = pawn.weapon().is_some_and(|it| it.state.ammo == 0);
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
        for &(zombie, prey) in &self.zombie_targets {
            self.server.world.provoke(zombie, prey);
            if let Some(ActorKind::Zombie { health, .. }) =
                self.server.world.actors.get_mut(zombie).map(|it| &mut it.kind)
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
    if player.pawn.weapon().is_none_or(|it| it.reserve == 0) {
        let content = world.content.clone();
        let gun = content.item_named(GUN)?;
        world.change_kit(id, |kit, content| {
            kit.take_all();
            kit.give(content, gun, 1);
            kit.equip(Some(gun))
        })?;
    }
    Ok(())
}

pub fn profile_server(launch: &LaunchOptions, load: ServerLoadOptions) -> Result<ServerLoadReport> {
    let mut crowd = ServerLoadTest::new(launch, load)?;
    let mut tally = ServerLoadStats::default();
    let ticks = seconds_to_ticks(load.seconds).max(2);
    let mut warm_up = 0..WARM_UP_TICKS;
    while warm_up.next().is_some() || crowd.server.is_streaming_pieces() {
        crowd.tick_clients()?;
        crowd.server.tick();
    }
    let totals =
        |(client, _): &(Client, f32)| (client.link.received_bytes, client.pawn().shots_fired);
    let before: Vec<_> = crowd.clients.iter().map(totals).collect();
    for _ in 0..ticks {
        crowd.tick_clients()?;
        let zombies = zombie_positions(&crowd.server.world).collect::<Vec<_>>();
        let started = Instant::now();
        crowd.server.tick();
        tally.tick_ms.push(milliseconds(started.elapsed()));
        tally.record_tick(&crowd.server, &zombies);
    }
    let gains = || {
        crowd
            .clients
            .iter()
            .map(totals)
            .zip(&before)
            .map(|(now, then)| (now.0 - then.0, now.1 - then.1))
    };
    let seconds = ticks as f32 * TICK_SECONDS;
    let [players_moving, zombies_moving] = tally.moving.map(|it| it as f32 / ticks as f32);
    let [oldest_player_update_ms, oldest_update_ms] =
        tally.longest_waits.map(|it| (it as f32 * TICK_SECONDS * 1000.0).round());
    Ok(ServerLoadReport {
        tick_ms: Percentiles::of(tally.tick_ms).context("no tick was timed")?,
        bytes_per_client_per_s: (gains().map(|it| it.0).max().unwrap_or_default() as f32 / seconds)
            as u64,
        peak_rss_bytes: peak_resident_bytes(),
        players: load.players,
        pieces: crowd.server.world.space.pieces().count(),
        seconds,
        shots_fired: gains().map(|it| it.1).sum(),
        players_moving,
        zombies_moving,
        actors_sent: tally.records as f32 / (ticks as usize * load.players.max(1)) as f32,
        nearest_missed: tally.misses,
        oldest_update_ms,
        oldest_player_update_ms,
        spread_metres: tally.spread,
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
            "going on   {shots_fired} shots, {:.1} players and {:.1} zombies moving",
            self.players_moving, self.zombies_moving
        )?;
        write!(
            out,
            "snapshots  {:.1} things in each; news waited at most {} ms, and of a player {}; the nearest missed {}",
            self.actors_sent,
            self.oldest_update_ms,
            self.oldest_player_update_ms,
            self.nearest_missed
        )?;
        self.peak_rss_bytes.map_or(Ok(()), |bytes| {
            write!(out, "\nmemory     {} MB at most, with the clients", bytes / 1_000_000)
        })
    }
}
