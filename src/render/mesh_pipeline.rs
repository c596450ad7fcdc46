//! The pipelines that draw meshes. Each is a program and a few switches, which follow from the
//! settings, the material and the instance's features.

use super::mesh::DrawState;
use super::shader::{BlendMode, DepthMode, PipelineDesc, Program, VertexInput};
use super::shader_features::ShaderFeatures;
use super::{DebugView, LodExtras, MeshMaterial, RenderOptions};
use crate::settings::{LampShadowQuality, LightingMode, ShadowQuality};

const GEOMETRY_SWITCHES: &[&str] =
    &["INDIRECT", "SKINNED", "TEXTURED", "MASKED", "MOTION", "LUSH", "SHOWS_LODS", "FOR_LAMP"];
const LIT_SWITCHES: &[&str] = &[
    "INDIRECT",
    "SKINNED",
    "TEXTURED",
    "MASKED",
    "BLENDED",
    "MOTION",
    "LUSH",
    "SPECIAL",
    "PATCHES",
    "SHADOWS",
    "SOFT_SHADOWS",
    "THIRD_CASCADE",
    "FOURTH_CASCADE",
    "FOCUS_CASCADE",
    "SSAO",
    "INDOOR",
    "INDOOR_PER_PIXEL",
    "REFLECTION",
    "DEEP_SEA",
    "NEAREST_LIGHT",
    "CLUSTERED_LIGHTS",
    "FILTERED_LAMPS",
    "SHOWS_LODS",
    "SHOWS_CASCADES",
    "SHOWS_OVERDRAW",
];

static PIXEL_LIT: Program = Program::new("mesh_pixel_lit").with_switches(LIT_SWITCHES);
static VERTEX_LIT: Program = Program::new("mesh_vertex_lit").with_switches(LIT_SWITCHES);
static WATER: Program = Program::new("water").with_switches(LIT_SWITCHES);
static DEPTH: Program =
    Program::new("mesh_depth").without_fragment().with_switches(GEOMETRY_SWITCHES);
static MASKED_DEPTH: Program = Program::new("mesh_depth").with_switches(GEOMETRY_SWITCHES);
static THUMBNAIL: Program = Program::new("thumbnail").with_switches(GEOMETRY_SWITCHES);

/// What a pass does with its meshes.
#[derive(Clone, Copy)]
pub enum MeshShading {
    Depth,
    /// This is biased toward the lamp, and leaves out flames and bulbs.
    LampDepth,
    Lit(LitShading),
    /// Every mesh gets the cheapest shader.
    Reflection(LitShading),
    Thumbnail,
}

/// What a lit pass has, beyond what the settings say.
#[derive(Clone, Copy)]
pub struct LitShading {
    pub options: RenderOptions,
    /// The pass has a second target, for motion vectors.
    pub has_motion: bool,
    pub has_ssao: bool,
    pub has_reflection: bool,
    /// The view looks through a scope. It samples the focus cascade, and since shadow texels look
    /// large in it, filters them on any tier.
    pub is_focused: bool,
}

impl MeshShading {
    pub fn pipeline(
        self,
        DrawState { material, is_skinned }: DrawState,
        features: ShaderFeatures,
        is_indirect: bool,
    ) -> PipelineDesc {
        let is_masked = matches!(material, MeshMaterial::Masked(_));
        let (desc, is_textured) = match self {
            Self::Depth | Self::LampDepth => {
                let program = if is_masked { &MASKED_DEPTH } else { &DEPTH };
                (program.pipeline().with("FOR_LAMP", matches!(self, Self::LampDepth)), is_masked)
            }
            Self::Reflection(lit) => {
                (lit.pipeline(material, ShaderFeatures::NONE), material.id().is_some())
            }
            Self::Thumbnail => (THUMBNAIL.pipeline(), material.id().is_some()),
            Self::Lit(lit) => (lit.pipeline(material, features), material.id().is_some()),
        };
        let depth = match (self, material) {
            (Self::Lit(_), MeshMaterial::Blended(_)) => DepthMode::Test,
            (Self::LampDepth, _) => DepthMode::WriteBiased,
            (Self::Depth | Self::Lit(_) | Self::Reflection(_) | Self::Thumbnail, _) => {
                DepthMode::Write
            }
        };
        let may_be_lush = match self {
            Self::Depth => true,
            Self::Lit(lit) => lit.options.graphics.detail >= LodExtras::MIN_LUSH_DETAIL,
            Self::LampDepth | Self::Reflection(_) | Self::Thumbnail => false,
        };
        desc.with("INDIRECT", is_indirect)
            .with("SKINNED", is_skinned)
            .with("LUSH", may_be_lush && !is_skinned)
            .with("TEXTURED", is_textured)
            .with("MASKED", is_masked)
            .with_input(VertexInput::Meshes { is_indirect, is_textured, is_skinned })
            .with_depth(depth)
    }
}

impl LitShading {
    /// Describes a pass that is lit at its vertices, and has nothing more.
    pub fn plain(mut options: RenderOptions) -> Self {
        options.graphics.lighting = LightingMode::Vertex;
        Self {
            options,
            has_motion: false,
            has_ssao: false,
            has_reflection: false,
            is_focused: false,
        }
    }

    fn pipeline(&self, material: MeshMaterial, features: ShaderFeatures) -> PipelineDesc {
        use ShaderFeatures as Features;
        let RenderOptions { graphics, debug_view, .. } = self.options;
        let has = |feature: Features| features.contains(feature);
        let desc = match (material, graphics.lighting) {
            (MeshMaterial::Water(_) | MeshMaterial::DeepSea(_), _) => {
                // Water hides its bed, so its motion replaces the bed's.
                WATER
                    .pipeline()
                    .with_blend(0, BlendMode::Over)
                    .with("REFLECTION", self.has_reflection)
                    .with("DEEP_SEA", matches!(material, MeshMaterial::DeepSea(_)))
            }
            (MeshMaterial::VertexColored, LightingMode::Vertex) => VERTEX_LIT.pipeline(),
            (MeshMaterial::Blended(_), _) => PIXEL_LIT.pipeline().blended().with("BLENDED", true),
            (
                MeshMaterial::VertexColored | MeshMaterial::Textured(_) | MeshMaterial::Masked(_),
                _,
            ) => PIXEL_LIT.pipeline(),
        };
        let cascades =
            if has(Features::SHADOWS) { graphics.shadows.cascade_distances().len() } else { 0 };
        let is_soft = self.is_focused || graphics.shadows != ShadowQuality::Medium;
        let has_focus = self.is_focused && has(Features::FOCUS_CASCADE);
        let has_pixel_indoors = has(Features::INDOOR)
            && desc.program == &PIXEL_LIT
            && graphics.indoor_light == LightingMode::Pixel;
        self.finish(desc)
            .with("INDOOR", has(Features::INDOOR))
            .with("INDOOR_PER_PIXEL", has_pixel_indoors)
            .with("SPECIAL", has(Features::SPECIAL))
            .with("PATCHES", has(Features::PATCHES))
            .with("SHADOWS", cascades > 0)
            .with("SOFT_SHADOWS", cascades > 0 && is_soft)
            .with("THIRD_CASCADE", cascades >= 3)
            .with("FOURTH_CASCADE", cascades >= 4)
            .with("FOCUS_CASCADE", cascades > 0 && has_focus)
            .with("SSAO", self.has_ssao && has(Features::SHADOWS))
            .with("NEAREST_LIGHT", has(Features::NEAREST_LIGHT))
            .with("CLUSTERED_LIGHTS", has(Features::CLUSTERED_LIGHTS))
            .with("FILTERED_LAMPS", graphics.lamp_shadows != LampShadowQuality::Walls)
            .with("SHOWS_LODS", debug_view == DebugView::Levels)
            .with("SHOWS_CASCADES", debug_view == DebugView::Cascades)
    }

    /// Sets the switches that every program of a lit pass has, meshes or not.
    pub fn finish(&self, desc: PipelineDesc) -> PipelineDesc {
        let shows_overdraw = self.options.debug_view == DebugView::Overdraw;
        let desc = desc.with("MOTION", self.has_motion).with("SHOWS_OVERDRAW", shows_overdraw);
        // Premultiplied blending with no alpha is additive.
        if shows_overdraw { desc.blended() } else { desc }
    }
}
