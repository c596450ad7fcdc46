//! `bots`: players with no window, each on a real connection of its own.

use std::collections::VecDeque;
use std::time::Instant;

use anyhow::{Context, Result};
use serde::Serialize;

use super::host::Metronome;
use super::{Dialling, Passport, Remote};
use crate::app::Launch;
use crate::base::{Look, TICKS_PER_SECOND};
use crate::client::{Client, Maps};
use crate::net::{Identity, Request};
use crate::profile::Spread;
use crate::server::{Brain, Senses};
use crate::sim::building::Pointer;
use crate::sim::{Command, Ray, Ways};

/// It builds for the first in every second.
const BUILDING_TICKS: [u32; 2] = [3 * TICKS_PER_SECOND, 20 * TICKS_PER_SECOND];
const BUILDING_PITCH: f32 = 110.0;

#[derive(Serialize)]
pub struct Report {
    bots: usize,
    seconds: f32,
    /// As the sockets counted them, with all headers.
    bytes_per_client_per_s: Option<Spread>,
    ping_ms: Option<Spread>,
    shots_fired: u32,
    kills: u32,
    corrections: u32,
}

struct Bot {
    client: Client,
    brain: Brain,
    /// When it began to count, and the bytes until then.
    start: (Instant, u64),
    ticks: u32,
}

impl Bot {
    fn new(mut client: Client) -> Result<Self> {
        let brain = Brain::new(client.id());
        client.request(Request::Loadout(brain.loadout(&client.content)))?;
        Ok(Self { start: (Instant::now(), client.link.socket_bytes()), client, brain, ticks: 0 })
    }

    fn start_counting(&mut self) {
        self.start = (Instant::now(), self.client.link.socket_bytes());
    }

    /// For a part of the time, it stands and tries to put down any piece that it has been given.
    fn build(&mut self) -> Option<Command> {
        let client = &mut self.client;
        let phase = self.ticks % BUILDING_TICKS[1];
        let mut carried = client.kit.inventory.stowed().iter().map(|it| it.item.guid);
        let piece = carried
            .find(|it| client.content.buildable(*it).is_some())
            .filter(|_| phase < BUILDING_TICKS[0])?;
        let look = Look { pitch: BUILDING_PITCH, ..client.pawn().hand };
        let origin = client.pawn().motion.eye();
        if phase == 1 {
            client.ask(Request::Equip(Some(piece)));
        } else if phase == TICKS_PER_SECOND {
            let pointer =
                Pointer { ray: Ray { origin, direction: look.forward() }, in_workzone: false };
            if let Some(ghost) = client.ghost(pointer) {
                client.ask(Request::Build(ghost.plan));
            }
        }
        Some(Command { look, ..Command::IDLE })
    }

    fn tick(&mut self, ways: &Ways) -> Result<()> {
        self.ticks += 1;
        let command = self.build().map_or_else(|| self.fight(ways), Ok)?;
        self.client.act(command);
        self.client.begin_frame();
        self.client.receive()
    }

    fn fight(&mut self, ways: &Ways) -> Result<Command> {
        let heard = self.client.take_events();
        let client = &self.client;
        let others: Vec<_> = client.bystanders(1.0).collect();
        let around = client.surroundings();
        let pawn = client.pawn();
        let kit = &client.kit;
        let team = client.team_of(client.id());
        let (command, wish) = self.brain.think(&Senses {
            around,
            ways,
            pawn,
            kit,
            team,
            others: &others,
            heard: &heard,
        });
        wish.map(|item| self.client.request(Request::Equip(Some(item)))).transpose()?;
        Ok(command)
    }
}

fn survey(client: &Client) -> (u32, Ways) {
    let layout = &client.space.layout;
    let spawns = layout.map.spawns.iter().map(|spawn| layout.terrain.on_ground(spawn.at));
    (client.round, Ways::survey(&client.space, spawns))
}

/// How many bots, for how long, and how often one leaves for a newcomer.
#[derive(Clone, Copy)]
pub struct Crowd {
    pub count: usize,
    pub seconds: f32,
    pub churn_seconds: Option<f32>,
}

pub fn swarm(
    launch: &Launch,
    address: &str,
    Crowd { count, seconds, churn_seconds }: Crowd,
) -> Result<Report> {
    let maps = Maps::new(launch.content()?);
    let remote = Remote::new(address, &launch.company, &Passport::new(launch), &maps.content)?;
    let dial = |number: usize| remote.dial(Identity::fresh()?, format!("Bot {number}"));
    let mut bots = VecDeque::new();
    for mut call in (1..=count).map(dial).collect::<Result<Vec<_>>>()? {
        let welcome = call.wait()?;
        bots.push_back(Bot::new(call.joining.enter(*welcome, &maps)?)?);
    }
    let mut ways = survey(&bots.front().context("there must be at least one bot")?.client);
    bots.iter_mut().for_each(Bot::start_counting);
    let mut calls = count;
    let mut arriving = None;
    let started = Instant::now();
    let mut metronome = Metronome::start();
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
        if let Some(welcome) = arriving.as_mut().map(Dialling::poll).transpose()?.flatten()
            && let Some(call) = arriving.take()
        {
            bots.pop_front();
            bots.push_back(Bot::new(call.joining.enter(*welcome, &maps)?)?);
        }
        if ways.0 != bots[0].client.round {
            ways = survey(&bots[0].client);
        }
    }
    Ok(report(bots.make_contiguous(), started.elapsed().as_secs_f32()))
}

fn report(bots: &[Bot], seconds: f32) -> Report {
    let clients = || bots.iter().map(|bot| &bot.client);
    let bytes = bots.iter().map(|bot| {
        (bot.client.link.socket_bytes() - bot.start.1) as f32 / bot.start.0.elapsed().as_secs_f32()
    });
    Report {
        bots: bots.len(),
        seconds,
        bytes_per_client_per_s: Spread::of(bytes),
        ping_ms: Spread::of(clients().map(|it| it.link.round_trip_ms().into())),
        shots_fired: clients().map(|it| it.pawn().shots_fired).sum(),
        kills: clients()
            .filter_map(|it| it.roster.get(&it.id()))
            .map(|it| u32::from(it.score.kills))
            .sum(),
        corrections: clients().map(Client::corrections).sum(),
    }
}
