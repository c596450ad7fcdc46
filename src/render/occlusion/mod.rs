//! Software occlusion culling, with a one-bit coverage buffer.
//!
//! A view is traversed from near to far. Each visible cluster rasterises its large triangles into
//! the `CoverageBuffer`, but only once the traversal has passed their far ends. Everything covered
//! is therefore nearer than what is being tested, and no depth has to be stored. Nothing comes from
//! an earlier frame, so nothing appears late.

mod coverage;
mod culler;
mod depth_buckets;
mod projector;

pub use coverage::CircleSide;
pub use culler::{OcclusionBudget, OcclusionCuller};

#[cfg(test)]
mod tests;
