//! Reading the TOML files that people write, and finding all that is wrong with them in one go.
//!
//! A file becomes a tree of nodes, which serde reads. Serde stops at the first mistake, so that is
//! noted and mended in the tree, and it reads again. Checks then run on the mended value.

mod deserializer;
mod file;
mod node;
mod problems;
mod recovery;
mod source;

pub use file::DataFile;
pub use problems::{AlreadyReported, DataProblem, ProblemCollector};
pub use source::{ContentFiles, ContentSource, DataFilesById};
