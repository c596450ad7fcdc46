//! The renderer. It knows meshes, lights and views, and nothing of guns.
//!
//! `StaticScene` is loaded once. Each `Frame` is then declared as a graph of passes, planned, and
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

pub use adapters::{AdapterCandidate, open_first_working};
pub use canvas::OffscreenTarget;
pub use diagnosis::DebugView;
#[cfg(any(feature = "bench", test))]
pub use dry_run::RenderDryRun;
pub use fixture::StaticBatch;
pub use frame::{
    EffectSprite, EnvironmentLighting, EyepieceLens, Frame, HallucinationEffect, ImageIntensifier,
    MeshInstance, PunctualLight, RenderView, ScopeEffect, ScopeRendering, SpriteShape, UiDrawData,
    ViewmodelLayer,
};
pub use gpu::{Gpu, GpuFailure};
pub use mesh::{LodRange, Mesh, MeshGeometry, MeshId, MeshLod, MeshMaterial, StaticScene};
pub use renderer::Renderer;
pub use surface::WindowSurface;
pub use timer::GpuQueryLevel;
pub use vertex::{MeshVertex, ShadingModel};

/// Width and height in pixels.
pub type Size = [u32; 2];
