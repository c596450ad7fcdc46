//! Shaders, and what they ask of a pass. None of this needs a GPU.
//!
//! A `Program` names a WGSL file and its entry points. The `ShaderLibrary` composes each variant that
//! a frame uses, and reflects its bindings, so that planning can check a pass against them.

mod layout;
mod library;
mod program;
mod reflection;
mod source;

pub(super) use layout::shader_struct;
pub use layout::{DataKind, DataLayout, FieldLayout, ShaderData};
pub use library::{ShaderId, ShaderLibrary};
pub use program::{BlendMode, DepthMode, MAX_COLOR_TARGETS, PipelineDesc, Program, VertexInput};
pub use reflection::{BindingKind, ReflectedShader, SamplerKind, ShaderBinding, TexelKind};

#[cfg(test)]
mod tests;
#[cfg(test)]
mod translation;
