//! The navigation graph, which does the job of a navmesh and is searched with A*.
//!
//! Its nodes are about a metre apart. A node is expanded by sweeping a capsule from it, so the
//! graph needs no baking and no marking by hand, and follows whatever players build.
//!
//! Bots keep to dry ground. Zombies also wade, clamber, leap and climb ladders.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;

use glam::{IVec2, Vec3, Vec3Swizzles};
use pathfinding::prelude::{astar, bfs_reach};
use smallvec::SmallVec;

use crate::base::{Aabb, Rng};
use crate::sim::clamber::{ClamberPath, LEAP_LENGTHS, clamber, leap};
use crate::sim::zombie::{Barrier, ChaseTarget, Waypoint, is_off_limits};
use crate::sim::{CapsuleMover, CollisionSpace, Stance};

/// On open ground, this many nodes reach some 70 m.
const MAX_PREBUILT_NODES: usize = 10_000;
/// The graph starts afresh once it has more nodes than this.
const MAX_NODES: usize = 100_000;
/// The graph also starts afresh after a change that is wider than this many metres.
const MAX_INVALIDATED_WIDTH: i32 = 24;
/// A search gives up after this many nodes, which is enough to go round a large house and upstairs.
const MAX_SEARCH_NODES: usize = 900;
/// A path ends within this many metres of its target.
const ARRIVAL_RADIUS: f32 = 1.3;
/// A gap must be this many metres deep to be worth a leap.
const MIN_GAP_DEPTH: f32 = 0.6;
/// A zombie takes hold of a ladder within this many metres of its foot.
const LADDER_REACH: f32 = 1.2;
const STEP: f32 = 0.25;
const MAX_STEPS: usize = 6;
/// Two places in a square that are more than this many metres apart are on two floors, or either side of a wall.
const MERGE_DISTANCE: f32 = 0.65;
/// A search for cover looks through this many of the nearest nodes, and casts this many rays.
const MAX_COVER_NODES: usize = 400;
const MAX_COVER_RAYS: usize = 40;
const SIDES: [IVec2; 4] = [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y];

type NavNodeId = usize;

struct NavNode {
    feet: Vec3,
    /// A walk to each of `SIDES` leads to these nodes.
    sides: [Option<NavNodeId>; 4],
    /// A zombie also gets to these nodes, each by a path through the air.
    climbs: Vec<(NavNodeId, ClamberPath)>,
    /// A zombie would batter this piece from here, if any blocks a side.
    barrier: Option<Barrier>,
    is_expanded: bool,
}

impl NavNode {
    fn unexpanded(feet: Vec3) -> Self {
        Self { feet, sides: [None; 4], climbs: Vec::new(), barrier: None, is_expanded: false }
    }

    fn links(&self) -> impl Iterator<Item = NavNodeId> + use<'_> {
        self.sides.into_iter().flatten().chain(self.climbs.iter().map(|(end, _)| *end))
    }
}

#[derive(Clone, Copy, Default, PartialEq)]
enum NavAgentKind {
    Bot,
    #[default]
    Zombie,
}

#[derive(Default)]
pub struct NavGraph {
    agent: NavAgentKind,
    nodes: Vec<NavNode>,
    by_square: HashMap<IVec2, Vec<NavNodeId>>,
}

/// The result of a search that may expand only so many nodes.
#[derive(Debug)]
pub enum PathResult {
    /// The waypoints are in reverse order, so the next is at the end.
    Found(Vec<Waypoint>),
    /// There is no way round. The route leads to the piece that is best battered.
    Blocked(Vec<Waypoint>, Barrier),
    Unreachable,
    /// The budget ran out. Expanded nodes are kept, so asking again gets further.
    Unfinished,
}

fn square(feet: Vec3) -> IVec2 {
    feet.xz().round().as_ivec2()
}

fn centimetres(from: Vec3, to: Vec3) -> u32 {
    (from.distance(to) * 100.0) as u32
}

fn standing_mover(space: &CollisionSpace) -> CapsuleMover<'_> {
    CapsuleMover { space, height: Stance::Stand.capsule_height(), bodies: &[] }
}

/// Walks toward the middle of the square `goal`, and returns the feet if they end on the ground within it.
fn walk(space: &CollisionSpace, mut feet: Vec3, goal: IVec2) -> Option<Vec3> {
    let mover = standing_mover(space);
    for _ in 0..MAX_STEPS {
        let stride = (goal.as_vec2() - feet.xz()).clamp_length_max(STEP);
        if stride.length() < STEP / 4.0 {
            break;
        }
        let moved = mover.ground_move(feet, Vec3::new(stride.x, 0.0, stride.y));
        if !moved.on_ground {
            return None;
        }
        feet = moved.feet;
    }
    (square(feet) == goal).then_some(feet)
}

fn level(side: IVec2) -> Vec3 {
    Vec3::new(side.x as f32, 0.0, side.y as f32)
}

/// Finds a leap to `side` that lands higher than the `ground` which a step that way leads to.
fn leap_from(
    space: &CollisionSpace,
    feet: Vec3,
    side: IVec2,
    ground: Option<f32>,
) -> Option<ClamberPath> {
    let waist = feet + Vec3::Y;
    let direction = level(side);
    if ground.is_some_and(|y| y > feet.y - MIN_GAP_DEPTH)
        || space.crosses_solid(waist, waist + direction)
    {
        return None;
    }
    let mut leaps = LEAP_LENGTHS
        .into_iter()
        .filter_map(|length| leap(standing_mover(space), feet, direction * length));
    leaps.find(|[end, ..]| {
        ground.is_none_or(|y| end.y > y + MIN_GAP_DEPTH) && !is_off_limits(*end, space)
    })
}

/// Finds a path into the next square to `side`, for a zombie that cannot walk there.
fn clamber_from(space: &CollisionSpace, feet: Vec3, side: IVec2) -> Option<ClamberPath> {
    let stride = (square(feet) + side).as_vec2() - feet.xz();
    clamber(standing_mover(space), feet, Vec3::new(stride.x, 0.0, stride.y))
        .filter(|[end, ..]| square(*end) != square(feet) && !is_off_limits(*end, space))
}

fn ladder_from(space: &CollisionSpace, feet: Vec3) -> Option<ClamberPath> {
    let ladders = &space.layout.attachments.ladders;
    let ladder = ladders.iter().find(|ladder| ladder.foot.distance(feet) < LADDER_REACH)?;
    let top = ladder.top + Vec3::Y * 0.05;
    Some([top, ladder.foot.with_y(top.y), ladder.foot.with_y(feet.y.max(ladder.foot.y))])
}

impl NavGraph {
    /// Builds the graph of all that a bot can walk to from `starts`.
    pub fn build_for_bots(space: &CollisionSpace, starts: impl Iterator<Item = Vec3>) -> Self {
        let mut graph = Self { agent: NavAgentKind::Bot, ..Self::default() };
        for feet in starts {
            graph.entry_node(space, feet);
        }
        let mut next = 0;
        while next < graph.nodes.len().min(MAX_PREBUILT_NODES) {
            graph.expand_node(space, next);
            next += 1;
        }
        graph
    }

    /// Lists every place that a zombie can get to from `starts`.
    #[cfg(test)]
    pub fn all_for_zombies(
        space: &CollisionSpace,
        starts: impl Iterator<Item = Vec3>,
    ) -> Vec<Vec3> {
        let mut graph = Self::default();
        for feet in starts {
            graph.entry_node(space, feet);
        }
        let mut next = 0;
        while next < graph.nodes.len() {
            graph.expand_node(space, next);
            next += 1;
        }
        graph.nodes.iter().map(|node| node.feet).collect()
    }

    fn entry_node(&mut self, space: &CollisionSpace, feet: Vec3) -> NavNodeId {
        self.node_at(walk(space, feet, square(feet)).unwrap_or(feet))
    }

    fn expand_node(&mut self, space: &CollisionSpace, id: NavNodeId) {
        let feet = self.nodes[id].feet;
        let is_bot = self.agent == NavAgentKind::Bot;
        let is_allowed = |end: &Vec3| {
            if is_bot { space.water_depth(*end) == 0.0 } else { !is_off_limits(*end, space) }
        };
        let ends = SIDES.map(|side| walk(space, feet, square(feet) + side).filter(is_allowed));
        let sides = ends.map(|end| Some(self.node_at(end?)));
        self.nodes[id] = NavNode { sides, is_expanded: true, ..NavNode::unexpanded(feet) };
        if is_bot {
            return;
        }
        let mut climbs = Vec::from_iter(ladder_from(space, feet));
        let mut barriers = Vec::new();
        for (side, end) in SIDES.into_iter().zip(ends) {
            let clambered = if end.is_none() { clamber_from(space, feet, side) } else { None };
            let ground = end.or(clambered.map(|[end, ..]| end)).map(|end| end.y);
            if let Some(path) = clambered {
                climbs.push(path);
            }
            if let Some(path) = leap_from(space, feet, side, ground) {
                climbs.push(path);
            }
            if ground.is_none()
                && let Some(barrier) = Barrier::ahead(feet, level(side), space)
            {
                barriers.push(barrier);
            }
        }
        self.nodes[id].barrier =
            barriers.into_iter().min_by(|a, b| a.breach_cost.total_cmp(&b.breach_cost));
        self.nodes[id].climbs =
            climbs.into_iter().map(|path| (self.node_at(path[0]), path)).collect();
    }

    /// Returns the node at `feet`, adding one if there is none.
    fn node_at(&mut self, feet: Vec3) -> NavNodeId {
        let here = self.by_square.entry(square(feet)).or_default();
        let known =
            here.iter().copied().find(|&id| self.nodes[id].feet.distance(feet) < MERGE_DISTANCE);
        known.unwrap_or_else(|| {
            here.push(self.nodes.len());
            self.nodes.push(NavNode::unexpanded(feet));
            self.nodes.len() - 1
        })
    }

    /// Forgets the links near `bounds`, where a solid has come or gone.
    pub fn invalidate(&mut self, bounds: Aabb) {
        let min = square(bounds.min) - 2;
        let max = square(bounds.max) + 2;
        if (max - min).max_element() > MAX_INVALIDATED_WIDTH {
            *self = Self::default();
            return;
        }
        for x in min.x..=max.x {
            for y in min.y..=max.y {
                let Some(ids) = self.by_square.get(&IVec2::new(x, y)) else { continue };
                for &id in ids {
                    self.nodes[id] = NavNode::unexpanded(self.nodes[id].feet);
                }
            }
        }
    }

    /// Finds a path to within reach of `to`, expanding nodes as it goes.
    /// Each expansion takes one of `budget`, which must not be 0.
    pub fn find_zombie_path(
        &mut self,
        space: &CollisionSpace,
        from: Vec3,
        to: ChaseTarget,
        mut budget: u32,
    ) -> PathResult {
        if self.nodes.len() > MAX_NODES {
            *self = Self::default();
        }
        let start = self.entry_node(space, from);
        let graph = RefCell::new(&mut *self);
        let feet = |id: NavNodeId| graph.borrow().nodes[id].feet;
        // A count of `usize::MAX` says that the budget has run out.
        let visited = Cell::new(0);
        let mut best: Option<(f32, NavNodeId, Barrier)> = None;
        let successors = |&id: &NavNodeId| {
            if !graph.borrow().nodes[id].is_expanded {
                graph.borrow_mut().expand_node(space, id);
                budget -= 1;
                if budget == 0 {
                    visited.set(usize::MAX);
                }
            }
            visited.set(visited.get().saturating_add(1));
            let node = &graph.borrow().nodes[id];
            if let Some(barrier) = node.barrier {
                let cost = barrier.breach_cost + barrier.point.distance(to.feet);
                if best.is_none_or(|(least, ..)| cost < least) {
                    best = Some((cost, id, barrier));
                }
            }
            node.links()
                .map(|next| (next, centimetres(node.feet, feet(next)).max(100)))
                .collect::<SmallVec<[_; 9]>>()
        };
        // An inadmissible heuristic still finds a fair path, with far fewer nodes expanded.
        let heuristic = |&id: &NavNodeId| 2 * centimetres(feet(id), to.feet);
        let is_over = |&id: &NavNodeId| {
            visited.get() >= MAX_SEARCH_NODES || to.is_in_reach(feet(id), ARRIVAL_RADIUS, space)
        };
        match astar(&start, successors, heuristic, is_over) {
            _ if visited.get() == usize::MAX => PathResult::Unfinished,
            Some((path, _)) if visited.get() < MAX_SEARCH_NODES => {
                PathResult::Found(self.waypoints(&path))
            }
            _ => {
                let breach = best.and_then(|(_, end, barrier)| {
                    Some(PathResult::Blocked(self.known_path(start, end)?, barrier))
                });
                breach.unwrap_or(PathResult::Unreachable)
            }
        }
    }

    /// Returns the waypoints in reverse order.
    fn waypoints(&self, path: &[NavNodeId]) -> Vec<Waypoint> {
        let waypoint = |pair: &[NavNodeId]| {
            let from = &self.nodes[pair[0]];
            let to = pair[1];
            let climb =
                from.climbs.iter().find(|(end, _)| *end == to && !from.sides.contains(&Some(to)));
            let climb = climb.map(|&(_, [end, across, top])| [end, across, top, from.feet]);
            Waypoint { feet: self.nodes[to].feet, climb }
        };
        let start = path.first().map(|&id| Waypoint { feet: self.nodes[id].feet, climb: None });
        path.windows(2).rev().map(waypoint).chain(start).collect()
    }

    fn known_path(&self, start: NavNodeId, end: NavNodeId) -> Option<Vec<Waypoint>> {
        let successors = |&id: &NavNodeId| self.nodes[id].links().map(|next| (next, 100));
        let heuristic =
            |&id: &NavNodeId| 2 * centimetres(self.nodes[id].feet, self.nodes[end].feet);
        Some(self.waypoints(&astar(&start, successors, heuristic, |&id| id == end)?.0))
    }

    fn nearest(&self, feet: Vec3) -> Option<NavNodeId> {
        let squares = (-1..=1).flat_map(|x| (-1..=1).map(move |y| square(feet) + IVec2::new(x, y)));
        let near = squares.filter_map(|square| self.by_square.get(&square)).flatten().copied();
        near.min_by_key(|&id| centimetres(self.nodes[id].feet, feet))
    }

    /// A corner is cut only where both ways round it are free.
    fn neighbours(&self, id: NavNodeId) -> impl Iterator<Item = NavNodeId> + use<'_> {
        let step = |from: NavNodeId, side: usize| self.nodes[from].sides[side % 4];
        let corner = move |side: usize| {
            let across = step(step(id, side)?, side + 1)?;
            (step(step(id, side + 1)?, side)? == across).then_some(across)
        };
        (0..4).flat_map(move |side| [step(id, side), corner(side)]).flatten()
    }

    /// Returns the places to walk through, in reverse order.
    pub fn find_path(&self, from: Vec3, to: Vec3) -> Option<Vec<Vec3>> {
        let start = self.nearest(from)?;
        let goal = self.nearest(to)?;
        let feet = |id: NavNodeId| self.nodes[id].feet;
        let successors = |&id: &NavNodeId| {
            self.neighbours(id).map(move |next| (next, centimetres(feet(id), feet(next))))
        };
        let (path, _) =
            astar(&start, successors, |&id| centimetres(feet(id), feet(goal)), |&id| id == goal)?;
        Some(path.into_iter().rev().map(feet).collect())
    }

    /// Finds the nearest place where somebody who crouches cannot be seen from `threat`.
    pub fn find_cover(&self, from: Vec3, threat: Vec3, space: &CollisionSpace) -> Option<Vec3> {
        let near = bfs_reach(self.nearest(from)?, |&id| self.neighbours(id)).take(MAX_COVER_NODES);
        let has_wall_toward_threat = |node: &&NavNode| {
            let to_threat = (threat - node.feet).xz().normalize_or_zero();
            SIDES
                .iter()
                .zip(node.sides)
                .any(|(side, next)| next.is_none() && side.as_vec2().dot(to_threat) > 0.5)
        };
        let walled =
            near.map(|id| &self.nodes[id]).filter(has_wall_toward_threat).take(MAX_COVER_RAYS);
        let is_hidden = |feet: &Vec3| {
            !space.has_line_of_sight(threat, *feet + Vec3::Y * Stance::Crouch.eye_height())
        };
        walled.map(|node| node.feet).find(is_hidden)
    }

    /// Returns up to `steps` nodes along the axis nearest to `direction`, in reverse order.
    pub fn sidestep(&self, from: Vec3, direction: Vec3, steps: usize) -> Vec<Vec3> {
        let likeness = |side: &usize| (SIDES[*side].as_vec2().dot(direction.xz()) * 100.0) as i32;
        let side = (0..SIDES.len()).max_by_key(likeness).unwrap_or_default();
        let line = std::iter::successors(self.nearest(from), |&id| self.nodes[id].sides[side]);
        let mut route: Vec<Vec3> = line.skip(1).take(steps).map(|id| self.nodes[id].feet).collect();
        route.reverse();
        route
    }

    pub fn random_position(&self, rng: &mut Rng) -> Option<Vec3> {
        rng.pick(&self.nodes).map(|node| node.feet)
    }
}
