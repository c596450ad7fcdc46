//! Frustum culling, and the bounds and occluders that it shares with occlusion culling.
//!
//! A `Frustum` rejects whole blocks and cells of the `CullGrid` first, and then single instances.

mod bounding_volume;
mod filter;
mod frustum;
mod grid;
mod occluder;

pub use bounding_volume::{BoundedInstance, BoundingVolume};
pub use filter::{EntityFilter, MeshFilter, ViewFilter};
pub use frustum::Frustum;
pub use grid::{CullGrid, CullGridNode};
pub use occluder::OccluderTriangle;
