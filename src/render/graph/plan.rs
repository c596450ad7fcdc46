//! The second stage: a pure function validates the graph, culls unused passes, aliases textures
//! and picks load and store operations.

use std::fmt;

use super::declare::{
    DeclaredPass, FrameGraph, GraphSmallVec, PassAttachment, PassSmallVec, SCREEN, TextureDesc,
    TextureHandle,
};
use crate::render::Size;

/// This is larger than a `GraphSmallVec`, because each pass uses several handles.
type NeededTextures = smallvec::SmallVec<[TextureHandle; 128]>;

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error("pass `{pass}` {kind}")]
pub struct GraphPlanError {
    pub pass: &'static str,
    pub kind: GraphErrorKind,
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum GraphErrorKind {
    #[error("has the name of an earlier pass")]
    DuplicateName,
    #[error("reads `{0}` before anything has written it")]
    Unwritten(&'static str),
    #[error("uses a handle to `{0}` that a later write has outdated")]
    Outdated(&'static str),
    #[error("reads `{0}` while writing it")]
    Feedback(&'static str),
    #[error("reads `{0}`, which has several samples a pixel and must be resolved first")]
    Unresolved(&'static str),
    #[error("carries on in `{0}`, which is not kept from frame to frame")]
    NotPersistent(&'static str),
    #[error("draws into `{0}`, whose size or samples differ from its other target's")]
    Mismatched(&'static str),
}

/// Where a texture's pixels are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PlannedTextureLocation {
    Screen,
    /// An index into the plan's `slots`.
    Slot(usize),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PlannedAttachment {
    pub location: PlannedTextureLocation,
    pub layer: u32,
    /// An attachment that does not load is cleared.
    pub loads: bool,
    /// An attachment that does not store is discarded when the pass ends.
    pub stores: bool,
}

pub struct PlannedPass<Job> {
    pub name: &'static str,
    pub job: Job,
    pub size: Size,
    pub reads: PassSmallVec<PlannedTextureLocation>,
    /// The pass covers every pixel of `color`, so a clear is only a hint to the driver.
    pub covers_target: bool,
    pub color: Option<PlannedAttachment>,
    pub depth: Option<PlannedAttachment>,
    pub resolve: Option<PlannedAttachment>,
}

pub struct FrameGraphPlan<Job> {
    pub passes: GraphSmallVec<PlannedPass<Job>>,
    /// The physical textures that the frame needs, besides the screen.
    pub slots: GraphSmallVec<TextureDesc>,
    /// Each declared texture that is used, with its slot.
    pub assignments: GraphSmallVec<(&'static str, usize)>,
}

impl<Job: Copy> FrameGraph<Job> {
    /// Plans the passes that `output` depends on.
    pub fn plan(&self, output: TextureHandle) -> Result<FrameGraphPlan<Job>, GraphPlanError> {
        self.validate()?;
        let (passes, needed) = self.cull_passes(output);
        let (locations, slots) = self.alias_textures(&passes);
        let planned_passes = passes.iter().enumerate().map(|(index, pass)| {
            let target = |attachment: PassAttachment| {
                let mut earlier = passes[..index].iter().flat_map(|pass| pass.writes());
                PlannedAttachment {
                    location: locations[attachment.handle.texture],
                    layer: attachment.layer,
                    loads: pass.resumes
                        || earlier.any(|other| {
                            (other.handle.texture, other.layer)
                                == (attachment.handle.texture, attachment.layer)
                        }),
                    stores: needed.contains(&attachment.handle.next_version()),
                }
            };
            PlannedPass {
                name: pass.name,
                job: pass.job,
                covers_target: !pass.leaves_gaps,
                size: pass
                    .writes()
                    .next()
                    .map_or([0; 2], |attachment| self.desc(attachment.handle).size),
                reads: pass.reads.iter().map(|read| locations[read.texture]).collect(),
                color: pass.color.map(target),
                depth: pass.depth.map(target),
                resolve: pass.resolve.map(target),
            }
        });
        let assignments = self.textures.iter().zip(&locations).filter_map(
            |((name, _), location)| match location {
                PlannedTextureLocation::Slot(slot) => Some((*name, *slot)),
                PlannedTextureLocation::Screen => None,
            },
        );
        Ok(FrameGraphPlan {
            passes: planned_passes.collect(),
            slots,
            assignments: assignments.collect(),
        })
    }

    fn validate(&self) -> Result<(), GraphPlanError> {
        let mut versions = GraphSmallVec::from_elem(0, self.textures.len());
        for (index, pass) in self.passes.iter().enumerate() {
            let is_duplicate = self.passes[..index].iter().any(|earlier| earlier.name == pass.name);
            let kind = if is_duplicate {
                Some(GraphErrorKind::DuplicateName)
            } else {
                self.find_error(pass, &versions)
            };
            if let Some(kind) = kind {
                return Err(GraphPlanError { pass: pass.name, kind });
            }
            for attachment in pass.writes() {
                versions[attachment.handle.texture] += 1;
            }
        }
        Ok(())
    }

    fn find_error(&self, pass: &DeclaredPass<Job>, versions: &[u32]) -> Option<GraphErrorKind> {
        let name = |handle: TextureHandle| self.textures[handle.texture].0;
        for handle in pass.used_handles() {
            if handle.version != versions[handle.texture] {
                return Some(GraphErrorKind::Outdated(name(handle)));
            }
        }
        if let (Some(color), Some(depth)) = (pass.color, pass.depth) {
            let color_desc = self.desc(color.handle);
            let depth_desc = self.desc(depth.handle);
            if color_desc.size != depth_desc.size || color_desc.samples != depth_desc.samples {
                return Some(GraphErrorKind::Mismatched(name(depth.handle)));
            }
        }
        for attachment in pass.writes() {
            if pass.resumes && !self.desc(attachment.handle).is_persistent {
                return Some(GraphErrorKind::NotPersistent(name(attachment.handle)));
            }
        }
        for &read in &pass.reads {
            if read.version == 0 {
                return Some(GraphErrorKind::Unwritten(name(read)));
            }
            if pass.writes().any(|attachment| attachment.handle == read) {
                return Some(GraphErrorKind::Feedback(name(read)));
            }
            if self.desc(read).samples > 1 {
                return Some(GraphErrorKind::Unresolved(name(read)));
            }
        }
        None
    }

    /// Returns the passes that `output` depends on, in order, and the handles whose contents they
    /// need.
    fn cull_passes(
        &self,
        output: TextureHandle,
    ) -> (GraphSmallVec<&DeclaredPass<Job>>, NeededTextures) {
        let mut passes = GraphSmallVec::new();
        let mut needed = NeededTextures::from_elem(output, 1);
        for pass in self.passes.iter().rev() {
            if pass.writes().any(|attachment| needed.contains(&attachment.handle.next_version())) {
                needed.extend(pass.used_handles());
                passes.push(pass);
            }
        }
        passes.reverse();
        (passes, needed)
    }

    /// Gives each texture a slot. It reuses one with the same description whose last user has run.
    fn alias_textures(
        &self,
        passes: &[&DeclaredPass<Job>],
    ) -> (GraphSmallVec<PlannedTextureLocation>, GraphSmallVec<TextureDesc>) {
        let uses = |pass: &DeclaredPass<Job>, texture: usize| {
            pass.used_handles().any(|handle| handle.texture == texture)
        };
        let mut locations =
            GraphSmallVec::from_elem(PlannedTextureLocation::Screen, self.textures.len());
        let mut slots: GraphSmallVec<(TextureDesc, usize)> = GraphSmallVec::new();
        for (index, pass) in passes.iter().enumerate() {
            let first_writes = pass
                .writes()
                .map(|attachment| attachment.handle)
                .filter(|handle| handle.version == 0 && handle.texture != SCREEN);
            for handle in first_writes {
                let desc = self.desc(handle);
                let last_use =
                    passes.iter().rposition(|pass| uses(pass, handle.texture)).unwrap_or(index);
                let free = slots.iter().position(|&(slot_desc, busy_until)| {
                    slot_desc == desc && !slot_desc.is_persistent && busy_until < index
                });
                let slot = free.unwrap_or_else(|| {
                    slots.push((desc, last_use));
                    slots.len() - 1
                });
                slots[slot].1 = last_use;
                locations[handle.texture] = PlannedTextureLocation::Slot(slot);
            }
        }
        (locations, slots.into_iter().map(|(desc, _)| desc).collect())
    }
}

impl fmt::Display for PlannedTextureLocation {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Screen => write!(out, "screen"),
            Self::Slot(slot) => write!(out, "#{slot}"),
        }
    }
}

impl<Job> fmt::Display for FrameGraphPlan<Job> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        for (slot, TextureDesc { size: [width, height], format, samples, layers, .. }) in
            self.slots.iter().enumerate()
        {
            writeln!(out, "#{slot} {width}x{height}x{layers} {format:?}, samples {samples}")?;
        }
        for pass in &self.passes {
            write!(out, "{}:", pass.name)?;
            for location in &pass.reads {
                write!(out, " read {location};")?;
            }
            for (role, target) in
                [("color", pass.color), ("depth", pass.depth), ("resolve", pass.resolve)]
            {
                let Some(PlannedAttachment { location, layer, loads, stores }) = target else {
                    continue;
                };
                let start = if loads { "load" } else { "clear" };
                let end = if stores { "store" } else { "discard" };
                write!(out, " {role} {location}[{layer}] {start}, {end};")?;
            }
            writeln!(out)?;
        }
        Ok(())
    }
}
