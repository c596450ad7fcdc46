//! What a pass is made of: its bindings, its commands and its targets.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::{Mutex, PoisonError};

use smallvec::SmallVec;

use super::{BufferDesc, PassScope, TextureHandle};
use crate::profile::GeometryCategory;
use crate::render::Size;
use crate::render::mesh::MaterialId;
use crate::render::shader::{DataLayout, MAX_COLOR_TARGETS, PipelineDesc};

/// A struct in the frame's one uniform buffer.
#[derive(Clone, Copy, Debug)]
pub struct Uniform {
    pub(super) offset: u32,
    pub(super) layout: &'static DataLayout,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Resource {
    Uniform(Uniform),
    Texture(TextureHandle),
    Buffer { buffer: &'static BufferDesc, is_written: bool },
}

pub(super) struct Binding {
    /// The name of the shader's variable.
    pub name: &'static str,
    pub resource: Resource,
    /// It is a mistake if none of the pass's shaders uses it.
    pub is_required: bool,
}

/// The textures in bind group 1, which live outside the graph.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum OwnTextures {
    Material(MaterialId),
    Ui(egui::TextureId),
}

/// Indexed draws whose arguments and number a compute pass has written.
#[derive(Clone, Debug)]
pub struct IndirectDraws {
    pub arguments: &'static BufferDesc,
    /// The elements of `arguments` that may hold a draw.
    pub range: Range<u32>,
    pub counts: &'static BufferDesc,
    /// The element of `counts` that says how many do.
    pub count_index: u32,
}

#[derive(Clone, Debug)]
pub(super) enum Command {
    /// The pipeline sees the first `bindings` of the graph's. Of two with one name, the later wins.
    SetPipeline {
        desc: PipelineDesc,
        bindings: usize,
    },
    SetOwnTextures(OwnTextures),
    SetVertexBuffer {
        slot: u32,
        buffer: &'static BufferDesc,
    },
    SetIndexBuffer(&'static BufferDesc),
    SetViewport {
        origin: [u32; 2],
        size: Size,
        depths: Range<f32>,
    },
    SetScissor {
        origin: [u32; 2],
        size: Size,
    },
    Draw {
        vertices: u32,
        instances: Range<u32>,
        category: GeometryCategory,
    },
    DrawIndexed {
        indices: Range<u32>,
        instances: Range<u32>,
        category: GeometryCategory,
    },
    DrawIndirect(IndirectDraws),
    Dispatch([u32; 3]),
}

#[derive(Clone)]
pub(super) struct DeclaredPass {
    pub name: &'static str,
    pub scope: PassScope,
    /// These are ranges of the graph's lists.
    pub bindings: Range<usize>,
    pub commands: Range<usize>,
    /// Each target is the texture's version before the pass. A compute pass has none.
    pub colors: SmallVec<[TextureHandle; MAX_COLOR_TARGETS]>,
    pub depth: Option<TextureHandle>,
    /// Each colour target that has MSAA may be resolved into one of these.
    pub resolves: [Option<TextureHandle>; MAX_COLOR_TARGETS],
    /// The pass draws over what a persistent texture holds, and does not clear it.
    pub resumes: bool,
    /// The pass blends with its colour targets, or leaves some of them untouched.
    pub leaves_gaps: bool,
    /// The CPU time that culling for the pass took.
    pub culling_ms: f32,
    /// The element of the frame's readback at which the GPU counts the pass's indirect draws.
    pub statistics: Option<u32>,
}

impl DeclaredPass {
    pub fn targets(&self) -> impl Iterator<Item = TextureHandle> {
        self.colors.iter().copied().chain(self.depth).chain(self.resolves.into_iter().flatten())
    }

    /// Returns a name such as `world/player2`. There are few of them, so each is made once and leaked.
    pub fn scoped_name(&self) -> &'static str {
        static NAMES: Mutex<BTreeMap<(&str, usize), &str>> = Mutex::new(BTreeMap::new());
        let PassScope::Player(index) = self.scope else { return self.name };
        let mut names = NAMES.lock().unwrap_or_else(PoisonError::into_inner);
        let name = self.name;
        names.entry((name, index)).or_insert_with(|| format!("{name}/player{}", index + 1).leak())
    }

    pub fn is_compute(&self) -> bool {
        self.targets().next().is_none()
    }
}
