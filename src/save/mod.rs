//! Worlds on disk, their backups, and wardrobe files. `docs/worlds.md` has the formats.

mod archive;
pub mod backups;
mod clothing;
mod database;
mod file;
mod files;
mod legacy;
mod records;
mod retention;
mod rows;
mod time;
mod values;

pub use archive::{SaveJobHandle, SaveThread};
pub use clothing::{ClothingFile, ClothingItemId};
pub use database::{WorldSummary, check};
pub use file::WorldFile;
pub use files::delete;
pub use records::{PluginStoreChanges, PluginStoreValues, SaveBatch};
pub use time::SaveTime;

#[cfg(test)]
pub mod tests;
