//! What one variant of a program binds and writes, as naga reads it.
//!
//! A pass binds its resources by name, so a shader declares them with no `@group` or `@binding`, and
//! they are numbered here, in group 0. Only a material's or the UI's textures are in group 1.

use std::cell::Cell;
use std::hash::BuildHasher;

use anyhow::{Context, Result, bail};
use wgpu::naga::{
    self, AddressSpace, ImageClass, ScalarKind, ShaderStage, StorageAccess, TypeInner,
};
use wgpu::{ShaderStages, TextureFormat, TextureSampleType};

use super::source::ShaderSource;
use super::{DataLayout, Program};

pub struct ReflectedShader {
    pub module: naga::Module,
    pub source_hash: u64,
    /// The resources in group 0 that the entry points use.
    pub bindings: Vec<ShaderBinding>,
    /// An entry point uses a resource in group 1.
    pub has_own_textures: bool,
    /// A bit is set for each colour target that the fragment stage writes.
    pub color_outputs: u32,
}

pub struct ShaderBinding {
    pub name: String,
    pub index: u32,
    pub kind: BindingKind,
    pub visibility: ShaderStages,
    /// The type of a uniform, or of a storage buffer's elements.
    data_type: naga::Handle<naga::Type>,
    /// The layout that was last found to match, which spares comparing its fields in every frame.
    matched: Cell<Option<&'static DataLayout>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BindingKind {
    Uniform {
        size: u32,
    },
    Storage {
        is_written: bool,
    },
    Texture {
        texels: TexelKind,
        is_array: bool,
        is_multisampled: bool,
    },
    /// Samplers need no pass to bind them.
    Sampler(SamplerKind),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SamplerKind {
    Linear,
    /// A sampler that a shader names `nearest_sampler` does no filtering.
    Nearest,
    /// A sampler that a shader names `repeat_sampler` tiles its texture.
    Repeat,
    Comparison,
    /// A comparison sampler that a shader names `nearest_shadow_sampler` reads one texel.
    NearestComparison,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TexelKind {
    Float,
    Uint,
    Depth,
}

impl TexelKind {
    pub fn of(format: TextureFormat) -> Self {
        match format.sample_type(None, None) {
            Some(TextureSampleType::Uint) => Self::Uint,
            Some(TextureSampleType::Depth) => Self::Depth,
            _ => Self::Float,
        }
    }

    fn of_class(class: ImageClass) -> Option<Self> {
        match class {
            ImageClass::Sampled { kind: ScalarKind::Float, multi: false } => Some(Self::Float),
            ImageClass::Sampled { kind: ScalarKind::Uint, multi: false } => Some(Self::Uint),
            ImageClass::Depth { .. } => Some(Self::Depth),
            _ => None,
        }
    }
}

impl ReflectedShader {
    pub(super) fn new(source: &ShaderSource, program: &Program) -> Result<Self> {
        let mut module = source.parse()?;
        for (index, (_, global)) in (0..).zip(module.global_variables.iter_mut()) {
            if matches!(
                global.space,
                AddressSpace::Uniform | AddressSpace::Storage { .. } | AddressSpace::Handle
            ) {
                global.binding.get_or_insert(naga::ResourceBinding { group: 0, binding: index });
            }
        }
        let info = source.validate(&module)?;

        let mut stages = Vec::new();
        let mut color_outputs = 0;
        for (stage, name) in program.entry_points() {
            let is_wanted = |entry: &naga::EntryPoint| entry.stage == stage && entry.name == name;
            let index = module.entry_points.iter().position(is_wanted).with_context(|| {
                format!("shaders/{}.wgsl: there is no {stage:?} function `{name}`", program.file)
            })?;
            if stage == ShaderStage::Fragment {
                color_outputs = output_locations(&module, &module.entry_points[index].function);
            }
            stages.push((visibility_of(stage), info.get_entry_point(index)));
        }

        let mut bindings = Vec::new();
        let mut has_own_textures = false;
        for (handle, global) in module.global_variables.iter() {
            let users = stages.iter().filter(|(_, function)| !function[handle].is_empty());
            let visibility: ShaderStages = users.map(|(stage, _)| *stage).collect();
            match &global.binding {
                Some(_) if visibility.is_empty() => {}
                Some(binding) if binding.group == 0 => bindings.push(
                    ShaderBinding::new(&module, global, binding.binding, visibility)
                        .with_context(|| format!("shaders/{}.wgsl", program.file))?,
                ),
                Some(_) => has_own_textures = true,
                None => {}
            }
        }
        let source_hash = fnv::FnvBuildHasher::default().hash_one(&source.text);
        Ok(Self { module, source_hash, bindings, has_own_textures, color_outputs })
    }

    /// Says how `layout` differs from the data that the shader expects in `binding`.
    pub fn check_layout(
        &self,
        binding: &ShaderBinding,
        layout: &'static DataLayout,
    ) -> Result<(), String> {
        if !binding.matched.get().is_some_and(|matched| std::ptr::eq(matched, layout)) {
            layout.check(&self.module, binding.data_type, &binding.name)?;
            binding.matched.set(Some(layout));
        }
        Ok(())
    }
}

impl ShaderBinding {
    fn new(
        module: &naga::Module,
        global: &naga::GlobalVariable,
        index: u32,
        visibility: ShaderStages,
    ) -> Result<Self> {
        let name = global.name.clone().unwrap_or_default();
        let inner = &module.types[global.ty].inner;
        let mut data_type = global.ty;
        let kind = match (global.space, inner) {
            (AddressSpace::Uniform, _) => {
                BindingKind::Uniform { size: inner.size(module.to_ctx()) }
            }
            (AddressSpace::Storage { access }, TypeInner::Array { base, .. }) => {
                data_type = *base;
                BindingKind::Storage { is_written: access.contains(StorageAccess::STORE) }
            }
            (_, TypeInner::Sampler { comparison }) => BindingKind::Sampler(match name.as_str() {
                "nearest_shadow_sampler" => SamplerKind::NearestComparison,
                _ if *comparison => SamplerKind::Comparison,
                "nearest_sampler" => SamplerKind::Nearest,
                "repeat_sampler" => SamplerKind::Repeat,
                _ => SamplerKind::Linear,
            }),
            (_, TypeInner::Image { dim: naga::ImageDimension::D2, arrayed, class }) => {
                let texels = TexelKind::of_class(*class).with_context(|| {
                    format!("`{name}` must hold depths, or f32 or u32 with one sample")
                })?;
                BindingKind::Texture {
                    texels,
                    is_array: *arrayed,
                    is_multisampled: class.is_multisampled(),
                }
            }
            _ => bail!("`{name}` must be a uniform, a storage array, a sampler or a 2D texture"),
        };
        Ok(Self { name, index, kind, visibility, data_type, matched: Cell::new(None) })
    }
}

fn visibility_of(stage: ShaderStage) -> ShaderStages {
    match stage {
        ShaderStage::Vertex => ShaderStages::VERTEX,
        ShaderStage::Fragment => ShaderStages::FRAGMENT,
        _ => ShaderStages::COMPUTE,
    }
}

/// Returns a bit for each `@location` that `function` returns.
fn output_locations(module: &naga::Module, function: &naga::Function) -> u32 {
    let bit = |binding: &Option<naga::Binding>| match binding {
        Some(naga::Binding::Location { location, .. }) => 1 << location,
        _ => 0,
    };
    let Some(result) = &function.result else { return 0 };
    match &module.types[result.ty].inner {
        TypeInner::Struct { members, .. } => {
            members.iter().map(|member| bit(&member.binding)).sum()
        }
        _ => bit(&result.binding),
    }
}
