//! The first stage: passes are declared with the resources that they read and write.

use super::buffer::BufferUpload;
use super::command::{Binding, Command, DeclaredPass, Resource};
use super::execute::UNIFORMS;
use super::texture::{DeclaredTexture, PersistentKey, TextureLifetime};
use super::{BufferDesc, PassBuilder, TextureDesc, TextureHandle, Uniform};
use crate::render::shader::{DataLayout, PipelineDesc, ShaderData};

/// Every adapter can bind a uniform at a multiple of this many bytes.
const UNIFORM_ALIGNMENT: usize = 256;

/// The lists start with room for a busy frame, so that turning the view does not reallocate them.
const RESERVED_COMMANDS: usize = 1 << 13;
const RESERVED_BINDINGS: usize = 1 << 10;
const RESERVED_UPLOAD_BYTES: usize = 1 << 22;
pub(super) const RESERVED_UNIFORM_BYTES: usize = 1 << 19;
pub(super) const RESERVED_PASSES: usize = 256;

/// The part of a frame that a pass belongs to. Names need to differ only within one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum PassScope {
    #[default]
    Screen,
    /// One viewport of a split screen, counted from 0.
    Player(usize),
    /// One of the unseen pictures that warm pipelines up. Its passes draw into a single pixel.
    Warmup(usize),
    /// The copy of one image for the profiler.
    Snapshot(usize),
}

/// A place in the order of the passes.
#[derive(Clone, Copy)]
pub struct PassPosition(pub(super) usize);

/// The graph is cleared and declared again for each frame, and keeps its memory.
pub struct FrameGraph {
    /// The scope of the passes and the persistent textures that are declared next.
    pub scope: PassScope,
    pub(super) textures: Vec<DeclaredTexture>,
    pub(super) passes: Vec<DeclaredPass>,
    pub(super) bindings: Vec<Binding>,
    pub(super) commands: Vec<Command>,
    pub(super) uniform_bytes: Vec<u8>,
    /// Each buffer that must have at least this many bytes.
    pub(super) buffer_sizes: Vec<(&'static BufferDesc, u64)>,
    pub(super) uploads: Vec<BufferUpload>,
    pub(super) upload_bytes: Vec<u8>,
    /// This many bytes of the buffer come back with the frame's timings.
    pub(super) readback: Option<(&'static BufferDesc, u64)>,
    /// The frame exists to make these.
    pub(super) outputs: Vec<TextureHandle>,
    /// The texture of each history that was written last.
    newest_histories: Vec<PersistentKey>,
}

impl Default for FrameGraph {
    fn default() -> Self {
        Self {
            scope: PassScope::Screen,
            textures: Vec::with_capacity(RESERVED_PASSES),
            passes: Vec::with_capacity(RESERVED_PASSES),
            bindings: Vec::with_capacity(RESERVED_BINDINGS),
            commands: Vec::with_capacity(RESERVED_COMMANDS),
            uniform_bytes: Vec::with_capacity(RESERVED_UNIFORM_BYTES),
            buffer_sizes: Vec::with_capacity(RESERVED_PASSES),
            uploads: Vec::with_capacity(RESERVED_PASSES),
            upload_bytes: Vec::with_capacity(RESERVED_UPLOAD_BYTES),
            readback: None,
            outputs: Vec::new(),
            newest_histories: Vec::new(),
        }
    }
}

impl FrameGraph {
    /// Empties the graph, and returns the handle of the screen.
    pub fn begin(&mut self, screen: TextureDesc) -> TextureHandle {
        self.scope = PassScope::Screen;
        self.textures.clear();
        self.passes.clear();
        self.bindings.clear();
        self.commands.clear();
        self.uniform_bytes.clear();
        self.buffer_sizes.clear();
        self.uploads.clear();
        self.upload_bytes.clear();
        self.readback = None;
        self.outputs.clear();
        self.add_texture("screen", screen, TextureLifetime::Screen)
    }

    /// Makes the passes that draw to the screen draw into a texture instead, which others can read.
    pub fn divert_screen(&mut self) {
        self.textures[0].lifetime = TextureLifetime::Transient;
    }

    /// Keeps every pass that `handle` depends on.
    pub fn output(&mut self, handle: TextureHandle) {
        self.outputs.push(handle);
    }

    /// Declares a texture that lasts for part of this frame.
    pub fn texture(&mut self, name: &'static str, desc: TextureDesc) -> TextureHandle {
        self.add_texture(name, desc, TextureLifetime::Transient)
    }

    /// Declares a texture that holds what earlier frames drew, for as long as `desc` stays the same.
    pub fn persistent_texture(&mut self, name: &'static str, desc: TextureDesc) -> TextureHandle {
        self.find_persistent(PersistentKey { name, viewport: self.viewport(), turn: false }, desc)
    }

    /// Returns the texture that was drawn under `name` last time, and the one to draw this time.
    pub fn history(&mut self, name: &'static str, desc: TextureDesc) -> [TextureHandle; 2] {
        let viewport = self.viewport();
        let is_wanted = |key: &PersistentKey| key.name == name && key.viewport == viewport;
        let index = self.newest_histories.iter().position(is_wanted).unwrap_or_else(|| {
            self.newest_histories.push(PersistentKey { name, viewport, turn: false });
            self.newest_histories.len() - 1
        });
        let previous = self.newest_histories[index];
        self.newest_histories[index].turn ^= true;
        [previous, self.newest_histories[index]].map(|key| self.find_persistent(key, desc))
    }

    fn viewport(&self) -> usize {
        match self.scope {
            PassScope::Player(index) => index,
            PassScope::Screen | PassScope::Warmup(_) | PassScope::Snapshot(_) => 0,
        }
    }

    fn find_persistent(&mut self, key: PersistentKey, desc: TextureDesc) -> TextureHandle {
        let lifetime = TextureLifetime::Persistent(key);
        match self.textures.iter().position(|texture| texture.lifetime == lifetime) {
            Some(texture) => {
                self.textures[texture].desc = desc;
                TextureHandle { texture, version: self.textures[texture].writes, layer: 0, mip: 0 }
            }
            None => self.add_texture(key.name, desc, lifetime),
        }
    }

    fn add_texture(
        &mut self,
        name: &'static str,
        desc: TextureDesc,
        lifetime: TextureLifetime,
    ) -> TextureHandle {
        self.textures.push(DeclaredTexture { name, desc, lifetime, writes: 0 });
        TextureHandle { texture: self.textures.len() - 1, version: 0, layer: 0, mip: 0 }
    }

    /// Returns the handle of a texture as the passes so far have left it.
    pub fn latest(&self, handle: TextureHandle) -> TextureHandle {
        TextureHandle { version: self.textures[handle.texture].writes, ..handle }
    }

    /// Describes the one image that `handle` picks out of its texture's layers and mips.
    pub fn desc(&self, handle: TextureHandle) -> TextureDesc {
        let desc = self.textures[handle.texture].desc;
        let shrink = |size: [u32; 2]| size.map(|side| (side >> handle.mip).max(1));
        TextureDesc {
            size: shrink(desc.size),
            extent: shrink(desc.extent),
            layers: 1,
            mips: 1,
            ..desc
        }
    }

    pub fn uniform<T: ShaderData>(&mut self, value: &T) -> Uniform {
        self.add_uniform(bytemuck::bytes_of(value), T::LAYOUT)
    }

    /// Stores an array of which shaders read only the first `length` elements.
    pub fn partial_uniform<T: ShaderData, const N: usize>(
        &mut self,
        array: &[T; N],
        length: usize,
    ) -> Uniform
    where
        [T; N]: ShaderData,
    {
        let uniform = self.add_uniform(bytemuck::cast_slice(&array[..length]), <[T; N]>::LAYOUT);
        // The binding still spans the whole array.
        self.reserve(&UNIFORMS, uniform.offset as usize + size_of_val(array));
        uniform
    }

    fn add_uniform(&mut self, bytes: &[u8], layout: &'static DataLayout) -> Uniform {
        let offset = self.uniform_bytes.len().next_multiple_of(UNIFORM_ALIGNMENT);
        self.uniform_bytes.resize(offset, 0);
        self.uniform_bytes.extend_from_slice(bytes);
        Uniform { offset: offset as u32, layout }
    }

    /// Makes sure that `buffer` has room for this many elements.
    pub fn reserve(&mut self, buffer: &'static BufferDesc, elements: usize) {
        self.buffer_sizes.push((buffer, elements as u64 * buffer.stride));
    }

    /// Writes `elements` into `buffer`, from index `first` on, before any pass runs.
    pub fn upload<T: bytemuck::Pod>(
        &mut self,
        buffer: &'static BufferDesc,
        first: usize,
        elements: &[T],
    ) {
        debug_assert_eq!(size_of::<T>() as u64, buffer.stride, "{}", buffer.name);
        if elements.is_empty() {
            return;
        }
        self.reserve(buffer, first + elements.len());
        let start = self.upload_bytes.len();
        self.upload_bytes.extend_from_slice(bytemuck::cast_slice(elements));
        let bytes = start..self.upload_bytes.len();
        self.uploads.push(BufferUpload { buffer, offset: first as u64 * buffer.stride, bytes });
    }

    /// Asks for the start of `buffer`, as the last pass leaves it, along with the frame's timings.
    pub fn read_back(&mut self, buffer: &'static BufferDesc, elements: usize) {
        self.reserve(buffer, elements);
        self.readback = Some((buffer, elements as u64 * buffer.stride));
    }

    pub fn pass(&mut self, name: &'static str) -> PassBuilder<'_> {
        PassBuilder::new(self, name)
    }

    /// Begins a pass that covers its target with one triangle.
    pub fn fullscreen(
        &mut self,
        name: &'static str,
        pipeline: impl Into<PipelineDesc>,
    ) -> PassBuilder<'_> {
        PassBuilder::new(self, name).ending_with_fullscreen(pipeline.into())
    }

    /// Returns the place of the next pass.
    pub fn position(&self) -> PassPosition {
        PassPosition(self.passes.len())
    }

    /// Makes the pass that was added last run at an earlier place.
    pub fn move_last_to(&mut self, position: PassPosition) {
        self.passes[position.0..].rotate_right(1);
    }

    /// Makes the last pass draw into `target` in place of `image`, and returns `target` as it then is.
    /// Returns `None` if that pass draws anything else, or the two textures differ.
    pub fn redirect(
        &mut self,
        image: TextureHandle,
        target: TextureHandle,
    ) -> Option<TextureHandle> {
        let is_alike = self.desc(image) == self.desc(target);
        let color = self.passes.last_mut()?.colors.first_mut()?;
        if !is_alike || color.version != 0 || color.next_version() != image {
            return None;
        }
        *color = target;
        self.textures[target.texture].writes += 1;
        Some(target.next_version())
    }

    /// Returns what the pass called `name` writes, unless that is the screen, and the place after it.
    pub fn output_of(&self, name: &str) -> Option<(TextureHandle, PassPosition)> {
        let is_wanted = |pass: &DeclaredPass| pass.name == name && pass.scope == self.scope;
        let index = self.passes.iter().position(is_wanted)?;
        let target = self.passes[index].targets().next()?;
        let is_screen = self.textures[target.texture].lifetime == TextureLifetime::Screen;
        (!is_screen).then_some((target.next_version(), PassPosition(index + 1)))
    }

    /// Returns a single-sampled version of `color`, which a pass can read. If `color` has MSAA, the
    /// pass that wrote it resolves it.
    pub fn resolved(&mut self, color: TextureHandle) -> TextureHandle {
        let desc = self.desc(color);
        if desc.samples == 1 {
            return color;
        }
        let target = self.texture("resolved", TextureDesc { samples: 1, ..desc });
        self.resolve_into(color, target)
    }

    /// Makes the pass that wrote `color` resolve it into `target`, unless it resolves it already.
    pub fn resolve_into(&mut self, color: TextureHandle, target: TextureHandle) -> TextureHandle {
        for pass in &mut self.passes {
            if let Some(index) = pass.colors.iter().position(|old| old.next_version() == color) {
                let target = *pass.resolves[index].get_or_insert(target);
                self.textures[target.texture].writes = target.version + 1;
                return target.next_version();
            }
        }
        color
    }

    pub(super) fn texture_reads(&self, pass: &DeclaredPass) -> impl Iterator<Item = TextureHandle> {
        self.bindings[pass.bindings.clone()].iter().filter_map(|binding| match binding.resource {
            Resource::Texture(handle) => Some(handle),
            Resource::Uniform(_) | Resource::Buffer { .. } => None,
        })
    }

    /// Returns each buffer that `pass` uses, and whether it writes it.
    pub(super) fn buffer_uses(
        &self,
        pass: &DeclaredPass,
    ) -> impl Iterator<Item = (&'static BufferDesc, bool)> {
        self.bindings[pass.bindings.clone()].iter().filter_map(|binding| match binding.resource {
            Resource::Buffer { buffer, is_written } => Some((buffer, is_written)),
            Resource::Uniform(_) | Resource::Texture(_) => None,
        })
    }
}
