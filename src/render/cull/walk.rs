//! Goes through a view from near to far, and skips what is hidden.
//!
//! Each thing that shows adds its large triangles to the `Coverage`, but only once the walk has
//! passed their far ends. All that is covered is therefore nearer than what is being tested, and no
//! depth has to be kept. Nothing comes from an earlier frame, so nothing appears late.

use glam::{Mat4, Vec2, Vec3, Vec4};

use super::coverage::{Coverage, Polygon, Rect, Side};
use super::grid::Node;
use super::occluder::{self, Projector};
use super::slabs::{SLABS, Slabs, slab_of};
use super::{Hull, Prop, Sight};
use crate::render::stock::{Seen, Stock};
use crate::render::{Frame, Size, View};

/// A view with more rows is covered at a whole fraction of its size.
const MOST_ROWS: u32 = 2160;
/// Metres. A hull that comes nearer may be anywhere on the screen.
const NEAREST_HULL: f32 = 0.02;

/// How much CPU time is worth spending on what is hidden. The picture is the same either way.
#[derive(Clone, Copy, Debug, Default)]
pub enum Effort {
    /// A GPU draws a triangle faster than it can be filled here, so only walls and slopes close by pay.
    #[default]
    Light,
    /// For a software adapter.
    Thorough,
}

impl Effort {
    pub fn for_adapter(is_software: bool) -> Self {
        if is_software { Self::Thorough } else { Self::Light }
    }

    /// A triangle hides too little to be worth filling below this area over its depth squared.
    fn least_occluder(self) -> f32 {
        match self {
            Self::Light => 5e-3,
            Self::Thorough => 2e-4,
        }
    }

    /// Rows of triangles to fill in one view. The nearest come first, and hide the most.
    fn budget(self) -> u32 {
        match self {
            Self::Light => 30_000,
            Self::Thorough => 500_000,
        }
    }
}

#[derive(Clone, Copy)]
enum Step {
    Block(usize),
    Cell(usize),
    Fixture(usize),
    Cluster(Seen),
}

#[derive(Default)]
pub struct Walk {
    pub effort: Effort,
    /// What is left of its budget.
    rows_left: u32,
    coverage: Coverage,
    steps: Slabs<(Step, Rect)>,
    polygons: Slabs<Polygon>,
    /// The slab that it has reached.
    slab: usize,
    eye: Vec3,
    /// From clip space to pixels times depth, with the depth in W.
    screen_from_clip: Mat4,
    screen_from_eye: Mat4,
    /// Level, and across and along the view. A hull is tightest on the screen along these.
    axes: [Vec3; 2],
    /// The coverage's pixels for each of the target's.
    scale: f32,
    magnification: f32,
}

impl Walk {
    /// Starts on `view`, in a target of `size`, with nothing covered.
    pub fn begin(&mut self, view: &View, clip_from_eye: Mat4, size: Size) {
        let divisor = size[1].div_ceil(MOST_ROWS);
        self.coverage.clear(size.map(|side| side.div_ceil(divisor)));
        self.steps.clear();
        self.polygons.clear();
        self.rows_left = self.effort.budget();
        self.slab = 0;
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

    /// Nothing shows on one `side` of a circle of `radius` pixels about the centre.
    pub fn cover_circle(&mut self, radius: f32, side: Side) {
        self.coverage.fill_circle(radius * self.scale, side);
    }

    /// Nothing shows behind a triangle with these corners in clip space, however near it is.
    pub fn cover(&mut self, corners: [Vec4; 3]) {
        self.coverage.fill(&occluder::clipped(corners.map(|it| self.screen_from_clip * it)).0);
    }

    /// Calls `visit` with each cluster that may show, and its least depth.
    pub fn run(
        &mut self,
        stock: &Stock,
        sight: &Sight,
        frame: &Frame,
        mut visit: impl FnMut(&Seen, f32),
    ) {
        let Frame { ref bodies, ref fixtures, ref absent, seconds, .. } = *frame;
        let grid = &stock.grid;
        self.queue_nodes(&grid.blocks, 0, Step::Block, sight);
        for body in bodies.iter() {
            self.queue_prop(&stock.prop(body), stock, sight);
        }
        for (index, hull) in fixtures
            .iter()
            .map(|it| it.hull(stock))
            .enumerate()
            .filter(|(_, hull)| sight.sees(hull.bounds))
        {
            self.queue(Step::Fixture(index), hull);
        }
        for slab in 0..SLABS {
            self.slab = slab;
            while let Some((step, rect)) = self.steps.pop(slab) {
                match step {
                    _ if self.coverage.hides(rect) => {}
                    Step::Block(block) => {
                        let cells = grid.blocks[block].children.clone();
                        self.queue_nodes(
                            &grid.cells[cells.clone()],
                            cells.start,
                            Step::Cell,
                            sight,
                        );
                    }
                    Step::Cell(cell) => grid.props[grid.cells[cell].children.clone()]
                        .iter()
                        .filter(|prop| !absent.has(prop))
                        .for_each(|prop| self.queue_prop(prop, stock, sight)),
                    Step::Fixture(index) => fixtures[index]
                        .props(stock)
                        .iter()
                        .for_each(|prop| self.queue_prop(prop, stock, sight)),
                    Step::Cluster(seen) => {
                        let depth = self.least_depth(seen.hull);
                        visit(&seen, depth);
                        self.queue_occluders(&seen, depth, stock, seconds);
                    }
                }
            }
            while let Some(polygon) = self.polygons.pop(slab) {
                self.coverage.fill(&polygon);
            }
        }
    }

    /// `first` is the index of the first of `nodes`.
    fn queue_nodes(
        &mut self,
        nodes: &[Node],
        first: usize,
        step: fn(usize) -> Step,
        sight: &Sight,
    ) {
        for (index, node) in (first..).zip(nodes).filter(|(_, node)| node.is_in(sight)) {
            self.queue(step(index), node.hull);
        }
    }

    fn queue_prop(&mut self, prop: &Prop, stock: &Stock, sight: &Sight) {
        for seen in stock.clusters_seen(prop, sight) {
            self.queue(Step::Cluster(seen), seen.hull);
        }
    }

    fn queue(&mut self, step: Step, hull: Hull) {
        let (rect, depth) = self.project(hull);
        if !self.coverage.hides(rect) {
            self.steps.push(slab_of(depth).max(self.slab), (step, rect));
        }
    }

    fn queue_occluders(&mut self, seen: &Seen, depth: f32, stock: &Stock, seconds: f32) {
        let apparent = depth.max(1.0) / (self.magnification * seen.placed.scale.max_element());
        let least = self.effort.least_occluder() * apparent * apparent;
        let mut large =
            stock.occluders(seen.cluster).iter().take_while(|it| it.area > least).peekable();
        if large.peek().is_none() || self.rows_left == 0 {
            return;
        }
        let projector =
            Projector::new(seen.placed.transform(), self.eye, self.screen_from_eye, seconds);
        for (polygon, far) in large.filter_map(|it| projector.project(it)) {
            /// Setting a triangle up takes as long as this many rows.
            const SETUP: u32 = 12;
            self.rows_left =
                self.rows_left.saturating_sub(SETUP + self.coverage.rows(&polygon).len() as u32);
            self.polygons.push(slab_of(far).max(self.slab), polygon);
        }
    }

    /// The centre of a box round `hull`, and its three half sides, on the screen.
    fn box_of(&self, hull: Hull) -> [Vec4; 4] {
        let [across, along] = self.axes.map(|axis| axis * hull.reach(axis));
        let center = hull.bounds.center() - self.eye;
        let up = Vec3::Y * hull.bounds.extent().y;
        [center.extend(1.0), across.extend(0.0), along.extend(0.0), up.extend(0.0)]
            .map(|it| self.screen_from_eye * it)
    }

    fn least_depth(&self, hull: Hull) -> f32 {
        let [center, across, along, up] = self.box_of(hull);
        center.w - across.w.abs() - along.w.abs() - up.w.abs()
    }

    /// The pixels that `hull` may touch, and its least depth.
    fn project(&self, hull: Hull) -> (Rect, f32) {
        const ACROSS: Vec4 = Vec4::new(-1.0, 1.0, -1.0, 1.0);
        const ALONG: Vec4 = Vec4::new(-1.0, -1.0, 1.0, 1.0);
        let [center, across, along, up] = self.box_of(hull);
        // One coordinate of the four corners at the bottom, and of those at the top.
        let corners = |axis: usize| {
            let middle = center[axis] + ACROSS * across[axis] + ALONG * along[axis];
            [middle - up[axis], middle + up[axis]]
        };
        let x = corners(0);
        let y = corners(1);
        let w = corners(3);
        let depth = w[0].min(w[1]).min_element();
        if depth < NEAREST_HULL {
            return (self.coverage.whole(), depth);
        }
        let x = [x[0] / w[0], x[1] / w[1]];
        let y = [y[0] / w[0], y[1] / w[1]];
        let min = Vec2::new(x[0].min(x[1]).min_element(), y[0].min(y[1]).min_element());
        let max = Vec2::new(x[0].max(x[1]).max_element(), y[0].max(y[1]).max_element());
        (self.coverage.touched(min, max), depth)
    }
}
