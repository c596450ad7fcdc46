//! Goes through a view from near to far, and skips what is hidden.
//!
//! Each thing that shows adds its large triangles to the `CoverageBuffer`, but only once the walk has
//! passed their far ends. All that is covered is therefore nearer than what is being tested, and no
//! depth has to be kept. Nothing comes from an earlier frame, so nothing appears late.

mod coverage;
mod culler;
mod depth_buckets;
mod projector;

pub use coverage::CircleSide;
pub use culler::{OcclusionBudget, OcclusionCuller};

#[cfg(test)]
mod tests;
