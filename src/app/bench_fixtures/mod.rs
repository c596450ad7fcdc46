//! The worlds and frames that `benches/` times.

#[cfg(feature = "bench")]
pub mod building;
pub mod frame;
#[cfg(feature = "bench")]
pub mod saving;
