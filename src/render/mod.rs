//! The renderer. It knows meshes, lights and views, and nothing of guns.
//!
//! `StaticScene` is loaded once. Each `Frame` is then declared as a graph of passes, planned, and
//! executed. `passes/mod.rs` is the place to start reading.

mod adapters;
mod batches;
mod bindings;
mod cascades;
mod cull;
mod debug_view;
#[cfg(any(feature = "bench", test))]
mod dry_run;
mod dynamic_buffer;
mod frame;
mod gpu;
mod gpu_meshes;
mod gpu_timer;
mod graph;
mod instances;
mod lights;
mod materials;
mod mesh;
mod mesh_registry;
mod occlusion;
mod offscreen;
mod passes;
mod pipeline_builder;
mod pipelines;
mod planner;
mod renderer;
#[cfg(test)]
mod shader_translation;
mod shader_variant;
mod shaders;
mod simplify;
mod static_batch;
mod surface;
mod texture;
mod ui;
mod uniforms;
mod vertex;
mod view;
mod viewport;
mod viewport_texture;
mod warmup;

pub use adapters::AdapterCandidate;
pub use debug_view::DebugView;
#[cfg(any(feature = "bench", test))]
pub use dry_run::RenderDryRun;
pub use frame::{
    EffectSprite, EyepieceLens, Frame, HallucinationEffect, PunctualLight, ScopeEffect,
    ScopeRendering, SpriteShape, UiDrawData, ViewmodelLayer,
};
pub use gpu::{Gpu, GpuFailure, open_first_working};
pub use gpu_timer::GpuQueryLevel;
pub use mesh::{
    LodRange, Mesh, MeshGeometry, MeshId, MeshInstance, MeshLod, MeshMaterial, StaticScene,
};
pub use offscreen::OffscreenTarget;
pub use renderer::Renderer;
pub use static_batch::StaticBatch;
pub use surface::WindowSurface;
pub use vertex::{MeshVertex, ShadingModel};
pub use view::{EnvironmentLighting, ImageIntensifier, RenderView};

/// Width and height in pixels.
pub type Size = [u32; 2];
