//! The near-to-far traversal of one view.

use glam::{Mat4, Vec2, Vec3, Vec4};

use super::coverage::{CircleSide, CoverageBuffer, PixelRect, RasterPolygon};
use super::depth_buckets::{DEPTH_BUCKETS, DepthBucketQueue, bucket_of};
use super::projector::{OccluderProjector, clip_triangle};
use crate::render::WindSway;
use crate::render::cull::{BoundedInstance, BoundingVolume, CullGridNode, Frustum};
use crate::render::mesh_registry::{MeshRegistry, VisibleCluster};
use crate::render::scene_culler::ViewportContents;
use crate::render::{RenderView, Size, Strategy};

/// A taller view gets a coverage buffer that is a whole fraction of its size.
const MAX_BUFFER_HEIGHT: u32 = 2160;
/// A volume that comes nearer than this many metres may be anywhere on the screen.
const MIN_PROJECTED_DEPTH: f32 = 0.02;

/// How much CPU time occlusion culling may take. The image is the same either way.
#[derive(Clone, Copy, Debug, Default)]
pub enum OcclusionBudget {
    /// A GPU draws a triangle faster than the CPU rasterises it, so only nearby walls and slopes
    /// pay.
    #[default]
    Light,
    /// On a software adapter, almost every culled triangle saves time.
    Thorough,
}

impl OcclusionBudget {
    pub fn for_strategy(strategy: Strategy) -> Self {
        match strategy {
            Strategy::Gpu => Self::Light,
            Strategy::Software => Self::Thorough,
        }
    }

    /// A triangle is not worth rasterising if its area over its depth squared is below this.
    fn min_occluder_size(self) -> f32 {
        match self {
            Self::Light => 5e-3,
            Self::Thorough => 2e-4,
        }
    }

    /// Returns how many scanlines one view may fill. The nearest occluders come first, and hide the
    /// most.
    fn scanline_budget(self) -> u32 {
        match self {
            Self::Light => 30_000,
            Self::Thorough => 500_000,
        }
    }
}

#[derive(Clone, Copy)]
enum CullCandidate {
    Block(usize),
    Cell(usize),
    StaticBatch(usize),
    Cluster(VisibleCluster),
}

#[derive(Default)]
pub struct OcclusionCuller {
    pub budget: OcclusionBudget,
    /// The scanlines that are left in this view's budget.
    rows_left: u32,
    coverage: CoverageBuffer,
    candidates: DepthBucketQueue<(CullCandidate, PixelRect)>,
    occluders: DepthBucketQueue<RasterPolygon>,
    /// The depth bucket that the traversal has reached.
    bucket: usize,
    eye: Vec3,
    /// This maps clip space to pixels times depth, with the depth in W.
    screen_from_clip: Mat4,
    screen_from_eye: Mat4,
    /// The horizontal axes across and along the view. A volume's box is tightest on the screen
    /// along these.
    axes: [Vec3; 2],
    /// The coverage buffer's size over the target's.
    scale: f32,
    magnification: f32,
}

impl OcclusionCuller {
    /// Starts to cull `view` for a target of `size`, with nothing covered.
    pub fn begin(&mut self, view: &RenderView, clip_from_eye: Mat4, size: Size) {
        let divisor = size[1].div_ceil(MAX_BUFFER_HEIGHT);
        self.coverage.clear(size.map(|side| side.div_ceil(divisor)));
        self.candidates.clear();
        self.occluders.clear();
        self.rows_left = self.budget.scanline_budget();
        self.bucket = 0;
        self.eye = view.position;
        self.scale = 1.0 / divisor as f32;
        let [x, y] = size.map(|side| side as f32 * self.scale / 2.0);
        self.screen_from_clip =
            Mat4::from_cols(Vec4::X * x, Vec4::Y * -y, Vec4::ZERO, Vec4::new(x, y, 0.0, 1.0));
        self.screen_from_eye = self.screen_from_clip * clip_from_eye;
        let across = (view.rotation * Vec3::X).with_y(0.0).normalize_or(Vec3::X);
        self.axes = [across, across.cross(Vec3::Y)];
        self.magnification = view.magnification;
    }

    /// Covers one `side` of a centred circle of `radius` pixels.
    pub fn cover_circle(&mut self, radius: f32, side: CircleSide) {
        self.coverage.fill_circle(radius * self.scale, side);
    }

    /// Covers a clip-space triangle, which then hides everything, however near.
    pub fn cover_triangle(&mut self, vertices: [Vec4; 3]) {
        let (polygon, _) = clip_triangle(vertices.map(|vertex| self.screen_from_clip * vertex));
        self.coverage.fill(&polygon);
    }

    /// Calls `visit` with each cluster that may be visible and its nearest depth, roughly from near
    /// to far.
    pub fn for_each_visible(
        &mut self,
        meshes: &MeshRegistry,
        frustum: &Frustum,
        contents: ViewportContents,
        mut visit: impl FnMut(&VisibleCluster, f32),
    ) {
        let frame = contents.frame;
        let grid = &meshes.grid;
        self.queue_nodes(&grid.blocks, 0, CullCandidate::Block, frustum);
        for bounded in contents.visible_entities(meshes, |_| true) {
            self.queue_instance(&bounded, meshes, frustum);
        }
        for (index, batch) in frame.static_batches.iter().enumerate() {
            let volume = batch.volume(meshes);
            if frustum.intersects(volume.bounds) {
                self.queue(CullCandidate::StaticBatch(index), volume);
            }
        }
        for bucket in 0..DEPTH_BUCKETS {
            self.bucket = bucket;
            while let Some((candidate, rect)) = self.candidates.pop(bucket) {
                if self.coverage.is_covered(rect) {
                    continue;
                }
                match candidate {
                    CullCandidate::Block(block) => {
                        let children = &grid.blocks[block].children;
                        let cells = &grid.cells[children.clone()];
                        self.queue_nodes(cells, children.start, CullCandidate::Cell, frustum);
                    }
                    CullCandidate::Cell(cell) => {
                        for prop in &grid.props[grid.cells[cell].children.clone()] {
                            if !frame.hidden_props.contains(prop) {
                                self.queue_instance(prop, meshes, frustum);
                            }
                        }
                    }
                    CullCandidate::StaticBatch(index) => {
                        for bounded in frame.static_batches[index].bounded_instances(meshes) {
                            self.queue_instance(bounded, meshes, frustum);
                        }
                    }
                    CullCandidate::Cluster(visible) => {
                        let depth = self.min_depth(visible.volume);
                        visit(&visible, depth);
                        self.queue_occluders(&visible, depth, meshes, frame.sway);
                    }
                }
            }
            while let Some(polygon) = self.occluders.pop(bucket) {
                self.coverage.fill(&polygon);
            }
        }
    }

    /// Returns the number of the target's rows, from the top, under which occluders cover every
    /// pixel. A coverage buffer that is smaller than the target cannot tell.
    pub fn open_rows(&self) -> Option<u32> {
        (self.scale == 1.0).then(|| self.coverage.open_rows())
    }

    /// `first` is the index of the first of `nodes`.
    fn queue_nodes(
        &mut self,
        nodes: &[CullGridNode],
        first: usize,
        candidate: fn(usize) -> CullCandidate,
        frustum: &Frustum,
    ) {
        for (index, node) in (first..).zip(nodes).filter(|(_, node)| node.is_visible(frustum)) {
            self.queue(candidate(index), node.volume);
        }
    }

    fn queue_instance(
        &mut self,
        bounded: &BoundedInstance,
        meshes: &MeshRegistry,
        frustum: &Frustum,
    ) {
        for visible in meshes.visible_clusters(bounded, frustum) {
            self.queue(CullCandidate::Cluster(visible), visible.volume);
        }
    }

    fn queue(&mut self, candidate: CullCandidate, volume: BoundingVolume) {
        let (rect, depth) = self.project(volume);
        if !self.coverage.is_covered(rect) {
            self.candidates.push(bucket_of(depth).max(self.bucket), (candidate, rect));
        }
    }

    fn queue_occluders(
        &mut self,
        visible: &VisibleCluster,
        depth: f32,
        meshes: &MeshRegistry,
        sway: WindSway,
    ) {
        let apparent = depth.max(1.0) / (self.magnification * visible.instance.scale.max_element());
        let min_area = self.budget.min_occluder_size() * apparent * apparent;
        let mut large = meshes
            .occluders(visible.cluster)
            .iter()
            .take_while(|occluder| occluder.area > min_area)
            .peekable();
        if large.peek().is_none() || self.rows_left == 0 {
            return;
        }
        let projector = OccluderProjector::new(
            visible.instance.transform(),
            self.eye,
            self.screen_from_eye,
            sway,
        );
        for (polygon, far) in large.filter_map(|occluder| projector.project(occluder)) {
            /// Setting a triangle up takes as long as this many rows.
            const SETUP_ROWS: u32 = 12;
            self.rows_left = self
                .rows_left
                .saturating_sub(SETUP_ROWS + self.coverage.rows(&polygon).len() as u32);
            self.occluders.push(bucket_of(far).max(self.bucket), polygon);
        }
    }

    /// Returns the centre and the three half axes of a box around `volume`, in homogeneous screen
    /// space.
    fn screen_box(&self, volume: BoundingVolume) -> [Vec4; 4] {
        let [across, along] = self.axes.map(|axis| axis * volume.extent_along(axis));
        let center = volume.bounds.center() - self.eye;
        let up = Vec3::Y * volume.bounds.half_extents().y;
        [center.extend(1.0), across.extend(0.0), along.extend(0.0), up.extend(0.0)]
            .map(|vector| self.screen_from_eye * vector)
    }

    fn min_depth(&self, volume: BoundingVolume) -> f32 {
        let [center, across, along, up] = self.screen_box(volume);
        center.w - across.w.abs() - along.w.abs() - up.w.abs()
    }

    /// Returns the pixels that `volume` may touch, and its nearest depth.
    fn project(&self, volume: BoundingVolume) -> (PixelRect, f32) {
        const ACROSS: Vec4 = Vec4::new(-1.0, 1.0, -1.0, 1.0);
        const ALONG: Vec4 = Vec4::new(-1.0, -1.0, 1.0, 1.0);
        let [center, across, along, up] = self.screen_box(volume);
        // Returns one coordinate of the box's four bottom corners, and of its four top corners.
        let corners = |axis: usize| {
            let middle = center[axis] + ACROSS * across[axis] + ALONG * along[axis];
            [middle - up[axis], middle + up[axis]]
        };
        let x = corners(0);
        let y = corners(1);
        let w = corners(3);
        let depth = w[0].min(w[1]).min_element();
        if depth < MIN_PROJECTED_DEPTH {
            return (self.coverage.full_rect(), depth);
        }
        let x = [x[0] / w[0], x[1] / w[1]];
        let y = [y[0] / w[0], y[1] / w[1]];
        let min = Vec2::new(x[0].min(x[1]).min_element(), y[0].min(y[1]).min_element());
        let max = Vec2::new(x[0].max(x[1]).max_element(), y[0].max(y[1]).max_element());
        (self.coverage.touched_rect(min, max), depth)
    }
}
