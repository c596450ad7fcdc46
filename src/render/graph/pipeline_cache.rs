//! Compiles each pipeline when a pass first draws with it. Warm-up sees to it that this is before play.

use std::borrow::Cow;

use anyhow::{Result, bail};
use fnv::FnvHashMap;
use wgpu::naga::ShaderStage;
use wgpu::{BlendComponent, BlendFactor, BlendOperation, BlendState, ColorWrites, TextureFormat};

use crate::render::shader::{
    BindingKind, BlendMode, DepthMode, MAX_COLOR_TARGETS, PipelineDesc, ReflectedShader,
    SamplerKind, ShaderBinding, ShaderId, ShaderLibrary, TexelKind, VertexInput,
};
use crate::render::vertex_layout::vertex_buffers;

/// The formats of a pass's targets.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct TargetFormats {
    pub colors: [Option<TextureFormat>; MAX_COLOR_TARGETS],
    pub depth: Option<TextureFormat>,
    pub samples: u32,
}

/// The layouts of bind group 1.
#[derive(Clone)]
pub struct OwnTextureLayouts {
    pub material: wgpu::BindGroupLayout,
    pub ui: wgpu::BindGroupLayout,
}

pub(super) enum Pipeline {
    Render(wgpu::RenderPipeline),
    Compute(wgpu::ComputePipeline),
}

struct CompiledShader {
    module: wgpu::ShaderModule,
    bind_group_layout: wgpu::BindGroupLayout,
}

pub struct PipelineCache {
    own_layouts: OwnTextureLayouts,
    shaders: FnvHashMap<ShaderId, CompiledShader>,
    pipelines: FnvHashMap<(PipelineDesc, TargetFormats), Pipeline>,
}

impl PipelineCache {
    pub fn new(own_layouts: OwnTextureLayouts) -> Self {
        Self { own_layouts, shaders: FnvHashMap::default(), pipelines: FnvHashMap::default() }
    }

    pub fn count(&self) -> usize {
        self.pipelines.len()
    }

    /// Builds all of this cache's pipelines again from other shaders. An error leaves the device as
    /// it was.
    pub fn rebuilt(&self, device: &wgpu::Device, library: &mut ShaderLibrary) -> Result<Self> {
        let mut cache = Self::new(self.own_layouts.clone());
        let errors = device.push_error_scope(wgpu::ErrorFilter::Validation);
        let built = self.pipelines.keys().try_for_each(|(desc, targets)| {
            let id = library.load(desc)?;
            cache.get(device, desc, *targets, id, &library[id]);
            anyhow::Ok(())
        });
        if let Some(error) = pollster::block_on(errors.pop()) {
            bail!("a shader does not fit its pipeline: {error}");
        }
        built.map(|()| cache)
    }

    /// Returns the pipeline, and the layout of its bind group 0.
    pub(super) fn get(
        &mut self,
        device: &wgpu::Device,
        desc: &PipelineDesc,
        targets: TargetFormats,
        id: ShaderId,
        shader: &ReflectedShader,
    ) -> (&Pipeline, &wgpu::BindGroupLayout) {
        let compiled =
            self.shaders.entry(id).or_insert_with(|| compile(device, &desc.label(), shader));
        let pipeline = self.pipelines.entry((*desc, targets)).or_insert_with(|| {
            let own_layout = match desc.input {
                VertexInput::Ui => &self.own_layouts.ui,
                VertexInput::None | VertexInput::Sprites | VertexInput::Meshes { .. } => {
                    &self.own_layouts.material
                }
            };
            let groups = [Some(&compiled.bind_group_layout), Some(own_layout)];
            let layout = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
                label: Some(&desc.label()),
                bind_group_layouts: if shader.has_own_textures { &groups } else { &groups[..1] },
                immediate_size: 0,
            });
            build(device, desc, targets, &layout, &compiled.module, shader.color_outputs)
        });
        (pipeline, &compiled.bind_group_layout)
    }
}

fn compile(device: &wgpu::Device, label: &str, shader: &ReflectedShader) -> CompiledShader {
    let module = device.create_shader_module(wgpu::ShaderModuleDescriptor {
        label: Some(label),
        source: wgpu::ShaderSource::Naga(Cow::Owned(shader.module.clone())),
    });
    let entries: Vec<_> = shader.bindings.iter().map(layout_entry).collect();
    let descriptor = wgpu::BindGroupLayoutDescriptor { label: Some(label), entries: &entries };
    CompiledShader { module, bind_group_layout: device.create_bind_group_layout(&descriptor) }
}

fn layout_entry(binding: &ShaderBinding) -> wgpu::BindGroupLayoutEntry {
    use wgpu::{BindingType, SamplerBindingType, TextureSampleType, TextureViewDimension};
    let ty = match binding.kind {
        BindingKind::Uniform { size } => BindingType::Buffer {
            ty: wgpu::BufferBindingType::Uniform,
            has_dynamic_offset: true,
            min_binding_size: wgpu::BufferSize::new(size.into()),
        },
        BindingKind::Storage { is_written } => BindingType::Buffer {
            ty: wgpu::BufferBindingType::Storage { read_only: !is_written },
            has_dynamic_offset: false,
            min_binding_size: None,
        },
        BindingKind::Texture { texels, is_array, is_multisampled } => BindingType::Texture {
            sample_type: match texels {
                TexelKind::Float => TextureSampleType::Float { filterable: true },
                TexelKind::Uint => TextureSampleType::Uint,
                TexelKind::Depth => TextureSampleType::Depth,
            },
            view_dimension: if is_array {
                TextureViewDimension::D2Array
            } else {
                TextureViewDimension::D2
            },
            multisampled: is_multisampled,
        },
        BindingKind::Sampler(SamplerKind::Comparison | SamplerKind::NearestComparison) => {
            BindingType::Sampler(SamplerBindingType::Comparison)
        }
        BindingKind::Sampler(SamplerKind::Linear | SamplerKind::Nearest | SamplerKind::Repeat) => {
            BindingType::Sampler(SamplerBindingType::Filtering)
        }
    };
    let visibility = binding.visibility;
    wgpu::BindGroupLayoutEntry { binding: binding.index, visibility, ty, count: None }
}

fn build(
    device: &wgpu::Device,
    desc: &PipelineDesc,
    targets: TargetFormats,
    layout: &wgpu::PipelineLayout,
    module: &wgpu::ShaderModule,
    color_outputs: u32,
) -> Pipeline {
    let label = desc.label();
    if let entry_point @ Some(_) = desc.program.entry_point(ShaderStage::Compute) {
        return Pipeline::Compute(device.create_compute_pipeline(
            &wgpu::ComputePipelineDescriptor {
                label: Some(&label),
                layout: Some(layout),
                module,
                entry_point,
                // Every kernel writes its shared memory before it reads it.
                compilation_options: wgpu::PipelineCompilationOptions {
                    zero_initialize_workgroup_memory: false,
                    ..Default::default()
                },
                cache: None,
            },
        ));
    }
    let mut colors = Vec::new();
    for (index, format) in targets.colors.into_iter().flatten().enumerate() {
        let is_written = color_outputs >> index & 1 == 1;
        colors.push(Some(color_target(format, is_written.then_some(desc.blend[index]))));
    }
    let has_faces = matches!(desc.input, VertexInput::Meshes { .. });
    Pipeline::Render(device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: Some(&label),
        layout: Some(layout),
        vertex: wgpu::VertexState {
            module,
            entry_point: desc.program.entry_point(ShaderStage::Vertex),
            compilation_options: Default::default(),
            buffers: &vertex_buffers(desc.input),
        },
        fragment: desc.program.entry_point(ShaderStage::Fragment).map(|entry| {
            wgpu::FragmentState {
                module,
                entry_point: Some(entry),
                compilation_options: Default::default(),
                targets: &colors,
            }
        }),
        primitive: wgpu::PrimitiveState {
            cull_mode: has_faces.then_some(wgpu::Face::Back),
            ..Default::default()
        },
        depth_stencil: targets.depth.map(|format| depth_state(format, desc.depth)),
        multisample: wgpu::MultisampleState { count: targets.samples, ..Default::default() },
        multiview_mask: None,
        cache: None,
    }))
}

/// With no `mode`, the target is left alone.
fn color_target(format: TextureFormat, mode: Option<BlendMode>) -> wgpu::ColorTargetState {
    const MAX: BlendComponent = BlendComponent {
        src_factor: BlendFactor::One,
        dst_factor: BlendFactor::One,
        operation: BlendOperation::Max,
    };
    let (blend, write_mask) = match mode {
        None => (None, ColorWrites::empty()),
        Some(BlendMode::Replace) => (None, ColorWrites::ALL),
        Some(BlendMode::Over) => {
            (Some(BlendState::PREMULTIPLIED_ALPHA_BLENDING), ColorWrites::COLOR)
        }
        Some(BlendMode::MaxAlpha) => {
            (Some(BlendState { color: MAX, alpha: MAX }), ColorWrites::ALPHA)
        }
    };
    wgpu::ColorTargetState { format, blend, write_mask }
}

fn depth_state(format: TextureFormat, mode: DepthMode) -> wgpu::DepthStencilState {
    let (writes, compare) = match mode {
        DepthMode::Ignore => (false, wgpu::CompareFunction::Always),
        DepthMode::Test => (false, wgpu::CompareFunction::GreaterEqual),
        DepthMode::Write | DepthMode::WriteBiased => (true, wgpu::CompareFunction::GreaterEqual),
        DepthMode::Replace => (true, wgpu::CompareFunction::Always),
    };
    wgpu::DepthStencilState {
        format,
        depth_write_enabled: Some(writes),
        depth_compare: Some(compare),
        stencil: Default::default(),
        bias: wgpu::DepthBiasState {
            slope_scale: f32::from(mode == DepthMode::WriteBiased) * 0.7,
            ..Default::default()
        },
    }
}
