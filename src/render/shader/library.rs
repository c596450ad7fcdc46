//! Every variant of every program that has been used so far.

use anyhow::Result;
use fnv::FnvHashMap;

use super::source::ShaderSource;
use super::{PipelineDesc, Program, ReflectedShader};
use crate::base::AssetFolder;

/// A variant's index in its library.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ShaderId(usize);

pub struct ShaderLibrary {
    folder: AssetFolder,
    /// A shader that is being edited may leave out what its pass binds, as when it shows one term alone.
    pub is_being_edited: bool,
    shaders: Vec<ReflectedShader>,
    ids: FnvHashMap<(&'static Program, u32), ShaderId>,
}

impl ShaderLibrary {
    pub fn new(folder: AssetFolder) -> Self {
        Self { folder, is_being_edited: false, shaders: Vec::new(), ids: FnvHashMap::default() }
    }

    /// Reads the variant that `desc` needs, unless it has been read before.
    pub fn load(&mut self, desc: &PipelineDesc) -> Result<ShaderId> {
        let key = (desc.program, desc.switches);
        if let Some(id) = self.ids.get(&key) {
            return Ok(*id);
        }
        let source =
            ShaderSource::compose(&self.folder, desc.program.file, desc.switch_states().collect())?;
        self.shaders.push(ReflectedShader::new(&source, desc.program)?);
        let id = ShaderId(self.shaders.len() - 1);
        self.ids.insert(key, id);
        Ok(id)
    }
}

impl std::ops::Index<ShaderId> for ShaderLibrary {
    type Output = ReflectedShader;

    fn index(&self, id: ShaderId) -> &ReflectedShader {
        &self.shaders[id.0]
    }
}
