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

use crate::sim::{MapRecord, Mode};

/// All that a world's file holds.
#[derive(Clone, Debug, PartialEq)]
pub struct Saved {
    pub seed: u64,
    /// Of each mode that has been played, the latest last.
    pub maps: Vec<(Mode, MapRecord)>,
}

impl Saved {
    pub fn map(&mut self, mode: Mode) -> Option<&mut MapRecord> {
        self.maps.iter_mut().find(|(it, _)| *it == mode).map(|(_, map)| map)
    }

    pub fn last_mode(&self) -> Option<Mode> {
        self.maps.last().map(|(mode, _)| *mode)
    }

    pub fn update(&mut self, mode: Mode, map: MapRecord) {
        self.maps.retain(|(it, _)| *it != mode);
        self.maps.push((mode, map));
    }
}

/// What is left of `map` after saving and loading it.
#[cfg(test)]
pub fn through_a_file(mode: Mode, map: MapRecord) -> MapRecord {
    let dir = tempfile::tempdir().unwrap();
    let open = || WorldFile::open(&dir.path().join("a")).unwrap();
    open().file.write(&Saved { seed: 0, maps: vec![(mode, map)] }).unwrap();
    open().saved.unwrap().maps.remove(0).1
}

#[cfg(test)]
mod tests;
