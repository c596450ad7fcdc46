//! Every pipeline, made together: at load, when a graphics option needs it, and on a shader reload.

use anyhow::{Result, bail};
use wgpu::{
    BlendComponent, BlendFactor, BlendState, CompareFunction, RenderPipeline, TextureFormat,
};

use super::batches::{Instance, SpriteInstance};
use super::{Vertex, shaders};
use crate::base::Folder;
use crate::settings::{Graphics, Shadows};

/// Its alpha is 1 where night vision is still to be applied, and 0 in a lens that has its own.
pub const HDR: TextureFormat = TextureFormat::Rgba16Float;
/// Reversed: 1 is nearest, and 0 is infinitely far.
pub const DEPTH: TextureFormat = TextureFormat::Depth32Float;

/// Blends premultiplied colour, and leaves the target's alpha alone.
const OVER: BlendState = BlendState {
    color: BlendComponent::OVER,
    alpha: BlendComponent {
        src_factor: BlendFactor::Zero,
        dst_factor: BlendFactor::One,
        operation: wgpu::BlendOperation::Add,
    },
};
const MESH_BUFFERS: &[Option<wgpu::VertexBufferLayout>] =
    &[Some(Vertex::LAYOUT), Some(Instance::LAYOUT)];

/// The options that are baked into pipelines.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Variant {
    samples: u32,
    shadow_taps: u32,
}

impl Variant {
    pub fn of(graphics: &Graphics) -> Self {
        let shadow_taps = match graphics.shadows {
            Shadows::Blobs => 0,
            Shadows::Medium => 1,
            Shadows::High | Shadows::Ultra => 4,
        };
        Self { samples: graphics.antialiasing.samples(), shadow_taps }
    }
}

/// What it takes to draw the world into one kind of target.
#[derive(Clone)]
pub struct WorldPipelines {
    pub meshes: RenderPipeline,
    pub sky: RenderPipeline,
    pub sprites: RenderPipeline,
}

pub struct Pipelines {
    pub variant: Variant,
    pub shadow: RenderPipeline,
    pub main: WorldPipelines,
    /// The scope's texture is larger than the lens, so it takes no extra samples.
    pub scope: WorldPipelines,
    pub lens_picture: RenderPipeline,
    pub lens_glass: RenderPipeline,
    pub zoom: RenderPipeline,
    pub glow: RenderPipeline,
    pub nightvision: RenderPipeline,
    pub tonemap: RenderPipeline,
    pub antialias: RenderPipeline,
    pub mask: RenderPipeline,
}

/// How one pipeline differs from the rest. Every shader's vertex entry is `vertex`.
#[derive(Clone, Copy)]
struct Recipe {
    shader: &'static str,
    fragment: &'static str,
    buffers: &'static [Option<wgpu::VertexBufferLayout<'static>>],
    color: Option<TextureFormat>,
    blend: Option<BlendState>,
    depth: Depth,
    samples: u32,
}

#[derive(Clone, Copy, PartialEq)]
enum Depth {
    None,
    Test,
    Write,
}

impl Recipe {
    fn new(shader: &'static str, color: TextureFormat) -> Self {
        let (color, depth) = (Some(color), Depth::None);
        Self { shader, fragment: "fragment", buffers: &[], color, blend: None, depth, samples: 1 }
    }
}

pub struct Workshop<'a> {
    pub device: &'a wgpu::Device,
    pub layout: &'a wgpu::PipelineLayout,
    pub shaders: &'a Folder,
    pub screen: TextureFormat,
    pub variant: Variant,
}

impl Workshop<'_> {
    /// An error leaves the device as it was, so the caller can keep its old pipelines.
    pub fn build(&self) -> Result<Pipelines> {
        let errors = self.device.push_error_scope(wgpu::ErrorFilter::Validation);
        let pipelines = self.all();
        match pollster::block_on(errors.pop()) {
            Some(error) => bail!("a shader does not fit its pipeline: {error}"),
            None => pipelines,
        }
    }

    fn all(&self) -> Result<Pipelines> {
        let samples = self.variant.samples;
        let scope = self.world(1)?;
        let lens = Recipe { depth: Depth::Write, samples, ..Recipe::new("lens", HDR) };
        let shadow = Recipe {
            color: None,
            buffers: MESH_BUFFERS,
            depth: Depth::Write,
            ..Recipe::new("shadow", HDR)
        };
        Ok(Pipelines {
            variant: self.variant,
            shadow: self.make(shadow)?,
            main: if samples == 1 { scope.clone() } else { self.world(samples)? },
            scope,
            lens_picture: self.make(Recipe { fragment: "picture_in_lens", ..lens })?,
            lens_glass: self.make(Recipe { fragment: "glass", blend: Some(OVER), ..lens })?,
            zoom: self.make(Recipe { samples, ..Recipe::new("zoom", HDR) })?,
            glow: self.make(Recipe::new("glow", HDR))?,
            nightvision: self.make(Recipe::new("nightvision", HDR))?,
            tonemap: self.make(Recipe::new("tonemap", self.screen))?,
            antialias: self.make(Recipe::new("antialias", self.screen))?,
            mask: self.make(Recipe { blend: Some(OVER), ..Recipe::new("mask", self.screen) })?,
        })
    }

    fn world(&self, samples: u32) -> Result<WorldPipelines> {
        const SPRITE_BUFFERS: &[Option<wgpu::VertexBufferLayout>] = &[Some(SpriteInstance::LAYOUT)];
        let recipe = |shader: &'static str| Recipe {
            depth: Depth::Test,
            samples,
            ..Recipe::new(shader, HDR)
        };
        Ok(WorldPipelines {
            meshes: self.make(Recipe {
                buffers: MESH_BUFFERS,
                depth: Depth::Write,
                ..recipe("world")
            })?,
            sky: self.make(recipe("sky"))?,
            sprites: self.make(Recipe {
                buffers: SPRITE_BUFFERS,
                blend: Some(OVER),
                ..recipe("sprite")
            })?,
        })
    }

    fn make(&self, recipe: Recipe) -> Result<RenderPipeline> {
        let source = shaders::load(self.shaders, recipe.shader)?;
        let taps = [("SHADOW_TAPS", f64::from(self.variant.shadow_taps))];
        let constants: &[(&str, f64)] =
            if source.contains("override SHADOW_TAPS") { &taps } else { &[] };
        let options = wgpu::PipelineCompilationOptions { constants, ..Default::default() };
        let module = &self.device.create_shader_module(wgpu::ShaderModuleDescriptor {
            label: Some(recipe.shader),
            source: wgpu::ShaderSource::Wgsl(source.as_str().into()),
        });
        let targets = &[recipe
            .color
            .map(|format| wgpu::ColorTargetState { blend: recipe.blend, ..format.into() })];
        let is_mesh = recipe.buffers == MESH_BUFFERS;
        Ok(self.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some(recipe.shader),
            layout: Some(self.layout),
            vertex: wgpu::VertexState {
                module,
                entry_point: Some("vertex"),
                compilation_options: options.clone(),
                buffers: recipe.buffers,
            },
            fragment: recipe.color.map(|_| wgpu::FragmentState {
                module,
                entry_point: Some(recipe.fragment),
                compilation_options: options,
                targets,
            }),
            primitive: wgpu::PrimitiveState {
                cull_mode: is_mesh.then_some(wgpu::Face::Back),
                ..Default::default()
            },
            depth_stencil: recipe.depth.state(),
            multisample: wgpu::MultisampleState { count: recipe.samples, ..Default::default() },
            multiview_mask: None,
            cache: None,
        }))
    }
}

impl Depth {
    fn state(self) -> Option<wgpu::DepthStencilState> {
        (self != Self::None).then(|| wgpu::DepthStencilState {
            format: DEPTH,
            depth_write_enabled: Some(self == Self::Write),
            depth_compare: Some(CompareFunction::GreaterEqual),
            stencil: Default::default(),
            bias: Default::default(),
        })
    }
}
