//! Frustum culling, and the bounds and occluders that it shares with occlusion culling.
//!
//! A `Frustum` rejects whole blocks and cells of the `CullGrid` first, and then single instances.

mod bounding_volume;
mod frustum;
mod grid;
mod occluder;

pub use bounding_volume::{BoundedInstance, BoundingVolume};
pub use frustum::Frustum;
pub use grid::{CullGrid, CullGridNode};
pub use occluder::OccluderTriangle;
