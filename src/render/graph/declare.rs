use smallvec::SmallVec;
use wgpu::TextureFormat;

use crate::render::Size;

/// These hold an ordinary frame's passes or textures, and a pass's reads, without allocating.
pub type List<T> = SmallVec<[T; 32]>;
pub type Few<T> = SmallVec<[T; 4]>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TextureDesc {
    pub size: Size,
    pub format: TextureFormat,
    pub samples: u32,
    pub layers: u32,
    /// It shares its memory with no other, so a pass can carry on from the frame before.
    pub is_kept: bool,
}

impl TextureDesc {
    pub fn new(size: Size, format: TextureFormat) -> Self {
        Self { size, format, samples: 1, layers: 1, is_kept: false }
    }

    /// The same shape, shrunk to `height` pixels if it is taller.
    #[must_use]
    pub fn at_most(self, height: u32) -> Self {
        let height = height.min(self.size[1]);
        Self { size: [(self.size[0] * height).div_ceil(self.size[1]), height], ..self }
    }
}

/// A texture as it is at one point of the frame. Each write gives a new handle and outdates the old.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Handle {
    pub(super) texture: usize,
    /// The writes so far.
    pub(super) version: u32,
}

impl Handle {
    pub(super) fn written(self) -> Self {
        Self { version: self.version + 1, ..self }
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Attachment {
    /// As it was before the pass.
    pub handle: Handle,
    pub layer: u32,
}

pub(super) struct Pass<Job> {
    pub name: &'static str,
    pub job: Job,
    pub reads: Few<Handle>,
    pub color: Option<Attachment>,
    pub depth: Option<Attachment>,
    /// Where the samples of `color` are averaged to.
    pub resolve: Option<Attachment>,
    /// It draws over what the frame before left in a kept texture.
    pub resumes: bool,
    /// Some of `color` shows through what it draws, or is left alone.
    pub leaves_gaps: bool,
}

impl<Job> Pass<Job> {
    pub fn writes(&self) -> impl Iterator<Item = Attachment> + use<Job> {
        [self.color, self.depth, self.resolve].into_iter().flatten()
    }
}

pub struct Graph<Job> {
    /// The first is the screen.
    pub(super) textures: List<(&'static str, TextureDesc)>,
    pub(super) passes: List<Pass<Job>>,
}

pub(super) const SCREEN: usize = 0;

impl<Job> Graph<Job> {
    /// An empty graph, and the handle of the screen that it is to draw.
    pub fn new(screen: TextureDesc) -> (Self, Handle) {
        let mut graph = Self { textures: List::new(), passes: List::new() };
        let screen = graph.texture("screen", screen);
        (graph, screen)
    }

    /// A texture that lives within the frame.
    pub fn texture(&mut self, name: &'static str, desc: TextureDesc) -> Handle {
        self.textures.push((name, desc));
        Handle { texture: self.textures.len() - 1, version: 0 }
    }

    pub fn desc(&self, handle: Handle) -> TextureDesc {
        self.textures[handle.texture].1
    }

    pub fn pass(&mut self, name: &'static str, job: Job) -> PassBuilder<'_, Job> {
        let pass = Pass {
            name,
            job,
            reads: Few::new(),
            color: None,
            depth: None,
            resolve: None,
            resumes: false,
            leaves_gaps: false,
        };
        PassBuilder { graph: self, pass }
    }

    /// What the pass called `name` draws into, and which layer of it, unless that is the screen.
    pub fn output_of(&self, name: &str) -> Option<(Handle, u32)> {
        let target = self.passes.iter().find(|pass| pass.name == name)?.writes().next()?;
        (target.handle.texture != SCREEN).then_some((target.handle.written(), target.layer))
    }

    /// Makes the pass that was added last run straight after the one called `name`.
    pub fn move_last_after(&mut self, name: &str) {
        if let Some(index) = self.passes.iter().position(|pass| pass.name == name) {
            self.passes[index + 1..].rotate_right(1);
        }
    }

    /// `color` with one sample a pixel, so that it can be read. The pass that wrote it resolves it.
    pub fn resolved(&mut self, color: Handle) -> Handle {
        let desc = self.desc(color);
        let wrote = |pass: &Pass<Job>| pass.color.is_some_and(|it| it.handle.written() == color);
        let Some(writer) = self.passes.iter().position(wrote).filter(|_| desc.samples > 1) else {
            return color;
        };
        let handle = self.texture("resolved", TextureDesc { samples: 1, ..desc });
        self.passes[writer].resolve.get_or_insert(Attachment { handle, layer: 0 }).handle.written()
    }
}

#[must_use = "a pass joins the graph when it is given its target"]
pub struct PassBuilder<'a, Job> {
    graph: &'a mut Graph<Job>,
    pass: Pass<Job>,
}

impl<Job> PassBuilder<'_, Job> {
    pub fn read(mut self, handle: impl Into<Option<Handle>>) -> Self {
        self.pass.reads.extend(handle.into());
        self
    }

    pub fn depth(mut self, handle: impl Into<Option<Handle>>) -> Self {
        self.pass.depth = handle.into().map(|handle| Attachment { handle, layer: 0 });
        self
    }

    /// Whether it starts from what the frame before left, and not from a cleared texture.
    pub fn resuming(mut self, resumes: bool) -> Self {
        self.pass.resumes = resumes;
        self
    }

    /// Whether it needs `color` cleared. Otherwise it must cover every pixel, and blend with none.
    pub fn leaving_gaps(mut self, leaves_gaps: bool) -> Self {
        self.pass.leaves_gaps = leaves_gaps;
        self
    }

    /// Adds the pass, drawing into `color`.
    pub fn paint(mut self, color: Handle) -> Handle {
        self.pass.color = Some(Attachment { handle: color, layer: 0 });
        self.graph.passes.push(self.pass);
        color.written()
    }

    /// Adds the pass, drawing only depth into one layer of `handle`.
    pub fn fill_depth(mut self, handle: Handle, layer: u32) -> Handle {
        self.pass.depth = Some(Attachment { handle, layer });
        self.graph.passes.push(self.pass);
        handle.written()
    }
}
