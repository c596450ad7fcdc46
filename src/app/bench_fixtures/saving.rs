//! Worlds of chosen sizes in files of their own, for `benches/saving.rs`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use glam::Vec2;

use crate::base::{AssetFolder, PlayerId};
use crate::content::{Content, ContentSource};
use crate::net::{IncomingPlayer, LinkConditions, LinkToServer, MAX_PLAYERS, loopback};
use crate::save::{SaveBatch, WorldFileHandle};
use crate::server::{PlayerRole, Server};
use crate::sim::building::PieceId;
use crate::sim::systems::{construction, items, persistence, rejoining, spawning};
use crate::sim::{GameMode, GameRules, PieceEventKind, World};

const STARTING_ITEMS: [&str; 6] = ["carbine", "axe", "beans", "bandage", "red_dot", "rifle_rounds"];

/// A world and its file, on which saving and starting are timed.
pub struct SavingBench {
    path: PathBuf,
    world: World,
    /// The file is closed while a start is timed.
    file: Option<WorldFileHandle>,
}

fn load_content() -> Result<Arc<Content>> {
    Ok(Arc::new(Content::load(&ContentSource::base(AssetFolder::built_in_assets()), &[])?))
}

fn give_starting_items(world: &mut World, id: PlayerId) -> Result<()> {
    let content = world.content.clone();
    for item in STARTING_ITEMS {
        items::give(world, id, content.item_named(item)?, 1)?;
    }
    Ok(())
}

fn take_save(world: &mut World) -> SaveBatch {
    let changes = persistence::take_changes(world, |_| "Ash");
    SaveBatch {
        arena: world.arena.clone(),
        state: persistence::map_state(world),
        changes,
        stores: BTreeMap::new(),
    }
}

fn admit(server: &mut Server, id: u64) -> LinkToServer {
    let (client_link, link) = loopback(LinkConditions::default());
    server.admit(
        PlayerRole::Guest,
        IncomingPlayer { id: PlayerId(id), name: format!("Ash {id}"), link },
    );
    client_link
}

impl SavingBench {
    /// Saves a world on the range, with `past_players` who have left and one who is present.
    pub fn new(path: &Path, pieces: usize, past_players: u64) -> Result<Self> {
        let mut world = World::new(load_content()?, GameMode::Range, 0)?;
        construction::add_town(&mut world, Vec2::new(70.0, 30.0), pieces, PlayerId::NOBODY)?;
        for id in (1..=past_players).map(PlayerId) {
            spawning::join(&mut world, id);
            give_starting_items(&mut world, id)?;
            rejoining::leave(&mut world, id, &format!("Birch {id}"));
            world.events.clear();
        }
        spawning::join(&mut world, PlayerId(1));
        let mut file = WorldFileHandle::open(path, 0)?;
        file.save(take_save(&mut world))?;
        Ok(Self { path: path.to_owned(), world, file: Some(file) })
    }

    /// Takes a piece down and puts it back with less health. Returns the time that the save then takes
    /// of the tick, and the time until the disk has it.
    pub fn time_save_after_one_change(&mut self) -> Result<[Duration; 2]> {
        let id = PieceId(self.world.space.pieces().count() as u32 - 1);
        let mut piece = *self.world.space.pieces().get(id).context("no piece")?;
        piece.health = piece.health % 200 + 1;
        construction::demolish(&mut self.world, id, PlayerId::NOBODY, PieceEventKind::Salvaged);
        construction::add_piece(&mut self.world, piece)?;
        let started = Instant::now();
        let save = take_save(&mut self.world);
        let in_the_tick = started.elapsed();
        ensure!(save.changes.pieces.len() == 1, "more than one piece changed");
        self.file.as_mut().context("the file is shut")?.save(save)?;
        Ok([in_the_tick, started.elapsed()])
    }

    /// Times a start, from opening the file until a returning player is in the game. Generating the map is left out.
    pub fn time_start(&mut self) -> Result<Duration> {
        self.file = None;
        let mut server =
            Server::new(self.world.content.clone(), GameMode::Range, 0, GameRules::default())?;
        let started = Instant::now();
        server.open_world_file(WorldFileHandle::open(&self.path, 0)?, false)?;
        let _link = admit(&mut server, 2);
        let time = started.elapsed();
        let gear = &server.world.players.get(&PlayerId(2)).context("not let in")?.gear;
        ensure!(gear.inventory.items().count() == STARTING_ITEMS.len(), "not remembered");
        Ok(time)
    }

    /// Times how much of its tick each of `count` saves takes, on the island with a full server and
    /// as many dropped items as there can be.
    pub fn time_saves_on_full_server(path: &Path, count: usize) -> Result<Vec<Duration>> {
        let content = load_content()?;
        let mut server = Server::new(content.clone(), GameMode::Survival, 0, GameRules::default())?;
        server.open_world_file(WorldFileHandle::open(path, 0)?, true)?;
        let _links: Vec<_> = (1..=MAX_PLAYERS as u64).map(|id| admit(&mut server, id)).collect();
        for id in (1..=MAX_PLAYERS as u64).map(PlayerId) {
            give_starting_items(&mut server.world, id)?;
            items::give(&mut server.world, id, content.item_named("pistol")?, 50)?;
        }
        ensure!(
            server.world.dropped_items.states(&server.world.space).count() >= 2500,
            "the ground is not full"
        );
        let mut times = Vec::new();
        for _ in 0..count {
            server.tick();
            let started = Instant::now();
            server.run_console_line(None, "save")?;
            times.push(started.elapsed());
        }
        Ok(times)
    }
}
