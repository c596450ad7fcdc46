//! The worlds and frames that `benches/` times.

#[cfg(feature = "bench")]
pub mod building;
#[cfg(any(feature = "bench", all(test, feature = "client")))]
pub mod frame;
#[cfg(feature = "bench")]
pub mod saving;
