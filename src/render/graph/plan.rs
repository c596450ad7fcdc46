//! The second stage: validates the graph, culls unused passes, aliases textures and picks load and
//! store operations.

use anyhow::Result;

use super::command::{Command, DeclaredPass};
use super::declare::RESERVED_PASSES;
use super::link::PipelineLinks;
use super::texture::TextureLifetime;
use super::{BufferDesc, FrameGraph, PassScope, TextureDesc, TextureHandle};
use crate::render::shader::ShaderLibrary;

/// One physical texture, which several declared ones may share.
pub(super) struct TextureSlot {
    pub desc: TextureDesc,
    pub lifetime: TextureLifetime,
    /// The index, among the planned passes, of the last that uses it.
    busy_until: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct TargetOperations {
    /// A target that does not load is cleared.
    pub loads: bool,
    /// A target that does not store is discarded when the pass ends.
    pub stores: bool,
}

/// The plan is made again for each frame, and keeps its memory.
pub struct FrameGraphPlan {
    /// The indices of the graph's passes that run, in order.
    pub(super) passes: Vec<usize>,
    pub(super) slots: Vec<TextureSlot>,
    /// Each declared texture's slot. The screen has none, and nor has a texture that is not used.
    pub(super) texture_slots: Vec<Option<usize>>,
    pub(super) links: PipelineLinks,
    /// Each texture whose contents something needs, with the version that it needs.
    needed_textures: Vec<(usize, u32)>,
    needed_buffers: Vec<&'static BufferDesc>,
    versions: Vec<u32>,
}

impl Default for FrameGraphPlan {
    fn default() -> Self {
        Self {
            passes: Vec::with_capacity(RESERVED_PASSES),
            slots: Vec::with_capacity(RESERVED_PASSES),
            texture_slots: Vec::with_capacity(RESERVED_PASSES),
            links: PipelineLinks::default(),
            needed_textures: Vec::with_capacity(4 * RESERVED_PASSES),
            needed_buffers: Vec::with_capacity(RESERVED_PASSES),
            versions: Vec::with_capacity(RESERVED_PASSES),
        }
    }
}

impl FrameGraphPlan {
    /// Plans the passes that the graph's outputs and its persistent textures depend on.
    pub fn update(&mut self, graph: &FrameGraph, shaders: &mut ShaderLibrary) -> Result<()> {
        graph.validate(&mut self.versions)?;
        self.cull_passes(graph);
        self.alias_textures(graph);
        self.links.clear();
        for &index in &self.passes {
            self.links.link_pass(graph, &graph.passes[index], shaders)?;
        }
        Ok(())
    }

    pub fn pass_count(&self) -> usize {
        self.passes.len()
    }

    pub(super) fn passes<'a>(
        &'a self,
        graph: &'a FrameGraph,
    ) -> impl Iterator<Item = &'a DeclaredPass> {
        self.passes.iter().map(|index| &graph.passes[*index])
    }

    /// Lists the passes that run a shader whose text differs between the two libraries.
    pub fn passes_changed_by(
        &self,
        graph: &FrameGraph,
        old: &mut ShaderLibrary,
        new: &mut ShaderLibrary,
    ) -> Result<Vec<&'static str>> {
        let mut changed = Vec::new();
        for pass in self.passes(graph).filter(|it| !matches!(it.scope, PassScope::Warmup(_))) {
            for command in &graph.commands[pass.commands.clone()] {
                let Command::SetPipeline { desc, .. } = command else { continue };
                let (before, after) = (old.load(desc)?, new.load(desc)?);
                if old[before].source_hash != new[after].source_hash {
                    changed.push(pass.scoped_name());
                    break;
                }
            }
        }
        Ok(changed)
    }

    fn is_kept(&self, graph: &FrameGraph, target: TextureHandle) -> bool {
        graph.textures[target.texture].is_persistent()
            || self.needed_textures.contains(&(target.texture, target.version + 1))
    }

    fn cull_passes(&mut self, graph: &FrameGraph) {
        let key = |handle: TextureHandle| (handle.texture, handle.version);
        self.passes.clear();
        self.needed_textures.clear();
        self.needed_textures.extend(graph.outputs.iter().copied().map(key));
        self.needed_buffers.clear();
        self.needed_buffers.extend(graph.readback.map(|(buffer, _)| buffer));
        for (index, pass) in graph.passes.iter().enumerate().rev() {
            let is_needed = pass.targets().any(|target| self.is_kept(graph, target))
                || graph.buffer_uses(pass).any(|(buffer, is_written)| {
                    is_written && (!buffer.is_scratch || self.needed_buffers.contains(&buffer))
                });
            if !is_needed {
                continue;
            }
            self.passes.push(index);
            self.needed_textures.extend(graph.texture_reads(pass).chain(pass.targets()).map(key));
            for (buffer, _) in graph.buffer_uses(pass) {
                if buffer.is_scratch && !self.needed_buffers.contains(&buffer) {
                    self.needed_buffers.push(buffer);
                }
            }
        }
        self.passes.reverse();
    }

    /// Gives each texture a slot. A transient one takes over a like one whose last user has run.
    fn alias_textures(&mut self, graph: &FrameGraph) {
        let used = |index: usize| {
            let pass = &graph.passes[index];
            graph.texture_reads(pass).chain(pass.targets()).map(|handle| handle.texture)
        };
        let last_uses = &mut self.versions;
        for (order, &index) in (0..).zip(&self.passes) {
            for texture in used(index) {
                last_uses[texture] = order;
            }
        }
        self.slots.clear();
        self.texture_slots.clear();
        self.texture_slots.resize(graph.textures.len(), None);
        for (order, &index) in self.passes.iter().enumerate() {
            for texture in used(index) {
                let (desc, lifetime) =
                    (graph.textures[texture].desc, graph.textures[texture].lifetime);
                if lifetime == TextureLifetime::Screen || self.texture_slots[texture].is_some() {
                    continue;
                }
                let busy_until = last_uses[texture] as usize;
                let free = self.slots.iter().position(|slot| {
                    slot.lifetime == lifetime
                        && slot.desc.is_compatible(&desc)
                        && slot.busy_until < order
                });
                match free {
                    Some(slot) => self.slots[slot].busy_until = busy_until,
                    None => self.slots.push(TextureSlot { desc, lifetime, busy_until }),
                }
                self.texture_slots[texture] = Some(free.unwrap_or(self.slots.len() - 1));
            }
        }
    }

    /// `order` is the index of the target's pass among those that run.
    pub(super) fn operations(
        &self,
        graph: &FrameGraph,
        order: usize,
        target: TextureHandle,
    ) -> TargetOperations {
        let loads = if graph.textures[target.texture].is_persistent() {
            graph.passes[self.passes[order]].resumes
        } else {
            let mut earlier = self.passes(graph).take(order).flat_map(DeclaredPass::targets);
            target.version > 0 && earlier.any(|other| other.is_same_image(target))
        };
        TargetOperations { loads, stores: self.is_kept(graph, target) }
    }
}

#[cfg(test)]
impl FrameGraphPlan {
    /// Lists each pass that runs, with its target's extent.
    pub fn pass_sizes(&self, graph: &FrameGraph) -> Vec<(&'static str, crate::render::Size)> {
        let extent =
            |pass: &DeclaredPass| pass.targets().next().map(|target| graph.desc(target).extent);
        self.passes(graph).map(|pass| (pass.name, extent(pass).unwrap_or_default())).collect()
    }

    pub fn slot_descs(&self) -> Vec<TextureDesc> {
        self.slots.iter().map(|slot| slot.desc).collect()
    }

    pub fn pipelines(
        graph: &FrameGraph,
    ) -> impl Iterator<Item = crate::render::shader::PipelineDesc> {
        graph.commands.iter().filter_map(|command| match command {
            Command::SetPipeline { desc, .. } => Some(*desc),
            _ => None,
        })
    }

    /// Lists the slots, and what each pass does with them.
    pub fn listing<'a>(&'a self, graph: &'a FrameGraph) -> impl std::fmt::Display {
        let image = |handle: TextureHandle| match self.texture_slots[handle.texture] {
            Some(slot) if handle.mip > 0 => format!("#{slot}[mip {}]", handle.mip),
            Some(slot) => format!("#{slot}[{}]", handle.layer),
            None => "screen".to_owned(),
        };
        std::fmt::from_fn(move |out| {
            for (index, slot) in self.slots.iter().enumerate() {
                let TextureDesc { size: [width, height], format, samples, layers, .. } = slot.desc;
                writeln!(out, "#{index} {width}x{height}x{layers} {format:?}, samples {samples}")?;
            }
            for (order, pass) in self.passes(graph).enumerate() {
                write!(out, "{}:", pass.name)?;
                for read in graph.texture_reads(pass) {
                    write!(out, " read {};", image(read))?;
                }
                for target in pass.targets() {
                    let TargetOperations { loads, stores } = self.operations(graph, order, target);
                    let start = if loads { "load" } else { "clear" };
                    let end = if stores { "store" } else { "discard" };
                    write!(out, " write {} {start}, {end};", image(target))?;
                }
                writeln!(out)?;
            }
            Ok(())
        })
    }
}
