//! The compute pass that culls all of a viewport's views at once.

use glam::{Mat4, UVec2, UVec4, Vec3, Vec4};
use wgpu::BufferUsages;

use super::tables::{BUCKETS, CLUSTERS, GROUP_SIZE, LODS, MESHES};
use super::{GROUPS, GpuScene, SCENE_INSTANCES, SPARE_SLOTS};
use crate::render::cull::Frustum;
use crate::render::cull::ViewFilter;
use crate::render::frame::MAX_VIEWPORTS;
use crate::render::gpu_timer::VIEW_STATISTICS;
use crate::render::graph::{BufferDesc, FrameGraph, IndirectDraws, PassBuilder, PassPosition};
use crate::render::shader::{Program, shader_struct};

/// A viewport has at most this many views: six shadow maps, SSAO's prepass, and the world and a lens with
/// their reflections.
pub const MAX_CULL_VIEWS: usize = 11;
/// This many workgroups share the groups that are in view.
const INSTANCE_WORKGROUPS: u32 = 512;
/// The counts begin with those of the visible groups and the visible instances.
const TOTAL_COUNTS: usize = 2;
/// The statistics of every view of every viewport come before each cluster's instance count.
const FIRST_CLUSTER_STATISTIC: usize = MAX_VIEWPORTS * MAX_CULL_VIEWS * VIEW_STATISTICS;

static RESET: Program = Program::compute("cull", "reset");
static CULL_GROUPS: Program = Program::compute("cull", "cull_groups");
static COUNT_INSTANCES: Program = Program::compute("cull", "count_instances");
static WRITE_DRAWS: Program = Program::compute("cull", "write_draws");
static WRITE_INSTANCES: Program = Program::compute("cull", "write_instances");

static VISIBLE_GROUPS: BufferDesc =
    BufferDesc::scratch::<u32>("visible_groups", BufferUsages::empty());
static VISIBLE_INSTANCES: BufferDesc =
    BufferDesc::scratch::<u32>("visible_instances", BufferUsages::VERTEX);
static COUNTS: BufferDesc = BufferDesc::scratch::<u32>("counts", BufferUsages::INDIRECT);
static DRAWS: BufferDesc = BufferDesc::scratch::<DrawArguments>("draws", BufferUsages::INDIRECT);
static DRAW_STATISTICS: BufferDesc =
    BufferDesc::scratch::<u32>("statistics", BufferUsages::empty());

shader_struct! {
    struct DrawArguments {
        index_count: u32,
        instance_count: u32,
        first_index: u32,
        base_vertex: u32,
        first_instance: u32,
    }
}

shader_struct! {
    pub struct CullView {
        planes: [Mat4; 2],
        eye: Vec3,
        magnification: f32,
        focus: Vec3,
        detail: f32,
        tolerance: f32,
        tolerance_per_metre: f32,
        max_distance: f32,
        mesh_filter: u32,
        entity_filter: u32,
        has_tiles: u32,
        extras: u32,
        shows_lods: u32,
        u: Vec4,
        v: Vec4,
        tiles: [UVec4; 32],
    }
}

shader_struct! {
    struct CullParams {
        view_count: u32,
        viewport: u32,
        group_count: u32,
        bucket_count: u32,
        cluster_count: u32,
        first_entity: u32,
        entity_count: u32,
        first_view_statistic: u32,
        first_cluster_statistic: u32,
        statistics_to_reset: u32,
        _padding: UVec2,
        views: [CullView; MAX_CULL_VIEWS],
    }
}

impl CullView {
    pub fn new(frustum: &Frustum, filter: &ViewFilter, shows_lods: bool) -> Self {
        /// No scene is this many metres across.
        const FAR: f32 = 1e9;
        let mut view = Self {
            planes: frustum.planes,
            eye: frustum.eye,
            magnification: frustum.magnification,
            focus: frustum.focus.unwrap_or(Vec3::splat(FAR)),
            detail: frustum.detail,
            tolerance: frustum.tolerance,
            tolerance_per_metre: frustum.tolerance_per_metre,
            max_distance: filter.max_distance.min(FAR),
            extras: frustum.extras as u32,
            shows_lods: shows_lods.into(),
            mesh_filter: filter.meshes as u32,
            entity_filter: filter.entities as u32,
            ..Self::default()
        };
        if let Some(region) = &filter.region {
            let rows = Mat4::from(region.uv_from_world);
            (view.has_tiles, view.u, view.v) = (1, rows.row(0), rows.row(1));
            view.tiles = region.tiles.to_words();
        }
        view
    }
}

/// The views of the viewport that is being declared.
pub struct GpuCulling {
    viewport: usize,
    /// The pass goes here, before every pass that draws one of the views.
    position: PassPosition,
    params: CullParams,
}

impl GpuCulling {
    pub fn new(graph: &FrameGraph, viewport: usize) -> Self {
        Self { viewport, position: graph.position(), params: CullParams::default() }
    }

    /// Returns the view's index, or `None` if there is no room for it.
    pub fn add_view(&mut self, view: CullView) -> Option<u32> {
        let index = self.params.view_count;
        *self.params.views.get_mut(index as usize)? = view;
        self.params.view_count += 1;
        Some(index)
    }

    fn first_view_statistic(&self) -> u32 {
        (self.viewport * MAX_CULL_VIEWS * VIEW_STATISTICS) as u32
    }

    /// Binds what every draw of `view` needs.
    pub fn bind_view(&self, pass: &mut PassBuilder, view: u32) {
        pass.read_buffer(&SCENE_INSTANCES).set_vertex_buffer(1, &VISIBLE_INSTANCES);
        pass.set_statistics(self.first_view_statistic() + view * VIEW_STATISTICS as u32);
    }

    pub fn add_pass(mut self, graph: &mut FrameGraph, scene: &GpuScene) {
        let entities = scene.entity_slots.get(self.viewport).copied().unwrap_or_default();
        let clusters = scene.tables.cluster_ids.len();
        let buckets = scene.tables.buckets.len();
        let groups = scene.group_count + (entities.used as usize).div_ceil(GROUP_SIZE);
        let counts = TOTAL_COUNTS + self.params.view_count as usize * (buckets + clusters);
        let statistics = FIRST_CLUSTER_STATISTIC + clusters;
        // Each buffer has room for everything to be in every view, so nothing is ever left out.
        let with_room = |needed: usize| (needed + 1).next_multiple_of(SPARE_SLOTS) * MAX_CULL_VIEWS;
        graph.reserve(&VISIBLE_GROUPS, with_room(groups));
        graph.reserve(&VISIBLE_INSTANCES, with_room(scene.max_clusters + entities.max_clusters));
        graph.reserve(&COUNTS, TOTAL_COUNTS + MAX_CULL_VIEWS * (buckets + clusters));
        graph.reserve(&DRAWS, MAX_CULL_VIEWS * clusters);
        graph.read_back(&DRAW_STATISTICS, statistics);

        let first_view_statistic = self.first_view_statistic();
        let params = &mut self.params;
        params.viewport = self.viewport as u32;
        params.group_count = scene.group_count as u32;
        params.bucket_count = buckets as u32;
        params.cluster_count = clusters as u32;
        params.first_entity = entities.first;
        params.entity_count = entities.used;
        params.first_view_statistic = first_view_statistic;
        params.first_cluster_statistic = FIRST_CLUSTER_STATISTIC as u32;
        params.statistics_to_reset = if self.viewport == 0 { statistics as u32 } else { 0 };

        let workgroups = |threads: usize| threads.div_ceil(GROUP_SIZE) as u32;
        let mut pass = graph.pass("cull");
        pass.params(params);
        for table in [&SCENE_INSTANCES, &GROUPS, &MESHES, &LODS, &CLUSTERS, &BUCKETS] {
            pass.read_buffer(table);
        }
        for output in [&VISIBLE_GROUPS, &VISIBLE_INSTANCES, &COUNTS, &DRAWS, &DRAW_STATISTICS] {
            pass.write_buffer(output);
        }
        pass.dispatch(&RESET, [workgroups(counts.max(statistics)), 1, 1])
            .dispatch(&CULL_GROUPS, [workgroups(groups), params.view_count, 1])
            .dispatch(&COUNT_INSTANCES, [INSTANCE_WORKGROUPS, 1, 1])
            .dispatch(&WRITE_DRAWS, [buckets as u32, params.view_count, 1])
            .dispatch(&WRITE_INSTANCES, [INSTANCE_WORKGROUPS, 1, 1])
            .finish();
        graph.move_last_to(self.position);
    }
}

impl GpuScene {
    /// Returns where the cull pass writes the draws of one bucket in one view.
    pub fn indirect_draws(&self, view: u32, bucket: usize) -> IndirectDraws {
        let clusters = self.tables.cluster_ids.len() as u32;
        let range = &self.tables.buckets[bucket].clusters;
        let first_count =
            TOTAL_COUNTS as u32 + view * (self.tables.buckets.len() as u32 + clusters);
        IndirectDraws {
            arguments: &DRAWS,
            range: view * clusters + range.start..view * clusters + range.end,
            counts: &COUNTS,
            count_index: first_count + bucket as u32,
        }
    }

    /// Picks each cluster's instance count out of a frame's readback.
    pub fn cluster_counts<'a>(&self, readback: &'a [u32]) -> &'a [u32] {
        readback.get(FIRST_CLUSTER_STATISTIC..).unwrap_or_default()
    }
}
