//! All of the renderer's pipelines. They are built together: at load, when a graphics option
//! changes them, and on a shader reload.

use anyhow::{Result, bail};
use strum::VariantArray;
use wgpu::{RenderPipeline, TextureFormat};

use super::pipeline_builder::{
    DEPTH_ONLY, DepthMode, PipelineBuilder, PipelineDesc, PipelineOptions, VertexInput,
};
use super::shader_variant::ShaderVariant;
use super::texture::HDR_FORMAT;
use super::{DebugView, MeshMaterial};

/// The pipelines that draw the world at one sample count.
#[derive(Clone)]
pub struct WorldPipelines {
    /// This is indexed by `ShaderVariant`.
    vertex_colored: Vec<RenderPipeline>,
    textured: RenderPipeline,
    masked: RenderPipeline,
    water: RenderPipeline,
    water_with_lights: RenderPipeline,
    blended: RenderPipeline,
    pub surround: RenderPipeline,
    pub day_sky: RenderPipeline,
    pub night_sky: RenderPipeline,
    pub sprites: RenderPipeline,
}

impl WorldPipelines {
    pub fn for_mesh(&self, material: MeshMaterial, variant: ShaderVariant) -> &RenderPipeline {
        match material {
            MeshMaterial::VertexColored => &self.vertex_colored[variant as usize],
            MeshMaterial::Textured(_) => &self.textured,
            MeshMaterial::Masked(_) => &self.masked,
            MeshMaterial::Water(_) if variant == ShaderVariant::ManyLights => {
                &self.water_with_lights
            }
            MeshMaterial::Water(_) => &self.water,
            MeshMaterial::Blended(_) => &self.blended,
        }
    }
}

pub struct RenderPipelines {
    pub options: PipelineOptions,
    depth: RenderPipeline,
    masked_depth: RenderPipeline,
    pub clear_shadow_tiles: RenderPipeline,
    pub ssao: RenderPipeline,
    pub ssao_blur: RenderPipeline,
    pub main: WorldPipelines,
    /// The scope's texture is larger than the lens, so it needs no MSAA.
    pub scope: WorldPipelines,
    pub lens_mask: RenderPipeline,
    pub lens_glass: RenderPipeline,
    pub lens_rising: RenderPipeline,
    /// A fully raised scope has one pipeline for the middle of its lens, and one for the rim.
    pub lens_dual: [RenderPipeline; 2],
    pub lens_single: [RenderPipeline; 2],
    pub goggles_mask: RenderPipeline,
    pub zoom: RenderPipeline,
    pub zoom_blur: RenderPipeline,
    pub zoom_rising: RenderPipeline,
    pub zoom_surround: RenderPipeline,
    pub intensifier_glow: RenderPipeline,
    pub lens_intensifier: RenderPipeline,
    pub bloom: RenderPipeline,
    pub blur_horizontal: RenderPipeline,
    pub blur_vertical: RenderPipeline,
    pub tonemap: RenderPipeline,
    pub tonemap_intensified: RenderPipeline,
    pub fxaa: RenderPipeline,
    /// With a single scope, the first filters the area around the gun and the second copies the
    /// rest.
    pub fxaa_rings: [RenderPipeline; 2],
    pub rescale: RenderPipeline,
    pub hallucination: RenderPipeline,
    pub inspect: RenderPipeline,
    pub scope_overlay: RenderPipeline,
    pub ui: RenderPipeline,
}

impl RenderPipelines {
    /// An error leaves the device as it was, so the caller can keep its old pipelines.
    pub fn build(builder: &mut PipelineBuilder, screen: TextureFormat) -> Result<Self> {
        let errors = builder.device.push_error_scope(wgpu::ErrorFilter::Validation);
        let pipelines = Self::build_all(builder, screen);
        match pollster::block_on(errors.pop()) {
            Some(error) => bail!("a shader does not fit its pipeline: {error}"),
            None => pipelines,
        }
    }

    pub fn depth_for(&self, material: MeshMaterial) -> &RenderPipeline {
        if let MeshMaterial::Masked(_) = material { &self.masked_depth } else { &self.depth }
    }

    fn build_all(builder: &mut PipelineBuilder, screen: TextureFormat) -> Result<Self> {
        let samples = builder.options.samples;
        let scope = build_world_pipelines(builder, 1)?;
        let lens = PipelineDesc {
            depth: DepthMode::Write,
            samples,
            ..PipelineDesc::new("lens", HDR_FORMAT)
        }
        .with_vertex("ring");
        let depth = PipelineDesc {
            color: None,
            depth: DepthMode::Write,
            ..PipelineDesc::new("depth", HDR_FORMAT)
        };
        let zoom =
            PipelineDesc { shader: "zoom", depth: DepthMode::Test, ..lens }.with_vertex("vertex");
        let fxaa = PipelineDesc::new("fxaa", screen);
        Ok(Self {
            options: builder.options,
            depth: builder.build(PipelineDesc {
                input: VertexInput::Meshes,
                fragment: None,
                ..depth
            })?,
            masked_depth: builder.build(PipelineDesc {
                shader: "masked_depth",
                input: VertexInput::TexturedMeshes,
                ..depth
            })?,
            clear_shadow_tiles: builder.build(PipelineDesc {
                shader: "clear_tiles",
                fragment: None,
                depth: DepthMode::Replace,
                ..depth
            })?,
            ssao: builder.build(PipelineDesc::new("ssao", HDR_FORMAT))?,
            ssao_blur: builder
                .build(PipelineDesc::new("ssao", HDR_FORMAT).with_fragment("blur"))?,
            main: if samples == 1 {
                scope.clone()
            } else {
                build_world_pipelines(builder, samples)?
            },
            scope,
            lens_mask: builder.build(lens.with_fragment(DEPTH_ONLY))?,
            lens_glass: builder.build(lens.with_fragment("glass").blended())?,
            lens_rising: builder.build(lens.with_overrides(&["IS_RISING"]))?,
            goggles_mask: builder.build(
                PipelineDesc { shader: "surround_mask", ..lens }
                    .with_vertex("goggles")
                    .with_fragment(DEPTH_ONLY),
            )?,
            lens_dual: [builder.build(lens.with_overrides(&["IS_MIDDLE"]))?, builder.build(lens)?],
            lens_single: [
                builder.build(lens.with_overrides(&["IS_SINGLE", "IS_MIDDLE"]))?,
                builder.build(lens.with_overrides(&["IS_SINGLE"]))?,
            ],
            zoom: builder
                .build(PipelineDesc::new("zoom", HDR_FORMAT).with_fragment("downsample"))?,
            zoom_blur: builder
                .build(PipelineDesc::new("zoom", HDR_FORMAT).with_fragment("blur"))?,
            zoom_rising: builder.build(zoom.with_fragment("rising"))?,
            zoom_surround: builder.build(zoom.with_fragment("surround"))?,
            intensifier_glow: builder.build(
                PipelineDesc::new("bright_pass", HDR_FORMAT).with_fragment("intensifier_glow"),
            )?,
            lens_intensifier: builder.build(PipelineDesc::new("lens_intensifier", HDR_FORMAT))?,
            bloom: builder
                .build(PipelineDesc::new("bright_pass", HDR_FORMAT).with_fragment("bloom"))?,
            blur_horizontal: builder
                .build(PipelineDesc::new("blur", HDR_FORMAT).with_fragment("horizontal"))?,
            blur_vertical: builder
                .build(PipelineDesc::new("blur", HDR_FORMAT).with_fragment("vertical"))?,
            tonemap: builder.build(PipelineDesc::new("tonemap", screen))?,
            tonemap_intensified: builder
                .build(PipelineDesc::new("tonemap", screen).with_fragment("intensified"))?,
            fxaa: builder.build(fxaa)?,
            fxaa_rings: [
                builder.build(fxaa.with_vertex("ring"))?,
                builder.build(fxaa.with_vertex("ring").with_fragment("copy"))?,
            ],
            rescale: builder.build(PipelineDesc::new("rescale", screen))?,
            hallucination: builder.build(PipelineDesc::new("hallucination", screen))?,
            inspect: builder.build(PipelineDesc::new("inspect", screen))?,
            scope_overlay: builder.build(PipelineDesc::new("scope_overlay", screen).blended())?,
            ui: builder.build(
                PipelineDesc { input: VertexInput::Ui, ..PipelineDesc::new("ui", screen) }
                    .blended(),
            )?,
        })
    }
}

fn build_world_pipelines(builder: &mut PipelineBuilder, samples: u32) -> Result<WorldPipelines> {
    let desc = |shader, input, depth| PipelineDesc {
        input,
        depth,
        samples,
        ..PipelineDesc::new(shader, HDR_FORMAT)
    };
    let textured = desc("textured", VertexInput::TexturedMeshes, DepthMode::Write)
        .with_overrides(&["IS_SPECIAL", "HAS_FOCUS"]);
    let counts_overdraw = builder.options.debug_view == DebugView::Overdraw;
    let surround = builder.build(
        desc("surround_mask", VertexInput::None, DepthMode::Replace)
            .with_vertex("ring")
            .with_fragment(DEPTH_ONLY),
    )?;
    let sky = desc("sky", VertexInput::None, DepthMode::Test);
    let water = desc("water", VertexInput::TexturedMeshes, DepthMode::Write).blended();
    let mesh = desc("world", VertexInput::Meshes, DepthMode::Write);
    let mut make = |desc: PipelineDesc| {
        builder.build(if counts_overdraw { desc.counting_overdraw() } else { desc })
    };
    Ok(WorldPipelines {
        vertex_colored: ShaderVariant::VARIANTS
            .iter()
            .map(|variant| make(vertex_colored_desc(mesh, *variant)))
            .collect::<Result<_>>()?,
        textured: make(textured)?,
        masked: make(textured.with_fragment("masked"))?,
        water: make(water)?,
        water_with_lights: make(water.with_overrides(&["HAS_LIGHTS"]))?,
        blended: make(
            PipelineDesc { depth: DepthMode::Test, ..textured }.with_fragment("blended").blended(),
        )?,
        surround,
        day_sky: make(sky)?,
        night_sky: make(sky.with_overrides(&["IS_NIGHT"]))?,
        sprites: make(desc("sprite", VertexInput::Sprites, DepthMode::Test).blended())?,
    })
}

fn vertex_colored_desc(mesh: PipelineDesc, variant: ShaderVariant) -> PipelineDesc {
    let vertex_lit = mesh.with_vertex("vertex_lit_vertex").with_fragment("vertex_lit_fragment");
    let shadowed = mesh.with_vertex("shadowed_vertex").with_fragment("shadowed_fragment");
    let punctual = mesh.with_vertex("punctual_vertex").with_fragment("punctual_fragment");
    match variant {
        ShaderVariant::VertexLit => vertex_lit,
        ShaderVariant::VertexLitFull => {
            vertex_lit.with_overrides(&["IS_FULLY_VERTEX_LIT", "IS_SPECIAL", "HAS_HARD_SHADOWS"])
        }
        ShaderVariant::VertexLitSpecial => vertex_lit.with_overrides(&["IS_SPECIAL"]),
        ShaderVariant::Shadowed => shadowed,
        ShaderVariant::Ground => shadowed.with_overrides(&["HAS_PATCHES"]),
        ShaderVariant::Peripheral => shadowed.with_overrides(&["HAS_HARD_SHADOWS"]),
        ShaderVariant::GroundPeripheral => {
            shadowed.with_overrides(&["HAS_PATCHES", "HAS_HARD_SHADOWS"])
        }
        ShaderVariant::Focused => shadowed.with_overrides(&["HAS_FOCUS"]),
        ShaderVariant::GroundFocused => shadowed.with_overrides(&["HAS_PATCHES", "HAS_FOCUS"]),
        ShaderVariant::OneLight => {
            punctual.with_overrides(&["HAS_PATCHES", "HAS_FOCUS", "IS_SPECIAL", "HAS_ONE_LIGHT"])
        }
        ShaderVariant::ManyLights => {
            punctual.with_overrides(&["HAS_PATCHES", "HAS_FOCUS", "IS_SPECIAL"])
        }
    }
}
