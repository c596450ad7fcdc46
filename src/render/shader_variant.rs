//! Selects the variant of `world.wgsl` that draws a vertex-coloured mesh.
//!
//! Each instance gets the cheapest variant that has every feature which could show on it, so the
//! image is the same. Quality is given up only around a scope.

use strum::{EnumCount, VariantArray};

use super::cascades::CascadedShadowMaps;
use super::mesh_registry::MeshCluster;
use super::{DebugView, MeshMaterial, RenderView, ShadingModel, Size};
use crate::base::Aabb;
use crate::settings::{AmbientOcclusionMode, GraphicsSettings};

/// The ground's patches have faded where a pixel spans this many metres. `world.wgsl` has it too.
const PATCHES_END: f32 = 0.07;
/// `ssao.wgsl` has faded the effect out by this many metres.
pub const SSAO_RANGE: f32 = 45.0;

/// The variants are in draw order, which is roughly from near to far.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, EnumCount, VariantArray)]
pub enum ShaderVariant {
    /// Has per-pixel sun shadows and SSAO.
    Shadowed,
    /// Adds the ground's patches to `Shadowed`.
    Ground,
    /// The peripheral variants have hard shadows, for the view around a raised scope.
    Peripheral,
    GroundPeripheral,
    /// The focused variants also sample a scope's focus cascade.
    Focused,
    GroundFocused,
    /// Has all shading models, thermal views, and the view's first punctual light.
    OneLight,
    /// Adds the other punctual lights to `OneLight`.
    ManyLights,
    /// Has per-vertex sun and sky light only.
    VertexLit,
    /// Has everything per vertex, including shadows. It is for the viewmodel of a raised scope,
    /// whose faces are a shadow texel or two across.
    VertexLitFull,
    /// Adds all shading models and thermal views to `VertexLit`.
    VertexLitSpecial,
}

impl ShaderVariant {
    /// Returns the cheaper variant for a view that the player is not looking at.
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

/// Selects shader variants for the instances of one view.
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

    /// The gun has no SSAO, and is always in the nearest cascade.
    #[must_use]
    pub fn for_viewmodel(self) -> Self {
        Self { ssao_range: 0.0, has_focus: false, ..self }
    }

    /// `depth` is the cluster's nearest view depth, and `light_mask` has the lights that reach it.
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
