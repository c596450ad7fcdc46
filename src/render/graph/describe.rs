//! Describes a planned graph for the profiler.

use super::command::DeclaredPass;
use super::declare::PassPosition;
use super::plan::TargetOperations;
use super::texture::TextureLifetime;
use super::{BufferDesc, FrameGraph, FrameGraphPlan, TextureHandle};
use crate::profile::{
    GraphLayout, GraphPass, GraphResource, GraphResourceKind, LoadOperation, ResourceUse,
    StoreOperation,
};

pub struct GraphDescription {
    pub layout: GraphLayout,
    /// The layout's cells refer to these by index.
    pub images: Vec<GraphImage>,
}

/// What a texture holds from one point of the frame until it is next written.
#[derive(Clone, Copy)]
pub struct GraphImage {
    pub handle: TextureHandle,
    /// The indices in the layout of the first pass that uses the image, and of its texture.
    pub pass: usize,
    pub resource: usize,
    /// A pass at this place can read the image.
    pub position: PassPosition,
}

#[derive(Clone, Copy, PartialEq)]
enum ResourceKey {
    Texture(usize),
    Buffer(&'static BufferDesc),
}

struct GraphDescriber<'a> {
    graph: &'a FrameGraph,
    plan: &'a FrameGraphPlan,
    /// Each of the layout's resources has a key.
    keys: Vec<ResourceKey>,
    description: GraphDescription,
}

impl FrameGraphPlan {
    pub fn describe(&self, graph: &FrameGraph) -> GraphDescription {
        let description = GraphDescription { layout: GraphLayout::default(), images: Vec::new() };
        let mut describer = GraphDescriber { graph, plan: self, keys: Vec::new(), description };
        for (index, pass) in graph.passes.iter().enumerate() {
            describer.add_pass(index, pass);
        }
        describer.description
    }
}

impl GraphDescriber<'_> {
    fn add_pass(&mut self, index: usize, pass: &DeclaredPass) {
        let graph = self.graph;
        let order = self.plan.passes.iter().position(|planned| *planned == index);
        let mut uses = Vec::new();
        for target in pass.targets() {
            let planned = order.map(|order| self.plan.operations(graph, order, target));
            uses.push(ResourceUse {
                writes: true,
                load: planned.map(|planned| load_operation(pass, target, planned)),
                store: planned.map(store_operation),
                ..self.texture_read(index, target.next_version())
            });
        }
        uses.extend(graph.texture_reads(pass).map(|read| self.texture_read(index, read)));
        for (buffer, writes) in graph.buffer_uses(pass) {
            let resource = self.resource_index(ResourceKey::Buffer(buffer));
            uses.push(ResourceUse { resource, writes, load: None, store: None, image: None });
        }
        uses.sort_by_key(|used| (used.resource, !used.writes));
        uses.dedup_by_key(|used| used.resource);

        let layout = &mut self.description.layout;
        let place = layout.passes.len();
        for used in uses.iter().filter(|_| order.is_some()) {
            layout.resources[used.resource].lifetime.get_or_insert([place; 2])[1] = place;
        }
        layout.passes.push(GraphPass { name: pass.scoped_name(), dropped: order.is_none(), uses });
    }

    /// `index` is that of the pass among the graph's.
    fn texture_read(&mut self, index: usize, handle: TextureHandle) -> ResourceUse {
        let resource = self.resource_index(ResourceKey::Texture(handle.texture));
        let GraphDescription { layout, images } = &mut self.description;
        let image = (self.graph.desc(handle).samples == 1).then(|| {
            images.iter().position(|image| image.handle == handle).unwrap_or_else(|| {
                let (pass, position) = (layout.passes.len(), PassPosition(index + 1));
                images.push(GraphImage { handle, pass, resource, position });
                images.len() - 1
            })
        });
        ResourceUse { resource, writes: false, load: None, store: None, image }
    }

    fn resource_index(&mut self, key: ResourceKey) -> usize {
        if let Some(index) = self.keys.iter().position(|other| *other == key) {
            return index;
        }
        let mut resource = self.resource(key);
        let namesakes = self.keys.iter().filter(|it| self.name(**it) == self.name(key)).count();
        if namesakes > 0 {
            resource.name += &format!("#{}", namesakes + 1);
        }
        self.keys.push(key);
        self.description.layout.resources.push(resource);
        self.keys.len() - 1
    }

    fn name(&self, key: ResourceKey) -> &'static str {
        match key {
            ResourceKey::Texture(index) => self.graph.textures[index].name,
            ResourceKey::Buffer(buffer) => buffer.name,
        }
    }

    fn resource(&self, key: ResourceKey) -> GraphResource {
        let buffer = GraphResource {
            name: self.name(key).to_owned(),
            kind: GraphResourceKind::Buffer,
            format: None,
            size: None,
            bytes: None,
            memory: None,
            lifetime: None,
        };
        let ResourceKey::Texture(index) = key else { return buffer };
        let texture = &self.graph.textures[index];
        GraphResource {
            kind: match texture.lifetime {
                TextureLifetime::Screen => GraphResourceKind::Screen,
                TextureLifetime::Transient => GraphResourceKind::Transient,
                TextureLifetime::Persistent(_) => GraphResourceKind::Persistent,
            },
            format: Some(texture.desc.format_name()),
            size: Some(texture.desc.extent),
            bytes: Some(texture.desc.bytes()),
            memory: self.plan.texture_slots[index],
            ..buffer
        }
    }
}

fn load_operation(
    pass: &DeclaredPass,
    target: TextureHandle,
    planned: TargetOperations,
) -> LoadOperation {
    let is_resolve = pass.resolves.contains(&Some(target));
    if planned.loads && !is_resolve {
        LoadOperation::Load
    } else if pass.depth == Some(target) || (pass.leaves_gaps && !is_resolve) {
        LoadOperation::Clear
    } else {
        LoadOperation::Overwrite
    }
}

fn store_operation(planned: TargetOperations) -> StoreOperation {
    if planned.stores { StoreOperation::Store } else { StoreOperation::Discard }
}
