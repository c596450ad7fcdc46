//! A frame graph as plain data, for the grid of passes against resources.

use serde::Serialize;
use strum::Display;

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct GraphLayout {
    pub resources: Vec<GraphResource>,
    /// The passes are in the order declared, with those that were dropped.
    pub passes: Vec<GraphPass>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct GraphResource {
    /// A name that an earlier resource has too ends in `#2`, `#3` and so on.
    pub name: String,
    pub kind: GraphResourceKind,
    /// Only a texture has a format, a size and bytes.
    pub format: Option<String>,
    pub size: Option<[u32; 2]>,
    pub bytes: Option<u64>,
    /// Textures with the same number share their memory.
    pub memory: Option<usize>,
    /// The indices of the first and the last pass that run and use it.
    pub lifetime: Option<[usize; 2]>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum GraphResourceKind {
    Screen,
    Transient,
    /// The texture holds what earlier frames drew.
    Persistent,
    Buffer,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct GraphPass {
    pub name: &'static str,
    /// Nothing reads what the pass would write, so it does not run.
    pub dropped: bool,
    pub uses: Vec<ResourceUse>,
}

/// One cell of the grid.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct ResourceUse {
    pub resource: usize,
    pub writes: bool,
    /// Only a target of a pass that runs has operations.
    pub load: Option<LoadOperation>,
    pub store: Option<StoreOperation>,
    /// Cells with the same number show the same contents. A buffer and an MSAA texture have none.
    pub image: Option<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum LoadOperation {
    Load,
    Clear,
    /// The pass covers every pixel, so what was there does not matter.
    Overwrite,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum StoreOperation {
    Store,
    Discard,
}

impl GraphLayout {
    /// Lists the other resources that share the memory of the one at `index`.
    pub fn aliases(&self, index: usize) -> impl Iterator<Item = &GraphResource> {
        let own = &self.resources[index];
        let shares = move |other: &&GraphResource| other.memory == own.memory && *other != own;
        self.resources.iter().filter(shares).filter(|other| other.memory.is_some())
    }
}
