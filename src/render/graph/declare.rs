//! The first stage: passes are declared with the textures that they read and write.

use smallvec::SmallVec;
use wgpu::TextureFormat;

use crate::render::Size;

/// These hold an ordinary frame's passes or textures, and a pass's reads, without allocating.
pub type GraphSmallVec<T> = SmallVec<[T; 32]>;
pub type PassSmallVec<T> = SmallVec<[T; 4]>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TextureDesc {
    pub size: Size,
    pub format: TextureFormat,
    pub samples: u32,
    pub layers: u32,
    /// The texture is never aliased, so a pass can build on what the previous frame left in it.
    pub is_persistent: bool,
}

impl TextureDesc {
    pub fn new(size: Size, format: TextureFormat) -> Self {
        Self { size, format, samples: 1, layers: 1, is_persistent: false }
    }

    /// Keeps the aspect ratio, and shrinks the texture to `height` pixels if it is taller.
    #[must_use]
    pub fn with_max_height(self, height: u32) -> Self {
        let height = height.min(self.size[1]);
        Self { size: [(self.size[0] * height).div_ceil(self.size[1]), height], ..self }
    }
}

/// A texture as it is at one point of the frame. Each write gives a new handle and outdates the old.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TextureHandle {
    pub(super) texture: usize,
    /// The number of writes so far.
    pub(super) version: u32,
}

impl TextureHandle {
    pub(super) fn next_version(self) -> Self {
        Self { version: self.version + 1, ..self }
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct PassAttachment {
    /// The texture's version before the pass.
    pub handle: TextureHandle,
    pub layer: u32,
}

pub(super) struct DeclaredPass<Job> {
    pub name: &'static str,
    pub job: Job,
    pub reads: PassSmallVec<TextureHandle>,
    pub color: Option<PassAttachment>,
    pub depth: Option<PassAttachment>,
    /// The MSAA resolve target of `color`.
    pub resolve: Option<PassAttachment>,
    /// The pass draws over what the previous frame left in a persistent texture.
    pub resumes: bool,
    /// The pass blends with `color`, or leaves some of it untouched.
    pub leaves_gaps: bool,
}

impl<Job> DeclaredPass<Job> {
    pub fn writes(&self) -> impl Iterator<Item = PassAttachment> + use<Job> {
        [self.color, self.depth, self.resolve].into_iter().flatten()
    }

    /// Returns the handles that the pass reads, and its attachments as they were before it.
    pub fn used_handles(&self) -> impl Iterator<Item = TextureHandle> {
        self.reads.iter().copied().chain(self.writes().map(|attachment| attachment.handle))
    }
}

pub struct FrameGraph<Job> {
    /// The first texture is the screen.
    pub(super) textures: GraphSmallVec<(&'static str, TextureDesc)>,
    pub(super) passes: GraphSmallVec<DeclaredPass<Job>>,
}

pub(super) const SCREEN: usize = 0;

impl<Job> FrameGraph<Job> {
    /// Returns an empty graph, and the handle of the screen.
    pub fn new(screen: TextureDesc) -> (Self, TextureHandle) {
        let mut graph = Self { textures: GraphSmallVec::new(), passes: GraphSmallVec::new() };
        let screen = graph.texture("screen", screen);
        (graph, screen)
    }

    /// Declares a texture. It is transient unless `desc` says otherwise.
    pub fn texture(&mut self, name: &'static str, desc: TextureDesc) -> TextureHandle {
        self.textures.push((name, desc));
        TextureHandle { texture: self.textures.len() - 1, version: 0 }
    }

    pub fn desc(&self, handle: TextureHandle) -> TextureDesc {
        self.textures[handle.texture].1
    }

    pub fn pass(&mut self, name: &'static str, job: Job) -> RenderPassBuilder<'_, Job> {
        let pass = DeclaredPass {
            name,
            job,
            reads: PassSmallVec::new(),
            color: None,
            depth: None,
            resolve: None,
            resumes: false,
            leaves_gaps: false,
        };
        RenderPassBuilder { graph: self, pass }
    }

    /// Returns the texture and the layer that the pass called `name` writes, unless that is the
    /// screen.
    pub fn output_of(&self, name: &str) -> Option<(TextureHandle, u32)> {
        let target = self.passes.iter().find(|pass| pass.name == name)?.writes().next()?;
        (target.handle.texture != SCREEN).then_some((target.handle.next_version(), target.layer))
    }

    /// Makes the pass that was added last run straight after the one called `name`.
    pub fn move_last_after(&mut self, name: &str) {
        if let Some(index) = self.passes.iter().position(|pass| pass.name == name) {
            self.passes[index + 1..].rotate_right(1);
        }
    }

    /// Returns a single-sampled version of `color`, which a pass can read. If `color` has MSAA, the
    /// pass that wrote it resolves it.
    pub fn resolved(&mut self, color: TextureHandle) -> TextureHandle {
        let desc = self.desc(color);
        if desc.samples <= 1 {
            return color;
        }
        let wrote = |pass: &DeclaredPass<Job>| {
            pass.color.is_some_and(|attachment| attachment.handle.next_version() == color)
        };
        let Some(writer) = self.passes.iter().position(wrote) else { return color };
        let handle = self.texture("resolved", TextureDesc { samples: 1, ..desc });
        let resolve =
            self.passes[writer].resolve.get_or_insert(PassAttachment { handle, layer: 0 });
        resolve.handle.next_version()
    }
}

#[must_use = "a pass joins the graph when it is given its target"]
pub struct RenderPassBuilder<'a, Job> {
    graph: &'a mut FrameGraph<Job>,
    pass: DeclaredPass<Job>,
}

impl<Job> RenderPassBuilder<'_, Job> {
    pub fn read(mut self, handle: impl Into<Option<TextureHandle>>) -> Self {
        self.pass.reads.extend(handle.into());
        self
    }

    pub fn depth(mut self, handle: impl Into<Option<TextureHandle>>) -> Self {
        self.pass.depth = handle.into().map(|handle| PassAttachment { handle, layer: 0 });
        self
    }

    /// Sets whether the pass loads what the previous frame left, and does not clear.
    pub fn resuming(mut self, resumes: bool) -> Self {
        self.pass.resumes = resumes;
        self
    }

    /// Sets whether `color` must be cleared. If not, the pass must cover every pixel and blend with
    /// none.
    pub fn leaving_gaps(mut self, leaves_gaps: bool) -> Self {
        self.pass.leaves_gaps = leaves_gaps;
        self
    }

    /// Adds the pass, drawing into `color`.
    pub fn write_color(mut self, color: TextureHandle) -> TextureHandle {
        self.pass.color = Some(PassAttachment { handle: color, layer: 0 });
        self.graph.passes.push(self.pass);
        color.next_version()
    }

    /// Adds the pass, drawing only depth into one layer of `handle`.
    pub fn write_depth(mut self, handle: TextureHandle, layer: u32) -> TextureHandle {
        self.pass.depth = Some(PassAttachment { handle, layer });
        self.graph.passes.push(self.pass);
        handle.next_version()
    }
}
