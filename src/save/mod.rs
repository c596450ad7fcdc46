//! Worlds on disk, their backups, and wardrobe files. `docs/worlds.md` has the formats.
//!
//! A save passes down these modules: `thread` takes it off the tick, `world_file` stages it, `records`
//! and `values` turn it into `rows` of JSON, and `database` commits those to SQLite.

pub mod backups;
mod clothing;
mod database;
mod files;
mod legacy;
mod records;
mod retention;
mod rows;
mod thread;
mod time;
mod values;
mod world_file;

pub use clothing::{ClothingFile, ClothingItemId};
pub use database::{WorldSummary, check};
pub use files::delete;
pub use records::{PluginStoreChanges, PluginStoreValues, SaveBatch};
pub use thread::{SaveJobHandle, SaveThread};
pub use time::SaveTime;
pub use world_file::WorldFileHandle;

#[cfg(test)]
pub mod tests;
