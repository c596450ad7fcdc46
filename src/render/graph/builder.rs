//! Declares one pass. As in a graphics API, a resource is bound before the pipeline that uses it.

use std::ops::Range;

use smallvec::SmallVec;

use super::command::{Binding, Command, DeclaredPass, Resource};
use super::{BufferDesc, FrameGraph, IndirectDraws, OwnTextures, TextureHandle, Uniform};
use crate::profile::GeometryCategory;
use crate::render::Size;
use crate::render::shader::{MAX_COLOR_TARGETS, PipelineDesc, ShaderData};

/// The pass joins the graph when it is given its targets, or is finished as a compute pass.
pub struct PassBuilder<'a> {
    graph: &'a mut FrameGraph,
    pass: DeclaredPass,
    /// This is drawn last, once all that it reads has been bound.
    fullscreen: Option<PipelineDesc>,
}

/// These methods bind resources, under the names that the shaders give them.
impl<'a> PassBuilder<'a> {
    pub(super) fn new(graph: &'a mut FrameGraph, name: &'static str) -> Self {
        let pass = DeclaredPass {
            name,
            scope: graph.scope,
            bindings: graph.bindings.len()..graph.bindings.len(),
            commands: graph.commands.len()..graph.commands.len(),
            colors: SmallVec::new(),
            depth: None,
            resolves: [None; MAX_COLOR_TARGETS],
            resumes: false,
            leaves_gaps: false,
            culling_ms: 0.0,
            statistics: None,
        };
        Self { graph, pass, fullscreen: None }
    }

    pub(super) fn ending_with_fullscreen(self, pipeline: PipelineDesc) -> Self {
        Self { fullscreen: Some(pipeline), ..self }
    }

    fn bind(&mut self, name: &'static str, resource: Resource, is_required: bool) -> &mut Self {
        self.graph.bindings.push(Binding { name, resource, is_required });
        self
    }

    /// Binds a texture, if there is one. Planning fails unless a shader uses it.
    pub fn read(
        &mut self,
        name: &'static str,
        handle: impl Into<Option<TextureHandle>>,
    ) -> &mut Self {
        match handle.into() {
            Some(handle) => self.bind(name, Resource::Texture(handle), true),
            None => self,
        }
    }

    /// Binds a texture that the pass's shaders may or may not use, depending on what is in view.
    pub fn offer(&mut self, name: &'static str, handle: Option<TextureHandle>) -> &mut Self {
        match handle {
            Some(handle) => self.bind(name, Resource::Texture(handle), false),
            None => self,
        }
    }

    /// Offers a texture under the first name, and its `uv_region` as a uniform under the second.
    pub fn offer_with_region(
        &mut self,
        [name, region_name]: [&'static str; 2],
        handle: Option<TextureHandle>,
    ) -> &mut Self {
        let Some(region) = handle.map(|it| self.graph.desc(it).uv_region()) else { return self };
        self.offer(name, handle).own_uniform(region_name, &region)
    }

    /// Binds `value` as the uniform `params`. Planning fails unless a shader uses it.
    pub fn params(&mut self, value: &impl ShaderData) -> &mut Self {
        let uniform = self.graph.uniform(value);
        self.bind("params", Resource::Uniform(uniform), true)
    }

    /// Binds `value` as a uniform of this pass alone.
    pub fn own_uniform(&mut self, name: &'static str, value: &impl ShaderData) -> &mut Self {
        let uniform = self.graph.uniform(value);
        self.uniform(name, uniform)
    }

    /// Binds a uniform that several passes share.
    pub fn uniform(&mut self, name: &'static str, uniform: Uniform) -> &mut Self {
        self.bind(name, Resource::Uniform(uniform), false)
    }

    /// Binds a buffer under its own name.
    pub fn read_buffer(&mut self, buffer: &'static BufferDesc) -> &mut Self {
        self.bind(buffer.name, Resource::Buffer { buffer, is_written: false }, false)
    }

    pub fn write_buffer(&mut self, buffer: &'static BufferDesc) -> &mut Self {
        self.bind(buffer.name, Resource::Buffer { buffer, is_written: true }, true)
    }
}

/// These methods add commands.
impl PassBuilder<'_> {
    fn push(&mut self, command: Command) -> &mut Self {
        self.graph.commands.push(command);
        self
    }

    pub fn set_pipeline(&mut self, desc: impl Into<PipelineDesc>) -> &mut Self {
        self.push(Command::SetPipeline { desc: desc.into(), bindings: self.graph.bindings.len() })
    }

    pub fn set_own_textures(&mut self, textures: OwnTextures) -> &mut Self {
        self.push(Command::SetOwnTextures(textures))
    }

    pub fn set_vertex_buffer(&mut self, slot: u32, buffer: &'static BufferDesc) -> &mut Self {
        self.read_buffer(buffer).push(Command::SetVertexBuffer { slot, buffer })
    }

    pub fn set_index_buffer(&mut self, buffer: &'static BufferDesc) -> &mut Self {
        self.read_buffer(buffer).push(Command::SetIndexBuffer(buffer))
    }

    /// Maps the next draws onto a rectangle of the target, and their depths into a range.
    pub fn set_viewport(&mut self, origin: [u32; 2], size: Size, depths: Range<f32>) -> &mut Self {
        self.push(Command::SetViewport { origin, size, depths })
    }

    pub fn set_scissor(&mut self, origin: [u32; 2], size: Size) -> &mut Self {
        self.push(Command::SetScissor { origin, size })
    }

    /// The profiler counts the triangles under `category`.
    pub fn draw(
        &mut self,
        vertices: u32,
        instances: Range<u32>,
        category: GeometryCategory,
    ) -> &mut Self {
        self.push(Command::Draw { vertices, instances, category })
    }

    pub fn draw_indexed(
        &mut self,
        indices: Range<u32>,
        instances: Range<u32>,
        category: GeometryCategory,
    ) -> &mut Self {
        self.push(Command::DrawIndexed { indices, instances, category })
    }

    pub fn draw_indirect(&mut self, draws: IndirectDraws) -> &mut Self {
        self.read_buffer(draws.arguments).read_buffer(draws.counts);
        self.push(Command::DrawIndirect(draws))
    }

    /// Covers the viewport with one triangle.
    pub fn draw_fullscreen(&mut self, pipeline: impl Into<PipelineDesc>) -> &mut Self {
        self.set_pipeline(pipeline).draw(3, 0..1, GeometryCategory::Screen)
    }

    /// Draws some of a shader's rings, one for each instance.
    pub fn draw_rings(
        &mut self,
        pipeline: impl Into<PipelineDesc>,
        rings: Range<u32>,
    ) -> &mut Self {
        /// The number of sides must match `lib/rings.wgsl`.
        const RING_VERTICES: u32 = 6 * 48;
        self.set_pipeline(pipeline).draw(RING_VERTICES, rings, GeometryCategory::Screen)
    }

    pub fn dispatch(&mut self, kernel: impl Into<PipelineDesc>, workgroups: [u32; 3]) -> &mut Self {
        self.set_pipeline(kernel).push(Command::Dispatch(workgroups))
    }

    /// Adds CPU time that was spent on the pass before it was declared.
    pub fn add_culling_time(&mut self, ms: f32) -> &mut Self {
        self.pass.culling_ms += ms;
        self
    }

    /// Tells the profiler where in the frame's readback the pass's indirect draws are counted.
    pub fn set_statistics(&mut self, first_element: u32) -> &mut Self {
        self.pass.statistics = Some(first_element);
        self
    }
}

/// These methods set the targets.
impl PassBuilder<'_> {
    pub fn depth(&mut self, handle: impl Into<Option<TextureHandle>>) -> &mut Self {
        self.pass.depth = handle.into();
        self
    }

    /// Sets whether the pass draws over what a persistent texture holds. If not, it is cleared.
    pub fn resuming(&mut self, resumes: bool) -> &mut Self {
        self.pass.resumes = resumes;
        self
    }

    /// Sets whether the colour must be cleared. If not, the pass must cover every pixel and blend
    /// with none.
    pub fn leaving_gaps(&mut self, leaves_gaps: bool) -> &mut Self {
        self.pass.leaves_gaps = leaves_gaps;
        self
    }

    /// Adds the pass, drawing into `color`.
    #[must_use = "the handle that was passed in is outdated"]
    pub fn write(&mut self, color: TextureHandle) -> TextureHandle {
        self.write_pair(color, None).0
    }

    /// Adds the pass, drawing into one or two colour targets at once.
    #[must_use = "the handles that were passed in are outdated"]
    pub fn write_pair(
        &mut self,
        first: TextureHandle,
        second: Option<TextureHandle>,
    ) -> (TextureHandle, Option<TextureHandle>) {
        self.pass.colors.push(first);
        self.pass.colors.extend(second);
        self.finish();
        (first.next_version(), second.map(TextureHandle::next_version))
    }

    /// Adds the pass, drawing into several colour targets at once.
    #[must_use = "the handles that were passed in are outdated"]
    pub fn write_all<const N: usize>(&mut self, colors: [TextureHandle; N]) -> [TextureHandle; N] {
        const { assert!(N <= MAX_COLOR_TARGETS) };
        self.pass.colors.extend(colors);
        self.finish();
        colors.map(TextureHandle::next_version)
    }

    /// Adds the pass, drawing only depth.
    #[must_use = "the handle that was passed in is outdated"]
    pub fn write_depth(&mut self, depth: TextureHandle) -> TextureHandle {
        self.depth(depth).finish();
        depth.next_version()
    }

    /// Adds the pass. With no target, it is a compute pass.
    pub fn finish(&mut self) {
        if let Some(pipeline) = self.fullscreen.take() {
            self.draw_fullscreen(pipeline);
        }
        self.pass.bindings.end = self.graph.bindings.len();
        self.pass.commands.end = self.graph.commands.len();
        for target in self.pass.targets() {
            self.graph.textures[target.texture].writes += 1;
        }
        self.graph.passes.push(self.pass.clone());
    }
}
