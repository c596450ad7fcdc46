//! `bots`: players with no window, each on a real connection of its own.

use std::collections::VecDeque;
use std::time::Instant;

use anyhow::{Context, Result};
use serde::Serialize;

use crate::app::LaunchOptions;
use crate::app::multiplayer::hosting::TickTimer;
use crate::app::multiplayer::{ConnectAttempt, LocalIdentities, RemoteServer};
use crate::base::{TICKS_PER_SECOND, ViewAngles};
use crate::client::{Client, MapCache};
use crate::net::{IdentityKey, PlayerRequest};
use crate::profile::Percentiles;
use crate::server::{BotBrain, BotSenses};
use crate::sim::building::BuildPointer;
use crate::sim::{NavGraph, PlayerCommand, Ray};

/// It builds for the first in every second.
const BUILDING_TICKS: [u32; 2] = [3 * TICKS_PER_SECOND, 20 * TICKS_PER_SECOND];
const BUILDING_PITCH: f32 = 110.0;

#[derive(Serialize)]
pub struct BotSwarmReport {
    bots: usize,
    seconds: f32,
    /// As the sockets counted them, with all headers.
    bytes_per_client_per_s: Option<Percentiles>,
    ping_ms: Option<Percentiles>,
    shots_fired: u32,
    kills: u32,
    corrections: u32,
}

struct BotClient {
    client: Client,
    brain: BotBrain,
    /// When it began to count, and the bytes until then.
    traffic_baseline: (Instant, u64),
    ticks: u32,
}

impl BotClient {
    fn new(mut client: Client) -> Result<Self> {
        let brain = BotBrain::new(client.id());
        client.send_tracked_request(PlayerRequest::Loadout(brain.loadout(&client.content)))?;
        Ok(Self {
            traffic_baseline: (Instant::now(), client.link.socket_bytes()),
            client,
            brain,
            ticks: 0,
        })
    }

    fn start_counting(&mut self) {
        self.traffic_baseline = (Instant::now(), self.client.link.socket_bytes());
    }

    /// For a part of the time, it stands and tries to put down any piece that it has been given.
    fn build(&mut self) -> Option<PlayerCommand> {
        let client = &mut self.client;
        let phase = self.ticks % BUILDING_TICKS[1];
        let mut carried = client.kit.inventory.entries().iter().map(|it| it.item.guid);
        let piece = carried
            .find(|it| client.content.piece(*it).is_some())
            .filter(|_| phase < BUILDING_TICKS[0])?;
        let look = ViewAngles { pitch: BUILDING_PITCH, ..client.pawn().input_look };
        let origin = client.pawn().motion.eye();
        if phase == 1 {
            client.send_request(PlayerRequest::Equip(Some(piece)));
        } else if phase == TICKS_PER_SECOND {
            let pointer =
                BuildPointer { ray: Ray { origin, direction: look.forward() }, in_workzone: false };
            if let Some(ghost) = client.ghost(pointer) {
                client.send_request(PlayerRequest::Build(ghost.plan));
            }
        }
        Some(PlayerCommand { look, ..PlayerCommand::IDLE })
    }

    fn tick(&mut self, ways: &NavGraph) -> Result<()> {
        self.ticks += 1;
        let command = self.build().map_or_else(|| self.fight(ways), Ok)?;
        self.client.send_command(command);
        self.client.begin_frame();
        self.client.receive()
    }

    fn fight(&mut self, ways: &NavGraph) -> Result<PlayerCommand> {
        let heard = self.client.take_events();
        let client = &self.client;
        let others: Vec<_> = client.remote_players(1.0).collect();
        let around = client.surroundings();
        let pawn = client.pawn();
        let kit = &client.kit;
        let team = client.team_of(client.id());
        let (command, wish) = self.brain.think(&BotSenses {
            surroundings: around,
            nav_graph: ways,
            pawn,
            kit,
            team,
            others: &others,
            heard: &heard,
        });
        wish.map(|item| self.client.send_tracked_request(PlayerRequest::Equip(Some(item))))
            .transpose()?;
        Ok(command)
    }
}

fn build_nav_graph(client: &Client) -> (u32, NavGraph) {
    let layout = &client.space.layout;
    let spawns = layout.map.spawns.iter().map(|spawn| layout.terrain.on_ground(spawn.at));
    (client.round, NavGraph::build_for_bots(&client.space, spawns))
}

/// How many bots, for how long, and how often one leaves for a newcomer.
#[derive(Clone, Copy)]
pub struct BotSwarmOptions {
    pub count: usize,
    pub seconds: f32,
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
    let dial = |number: usize| remote.connect(IdentityKey::generate()?, format!("Bot {number}"));
    let mut bots = VecDeque::new();
    for mut call in (1..=count).map(dial).collect::<Result<Vec<_>>>()? {
        let welcome = call.wait()?;
        bots.push_back(BotClient::new(call.joining.enter(*welcome, &maps)?)?);
    }
    let mut ways = build_nav_graph(&bots.front().context("there must be at least one bot")?.client);
    bots.iter_mut().for_each(BotClient::start_counting);
    let mut calls = count;
    let mut arriving = None;
    let started = Instant::now();
    let mut metronome = TickTimer::start();
    let has_time = || started.elapsed().as_secs_f32() < seconds;
    while has_time() {
        // On a machine that cannot keep up, one round of ticks can outlast the whole run.
        for _ in 0..metronome.wait() {
            for bot in bots.iter_mut().take_while(|_| has_time()) {
                bot.tick(&ways.1).context("a bot lost the server")?;
            }
        }
        let is_due = churn_seconds
            .is_some_and(|it| started.elapsed().as_secs_f32() > it * (calls + 1 - count) as f32);
        if is_due && arriving.is_none() {
            calls += 1;
            arriving = Some(dial(calls)?);
        }
        if let Some(welcome) = arriving.as_mut().map(ConnectAttempt::poll).transpose()?.flatten()
            && let Some(call) = arriving.take()
        {
            bots.pop_front();
            bots.push_back(BotClient::new(call.joining.enter(*welcome, &maps)?)?);
        }
        if ways.0 != bots[0].client.round {
            ways = build_nav_graph(&bots[0].client);
        }
    }
    Ok(report(bots.make_contiguous(), started.elapsed().as_secs_f32()))
}

fn report(bots: &[BotClient], seconds: f32) -> BotSwarmReport {
    let clients = || bots.iter().map(|bot| &bot.client);
    let bytes = bots.iter().map(|bot| {
        (bot.client.link.socket_bytes() - bot.traffic_baseline.1) as f32
            / bot.traffic_baseline.0.elapsed().as_secs_f32()
    });
    BotSwarmReport {
        bots: bots.len(),
        seconds,
        bytes_per_client_per_s: Percentiles::of(bytes),
        ping_ms: Percentiles::of(clients().map(|it| it.link.round_trip_ms().into())),
        shots_fired: clients().map(|it| it.pawn().shots_fired).sum(),
        kills: clients()
            .filter_map(|it| it.roster.get(&it.id()))
            .map(|it| u32::from(it.score.kills))
            .sum(),
        corrections: clients().map(Client::corrections).sum(),
    }
}
