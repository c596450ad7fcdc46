//! Small things that every module needs: time, angles, ids, randomness and text.

mod allowance;
mod bounds;
mod chore;
mod color;
pub mod disk;
mod ease;
mod folder;
mod ids;
mod ledger;
mod look;
pub mod names;
mod rng;
mod skin;
mod spring;
pub mod text;
mod time;

pub use allowance::TokenBucket;
pub use bounds::Aabb;
pub use chore::PeriodicTask;
pub use color::Srgb;
pub use disk::FileLock;
pub use ease::{catmull_rom, ease, ease_factor, move_toward, smoothstep};
pub use folder::{AssetFolder, fold_name, read_file};
pub use ids::{Guid, PlayerId};
pub use ledger::SharedTomlFile;
pub use look::{ViewAngles, ViewDelta, wrap_degrees, yaw_rotation};
pub use rng::Rng;
pub use skin::{AlphaMode, Material, MaterialTexture, WrapMode};
pub use spring::{DampedSpring, SpringParams};
pub use time::{
    FixedTimestep, FractionalTick, TICK_SECONDS, TICKS_PER_SECOND, Tick, TimeOfDay,
    seconds_to_ticks,
};

/// Property tests try the same cases on every run, unless `scripts/fuzz` gives them another seed.
#[cfg(test)]
pub fn seeded_cases(cases: u32) -> proptest::test_runner::Config {
    let seed = std::env::var("NIGHTGLASS_FUZZ_SEED").ok().and_then(|it| it.parse().ok());
    proptest::test_runner::Config {
        cases,
        rng_seed: proptest::test_runner::RngSeed::Fixed(seed.unwrap_or(27400)),
        failure_persistence: None,
        ..Default::default()
    }
}
