//! What the renderer is set to, once the settings have been fitted to the adapter.

use super::{DebugView, Gpu, ViewportFrame};
use crate::settings::{GraphicsSettings, StrategySetting};

/// The kind of adapter that the renderer draws for. Either can run on any adapter.
///
/// | | `Gpu` | `Software` |
/// |---|---|---|
/// | Culling and LOD | In compute, with indirect draws | On the CPU, with occlusion culling |
/// | Mesh shaders | One, with every feature | The cheapest that suits each instance |
/// | Texture filtering | Anisotropic | Trilinear |
/// | Timestamps | Two for each pass | One between passes |
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "snake_case")]
pub enum Strategy {
    Gpu,
    Software,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RenderOptions {
    /// The player's settings, with fallbacks for what the adapter lacks.
    pub graphics: GraphicsSettings,
    pub strategy: Strategy,
    /// Without this, `Strategy::Gpu` culls on the CPU, and rasterises only the largest occluders.
    pub can_draw_indirect: bool,
    pub thumbnail_samples: u32,
    pub debug_view: DebugView,
}

impl RenderOptions {
    pub(super) fn for_viewport(self, viewport: &ViewportFrame) -> Self {
        Self { graphics: viewport.own_graphics().unwrap_or(self.graphics), ..self }
    }

    pub fn new(
        gpu: &Gpu,
        graphics: GraphicsSettings,
        strategy: StrategySetting,
        debug_view: DebugView,
    ) -> Self {
        let strategy = match strategy {
            StrategySetting::Auto if gpu.is_software => Strategy::Software,
            StrategySetting::Auto | StrategySetting::Gpu => Strategy::Gpu,
            StrategySetting::Software => Strategy::Software,
        };
        Self {
            graphics: graphics.with_fallbacks(gpu.supports_msaa),
            strategy,
            can_draw_indirect: gpu.supports_indirect_draws,
            thumbnail_samples: if gpu.supports_msaa { 4 } else { 1 },
            debug_view,
        }
    }
}
