//! Which of `world.wgsl`'s forms draws a painted mesh. Each instance gets the cheapest that leaves
//! out nothing which could show on it, so they give the same picture. Only round a scope
//! is anything given up.

use strum::{EnumCount, VariantArray};

use super::cascades::CascadedShadowMaps;
use super::mesh_registry::MeshCluster;
use super::{DebugView, MeshMaterial, RenderView, ShadingModel, Size};
use crate::base::Aabb;
use crate::settings::{AmbientOcclusionMode, GraphicsSettings};

/// The ground's patches have faded where a pixel spans this many metres. `world.wgsl` has it too.
const PATCHES_END: f32 = 0.07;
/// In metres. `ssao.wgsl` has faded it out by then.
pub const SSAO_RANGE: f32 = 45.0;

/// In the order that they are drawn, which is roughly from near to far.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, EnumCount, VariantArray)]
pub enum ShaderVariant {
    /// Sun shadows and ambient occlusion.
    Shadowed,
    /// Also the ground's patches.
    Ground,
    /// Those two with harder shadows, for round a raised scope.
    Peripheral,
    GroundPeripheral,
    /// The first two, with a scope's own cascade.
    Focused,
    GroundFocused,
    /// Also every material, heat, and the view's first light.
    OneLight,
    /// Also any other lights.
    ManyLights,
    /// Lit at its corners alone.
    VertexLit,
    /// The same, with shadows, lamps and every material there: for a raised scope, whose faces are a texel or two across.
    VertexLitFull,
    /// `Plain`, with every material and heat.
    VertexLitSpecial,
}

impl ShaderVariant {
    /// For what the player is not looking at.
    pub fn peripheral(self) -> Self {
        match self {
            Self::Shadowed | Self::Focused => Self::Peripheral,
            Self::Ground | Self::GroundFocused => Self::GroundPeripheral,
            Self::Peripheral
            | Self::GroundPeripheral
            | Self::OneLight
            | Self::ManyLights
            | Self::VertexLit
            | Self::VertexLitFull
            | Self::VertexLitSpecial => self,
        }
    }
}

/// What decides it for one view.
pub struct ShaderVariantSelector<'a> {
    view: &'a RenderView,
    cascades: &'a CascadedShadowMaps,
    ssao_range: f32,
    /// The depth at which the ground's patches end.
    patch_depth: f32,
    shows_cascades: bool,
    has_focus: bool,
}

impl<'a> ShaderVariantSelector<'a> {
    pub fn new(
        view: &'a RenderView,
        size: Size,
        cascades: &'a CascadedShadowMaps,
        graphics: &GraphicsSettings,
        debug_view: DebugView,
    ) -> Self {
        let has_ssao = graphics.occlusion == AmbientOcclusionMode::ScreenSpace;
        Self {
            view,
            cascades,
            ssao_range: if has_ssao { SSAO_RANGE } else { 0.0 },
            patch_depth: PATCHES_END * size[1] as f32 / (2.0 * view.tan_half_fov),
            shows_cascades: debug_view == DebugView::Cascades,
            has_focus: true,
        }
    }

    /// The gun has no ambient occlusion, and is always in the nearest cascade.
    #[must_use]
    pub fn for_viewmodel(self) -> Self {
        Self { ssao_range: 0.0, has_focus: false, ..self }
    }

    /// `depth` is its least, and `lights` are those that reach it.
    pub fn select(
        &self,
        cluster: &MeshCluster,
        bounds: Aabb,
        depth: f32,
        light_mask: u32,
    ) -> ShaderVariant {
        // Other materials have one pipeline, or two that differ only in whether they have lights.
        if cluster.material != MeshMaterial::VertexColored {
            return if light_mask == 0 {
                ShaderVariant::VertexLit
            } else {
                ShaderVariant::ManyLights
            };
        }
        let shows_heat = self.view.lighting.shows_heat;
        if light_mask != 0 && !shows_heat {
            return if light_mask == 1 {
                ShaderVariant::OneLight
            } else {
                ShaderVariant::ManyLights
            };
        }

        let has = |model: ShadingModel| cluster.shading_models.contains(model);
        let is_special = shows_heat || has(ShadingModel::Cloud) || has(ShadingModel::Unlit);
        let is_patched = has(ShadingModel::Ground) && depth < self.patch_depth;
        let is_focused = self.has_focus && self.cascades.focus_covers(bounds);
        let is_shadowed = self.shows_cascades
            || bounds.distance(self.view.position) < self.ssao_range
            || (!shows_heat && self.cascades.covers(bounds));
        if is_special && (is_patched || is_shadowed || is_focused) {
            ShaderVariant::OneLight
        } else if is_special {
            ShaderVariant::VertexLitSpecial
        } else if is_focused && is_patched {
            ShaderVariant::GroundFocused
        } else if is_focused {
            ShaderVariant::Focused
        } else if is_patched {
            ShaderVariant::Ground
        } else if is_shadowed {
            ShaderVariant::Shadowed
        } else {
            ShaderVariant::VertexLit
        }
    }
}
