//! The light volumes of what players build. A base is cut into bricks, and those near the eye are solved
//! again on another thread whenever a piece in or around them changes.

use std::hash::BuildHasher;
use std::sync::Arc;
use std::thread::JoinHandle;

use fnv::{FnvBuildHasher, FnvHashMap};
use glam::{Affine3A, IVec3, Vec3};

use super::{BuildingLighting, LocalVolume, MARGIN, VolumeIndex};
use crate::base::trace::{self, SpanKind};
use crate::base::{Aabb, Guid, yaw_rotation};
use crate::client::Client;
use crate::content::{Content, PieceRole};
use crate::render::{
    LightVolume, LightVolumeId, MAX_LIGHT_GRIDS, MAX_LIGHT_VOLUMES, ViewportFrame,
};
use crate::scene::FrameContext;
use crate::sim::building::{BaseId, BaseLattice, BuildingPiece};

/// A brick is four cells square and two storeys high, and starts at a cell's corner. These are in metres.
const BRICK_SIZE: Vec3 = Vec3::new(16.0, 6.4, 16.0);
const FIRST_CORNER: Vec3 = Vec3::new(-10.0, 0.0, -10.0);
/// A brick's grid also covers this much around it, for the light that comes from there.
const APRON: Vec3 = Vec3::new(4.4, 2.8, 4.4);
/// A roof up to this many metres above a brick keeps the sky from it.
const MAX_ROOF_HEIGHT: f32 = 20.0;
/// Bricks within this many metres of the eye or a scope's focus have volumes.
const RANGE: f32 = 150.0;
/// A gap of this many seconds means that frames were skipped, as they are before a script's screenshot.
const MAX_FRAME_SECONDS: f64 = 0.1;
/// If frames were skipped, the bricks within this many metres are solved before the next one.
const URGENT_RANGE: f32 = 40.0;

struct Brick {
    base: BaseLattice,
    /// The bounds are in the base's own space.
    bounds: Aabb,
    center: Vec3,
    volume: Option<LightVolume>,
    /// The hash of the pieces that `volume` was solved for, or is being solved for.
    solved_for: Option<u64>,
    is_dirty: bool,
}

struct RunningSolve {
    brick: usize,
    thread: JoinHandle<LocalVolume>,
}

#[derive(Default)]
pub struct BaseLighting {
    bricks: Vec<Brick>,
    ids: FnvHashMap<(BaseId, IVec3), LightVolumeId>,
    index: VolumeIndex,
    running: Option<RunningSolve>,
    /// The bricks that are in range, each after its distance, from near to far.
    nearest: Vec<(f32, usize)>,
    last_seconds: Option<f64>,
}

impl BaseLighting {
    /// Returns the volume that lights `piece`. Its id follows those of the map's buildings.
    pub fn volume_of(
        &mut self,
        piece: &BuildingPiece,
        buildings: &BuildingLighting,
    ) -> LightVolumeId {
        let base = piece.site.base;
        // A roof belongs with the room under it, and a wall on a brick's edge with the brick after it.
        let lift = if piece.role == PieceRole::Roof { -0.1 } else { 0.1 };
        let local = piece.site.spot.local() + Vec3::new(0.1, lift, 0.1);
        let cell = ((local - FIRST_CORNER) / BRICK_SIZE).floor();
        *self.ids.entry((base.id, cell.as_ivec3())).or_insert_with(|| {
            let min = FIRST_CORNER + cell * BRICK_SIZE;
            let bounds = Aabb { min, max: min + BRICK_SIZE };
            let center = base.to_world(bounds.center());
            self.bricks.push(Brick {
                base,
                bounds,
                center,
                volume: None,
                solved_for: None,
                is_dirty: true,
            });
            let id = LightVolumeId(1 + volume_index(self.bricks.len() - 1, buildings) as u32);
            self.index.insert(id, bounds, world_from_base(base));
            id
        })
    }

    pub fn volume_at(&self, point: Vec3) -> Option<LightVolumeId> {
        self.index.find(point)
    }

    /// Notes that a piece has changed somewhere within `radius` of the upright line through `center`.
    pub fn mark_changed(&mut self, center: Vec3, radius: f32) {
        let reach = radius + (BRICK_SIZE / 2.0 + APRON).with_y(0.0).length();
        for brick in &mut self.bricks {
            brick.is_dirty |= (brick.center - center).with_y(0.0).length() < reach;
        }
    }

    /// Sets all of the frame's volumes.
    pub fn add_to_frame(
        &mut self,
        context: &FrameContext,
        buildings: &BuildingLighting,
        frame: &mut ViewportFrame,
    ) {
        let now = context.seconds;
        let elapsed = self.last_seconds.replace(now).map(|last| now - last);
        let has_skipped =
            !elapsed.is_some_and(|seconds| seconds > 0.0 && seconds < MAX_FRAME_SECONDS);
        self.find_nearest(frame, MAX_LIGHT_GRIDS - buildings.grid_count);
        if self.running.as_ref().is_some_and(|it| it.thread.is_finished()) {
            self.finish_solve();
        }
        for turn in 0..self.nearest.len() {
            let (distance, brick) = self.nearest[turn];
            if !self.bricks[brick].is_dirty {
                continue;
            }
            if has_skipped && distance < URGENT_RANGE {
                let _span = trace::span(SpanKind::Streaming);
                self.finish_solve();
                self.start_solve(brick, context.client);
                self.finish_solve();
            } else if self.running.is_none() {
                self.start_solve(brick, context.client);
            }
        }
        frame.light_volumes.extend(buildings.volumes.iter().cloned().map(Some));
        let count = (buildings.volumes.len() + self.bricks.len()).min(MAX_LIGHT_VOLUMES);
        frame.light_volumes.resize(count, None);
        for &(_, brick) in self.nearest.iter().rev() {
            frame.light_volumes[volume_index(brick, buildings)]
                .clone_from(&self.bricks[brick].volume);
        }
    }

    /// The bricks that are left out lose their volumes.
    fn find_nearest(&mut self, frame: &ViewportFrame, max_count: usize) {
        let (eye, focus) = (frame.view.position, frame.focus());
        let distance = |brick: &Brick| {
            brick.center.distance(eye).min(brick.center.distance(focus.unwrap_or(eye)))
        };
        self.nearest.clear();
        self.nearest.extend(self.bricks.iter().map(distance).zip(0..));
        self.nearest.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
        let kept = self.nearest.partition_point(|(distance, _)| *distance < RANGE).min(max_count);
        for (_, index) in self.nearest.drain(kept..) {
            let brick = &mut self.bricks[index];
            (brick.volume, brick.solved_for, brick.is_dirty) = (None, None, true);
        }
    }

    fn start_solve(&mut self, index: usize, client: &Client) {
        let _span = trace::span(SpanKind::Streaming);
        let brick = &mut self.bricks[index];
        brick.is_dirty = false;
        let Some(input) = SolveInput::gather(brick, client) else {
            (brick.volume, brick.solved_for) = (None, None);
            return;
        };
        if brick.solved_for.replace(input.hash) != Some(input.hash) {
            let content = client.content.clone();
            let thread = std::thread::spawn(move || input.solve(&content));
            self.running = Some(RunningSolve { brick: index, thread });
        }
    }

    /// Waits for the solver's thread, if it is running.
    pub fn finish_solve(&mut self) {
        let Some(RunningSolve { brick, thread }) = self.running.take() else { return };
        let brick = &mut self.bricks[brick];
        brick.volume =
            thread.join().ok().map(|it| it.placed(brick.base.origin, brick.base.yaw, 1.0));
    }
}

/// When a frame has too few volumes for all the bricks, they share, and the nearer has its way.
fn volume_index(brick: usize, buildings: &BuildingLighting) -> usize {
    let first = buildings.volumes.len();
    first + brick % (MAX_LIGHT_VOLUMES - first)
}

fn world_from_base(base: BaseLattice) -> Affine3A {
    Affine3A::from_rotation_translation(yaw_rotation(base.yaw), base.origin)
}

/// The pieces around one brick, in its base's space.
struct SolveInput {
    bounds: Aabb,
    pieces: Vec<(Guid, Affine3A)>,
    hash: u64,
}

impl SolveInput {
    /// Returns `None` if nothing there has a roof.
    fn gather(brick: &Brick, client: &Client) -> Option<Self> {
        let reach = Aabb { min: brick.bounds.min - APRON, max: brick.bounds.max + APRON };
        let with_roofs = Aabb { max: reach.max + Vec3::Y * MAX_ROOF_HEIGHT, ..reach };
        let transform = world_from_base(brick.base);
        let near = client.space.pieces_in(with_roofs.transformed(transform));
        let mut input = Self { bounds: reach, pieces: Vec::new(), hash: 0 };
        let mut roofed: Option<Aabb> = None;
        for (_, piece) in
            near.filter(|(_, it)| !matches!(it.role, PieceRole::Furniture | PieceRole::Bed))
        {
            let place =
                transform.inverse() * piece.transform(&client.content, f32::from(piece.is_open));
            let bits = place.to_cols_array().map(f32::to_bits);
            input.hash =
                input.hash.wrapping_add(FnvBuildHasher::default().hash_one((piece.kind, bits)));
            input.pieces.push((piece.kind, place));
            let middle = Vec3::from(place.translation);
            let cell = Aabb::from_points([middle]).expanded(2.0);
            if piece.role == PieceRole::Roof {
                let room =
                    Aabb { min: cell.min.with_y(reach.min.y), max: cell.max.with_y(middle.y) };
                roofed = Some(roofed.map_or(room, |all| all.union(room)));
            }
        }
        let roofed = roofed?.expanded(2.0 * MARGIN);
        input.bounds = Aabb { min: roofed.min.max(reach.min), max: roofed.max.min(reach.max) };
        input.bounds.half_extents().cmpgt(Vec3::ZERO).all().then_some(input)
    }

    fn solve(self, content: &Arc<Content>) -> LocalVolume {
        let model = |kind: Guid| content.models.get(&content.piece(kind)?.model);
        let models = self.pieces.iter().filter_map(|(kind, place)| Some((model(*kind)?, *place)));
        LocalVolume::solve(self.bounds, models)
    }
}
