//! Worlds of chosen sizes in files of their own, for `benches/saving.rs`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use glam::Vec2;

use crate::base::{Folder, PlayerId};
use crate::content::{Content, Source};
use crate::net::{Applicant, ClientLink, Conditions, MOST_PLAYERS, loopback};
use crate::save::{Save, WorldFile};
use crate::server::{Role, Server};
use crate::sim::building::PieceId;
use crate::sim::{Mode, Rules, Work, World};

const BELONGINGS: [&str; 6] = ["carbine", "axe", "beans", "bandage", "red_dot", "rifle_rounds"];

pub struct SavedGame {
    path: PathBuf,
    world: World,
    /// Shut while a start is timed.
    file: Option<WorldFile>,
}

fn content() -> Result<Arc<Content>> {
    Ok(Arc::new(Content::load(&Source::base(Folder::built_in_assets()), &[])?))
}

fn outfit(world: &mut World, id: PlayerId) -> Result<()> {
    let content = world.content.clone();
    for item in BELONGINGS {
        world.bestow(id, content.item_named(item)?, 1)?;
    }
    Ok(())
}

fn take_save(world: &mut World) -> Save {
    let changes = world.take_changes(|_| "Ash");
    Save { arena: world.arena.clone(), state: world.state(), changes, stores: BTreeMap::new() }
}

fn admit(server: &mut Server, id: u64) -> ClientLink {
    let (near, link) = loopback(Conditions::default());
    server.admit(Role::Guest, Applicant { id: PlayerId(id), name: format!("Ash {id}"), link });
    near
}

impl SavedGame {
    /// The range, with one player present.
    pub fn new(path: &Path, pieces: usize, past_players: u64) -> Result<Self> {
        let mut world = World::new(content()?, Mode::Range, 0)?;
        world.add_township(Vec2::new(70.0, 30.0), pieces, PlayerId::NOBODY)?;
        for id in (1..=past_players).map(PlayerId) {
            world.join(id);
            outfit(&mut world, id)?;
            world.leave(id, &format!("Birch {id}"));
            world.events.clear();
        }
        world.join(PlayerId(1));
        let mut file = WorldFile::open(path, 0)?;
        file.save(take_save(&mut world))?;
        Ok(Self { path: path.to_owned(), world, file: Some(file) })
    }

    /// Takes a piece down and puts it back with less health. Returns the time that the save then takes
    /// of the tick, and the time until the disk has it.
    pub fn save_after_one_change(&mut self) -> Result<[Duration; 2]> {
        let id = PieceId(self.world.space.built().count() as u32 - 1);
        let mut piece = *self.world.space.built().get(id).context("no piece")?;
        piece.health = piece.health % 200 + 1;
        self.world.demolish(id, PlayerId::NOBODY, Work::Salvaged);
        self.world.add_piece(piece)?;
        let started = Instant::now();
        let save = take_save(&mut self.world);
        let in_the_tick = started.elapsed();
        ensure!(save.changes.pieces.len() == 1, "more than one piece changed");
        self.file.as_mut().context("the file is shut")?.save(save)?;
        Ok([in_the_tick, started.elapsed()])
    }

    /// From opening the file until a returning player is in the game. Making the map is left out.
    pub fn start(&mut self) -> Result<Duration> {
        self.file = None;
        let mut server = Server::new(self.world.content.clone(), Mode::Range, 0, Rules::default())?;
        let started = Instant::now();
        server.keep_in(WorldFile::open(&self.path, 0)?, false)?;
        let _link = admit(&mut server, 2);
        let time = started.elapsed();
        let kit = &server.world.players.get(&PlayerId(2)).context("not let in")?.kit;
        ensure!(kit.inventory.items().count() == BELONGINGS.len(), "not remembered");
        Ok(time)
    }

    /// What each of `count` saves takes of its tick, on the island with a full server and with as
    /// many things on the ground as there can be.
    pub fn ticks_of_a_full_server(path: &Path, count: usize) -> Result<Vec<Duration>> {
        let content = content()?;
        let mut server = Server::new(content.clone(), Mode::Survival, 0, Rules::default())?;
        server.keep_in(WorldFile::open(path, 0)?, true)?;
        let _links: Vec<_> = (1..=MOST_PLAYERS as u64).map(|id| admit(&mut server, id)).collect();
        for id in (1..=MOST_PLAYERS as u64).map(PlayerId) {
            outfit(&mut server.world, id)?;
            server.world.bestow(id, content.item_named("pistol")?, 50)?;
        }
        ensure!(server.world.strewn().count() >= 2500, "the ground is not full");
        let time = |_| {
            server.tick();
            let started = Instant::now();
            server.run_line(None, "save").map(|_| started.elapsed())
        };
        (0..count).map(time).collect()
    }
}
