//! The scene on the GPU, where a compute pass culls it, selects its LODs and writes its draws.
//!
//! Every instance has a slot in one buffer, and its index there is its id. Props are uploaded once, a
//! batch when it appears, and entities in each frame. The CPU's work therefore does not grow with the
//! static scene. `shaders/cull.wgsl` describes the kernels.

mod culling;
mod slots;
mod tables;

use std::sync::Arc;

pub use culling::{CullView, GpuCulling, MAX_CULL_VIEWS};
use glam::Vec3;
use slots::SlotAllocator;
pub use tables::SceneTables;
use tables::{GROUP_SIZE, InstanceGroup};

use super::entities::EntityTracker;
use super::graph::{BufferDesc, FrameGraph};
use super::instances::{GpuMeshInstance, InstanceFlags};
use super::mesh_registry::MeshRegistry;
use super::{Frame, StaticBatch, ViewportFrame};

pub static SCENE_INSTANCES: BufferDesc = BufferDesc::storage::<GpuMeshInstance>("instances");
static GROUPS: BufferDesc = BufferDesc::storage::<InstanceGroup>("groups");

/// The buffers start with room for this many instances besides the props.
const SPARE_SLOTS: usize = 1 << 15;
/// A viewport's entities start with this many slots.
const MIN_ENTITY_SLOTS: usize = 1 << 12;

/// A static batch that one viewport shows, and the groups that its instances were uploaded as.
struct ResidentBatch {
    batch: Arc<StaticBatch>,
    viewport: usize,
    groups: Vec<InstanceGroup>,
}

/// The slots of one viewport's entities.
#[derive(Clone, Copy, Default)]
struct EntitySlots {
    first: u32,
    capacity: u32,
    used: u32,
    /// This many clusters are drawn if every one of them is in view.
    max_clusters: usize,
}

pub struct GpuScene {
    pub tables: SceneTables,
    slots: SlotAllocator,
    batches: Vec<ResidentBatch>,
    are_groups_outdated: bool,
    /// The number of groups and the most clusters, of the props and the batches together.
    group_count: usize,
    max_clusters: usize,
    entity_slots: Vec<EntitySlots>,
    /// The positions of the props whose slots are marked as hidden.
    hidden_props: Vec<[u32; 3]>,
    /// This is scratch memory.
    packed: Vec<GpuMeshInstance>,
}

impl GpuScene {
    pub fn new(tables: SceneTables) -> Self {
        Self {
            slots: SlotAllocator::starting_at(tables.prop_count as u32),
            batches: Vec::new(),
            are_groups_outdated: false,
            group_count: tables.prop_groups,
            max_clusters: tables.max_prop_clusters,
            entity_slots: Vec::new(),
            hidden_props: Vec::new(),
            packed: Vec::with_capacity(MIN_ENTITY_SLOTS),
            tables,
        }
    }

    pub fn add_batch(
        &mut self,
        graph: &mut FrameGraph,
        meshes: &MeshRegistry,
        viewport: usize,
        batch: &Arc<StaticBatch>,
    ) {
        let mut groups = Vec::new();
        for instances in batch.bounded_instances(meshes).chunks(GROUP_SIZE) {
            let first = self.slots.allocate(instances.len());
            self.packed.clear();
            self.packed.extend(instances.iter().map(|it| GpuMeshInstance::new(&it.instance, 0)));
            graph.upload(&SCENE_INSTANCES, first as usize, &self.packed);
            groups.push(InstanceGroup::new(meshes, instances, first, Some(viewport)));
        }
        self.max_clusters += max_clusters_of(meshes, batch);
        self.batches.push(ResidentBatch { batch: batch.clone(), viewport, groups });
        self.are_groups_outdated = true;
    }

    pub fn remove_batch(
        &mut self,
        meshes: &MeshRegistry,
        viewport: usize,
        batch: &Arc<StaticBatch>,
    ) {
        let is_it = |it: &ResidentBatch| it.viewport == viewport && Arc::ptr_eq(&it.batch, batch);
        let Some(index) = self.batches.iter().position(is_it) else { return };
        for group in self.batches.swap_remove(index).groups {
            self.slots.free(group.first, group.count as usize);
        }
        self.max_clusters -= max_clusters_of(meshes, batch);
        self.are_groups_outdated = true;
    }

    /// Call this once a frame, after every viewport's batches have been added and removed.
    pub fn update(&mut self, graph: &mut FrameGraph, meshes: &MeshRegistry, frame: &Frame) {
        if std::mem::take(&mut self.are_groups_outdated) {
            let groups: Vec<InstanceGroup> =
                self.batches.iter().flat_map(|batch| &batch.groups).copied().collect();
            graph.upload(&GROUPS, self.tables.prop_groups, &groups);
            self.group_count = self.tables.prop_groups + groups.len();
        }
        // The players of a split screen share one world, and so the trees that are felled in it.
        let Some(viewport) = frame.viewports.first() else { return };
        let hidden = viewport.hidden_props.positions();
        if hidden == self.hidden_props {
            return;
        }
        let changes = [(hidden, &*self.hidden_props, true), (&*self.hidden_props, hidden, false)];
        for (these, those, is_hidden) in changes {
            for position in these.iter().filter(|position| those.binary_search(position).is_err()) {
                for (slot, prop) in meshes.grid.props_at(Vec3::from(position.map(f32::from_bits))) {
                    let flags = if is_hidden { InstanceFlags::Hidden } else { InstanceFlags::None };
                    let packed = GpuMeshInstance::new(&prop.instance, 0).with_flags(flags);
                    graph.upload(&SCENE_INSTANCES, slot, &[packed]);
                }
            }
        }
        self.hidden_props = hidden.to_vec();
    }

    pub fn upload_entities(
        &mut self,
        graph: &mut FrameGraph,
        meshes: &MeshRegistry,
        viewport: usize,
        frame: &ViewportFrame,
        tracker: &EntityTracker,
    ) {
        let instances = frame.entities.instances();
        let mut max_clusters = 0;
        self.packed.clear();
        for entity in &tracker.entities {
            let flags =
                if entity.is_visible { InstanceFlags::None } else { InstanceFlags::ShadowOnly };
            for index in entity.instances.clone() {
                let instance = entity.with_joints(&instances[index]);
                let previous = tracker.previous_indices[index];
                self.packed.push(GpuMeshInstance::new(&instance, previous).with_flags(flags));
                max_clusters += meshes.mesh(instance.mesh).max_clusters;
            }
        }
        self.entity_slots.resize(self.entity_slots.len().max(viewport + 1), EntitySlots::default());
        let slots = &mut self.entity_slots[viewport];
        if instances.len() > slots.capacity as usize {
            self.slots.free(slots.first, slots.capacity as usize);
            slots.capacity = instances.len().next_power_of_two().max(MIN_ENTITY_SLOTS) as u32;
            slots.first = self.slots.allocate(slots.capacity as usize);
        }
        slots.used = instances.len() as u32;
        slots.max_clusters = max_clusters;
        graph.upload(&SCENE_INSTANCES, slots.first as usize, &self.packed);
    }
}

fn max_clusters_of(meshes: &MeshRegistry, batch: &StaticBatch) -> usize {
    batch
        .bounded_instances(meshes)
        .iter()
        .map(|it| meshes.mesh(it.instance.mesh).max_clusters)
        .sum()
}
