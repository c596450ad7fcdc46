mod absence;
mod backups;
mod clothing;
mod damage;
mod records;
mod story;

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use super::*;
use crate::base::PlayerId;
use crate::content::Content;
use crate::sim::systems::{items, persistence};
use crate::sim::testing::ME;
use crate::sim::{ArenaRecord, GameMode, PlayerCommand, World};

const OTHER: PlayerId = PlayerId(2);

fn played(mode: GameMode) -> World {
    let mut world = World::of(mode, 0);
    world.dress(ME, &["parka", "gas_mask", "daypack"]);
    world.arm(&["axe", "beans"]);
    items::drop_item(&mut world, ME, None).unwrap();
    world.arm(&["carbine", "scope_4x"]);
    world.run(0.5, PlayerCommand::IDLE);
    world
}

fn changes_of(world: &mut World) -> SaveBatch {
    let changes = persistence::take_changes(world, |_| "Ash");
    SaveBatch {
        arena: world.arena.clone(),
        state: persistence::map_state(world),
        changes,
        stores: BTreeMap::new(),
    }
}

fn open(path: &Path) -> WorldFileHandle {
    WorldFileHandle::open(path, 0).unwrap()
}

/// Returns what is left of the world after saving and loading it.
pub fn reloaded(world: &World) -> ArenaRecord {
    let dir = tempfile::tempdir().unwrap();
    let path = dir.path().join("a");
    let map = persistence::full_record(world, "Ash");
    let players: Vec<PlayerId> = map.players.keys().copied().collect();
    open(&path).save(SaveBatch::whole(world.arena.clone(), map)).unwrap();
    open(&path).read_arena(&world.arena, &players).unwrap().unwrap()
}

/// Makes a world that is saved and backed up once for each mark, which is stored as the player's XP.
fn world_file(dir: &Path, marks: impl IntoIterator<Item = u32>) -> PathBuf {
    let path = dir.join("a.world");
    let mut world = played(GameMode::Range);
    let mut file = open(&path);
    for mark in marks {
        world.players.get_mut(&ME).unwrap().career.xp = mark;
        // A backup is named by its millisecond.
        std::thread::sleep(std::time::Duration::from_millis(2));
        file.save_and_back_up(changes_of(&mut world)).unwrap();
    }
    path
}

fn mark(file: &mut WorldFileHandle) -> u32 {
    file.player(&GameMode::Range.into(), ME).unwrap().unwrap().career.xp
}

fn refusal(path: &Path) -> String {
    let before = fs::read(path).unwrap();
    let why = format!("{:#}", WorldFileHandle::open(path, 0).err().unwrap());
    assert_eq!(fs::read(path).unwrap(), before);
    why
}
