//! Builds render pipelines from short descriptions.

use std::borrow::Cow;
use std::collections::HashMap;

use anyhow::Result;
use wgpu::{
    BlendComponent, BlendFactor, BlendState, ColorWrites, RenderPipeline, TextureFormat,
    VertexBufferLayout,
};

use super::bindings::BindGroupLayouts;
use super::instances::{GpuMeshInstance, GpuSpriteInstance};
use super::shaders::ParsedShader;
use super::texture::DEPTH_FORMAT;
use super::ui::UiVertex;
use super::{DebugView, MeshVertex, shaders};
use crate::base::AssetFolder;
use crate::settings::{AmbientOcclusionMode, GraphicsSettings, ShadowQuality};

/// Blends premultiplied colour, and leaves the target's alpha alone.
const OVER: BlendState = BlendState {
    color: BlendComponent::OVER,
    alpha: BlendComponent {
        src_factor: BlendFactor::Zero,
        dst_factor: BlendFactor::One,
        operation: wgpu::BlendOperation::Add,
    },
};

/// The fragment entry point of a pipeline that draws only depth in a pass with a colour target.
pub const DEPTH_ONLY: &str = "depth_only";

/// The options that are baked into pipelines.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PipelineOptions {
    pub samples: u32,
    pub debug_view: DebugView,
    /// The shaders' `override` constants.
    pub constants: [(&'static str, f64); 5],
}

impl PipelineOptions {
    pub fn new(graphics: &GraphicsSettings, debug_view: DebugView) -> Self {
        let shadow_taps = match graphics.shadows {
            ShadowQuality::Blobs => 0.0,
            ShadowQuality::Medium => 1.0,
            ShadowQuality::High | ShadowQuality::Ultra => 4.0,
        };
        let constants = [
            ("SHADOW_TAPS", shadow_taps),
            ("CASCADES", graphics.shadows.cascade_distances().len() as f64),
            ("HAS_SSAO", f64::from(graphics.occlusion == AmbientOcclusionMode::ScreenSpace)),
            ("HAS_BLOOM", f64::from(graphics.bloom)),
            ("DEBUG_VIEW", f64::from(debug_view as u8)),
        ];
        Self { samples: graphics.antialiasing.samples(), debug_view, constants }
    }
}

/// The state that differs between this renderer's pipelines.
#[derive(Clone, Copy)]
pub struct PipelineDesc {
    pub shader: &'static str,
    pub vertex: &'static str,
    pub fragment: Option<&'static str>,
    /// These boolean `override` constants are set to true.
    pub overrides: &'static [&'static str],
    pub input: VertexInput,
    pub color: Option<TextureFormat>,
    pub blend: Option<BlendState>,
    pub depth: DepthMode,
    pub samples: u32,
}

#[derive(Clone, Copy, PartialEq)]
pub enum VertexInput {
    None,
    Ui,
    Sprites,
    Meshes,
    /// These also have UVs, and a material in bind group 2.
    TexturedMeshes,
}

#[derive(Clone, Copy, PartialEq)]
pub enum DepthMode {
    None,
    Test,
    Write,
    /// Writes depth without testing it.
    Replace,
}

impl PipelineDesc {
    pub fn new(shader: &'static str, color: TextureFormat) -> Self {
        let fragment = Some("fragment");
        let color = Some(color);
        Self {
            shader,
            vertex: "vertex",
            fragment,
            overrides: &[],
            input: VertexInput::None,
            color,
            blend: None,
            depth: DepthMode::None,
            samples: 1,
        }
    }

    pub fn with_fragment(self, fragment: &'static str) -> Self {
        Self { fragment: Some(fragment), ..self }
    }

    pub fn with_vertex(self, vertex: &'static str) -> Self {
        Self { vertex, ..self }
    }

    pub fn with_overrides(self, overrides: &'static [&'static str]) -> Self {
        Self { overrides, ..self }
    }

    /// Makes each fragment add one to red. Premultiplied blending with no alpha is additive.
    pub fn counting_overdraw(self) -> Self {
        self.with_fragment("count_overdraw").blended()
    }

    pub fn blended(self) -> Self {
        Self { blend: Some(OVER), ..self }
    }

    /// Returns the name that a GPU debugger shows for the pipeline.
    pub fn label(&self) -> String {
        let entries = [self.shader, self.vertex].into_iter().chain(self.fragment);
        entries.chain(self.overrides.iter().copied()).collect::<Vec<_>>().join(" ")
    }

    /// Returns the `override` constants to set. Shared ones are left out unless `source` declares
    /// them.
    pub fn constants(&self, options: &PipelineOptions, source: &str) -> Vec<(&'static str, f64)> {
        let is_declared = |(name, _): &(&str, f64)| source.contains(&format!("override {name}"));
        let shared = options.constants.into_iter().filter(is_declared);
        shared.chain(self.overrides.iter().map(|name| (*name, 1.0))).collect()
    }
}

pub struct PipelineBuilder<'a> {
    pub device: &'a wgpu::Device,
    pub options: PipelineOptions,
    /// The description of each pipeline that has been built.
    pub built: Vec<PipelineDesc>,
    layouts: &'a BindGroupLayouts,
    shaders: &'a AssetFolder,
    /// The compiled shaders by name, each with its source.
    modules: HashMap<&'static str, (String, wgpu::ShaderModule)>,
}

impl<'a> PipelineBuilder<'a> {
    pub fn new(
        device: &'a wgpu::Device,
        layouts: &'a BindGroupLayouts,
        shaders: &'a AssetFolder,
        options: PipelineOptions,
    ) -> Self {
        Self { device, options, built: Vec::new(), layouts, shaders, modules: HashMap::new() }
    }

    pub fn build(&mut self, desc: PipelineDesc) -> Result<RenderPipeline> {
        self.compile(desc.shader)?;
        self.built.push(desc);
        let (source, module) = &self.modules[desc.shader];
        let constants = &desc.constants(&self.options, source);
        let compilation_options =
            wgpu::PipelineCompilationOptions { constants, ..Default::default() };
        let target = |format: TextureFormat| {
            let write_mask = if desc.fragment == Some(DEPTH_ONLY) {
                ColorWrites::empty()
            } else {
                ColorWrites::ALL
            };
            Some(wgpu::ColorTargetState { format, blend: desc.blend, write_mask })
        };
        let targets = &Vec::from_iter(desc.color.map(target));
        let is_textured = desc.input == VertexInput::TexturedMeshes;
        let cull_mode =
            (is_textured || desc.input == VertexInput::Meshes).then_some(wgpu::Face::Back);
        Ok(self.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some(&desc.label()),
            layout: Some(if is_textured {
                &self.layouts.textured_pipeline_layout
            } else {
                &self.layouts.pipeline_layout
            }),
            vertex: wgpu::VertexState {
                module,
                entry_point: Some(desc.vertex),
                compilation_options: compilation_options.clone(),
                buffers: desc.input.buffers(),
            },
            fragment: desc.fragment.map(|entry| wgpu::FragmentState {
                module,
                entry_point: Some(entry),
                compilation_options,
                targets,
            }),
            primitive: wgpu::PrimitiveState { cull_mode, ..Default::default() },
            depth_stencil: desc.depth.state(),
            multisample: wgpu::MultisampleState { count: desc.samples, ..Default::default() },
            multiview_mask: None,
            cache: None,
        }))
    }

    fn compile(&mut self, name: &'static str) -> Result<()> {
        if !self.modules.contains_key(name) {
            let ParsedShader { source, module } = shaders::load(self.shaders, name)?;
            let module = self.device.create_shader_module(wgpu::ShaderModuleDescriptor {
                label: Some(name),
                // As WGSL, its source would go into the SPIR-V, which older Vulkan tools reject.
                source: wgpu::ShaderSource::Naga(Cow::Owned(module)),
            });
            self.modules.insert(name, (source, module));
        }
        Ok(())
    }
}

impl VertexInput {
    fn buffers(self) -> &'static [Option<VertexBufferLayout<'static>>] {
        const MESHES: &[Option<VertexBufferLayout>] =
            &[Some(MeshVertex::LAYOUT), Some(GpuMeshInstance::LAYOUT), Some(MeshVertex::UV_LAYOUT)];
        match self {
            Self::None => &[],
            Self::Ui => &[Some(UiVertex::LAYOUT)],
            Self::Sprites => &[Some(GpuSpriteInstance::LAYOUT)],
            Self::Meshes => &MESHES[..2],
            Self::TexturedMeshes => MESHES,
        }
    }
}

impl DepthMode {
    fn state(self) -> Option<wgpu::DepthStencilState> {
        let (writes, compare) = match self {
            Self::None => return None,
            Self::Test => (false, wgpu::CompareFunction::GreaterEqual),
            Self::Write => (true, wgpu::CompareFunction::GreaterEqual),
            Self::Replace => (true, wgpu::CompareFunction::Always),
        };
        Some(wgpu::DepthStencilState {
            format: DEPTH_FORMAT,
            depth_write_enabled: Some(writes),
            depth_compare: Some(compare),
            stencil: Default::default(),
            bias: Default::default(),
        })
    }
}
