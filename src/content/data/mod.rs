//! Reads hand-written TOML files, and finds all of their problems in one run.
//!
//! A file is parsed into a tree of nodes, from which serde deserializes. Serde stops at the first
//! error, so that error is reported and repaired in the tree, and serde runs again. Range and
//! reference checks then run on the repaired value.

mod content_files;
mod deserializer;
mod digest;
mod file;
mod node;
mod problems;
mod recovery;
mod source;

pub use content_files::{ContentFiles, DataFilesById, apply_overrides, build_each};
pub use digest::digest;
pub use file::SpannedTomlFile;
pub use problems::{AlreadyReported, DataProblem, ProblemCollector};
pub use source::ContentSource;

/// The serde default for a multiplier.
pub fn default_factor() -> f32 {
    1.0
}
