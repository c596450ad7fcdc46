//! The renderer. It knows meshes, lights and views, and nothing of guns.
//!
//! `StaticScene` is loaded once. Each `Frame` is then declared as a graph of passes, planned, and
//! executed. `passes/mod.rs` is the place to start reading.

mod adapters;
mod batches;
mod cascades;
mod cull;
mod debug_view;
#[cfg(any(feature = "bench", test))]
mod dry_run;
mod entities;
mod environment;
mod frame;
mod gpu;
mod gpu_scene;
mod gpu_timer;
mod graph;
mod instances;
mod lamp_shadows;
mod light_volumes;
mod lights;
mod materials;
mod mesh;
mod mesh_draws;
mod mesh_pipeline;
mod mesh_registry;
mod mipmaps;
mod occlusion;
mod offscreen;
mod options;
mod passes;
mod picking;
mod planner;
mod renderer;
mod scene_culler;
mod shader;
mod shader_features;
mod simplify;
mod skinning;
mod static_batch;
mod surface;
mod temporal;
mod texture;
mod thumbnails;
mod ui_textures;
mod vertex;
mod vertex_layout;
mod view;
mod view_uniform;

pub use adapters::AdapterCandidate;
pub use debug_view::DebugView;
#[cfg(any(feature = "bench", test))]
pub use dry_run::RenderDryRun;
pub use entities::{Entities, EntityId};
pub use environment::{
    CLOUD_BASE, CloudLayer, EnvironmentLighting, Fog, SKY_RINGS, SkyRadiance, SkyRing,
};
pub use frame::{
    ComparisonSide, EffectSprite, EyepieceLens, Frame, HallucinationEffect, LightBeam,
    LightMobility, PunctualLight, ScopeEffect, ScopeGlass, ScopeRendering, SpriteShape, UiDrawData,
    ViewmodelLayer, ViewportFrame,
};
pub use gpu::{Gpu, GpuFailure, open_first_working};
pub use gpu_timer::GpuQueryLevel;
pub use light_volumes::{
    LightGrid, LightVolume, LightVolumeId, MAX_LIGHT_GRID, MAX_LIGHT_GRIDS, MAX_LIGHT_VOLUMES,
};
pub use mesh::{
    LodExtras, LodRange, Mesh, MeshGeometry, MeshId, MeshInstance, MeshLod, MeshMaterial,
    StaticScene,
};
pub use offscreen::OffscreenTarget;
pub use options::{RenderOptions, Strategy};
pub use passes::{FrameInspection, SnapshotRequest};
pub use renderer::Renderer;
pub use skinning::SkinPose;
pub use static_batch::StaticBatch;
pub use surface::WindowSurface;
pub use thumbnails::{ThumbnailCamera, Thumbnails};
pub use vertex::{MAX_BEND, MeshVertex, ShadingModel, VertexSinking, WindSway};
pub use view::{Glint, ImageIntensifier, RenderView, ThermalSensor};

/// Width and height in pixels.
pub type Size = [u32; 2];
