//! Makes one pipeline from a short recipe.

use std::borrow::Cow;
use std::collections::HashMap;

use anyhow::Result;
use wgpu::{
    BlendComponent, BlendFactor, BlendState, ColorWrites, RenderPipeline, TextureFormat,
    VertexBufferLayout,
};

use super::bindings::Bindings;
use super::instances::{Instance, SpriteInstance};
use super::interface::InterfaceVertex;
use super::pipelines::{DEPTH, Variant};
use super::shaders::Shader;
use super::{Vertex, shaders};
use crate::base::Folder;

/// Blends premultiplied colour, and leaves the target's alpha alone.
const OVER: BlendState = BlendState {
    color: BlendComponent::OVER,
    alpha: BlendComponent {
        src_factor: BlendFactor::Zero,
        dst_factor: BlendFactor::One,
        operation: wgpu::BlendOperation::Add,
    },
};

/// The fragment entry of a pipeline that draws only depth in a pass which also has colour.
pub const UNSEEN: &str = "unseen";

/// How one pipeline differs from the rest.
#[derive(Clone, Copy)]
pub struct Recipe {
    pub shader: &'static str,
    pub vertex: &'static str,
    pub fragment: Option<&'static str>,
    /// The shader's own `override` constants that are set.
    pub switches: &'static [&'static str],
    pub input: Input,
    pub color: Option<TextureFormat>,
    pub blend: Option<BlendState>,
    pub depth: Depth,
    pub samples: u32,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Input {
    None,
    Interface,
    Sprites,
    Meshes,
    /// With texture coordinates, and a skin in bind group 2.
    SkinnedMeshes,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Depth {
    None,
    Test,
    Write,
    /// Writes without testing.
    Replace,
}

impl Recipe {
    pub fn new(shader: &'static str, color: TextureFormat) -> Self {
        let fragment = Some("fragment");
        let color = Some(color);
        Self {
            shader,
            vertex: "vertex",
            fragment,
            switches: &[],
            input: Input::None,
            color,
            blend: None,
            depth: Depth::None,
            samples: 1,
        }
    }

    pub fn entering(self, fragment: &'static str) -> Self {
        Self { fragment: Some(fragment), ..self }
    }

    pub fn placed_by(self, vertex: &'static str) -> Self {
        Self { vertex, ..self }
    }

    pub fn with(self, switches: &'static [&'static str]) -> Self {
        Self { switches, ..self }
    }

    /// Adds one to red in place of any colour: it is premultiplied, with no alpha.
    pub fn counting(self) -> Self {
        self.entering("count_overdraw").blended()
    }

    pub fn blended(self) -> Self {
        Self { blend: Some(OVER), ..self }
    }

    /// Tells it from the shader's other pipelines in a GPU debugger.
    pub fn label(&self) -> String {
        let entries = [self.shader, self.vertex].into_iter().chain(self.fragment);
        entries.chain(self.switches.iter().copied()).collect::<Vec<_>>().join(" ")
    }

    /// The `override` constants that it sets, of those that the shader's `source` declares.
    pub fn constants(&self, variant: &Variant, source: &str) -> Vec<(&'static str, f64)> {
        let is_declared = |(name, _): &(&str, f64)| source.contains(&format!("override {name}"));
        let shared = variant.constants.into_iter().filter(is_declared);
        shared.chain(self.switches.iter().map(|name| (*name, 1.0))).collect()
    }
}

pub struct Workshop<'a> {
    pub device: &'a wgpu::Device,
    pub variant: Variant,
    /// The recipe of each pipeline that it has made.
    pub made: Vec<Recipe>,
    bindings: &'a Bindings,
    shaders: &'a Folder,
    /// By name, each with its source.
    modules: HashMap<&'static str, (String, wgpu::ShaderModule)>,
}

impl<'a> Workshop<'a> {
    pub fn new(
        device: &'a wgpu::Device,
        bindings: &'a Bindings,
        shaders: &'a Folder,
        variant: Variant,
    ) -> Self {
        Self { device, variant, made: Vec::new(), bindings, shaders, modules: HashMap::new() }
    }

    pub fn make(&mut self, recipe: Recipe) -> Result<RenderPipeline> {
        self.compile(recipe.shader)?;
        self.made.push(recipe);
        let (source, module) = &self.modules[recipe.shader];
        let constants = &recipe.constants(&self.variant, source);
        let options = wgpu::PipelineCompilationOptions { constants, ..Default::default() };
        let target = |format: TextureFormat| {
            let write_mask = if recipe.fragment == Some(UNSEEN) {
                ColorWrites::empty()
            } else {
                ColorWrites::ALL
            };
            Some(wgpu::ColorTargetState { format, blend: recipe.blend, write_mask })
        };
        let targets = &Vec::from_iter(recipe.color.map(target));
        let is_skinned = recipe.input == Input::SkinnedMeshes;
        let cull_mode = (is_skinned || recipe.input == Input::Meshes).then_some(wgpu::Face::Back);
        Ok(self.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some(&recipe.label()),
            layout: Some(if is_skinned {
                &self.bindings.skinned_layout
            } else {
                &self.bindings.layout
            }),
            vertex: wgpu::VertexState {
                module,
                entry_point: Some(recipe.vertex),
                compilation_options: options.clone(),
                buffers: recipe.input.buffers(),
            },
            fragment: recipe.fragment.map(|entry| wgpu::FragmentState {
                module,
                entry_point: Some(entry),
                compilation_options: options,
                targets,
            }),
            primitive: wgpu::PrimitiveState { cull_mode, ..Default::default() },
            depth_stencil: recipe.depth.state(),
            multisample: wgpu::MultisampleState { count: recipe.samples, ..Default::default() },
            multiview_mask: None,
            cache: None,
        }))
    }

    fn compile(&mut self, name: &'static str) -> Result<()> {
        if !self.modules.contains_key(name) {
            let Shader { source, module } = shaders::load(self.shaders, name)?;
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

impl Input {
    fn buffers(self) -> &'static [Option<VertexBufferLayout<'static>>] {
        const MESHES: &[Option<VertexBufferLayout>] =
            &[Some(Vertex::LAYOUT), Some(Instance::LAYOUT), Some(Vertex::TEXTURE_LAYOUT)];
        match self {
            Self::None => &[],
            Self::Interface => &[Some(InterfaceVertex::LAYOUT)],
            Self::Sprites => &[Some(SpriteInstance::LAYOUT)],
            Self::Meshes => &MESHES[..2],
            Self::SkinnedMeshes => MESHES,
        }
    }
}

impl Depth {
    fn state(self) -> Option<wgpu::DepthStencilState> {
        (self != Self::None).then(|| wgpu::DepthStencilState {
            format: DEPTH,
            depth_write_enabled: Some(self != Self::Test),
            depth_compare: Some(match self {
                Self::Replace => wgpu::CompareFunction::Always,
                _ => wgpu::CompareFunction::GreaterEqual,
            }),
            stencil: Default::default(),
            bias: Default::default(),
        })
    }
}
