//! Checks that each pass uses its handles in a possible order.

use super::FrameGraph;
use super::TextureHandle;
use super::command::DeclaredPass;
use super::error::{GraphErrorKind, GraphPlanError};

impl FrameGraph {
    /// `versions` is scratch memory.
    pub(super) fn validate(&self, versions: &mut Vec<u32>) -> Result<(), GraphPlanError> {
        versions.clear();
        versions.resize(self.textures.len(), 0);
        for (index, pass) in self.passes.iter().enumerate() {
            self.check_order(pass, &self.passes[..index], versions)
                .and_then(|()| self.check_targets(pass))
                .and_then(|()| self.check_reads(pass))
                .map_err(|kind| GraphPlanError { pass: pass.name, kind })?;
            for target in pass.targets() {
                versions[target.texture] += 1;
            }
        }
        Ok(())
    }

    fn name_of(&self, handle: TextureHandle) -> &'static str {
        self.textures[handle.texture].name
    }

    fn check_order(
        &self,
        pass: &DeclaredPass,
        earlier: &[DeclaredPass],
        versions: &[u32],
    ) -> Result<(), GraphErrorKind> {
        if earlier.iter().any(|other| other.scope == pass.scope && other.name == pass.name) {
            return Err(GraphErrorKind::DuplicateName);
        }
        for handle in self.texture_reads(pass).chain(pass.targets()) {
            let desc = self.textures[handle.texture].desc;
            if handle.version != versions[handle.texture] {
                return Err(GraphErrorKind::Outdated(self.name_of(handle)));
            }
            if handle.layer >= desc.layers || handle.mip >= desc.mips {
                return Err(GraphErrorKind::NoSuchImage(self.name_of(handle)));
            }
        }
        for (buffer, is_written) in self.buffer_uses(pass) {
            let writes = |other: &DeclaredPass| {
                other.is_compute() && self.buffer_uses(other).any(|used| used == (buffer, true))
            };
            if buffer.is_scratch && !is_written && !earlier.iter().any(writes) {
                return Err(GraphErrorKind::Unwritten(buffer.name));
            }
        }
        Ok(())
    }

    fn check_targets(&self, pass: &DeclaredPass) -> Result<(), GraphErrorKind> {
        let shape = |handle: TextureHandle| (self.desc(handle).size, self.desc(handle).samples);
        let mut targets = pass.colors.iter().copied().chain(pass.depth);
        if let Some(first) = targets.next()
            && let Some(other) = targets.find(|other| shape(*other) != shape(first))
        {
            return Err(GraphErrorKind::Mismatched(self.name_of(other)));
        }
        match pass.targets().find(|target| !self.textures[target.texture].is_persistent()) {
            Some(target) if pass.resumes => {
                Err(GraphErrorKind::NotPersistent(self.name_of(target)))
            }
            _ => Ok(()),
        }
    }

    fn check_reads(&self, pass: &DeclaredPass) -> Result<(), GraphErrorKind> {
        for read in self.texture_reads(pass) {
            if read.version == 0 && !self.textures[read.texture].is_persistent() {
                return Err(GraphErrorKind::Unwritten(self.name_of(read)));
            }
            if pass.targets().any(|target| target.is_same_image(read)) {
                return Err(GraphErrorKind::Feedback(self.name_of(read)));
            }
            // Depth cannot be resolved, so a shader reads its samples.
            if self.desc(read).samples > 1 && !self.desc(read).format.has_depth_aspect() {
                return Err(GraphErrorKind::Unresolved(self.name_of(read)));
            }
        }
        Ok(())
    }
}
