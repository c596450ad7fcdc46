//! `bots`: players with no window, each on a real connection of its own.

use std::time::Instant;

use anyhow::{Context, Result};
use serde::Serialize;

use super::host::Metronome;
use super::{Passport, Remote};
use crate::app::Launch;
use crate::client::{Client, Maps};
use crate::net::{Identity, Request};
use crate::profile::Spread;
use crate::server::{Brain, Senses};
use crate::sim::Ways;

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
    bytes_at_start: u64,
}

impl Bot {
    fn tick(&mut self, ways: &Ways) -> Result<()> {
        let (heard, client) = (self.client.take_events(), &self.client);
        let others: Vec<_> = client.bystanders(1.0).collect();
        let (around, pawn, kit, team) =
            (client.surroundings(), client.pawn(), &client.kit, client.team_of(client.id()));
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
        self.client.act(command);
        self.client.begin_frame();
        self.client.receive()
    }
}

fn survey(client: &Client) -> (u32, Ways) {
    let layout = &client.space.layout;
    let spawns = layout.map.spawns.iter().map(|spawn| layout.terrain.on_ground(spawn.at));
    (client.round, Ways::survey(&client.space, spawns))
}

pub fn swarm(launch: &Launch, address: &str, count: usize, seconds: f32) -> Result<Report> {
    let maps = Maps::new(launch.content()?);
    let remote = Remote::new(address, &launch.company, &Passport::new(launch), &maps.content)?;
    let calls = (1..=count).map(|number| remote.dial(Identity::fresh()?, format!("Bot {number}")));
    let mut bots = Vec::new();
    for mut call in calls.collect::<Result<Vec<_>>>()? {
        let welcome = call.wait()?;
        let mut client = call.joining.enter(*welcome, &maps)?;
        let brain = Brain::new(client.id());
        client.request(Request::Loadout(brain.loadout(&maps.content)))?;
        bots.push(Bot { client, brain, bytes_at_start: 0 });
    }
    let mut ways = survey(&bots.first().context("there must be at least one bot")?.client);
    bots.iter_mut().for_each(|bot| bot.bytes_at_start = bot.client.link.socket_bytes());
    let (started, mut metronome) = (Instant::now(), Metronome::start());
    while started.elapsed().as_secs_f32() < seconds {
        for _ in 0..metronome.wait() {
            bots.iter_mut()
                .try_for_each(|bot| bot.tick(&ways.1))
                .context("a bot lost the server")?;
        }
        if ways.0 != bots[0].client.round {
            ways = survey(&bots[0].client);
        }
    }
    Ok(report(&bots, started.elapsed().as_secs_f32()))
}

fn report(bots: &[Bot], seconds: f32) -> Report {
    let clients = || bots.iter().map(|bot| &bot.client);
    let bytes = bots
        .iter()
        .map(|bot| (bot.client.link.socket_bytes() - bot.bytes_at_start) as f32 / seconds);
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
