//! Worlds on disk, and wardrobe files. `docs/worlds.md` has both formats.

mod archive;
mod bases;
mod clothing;
mod file;
mod rows;
mod schema;
mod survival;
mod vehicles;

pub use archive::{Archive, Receipt};
pub use clothing::{Clothing, Key};
pub use file::{Opened, WorldFile};

use crate::sim::{Arena, MapRecord, Mode};

/// All that a world's file holds.
#[derive(Clone, Debug, PartialEq)]
pub struct Saved {
    pub seed: u64,
    /// Of each arena that has been played, the latest last.
    pub maps: Vec<(Arena, MapRecord)>,
}

impl Saved {
    pub fn map(&mut self, arena: &Arena) -> Option<&mut MapRecord> {
        self.maps.iter_mut().find(|(it, _)| it == arena).map(|(_, map)| map)
    }

    /// The last that was played, in `mode` or else in any.
    pub fn last(&self, mode: Option<Mode>) -> Option<Arena> {
        let mut arenas = self.maps.iter().map(|(arena, _)| arena);
        arenas.rfind(|it| mode.is_none_or(|mode| it.mode == mode)).cloned()
    }

    pub fn update(&mut self, arena: Arena, map: MapRecord) {
        self.maps.retain(|(it, _)| *it != arena);
        self.maps.push((arena, map));
    }
}

/// What is left of `map` after saving and loading it.
#[cfg(test)]
pub fn through_a_file(mode: Mode, map: MapRecord) -> MapRecord {
    let dir = tempfile::tempdir().unwrap();
    let open = || WorldFile::open(&dir.path().join("a")).unwrap();
    open().file.write(&Saved { seed: 0, maps: vec![(mode.into(), map)] }).unwrap();
    open().saved.unwrap().maps.remove(0).1
}

#[cfg(test)]
mod tests;
