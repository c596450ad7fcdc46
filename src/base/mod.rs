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

pub use allowance::Allowance;
pub use bounds::Bounds;
pub use chore::Chore;
pub use color::Srgb;
pub use disk::Lock;
pub use ease::{ease, ease_share, move_toward, smoothstep, spline};
pub use folder::{Folder, folded, read_file};
pub use ids::{Guid, PlayerId};
pub use ledger::Ledger;
pub use look::{Look, Turn, heading, shortest_turn};
pub use rng::Rng;
pub use skin::{Alpha, Skin, Texture, Wrap};
pub use spring::{Spring, SpringRates};
pub use time::{FineTick, FixedStep, TICK_SECONDS, TICKS_PER_SECOND, Tick, TimeOfDay, ticks_in};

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
