//! What is measured of one frame.

use serde::{Deserialize, Serialize};
use strum::{EnumCount, IntoStaticStr, VariantArray};

use super::{CpuStageTimes, FrameView, ThreadSpan};

/// One pass of one frame, or its mean over many.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct PassSample {
    pub name: &'static str,
    pub size: [u32; 2],
    /// When the pass began, counted from the start of the frame's work on the GPU.
    #[serde(skip)]
    pub gpu_start_ms: f32,
    /// This is `None` if the adapter gave no timestamps.
    pub gpu_ms: Option<f32>,
    /// The time to cull for the pass and record it.
    pub cpu_ms: f32,
    pub draws: u32,
    pub triangles: u32,
    /// This is `None` if the adapter does not count invocations, or was not asked to.
    pub invocations: Option<ShaderInvocations>,
}

/// All the unseen passes that warm pipelines up are added together under this name.
pub const WARMUP_PASS: &str = "warmup";

/// How often each shader ran.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ShaderInvocations {
    pub vertex: u64,
    pub fragment: u64,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct FrameSample {
    /// The time from the start of this frame to the start of the next.
    pub frame_ms: f32,
    pub stages: CpuStageTimes,
    /// How long the system really ran the thread during the stages of work, where it can tell.
    pub running_ms: Option<f32>,
    pub spans: Vec<ThreadSpan>,
    /// The GPU time comes from the frame's own timestamps, so it includes the gaps between passes.
    pub gpu_ms: Option<f32>,
    pub passes: Vec<PassSample>,
    pub triangles: TriangleCounts,
    pub events: FrameEvents,
    /// A glTF file that is drawn alone has no view that a script could put back.
    pub view: Option<FrameView>,
}

impl FrameSample {
    /// The time that the CPU worked, without the time that it waited.
    pub fn cpu_ms(&self) -> f32 {
        self.stages.iter().filter(|(stage, _)| !stage.is_waiting()).map(|(_, ms)| ms).sum()
    }

    pub fn pass(&self, name: &str) -> Option<&PassSample> {
        self.passes.iter().find(|pass| pass.name == name)
    }

    /// In a window, a frame learns its length from the next, and the spans that ended between the two.
    pub fn end_at(&mut self, next: &mut Self) {
        self.frame_ms = next.frame_ms;
        for span in next.spans.extract_if(.., |span| span.end_ms() <= 0.0) {
            self.spans.push(ThreadSpan { start_ms: span.start_ms + self.frame_ms, ..span });
        }
    }

    /// Returns a blank sample whose lists keep their memory.
    #[must_use]
    pub fn emptied(self) -> Self {
        let Self { mut spans, mut passes, .. } = self;
        spans.clear();
        passes.clear();
        Self { spans, passes, ..Self::default() }
    }
}

/// What the renderer did in a frame that it does not do in every one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct FrameEvents {
    /// The frame made its render targets afresh.
    pub rebuild: Option<RebuildReason>,
    pub pipelines_built: u32,
    /// Resources are textures, buffers and bind groups.
    pub resources_made: u32,
    /// Batches of built pieces and felled trees are counted as they come into the scene.
    pub batches_added: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RebuildReason {
    Loading,
    ShaderReload,
    /// The screen's size, its split or the render scale has changed.
    Resolution,
    Settings,
}

/// The categories by which the profiler counts triangles.
#[derive(Clone, Copy, Debug, PartialEq, Eq, EnumCount, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "snake_case")]
pub enum GeometryCategory {
    Terrain,
    Water,
    Trees,
    /// Grass, and all else that ends at some distance.
    Undergrowth,
    /// Buildings, rocks, bushes and imported models.
    Props,
    People,
    Gear,
    Clouds,
    Effects,
    /// Full-screen passes and the HUD.
    Screen,
}

/// The triangles in each category, over all of a frame's passes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct TriangleCounts([u32; GeometryCategory::COUNT]);

impl TriangleCounts {
    pub fn add(&mut self, kind: GeometryCategory, count: u32) {
        self.0[kind as usize] = self.0[kind as usize].saturating_add(count);
    }

    pub fn iter(self) -> impl Iterator<Item = (GeometryCategory, u32)> {
        GeometryCategory::VARIANTS.iter().copied().zip(self.0)
    }
}

/// The textures and buffers that the renderer holds on the GPU.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct GpuMemoryUsage {
    /// The textures in the frame graph's pool.
    pub targets: Vec<RenderTargetAllocation>,
    /// What the last frame's targets would take if none shared a texture.
    pub unshared_bytes: u64,
    pub scenery_bytes: u64,
    pub instance_bytes: u64,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct RenderTargetAllocation {
    /// The targets that shared this texture in the last frame. With none, it was idle.
    pub names: Vec<&'static str>,
    pub size: [u32; 2],
    pub bytes: u64,
}

impl GpuMemoryUsage {
    pub fn bytes(&self) -> u64 {
        let targets: u64 = self.targets.iter().map(|target| target.bytes).sum();
        targets + self.scenery_bytes + self.instance_bytes
    }
}

/// The tick times and traffic of one second.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct TickStats {
    /// This and `client_ms` are means for one tick.
    pub server_ms: f32,
    pub client_ms: f32,
    pub slowest_ms: f32,
    pub sent_bytes: u64,
    pub received_bytes: u64,
    /// How often the prediction has been corrected since the game began.
    pub corrections: u32,
}

/// How full one of the pools of effects is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct EffectPoolStats {
    pub name: &'static str,
    pub alive: usize,
    pub capacity: usize,
    /// How many effects were cut short to make room, since the game began.
    pub reused: u32,
}
