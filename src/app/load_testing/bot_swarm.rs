//! `nightglass bots`: clients with no window, each on its own real connection.

use std::collections::VecDeque;
use std::time::Instant;

use anyhow::{Context, Result};
use serde::Serialize;

use crate::app::LaunchOptions;
use crate::app::multiplayer::{LocalIdentities, RemoteServer, TickPacer};
use crate::base::{TICKS_PER_SECOND, ViewAngles};
use crate::client::{Client, MapCache};
use crate::net::{IdentityKey, PlayerRequest};
use crate::profile::Percentiles;
use crate::server::{BotBrain, BotSenses};
use crate::sim::building::BuildAimRay;
use crate::sim::{NavGraph, PlayerCommand, Ray, Smoke};

/// A bot builds for the first `BUILDING_TICKS` of every `BUILDING_CYCLE_TICKS`.
const BUILDING_TICKS: u32 = 3 * TICKS_PER_SECOND;
const BUILDING_CYCLE_TICKS: u32 = 20 * TICKS_PER_SECOND;
const BUILDING_PITCH: f32 = 110.0;

#[derive(Serialize)]
pub struct BotSwarmReport {
    bots: usize,
    seconds: f32,
    /// The traffic as the sockets counted it, with all headers.
    bytes_per_client_per_s: Option<Percentiles>,
    ping_ms: Option<Percentiles>,
    shots_fired: u32,
    kills: u32,
    corrections: u32,
}

struct BotClient {
    client: Client,
    brain: BotBrain,
    /// Traffic is measured from this moment, when the socket had counted `bytes_at_start`.
    started: Instant,
    bytes_at_start: u64,
    ticks: u32,
}

impl BotClient {
    fn new(mut client: Client) -> Result<Self> {
        let brain = BotBrain::new(client.id());
        client.send_tracked_request(PlayerRequest::Loadout(brain.loadout(&client.content)))?;
        Ok(Self {
            started: Instant::now(),
            bytes_at_start: client.link.socket_bytes(),
            client,
            brain,
            ticks: 0,
        })
    }

    fn start_counting(&mut self) {
        self.started = Instant::now();
        self.bytes_at_start = self.client.link.socket_bytes();
    }

    fn bytes_per_second(&self) -> f32 {
        let bytes = self.client.link.socket_bytes() - self.bytes_at_start;
        bytes as f32 / self.started.elapsed().as_secs_f32()
    }

    /// Stands still and tries to place any piece that the bot carries. Returns `None` if it has none,
    /// or it is not the time to build.
    fn build(&mut self) -> Option<PlayerCommand> {
        let client = &mut self.client;
        let phase = self.ticks % BUILDING_CYCLE_TICKS;
        if phase >= BUILDING_TICKS {
            return None;
        }
        let mut carried = client.gear.inventory.entries().iter().map(|entry| entry.item.guid);
        let piece = carried.find(|guid| client.content.piece(*guid).is_some())?;
        let look = ViewAngles { pitch: BUILDING_PITCH, ..client.pawn().input_look };
        let origin = client.pawn().motion.eye();
        if phase == 1 {
            client.send_request(PlayerRequest::Equip(Some(piece)));
        } else if phase == TICKS_PER_SECOND {
            let pointer =
                BuildAimRay { ray: Ray { origin, direction: look.forward() }, in_workzone: false };
            if let Some(ghost) = client.ghost(pointer) {
                client.send_request(PlayerRequest::Build(ghost.plan));
            }
        }
        Some(PlayerCommand { look, ..PlayerCommand::IDLE })
    }

    fn tick(&mut self, nav_graph: &NavGraph) -> Result<()> {
        self.ticks += 1;
        let command = match self.build() {
            Some(command) => command,
            None => self.fight(nav_graph)?,
        };
        self.client.send_command(command);
        self.client.begin_frame();
        self.client.receive()
    }

    fn fight(&mut self, nav_graph: &NavGraph) -> Result<PlayerCommand> {
        let heard = self.client.take_events();
        let client = &self.client;
        let others: Vec<_> = client.remote_players(1.0).collect();
        let step_context = client.step_context();
        let pawn = client.pawn();
        let gear = &client.gear;
        let team = client.team_of(client.id());
        let (command, item_to_equip) = self.brain.think(&BotSenses {
            // A client keeps no smoke but what it draws.
            smoke: &Smoke::default(),
            time: client.time(),
            weather: &client.weather,
            step_context,
            nav_graph,
            pawn,
            gear,
            team,
            others: &others,
            heard: &heard,
        });
        if let Some(item) = item_to_equip {
            self.client.send_tracked_request(PlayerRequest::Equip(Some(item)))?;
        }
        Ok(command)
    }
}

fn build_nav_graph(client: &Client) -> NavGraph {
    let layout = &client.space.layout;
    let spawns = layout.map.spawns.iter().map(|spawn| layout.terrain.on_ground(spawn.at));
    NavGraph::build_for_bots(&client.space, spawns)
}

#[derive(Clone, Copy)]
pub struct BotSwarmOptions {
    pub count: usize,
    pub seconds: f32,
    /// The oldest bot leaves and a new one joins at this interval.
    pub churn_seconds: Option<f32>,
}

pub fn run_bots(
    launch: &LaunchOptions,
    address: &str,
    BotSwarmOptions { count, seconds, churn_seconds }: BotSwarmOptions,
) -> Result<BotSwarmReport> {
    let maps = MapCache::new(launch.load_content()?);
    let remote = RemoteServer::new(
        address,
        &launch.multiplayer,
        &LocalIdentities::new(launch),
        &maps.content,
    )?;
    let connect = |number: usize| remote.connect(IdentityKey::generate()?, format!("Bot {number}"));
    let mut bots = VecDeque::new();
    for mut attempt in (1..=count).map(connect).collect::<Result<Vec<_>>>()? {
        let welcome = attempt.wait()?;
        bots.push_back(BotClient::new(attempt.joining.enter(*welcome, &maps)?)?);
    }
    let first = &bots.front().context("there must be at least one bot")?.client;
    let mut world_generation = first.world_generation;
    let mut nav_graph = build_nav_graph(first);
    for bot in &mut bots {
        bot.start_counting();
    }
    let mut connections = count;
    let mut arriving = None;
    let started = Instant::now();
    let mut timer = TickPacer::start();
    let has_time = || started.elapsed().as_secs_f32() < seconds;
    while has_time() {
        // On a machine that cannot keep up, one round of ticks can outlast the whole run.
        for _ in 0..timer.wait() {
            for bot in bots.iter_mut().take_while(|_| has_time()) {
                bot.tick(&nav_graph).context("a bot lost the server")?;
            }
        }
        let next_churn = churn_seconds.map(|interval| interval * (connections + 1 - count) as f32);
        let is_due = next_churn.is_some_and(|due| started.elapsed().as_secs_f32() > due);
        if is_due && arriving.is_none() {
            connections += 1;
            arriving = Some(connect(connections)?);
        }
        if let Some(mut attempt) = arriving.take() {
            match attempt.poll()? {
                Some(welcome) => {
                    bots.pop_front();
                    bots.push_back(BotClient::new(attempt.joining.enter(*welcome, &maps)?)?);
                }
                None => arriving = Some(attempt),
            }
        }
        // A new round may be on another map.
        if world_generation != bots[0].client.world_generation {
            world_generation = bots[0].client.world_generation;
            nav_graph = build_nav_graph(&bots[0].client);
        }
    }
    Ok(report(bots.make_contiguous(), started.elapsed().as_secs_f32()))
}

fn report(bots: &[BotClient], seconds: f32) -> BotSwarmReport {
    let clients = || bots.iter().map(|bot| &bot.client);
    BotSwarmReport {
        bots: bots.len(),
        seconds,
        bytes_per_client_per_s: Percentiles::of(bots.iter().map(BotClient::bytes_per_second)),
        ping_ms: Percentiles::of(clients().map(|client| client.link.round_trip_ms().into())),
        shots_fired: clients().map(|client| client.pawn().shots_fired).sum(),
        kills: clients()
            .filter_map(|client| client.roster.get(&client.id()))
            .map(|entry| u32::from(entry.score.kills))
            .sum(),
        corrections: clients().map(Client::corrections).sum(),
    }
}
