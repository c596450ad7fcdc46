//! Nightglass: a survival shooter about optics. `docs/architecture.md` maps the modules.

#![cfg_attr(
    not(feature = "client"),
    expect(
        dead_code,
        unused_imports,
        reason = "models, sounds and the like serve only the client"
    )
)]

mod app;
#[cfg(feature = "client")]
mod audio;
mod base;
mod camera;
mod cli;
mod client;
mod console;
mod content;
mod input;
mod net;
mod profile;
#[cfg(feature = "client")]
mod render;
mod save;
#[cfg(feature = "client")]
mod scene;
mod server;
mod settings;
mod sim;
#[cfg(feature = "client")]
mod ui;

#[cfg(feature = "bench")]
#[doc(hidden)]
pub use app::bench_fixtures::{building::BuildingBench, frame::FrameBench, saving::SavingBench};
pub use cli::main;
#[cfg(feature = "bench")]
#[doc(hidden)]
pub use sim::MovementBenchmark;
