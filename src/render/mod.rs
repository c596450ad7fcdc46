//! The renderer. It knows meshes, lights and views, and nothing of guns.
//!
//! `Scenery` is loaded once. Each `Frame` is then declared as a graph of passes, planned, and
//! executed. `passes/mod.rs` is the place to start reading.

mod adapters;
mod batches;
mod bindings;
mod canvas;
mod cascades;
mod cull;
mod diagnosis;
#[cfg(any(feature = "bench", test))]
mod dry_run;
mod fixture;
mod frame;
mod gpu;
mod graph;
mod instances;
mod interface;
mod lights;
mod mesh;
mod pane;
mod passes;
mod pipelines;
mod planner;
mod reduce;
mod rehearsal;
mod renderer;
mod shaders;
mod shading;
mod skins;
mod stock;
mod store;
mod surface;
mod timer;
#[cfg(test)]
mod translation;
mod uniforms;
mod vertex;
mod workshop;

pub use adapters::{Candidate, first_working};
pub use canvas::Canvas;
pub use diagnosis::Diagnosis;
#[cfg(any(feature = "bench", test))]
pub use dry_run::DryRun;
pub use fixture::Fixture;
pub use frame::{
    Frame, Hallucination, Intensifier, Lens, Light, Lighting, Overlay, Placed, Scope, ScopeDrawing,
    Sprite, SpriteShape, View, Viewmodel,
};
pub use gpu::{Gpu, GpuFailure};
pub use mesh::{Geometry, Level, Mesh, MeshId, Reach, Scenery, Style};
pub use renderer::Renderer;
pub use surface::Surface;
pub use timer::Scrutiny;
pub use vertex::{Material, Vertex};

/// Width and height in pixels.
pub type Size = [u32; 2];
