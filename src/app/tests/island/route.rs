//! How a bot finds its way: over the country by the lie of the land, and near by with a body's own steps.

use std::cell::RefCell;
use std::collections::HashMap;

use glam::{IVec2, IVec3, Vec2, Vec3, Vec3Swizzles};
use pathfinding::prelude::astar;

use crate::sim::{CapsuleMover, CollisionSpace, Stance};

const COUNTRY_CELL: f32 = 8.0;
const MAX_NODES: usize = 30_000;
const AROUND: [[i32; 2]; 8] =
    [[1, 0], [0, 1], [-1, 0], [0, -1], [1, 1], [1, -1], [-1, 1], [-1, -1]];

/// Returns stops from `from` to `to`, in reverse order. They keep off cliffs and water, and away from `dangers`.
pub fn across_country(space: &CollisionSpace, from: Vec3, to: Vec3, dangers: &[Vec2]) -> Vec<Vec3> {
    let cell = |point: Vec3| (point.xz() / COUNTRY_CELL).round().as_ivec2();
    let ground = |cell: IVec2| space.layout.terrain.on_ground(cell.as_vec2() * COUNTRY_CELL);
    let successors = |&here: &IVec2| {
        AROUND.map(|side| {
            let next = here + IVec2::from(side);
            let step = ground(next) - ground(here);
            let is_rough =
                step.y.abs() > 0.6 * step.xz().length() || space.water_depth(ground(next)) > 0.0;
            let nearest =
                dangers.iter().map(|at| at.distance(ground(next).xz())).fold(f32::MAX, f32::min);
            let toll = if is_rough { 80.0 } else { 1.0 } + (130.0 - nearest).max(0.0) / 5.0;
            (next, (step.length() * toll) as u32)
        })
    };
    let left = |&here: &IVec2| ground(here).distance(to) as u32;
    let (cells, _) = astar(&cell(from), successors, left, |here| *here == cell(to)).unwrap();
    cells.into_iter().rev().step_by(3).skip(1).map(ground).collect()
}

/// Returns steps from `from` to the first place near `to` where `is_there` holds, in reverse order.
pub fn on_foot(
    space: &CollisionSpace,
    from: Vec3,
    to: Vec3,
    is_there: impl Fn(Vec3) -> bool,
) -> Option<Vec<Vec3>> {
    let mover = CapsuleMover { space, height: Stance::Stand.capsule_height(), bodies: &[] };
    let key = |feet: Vec3| (feet * Vec3::new(2.0, 0.7, 2.0)).round().as_ivec3();
    let places = RefCell::new(HashMap::from([(key(from), from)]));
    let feet = |node: &IVec3| places.borrow()[node];
    let step = |start: Vec3, side: [i32; 2]| {
        let goal = ((start.xz() * 2.0).round() + IVec2::from(side).as_vec2()) / 2.0;
        let half = (goal - start.xz()).extend(0.0).xzy() / 2.0;
        let mut end = start;
        for _ in 0..2 {
            end = Some(mover.ground_move(end, half)).filter(|moved| moved.on_ground)?.feet;
        }
        let is_dry = space.water_depth(end) <= space.water_depth(start).max(0.6);
        // Walking into a ladder would start a climb.
        let is_by_ladder = |feet: Vec3| {
            space.layout.attachments.ladders.iter().any(|it| it.foot.distance(feet) < 1.2)
        };
        (is_dry && (is_by_ladder(from) || !is_by_ladder(end))).then_some(end)
    };
    let successors = |node: &IVec3| {
        let start = feet(node);
        let ends = AROUND.into_iter().filter_map(|side| step(start, side));
        let link = |end: Vec3| {
            places.borrow_mut().entry(key(end)).or_insert(end);
            (key(end), (end.distance(start) * 100.0) as u32)
        };
        ends.map(link).collect::<Vec<_>>()
    };
    let is_lost = || places.borrow().len() > MAX_NODES;
    let left = |node: &IVec3| (feet(node).distance(to) * 200.0) as u32;
    let (path, _) = astar(&key(from), successors, left, |node| is_lost() || is_there(feet(node)))?;
    (!is_lost()).then(|| path.iter().rev().map(feet).collect())
}
