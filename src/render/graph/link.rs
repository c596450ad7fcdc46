//! Matches what a pass binds with what its shaders use, by name, kind and layout.

use std::ops::Range;

use anyhow::Result;
use wgpu::naga::ShaderStage;

use super::FrameGraph;
use super::command::{Binding, Command, DeclaredPass, Resource};
use super::error::{GraphErrorKind, GraphPlanError};
use crate::render::shader::{
    BindingKind, PipelineDesc, ReflectedShader, ShaderBinding, ShaderId, ShaderLibrary, TexelKind,
};

const RESERVED_PIPELINES: usize = 1 << 9;

/// One `SetPipeline` command, with what it binds.
pub(super) struct LinkedPipeline {
    pub shader: ShaderId,
    /// The range is of `PipelineLinks::bindings`.
    pub bindings: Range<usize>,
}

/// The linked pipelines of a whole frame, in the order of their commands.
pub(super) struct PipelineLinks {
    pub pipelines: Vec<LinkedPipeline>,
    /// Each is the index of a graph's binding. A pipeline has one for each of its shader's, but for
    /// the samplers.
    pub bindings: Vec<usize>,
}

impl Default for PipelineLinks {
    fn default() -> Self {
        Self {
            pipelines: Vec::with_capacity(RESERVED_PIPELINES),
            bindings: Vec::with_capacity(8 * RESERVED_PIPELINES),
        }
    }
}

impl PipelineLinks {
    pub fn clear(&mut self) {
        self.pipelines.clear();
        self.bindings.clear();
    }

    pub fn link_pass(
        &mut self,
        graph: &FrameGraph,
        pass: &DeclaredPass,
        shaders: &mut ShaderLibrary,
    ) -> Result<()> {
        let in_pass = |kind: GraphErrorKind| GraphPlanError { pass: pass.name, kind };
        let first_link = self.bindings.len();
        for command in &graph.commands[pass.commands.clone()] {
            let Command::SetPipeline { desc, bindings } = command else { continue };
            let id = shaders.load(desc)?;
            let start = self.bindings.len();
            check_targets(pass, desc, &shaders[id]).map_err(in_pass)?;
            self.link_shader(
                graph,
                pass.bindings.start..*bindings,
                &shaders[id],
                desc.program.file,
            )
            .map_err(in_pass)?;
            self.pipelines
                .push(LinkedPipeline { shader: id, bindings: start..self.bindings.len() });
        }
        for index in pass.bindings.clone() {
            let binding = &graph.bindings[index];
            if binding.is_required
                && !shaders.is_being_edited
                && !self.bindings[first_link..].contains(&index)
            {
                return Err(in_pass(GraphErrorKind::Unused(binding.name)).into());
            }
        }
        Ok(())
    }

    fn link_shader(
        &mut self,
        graph: &FrameGraph,
        visible: Range<usize>,
        shader: &ReflectedShader,
        file: &'static str,
    ) -> Result<(), GraphErrorKind> {
        for wanted in &shader.bindings {
            if matches!(wanted.kind, BindingKind::Sampler(_)) {
                continue;
            }
            let index = visible
                .clone()
                .rfind(|index| graph.bindings[*index].name == wanted.name)
                .ok_or_else(|| GraphErrorKind::Unbound {
                binding: wanted.name.clone(),
                shader: file,
            })?;
            check_binding(graph, &graph.bindings[index], wanted, shader, file)?;
            self.bindings.push(index);
        }
        Ok(())
    }
}

fn check_targets(
    pass: &DeclaredPass,
    desc: &PipelineDesc,
    shader: &ReflectedShader,
) -> Result<(), GraphErrorKind> {
    let has = |stage: ShaderStage| desc.program.entry_point(stage).is_some();
    let suits = has(ShaderStage::Compute) == pass.is_compute()
        && shader.color_outputs >> pass.colors.len() == 0
        && (has(ShaderStage::Fragment) || pass.colors.is_empty());
    if suits { Ok(()) } else { Err(GraphErrorKind::WrongTargets(desc.program.file)) }
}

fn check_binding(
    graph: &FrameGraph,
    binding: &Binding,
    wanted: &ShaderBinding,
    shader: &ReflectedShader,
    file: &'static str,
) -> Result<(), GraphErrorKind> {
    let (found, layout) = match binding.resource {
        Resource::Uniform(uniform) => (BindingKind::Uniform { size: 0 }, Some(uniform.layout)),
        Resource::Buffer { buffer, is_written } => {
            (BindingKind::Storage { is_written }, buffer.layout)
        }
        Resource::Texture(handle) => {
            let texels = TexelKind::of(graph.desc(handle).format);
            let is_multisampled = graph.desc(handle).samples > 1;
            (BindingKind::Texture { texels, is_array: false, is_multisampled }, None)
        }
    };
    let (found, wanted_kind) = (describe(found), describe(wanted.kind));
    if found != wanted_kind {
        let binding = binding.name;
        return Err(GraphErrorKind::WrongKind {
            binding,
            shader: file,
            found,
            wanted: wanted_kind,
        });
    }
    let checked = match (layout, binding.resource) {
        (Some(layout), _) => shader.check_layout(wanted, layout),
        (None, Resource::Buffer { .. }) => Err(format!("`{}` is no storage buffer", binding.name)),
        (None, Resource::Texture(_) | Resource::Uniform(_)) => Ok(()),
    };
    checked.map_err(|difference| GraphErrorKind::WrongLayout { shader: file, difference })
}

/// A resource suits a binding if both are described alike.
fn describe(kind: BindingKind) -> &'static str {
    match kind {
        BindingKind::Uniform { .. } => "a uniform",
        BindingKind::Storage { is_written: false } => "a buffer to read",
        BindingKind::Storage { is_written: true } => "a buffer to write",
        BindingKind::Texture { is_multisampled: true, .. } => "a depth texture with MSAA",
        BindingKind::Texture { texels: TexelKind::Float, .. } => "a colour texture",
        BindingKind::Texture { texels: TexelKind::Uint, .. } => "a texture of integers",
        BindingKind::Texture { texels: TexelKind::Depth, .. } => "a depth texture",
        BindingKind::Sampler(_) => "a sampler",
    }
}
