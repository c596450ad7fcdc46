//! Programs and pipelines as plain data. An effect declares its own as statics, and the pass that
//! draws with one supplies the formats of its targets.

use std::hash::{Hash, Hasher};

use wgpu::naga::ShaderStage;

/// The entry points of one WGSL file that run together. Its address is its identity, so it must be a
/// `static`.
#[derive(Debug)]
pub struct Program {
    /// The file's name in `shaders/`, without its extension.
    pub file: &'static str,
    pub(super) entry_points: [Option<(ShaderStage, &'static str)>; 2],
    /// Each switch is a `bool` constant in the shader, and can stand in an `#if`.
    pub switches: &'static [&'static str],
}

impl Program {
    /// Runs the file's functions `vertex` and `fragment`.
    pub const fn new(file: &'static str) -> Self {
        let entry_points =
            [Some((ShaderStage::Vertex, "vertex")), Some((ShaderStage::Fragment, "fragment"))];
        Self { file, entry_points, switches: &[] }
    }

    pub const fn compute(file: &'static str, entry_point: &'static str) -> Self {
        Self { entry_points: [Some((ShaderStage::Compute, entry_point)), None], ..Self::new(file) }
    }

    pub const fn with_vertex(mut self, entry_point: &'static str) -> Self {
        self.entry_points[0] = Some((ShaderStage::Vertex, entry_point));
        self
    }

    pub const fn with_fragment(mut self, entry_point: &'static str) -> Self {
        self.entry_points[1] = Some((ShaderStage::Fragment, entry_point));
        self
    }

    pub const fn without_fragment(mut self) -> Self {
        self.entry_points[1] = None;
        self
    }

    pub const fn with_switches(self, switches: &'static [&'static str]) -> Self {
        Self { switches, ..self }
    }

    pub fn entry_points(&self) -> impl Iterator<Item = (ShaderStage, &'static str)> {
        self.entry_points.into_iter().flatten()
    }

    pub fn entry_point(&self, wanted: ShaderStage) -> Option<&'static str> {
        self.entry_points().find(|(stage, _)| *stage == wanted).map(|(_, name)| name)
    }

    /// Describes a pipeline that has every switch off, no vertex buffer, no blending and no depth.
    pub fn pipeline(&'static self) -> PipelineDesc {
        PipelineDesc {
            program: self,
            switches: 0,
            input: VertexInput::None,
            blend: [BlendMode::Replace; MAX_COLOR_TARGETS],
            depth: DepthMode::Ignore,
        }
    }
}

impl PartialEq for Program {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

impl Eq for Program {}

impl Hash for Program {
    fn hash<H: Hasher>(&self, state: &mut H) {
        std::ptr::hash(self, state);
    }
}

pub const MAX_COLOR_TARGETS: usize = 4;

/// A variant of a program, with its fixed-function state.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct PipelineDesc {
    pub program: &'static Program,
    /// A bit is set for each of the program's switches that is on.
    pub switches: u32,
    pub input: VertexInput,
    /// Each colour target has a mode. One that the shader has no output for is left alone.
    pub blend: [BlendMode; MAX_COLOR_TARGETS],
    pub depth: DepthMode,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum VertexInput {
    None,
    Ui,
    Sprites,
    Meshes {
        /// An instance is an index into the GPU's scene, and not a transform of its own.
        is_indirect: bool,
        /// The vertices have UVs, and a material is in bind group 1.
        is_textured: bool,
        /// The vertices have joint weights.
        is_skinned: bool,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum BlendMode {
    Replace,
    /// Blends premultiplied colour, and leaves the target's alpha alone.
    Over,
    /// Keeps the larger alpha, and leaves the target's colour alone.
    MaxAlpha,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum DepthMode {
    Ignore,
    Test,
    Write,
    /// Writes the nearest depth that a face has within about a texel.
    WriteBiased,
    /// Writes depth without testing it.
    Replace,
}

impl PipelineDesc {
    /// Turns a switch on or off. One that the program does not list is a mistake in the caller.
    #[must_use]
    pub fn with(mut self, switch: &str, is_on: bool) -> Self {
        let index = self.program.switches.iter().position(|name| *name == switch);
        debug_assert!(index.is_some(), "{}.wgsl has no switch {switch}", self.program.file);
        if let Some(index) = index {
            self.switches = self.switches & !(1 << index) | u32::from(is_on) << index;
        }
        self
    }

    #[must_use]
    pub fn with_depth(self, depth: DepthMode) -> Self {
        Self { depth, ..self }
    }

    #[must_use]
    pub fn with_input(self, input: VertexInput) -> Self {
        Self { input, ..self }
    }

    /// Blends over the colour. In a motion target it can only make a pixel more reactive.
    #[must_use]
    pub fn blended(self) -> Self {
        self.with_blend(0, BlendMode::Over).with_blend(1, BlendMode::MaxAlpha)
    }

    #[must_use]
    pub fn with_blend(mut self, target: usize, mode: BlendMode) -> Self {
        self.blend[target] = mode;
        self
    }

    /// Lists the program's switches, each with its state.
    pub fn switch_states(&self) -> impl Iterator<Item = (&'static str, bool)> + use<> {
        let switches = self.switches;
        (0..).zip(self.program.switches).map(move |(bit, name)| (*name, switches >> bit & 1 == 1))
    }

    /// Returns the name that a GPU debugger shows.
    pub fn label(&self) -> String {
        let mut words = vec![self.program.file];
        words.extend(self.program.entry_points().map(|(_, name)| name));
        words.extend(self.switch_states().filter(|(_, is_on)| *is_on).map(|(name, _)| name));
        words.join(" ")
    }
}

impl From<&'static Program> for PipelineDesc {
    fn from(program: &'static Program) -> Self {
        program.pipeline()
    }
}
