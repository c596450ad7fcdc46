//! Making the world for a new round: restored from the world file, or else generated afresh.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;

use super::saving::WorldSaver;
use crate::base::PlayerId;
use crate::content::Content;
use crate::content::map::AdditionId;
use crate::save::WorldFileHandle;
use crate::sim::systems::persistence;
use crate::sim::{Arena, ArenaRecord, GameMode, GameRules, TerrainMismatchError, World};

/// A saved world was not opened, because its map's terrain has changed since it was saved.
#[derive(Debug, thiserror::Error)]
#[error(
    "{why}. Put the map back as it was, or go on with the new ground after `nightglass world accept-ground \"{}\"`",
    file.display()
)]
pub struct TerrainChangedError {
    why: TerrainMismatchError,
    file: PathBuf,
}

/// Reads an arena with the players who are `present`. Where the map has gained buildings, it reads all
/// the others too, since any of them may be standing in the way.
pub fn read_arena(
    file: &mut WorldFileHandle,
    arena: &Arena,
    present: &[PlayerId],
    additions: &[AdditionId],
) -> Result<Option<ArenaRecord>> {
    let Some(mut record) = file.read_arena(arena, present)? else { return Ok(None) };
    if additions.iter().any(|id| !record.state.additions.contains_key(id)) {
        for id in file.list_players(arena, u32::MAX)? {
            // A player whose row is damaged is refused as they join, and need not hold up the world.
            if let Ok(Some(player)) = file.player(arena, id) {
                record.players.insert(id, player);
            }
        }
    }
    Ok(Some(record))
}

/// Applies what `file` has saved of an arena, if anything, to a freshly generated world.
pub fn restore(
    world: &mut World,
    saved: Option<ArenaRecord>,
    file: &Path,
) -> Result<(), TerrainChangedError> {
    let Some(saved) = saved else { return Ok(()) };
    persistence::restore(world, saved)
        .map_err(|why| TerrainChangedError { why, file: file.to_owned() })
}

pub struct WorldLoader<'a> {
    mode: GameMode,
    /// With no map named, the mode resumes on the map that the file last had it on.
    map: Option<&'a str>,
    content: Arc<Content>,
    rules: GameRules,
    /// The players whose records are loaded with the map.
    present: Vec<PlayerId>,
}

impl<'a> WorldLoader<'a> {
    /// The new world keeps the content and the rules of `current`.
    pub fn new(
        mode: GameMode,
        map: Option<&'a str>,
        current: &World,
        present: Vec<PlayerId>,
    ) -> Self {
        Self { mode, map, content: current.content.clone(), rules: current.rules(), present }
    }

    /// Loads from a file that the save thread does not have yet.
    pub fn load_from_file(self, file: &mut WorldFileHandle) -> Result<World> {
        let mut world = self.generate(file.last_arena(Some(self.mode)), file.seed())?;
        let saved =
            read_arena(file, &world.arena, &self.present, &world.space.layout.addition_ids())?;
        restore(&mut world, saved, file.path())?;
        Ok(world)
    }

    /// Loads through the save thread. A game with no world file gets a fresh world.
    pub fn load_through(self, saver: &WorldSaver, seed: u64) -> Result<World> {
        let mode = self.mode;
        let last_arena = saver.query(move |file| Ok(file.last_arena(Some(mode))))?.flatten();
        let mut world = self.generate(last_arena, seed)?;
        let arena = world.arena.clone();
        let present = self.present;
        let additions = world.space.layout.addition_ids();
        let found = saver.query(move |file| {
            Ok((read_arena(file, &arena, &present, &additions)?, file.path().to_owned()))
        })?;
        if let Some((saved, path)) = found {
            restore(&mut world, saved, &path)?;
        }
        Ok(world)
    }

    fn generate(&self, last_arena: Option<Arena>, seed: u64) -> Result<World> {
        let arena = match last_arena {
            Some(arena) if self.map.is_none() => arena,
            _ => Arena::new(self.mode, self.map),
        };
        let mut world = World::new(self.content.clone(), arena, seed)?;
        world.set_rules(self.rules);
        Ok(world)
    }
}
