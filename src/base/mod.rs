//! Small things that every module needs: time, angles, ids, randomness and text.

mod aabb;
mod asset_folder;
mod color;
pub mod disk;
mod ease;
mod ids;
mod joint_weights;
mod material;
pub mod names;
mod periodic_task;
mod rng;
mod shared_toml;
mod short_text;
mod spring;
pub mod text;
mod time;
mod token_bucket;
pub mod trace;
mod view_angles;

pub use aabb::Aabb;
pub use asset_folder::{AssetFolder, fold_name, read_file};
pub use color::Srgb;
#[cfg(feature = "client")]
pub use color::luminance;
pub use disk::FileLock;
pub use ease::{catmull_rom, ease, ease_factor, move_toward, smoothstep};
pub use ids::{Guid, PlayerId};
pub use joint_weights::JointWeights;
pub use material::{AlphaMode, Material, MaterialTexture, WrapMode};
pub use periodic_task::PeriodicTask;
pub use rng::Rng;
pub use shared_toml::SharedTomlFile;
pub use short_text::ShortText;
pub(crate) use short_text::short_text;
pub use spring::{DampedSpring, SpringParams};
pub use time::{
    FixedTimestep, FractionalTick, TICK_SECONDS, TICKS_PER_SECOND, Tick, TimeOfDay,
    seconds_to_ticks,
};
pub use token_bucket::TokenBucket;
pub use view_angles::{ViewAngles, ViewDelta, wrap_degrees, yaw_rotation};

/// Property tests try the same cases on every run, unless `scripts/fuzz` gives them another seed.
#[cfg(test)]
pub fn seeded_cases(cases: u32) -> proptest::test_runner::Config {
    let seed = std::env::var("NIGHTGLASS_FUZZ_SEED").ok().and_then(|seed| seed.parse().ok());
    proptest::test_runner::Config {
        cases,
        rng_seed: proptest::test_runner::RngSeed::Fixed(seed.unwrap_or(27400)),
        failure_persistence: None,
        ..Default::default()
    }
}
