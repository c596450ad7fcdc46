//! Where a body can walk: a graph that is found by walking one, so it needs no marking by hand.
//!
//! Bots keep to dry ground. Zombies also wade, clamber, leap and climb ladders.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;

use glam::{IVec2, Vec3, Vec3Swizzles};
use pathfinding::prelude::{astar, bfs_reach};
use smallvec::SmallVec;

use crate::base::{Aabb, Rng};
use crate::sim::clamber::{ClamberPath, LEAP_LENGTHS, clamber, leap};
use crate::sim::zombie::{BlockingPiece, ChaseTarget, Waypoint, is_off_limits};
use crate::sim::{CapsuleMover, CollisionSpace, Stance};

/// Spots are about a metre apart, so on open ground these reach some 70 m.
const MAX_PREBUILT_NODES: usize = 10_000;
/// Past this many, or after a change that is this many metres wide, it starts afresh.
const MAX_NODES: usize = 100_000;
const MAX_INVALIDATED_WIDTH: i32 = 24;
/// A search gives up after this many spots, which is enough to go round a large house and upstairs.
const MAX_SEARCH_NODES: usize = 900;
/// Metres.
const ARRIVAL_RADIUS: f32 = 1.3;
/// Metres of depth, for a gap to be worth a leap.
const MIN_GAP_DEPTH: f32 = 0.6;
/// Metres from a ladder's foot within which a zombie takes hold.
const LADDER_REACH: f32 = 1.2;
const STEP: f32 = 0.25;
const MAX_STEPS: usize = 6;
/// Metres. Further apart than this, two places in a square are on two floors, or either side of a wall.
const MERGE_DISTANCE: f32 = 0.65;
/// For cover, this many of the nearest spots are looked through, and this many of those tested.
const COVER_SEARCH: [usize; 2] = [400, 40];
const SIDES: [IVec2; 4] = [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y];

type NavNodeId = usize;

struct NavNode {
    feet: Vec3,
    /// Where a walk to each of `SIDES` leads.
    sides: [Option<NavNodeId>; 4],
    /// Where else a zombie gets to from here, and by which way through the air.
    climbs: Vec<(NavNodeId, ClamberPath)>,
    /// The piece to batter from here, if any blocks a side.
    barrier: Option<BlockingPiece>,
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

/// What comes of a search that may survey only so much.
#[derive(Debug)]
pub enum PathResult {
    /// The last waypoint is first.
    Found(Vec<Waypoint>),
    /// There is no way round. The route leads to the piece that is best battered.
    Blocked(Vec<Waypoint>, BlockingPiece),
    Unreachable,
    /// What it surveyed is kept, so asking again gets further.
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

/// Where somebody ends up who makes for the middle of `goal`, if that is on the ground within it.
fn walk(space: &CollisionSpace, mut feet: Vec3, goal: IVec2) -> Option<Vec3> {
    let walker = standing_mover(space);
    for _ in 0..MAX_STEPS {
        let way = (goal.as_vec2() - feet.xz()).clamp_length_max(STEP);
        if way.length() < STEP / 4.0 {
            break;
        }
        feet = Some(walker.ground_move(feet, Vec3::new(way.x, 0.0, way.y)))
            .filter(|it| it.on_ground)?
            .feet;
    }
    (square(feet) == goal).then_some(feet)
}

fn level(side: IVec2) -> Vec3 {
    Vec3::new(side.x as f32, 0.0, side.y as f32)
}

/// A leap to `side` that lands on something higher than the `ground` which a step that way leads to.
fn leap_from(
    space: &CollisionSpace,
    feet: Vec3,
    side: IVec2,
    ground: Option<f32>,
) -> Option<ClamberPath> {
    let waist = feet + Vec3::Y;
    let way = level(side);
    if ground.is_some_and(|y| y > feet.y - MIN_GAP_DEPTH) || space.crosses_solid(waist, waist + way)
    {
        return None;
    }
    let mut leaps = LEAP_LENGTHS
        .into_iter()
        .filter_map(|length| leap(standing_mover(space), feet, way * length));
    leaps.find(|[end, ..]| {
        ground.is_none_or(|y| end.y > y + MIN_GAP_DEPTH) && !is_off_limits(*end, space)
    })
}

/// A way into the next square to `side`, for a zombie that cannot walk there.
fn clamber_from(space: &CollisionSpace, feet: Vec3, side: IVec2) -> Option<ClamberPath> {
    let way = (square(feet) + side).as_vec2() - feet.xz();
    clamber(standing_mover(space), feet, Vec3::new(way.x, 0.0, way.y))
        .filter(|[end, ..]| square(*end) != square(feet) && !is_off_limits(*end, space))
}

fn ladder_from(space: &CollisionSpace, feet: Vec3) -> Option<ClamberPath> {
    let ladders = &space.layout.attachments.ladders;
    let ladder = ladders.iter().find(|it| it.foot.distance(feet) < LADDER_REACH)?;
    let top = ladder.top + Vec3::Y * 0.05;
    Some([top, ladder.foot.with_y(top.y), ladder.foot.with_y(feet.y.max(ladder.foot.y))])
}

impl NavGraph {
    /// All that a bot can walk to from `starts`.
    pub fn build_for_bots(space: &CollisionSpace, starts: impl Iterator<Item = Vec3>) -> Self {
        let mut ways = Self { agent: NavAgentKind::Bot, ..Self::default() };
        for feet in starts {
            ways.entry_node(space, feet);
        }
        let mut next = 0;
        while next < ways.nodes.len().min(MAX_PREBUILT_NODES) {
            ways.expand_node(space, next);
            next += 1;
        }
        ways
    }

    /// Every place that a zombie can get to from `starts`.
    #[cfg(test)]
    pub fn all_for_zombies(
        space: &CollisionSpace,
        starts: impl Iterator<Item = Vec3>,
    ) -> Vec<Vec3> {
        let mut ways = Self::default();
        for feet in starts {
            ways.entry_node(space, feet);
        }
        let mut next = 0;
        while next < ways.nodes.len() {
            ways.expand_node(space, next);
            next += 1;
        }
        ways.nodes.iter().map(|spot| spot.feet).collect()
    }

    fn entry_node(&mut self, space: &CollisionSpace, feet: Vec3) -> NavNodeId {
        self.node_at(walk(space, feet, square(feet)).unwrap_or(feet))
    }

    fn expand_node(&mut self, space: &CollisionSpace, id: NavNodeId) {
        let feet = self.nodes[id].feet;
        let is_a_bot = self.agent == NavAgentKind::Bot;
        let is_allowed = |end: &Vec3| {
            if is_a_bot { space.water_depth(*end) == 0.0 } else { !is_off_limits(*end, space) }
        };
        let ends = SIDES.map(|side| walk(space, feet, square(feet) + side).filter(is_allowed));
        let sides = ends.map(|end| Some(self.node_at(end?)));
        self.nodes[id] = NavNode { sides, is_expanded: true, ..NavNode::unexpanded(feet) };
        if is_a_bot {
            return;
        }
        let mut climbs = Vec::from_iter(ladder_from(space, feet));
        let mut barriers = Vec::new();
        for (side, end) in SIDES.into_iter().zip(ends) {
            let clambered = end.is_none().then(|| clamber_from(space, feet, side)).flatten();
            let ground = end.or(clambered.map(|[end, ..]| end)).map(|it| it.y);
            climbs.extend(clambered.into_iter().chain(leap_from(space, feet, side, ground)));
            barriers.extend(
                ground.is_none().then(|| BlockingPiece::ahead(feet, level(side), space)).flatten(),
            );
        }
        self.nodes[id].barrier =
            barriers.into_iter().min_by(|a, b| a.breach_cost.total_cmp(&b.breach_cost));
        self.nodes[id].climbs = climbs.into_iter().map(|way| (self.node_at(way[0]), way)).collect();
    }

    /// Adds one if there is none.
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

    /// Something solid has come or gone there.
    pub fn invalidate(&mut self, bounds: Aabb) {
        let [min, max] = [square(bounds.min) - 2, square(bounds.max) + 2];
        if (max - min).max_element() > MAX_INVALIDATED_WIDTH {
            return *self = Self::default();
        }
        for square in (min.x..=max.x).flat_map(|x| (min.y..=max.y).map(move |y| IVec2::new(x, y))) {
            for &id in self.by_square.get(&square).into_iter().flatten() {
                self.nodes[id] = NavNode::unexpanded(self.nodes[id].feet);
            }
        }
    }

    /// Finds a way to within reach of `to`, surveying as it goes. Each spot surveyed takes one of `budget`, which is not 0.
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
        let ways = RefCell::new(&mut *self);
        let feet = |id: NavNodeId| ways.borrow().nodes[id].feet;
        let tried = Cell::new(0);
        let mut best: Option<(f32, NavNodeId, BlockingPiece)> = None;
        let onward = |&id: &NavNodeId| {
            if !ways.borrow().nodes[id].is_expanded {
                ways.borrow_mut().expand_node(space, id);
                budget -= 1;
                tried.set(if budget == 0 { usize::MAX } else { tried.get() });
            }
            tried.set(tried.get().saturating_add(1));
            let spot = &ways.borrow().nodes[id];
            if let Some(barrier) = spot.barrier {
                let cost = barrier.breach_cost + barrier.point.distance(to.feet);
                if best.is_none_or(|(least, ..)| cost < least) {
                    best = Some((cost, id, barrier));
                }
            }
            spot.links()
                .map(|next| (next, centimetres(spot.feet, feet(next)).max(100)))
                .collect::<SmallVec<[_; 9]>>()
        };
        // Trusting the bearing more than is safe finds a fair way, with far fewer spots surveyed.
        let guess = |&id: &NavNodeId| 2 * centimetres(feet(id), to.feet);
        let is_over = |&id: &NavNodeId| {
            tried.get() >= MAX_SEARCH_NODES || to.is_in_reach(feet(id), ARRIVAL_RADIUS, space)
        };
        match astar(&start, onward, guess, is_over) {
            _ if tried.get() == usize::MAX => PathResult::Unfinished,
            Some((path, _)) if tried.get() < MAX_SEARCH_NODES => {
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

    /// The last is first.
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
        let onward = |&id: &NavNodeId| self.nodes[id].links().map(|next| (next, 100));
        let guess = |&id: &NavNodeId| 2 * centimetres(self.nodes[id].feet, self.nodes[end].feet);
        Some(self.waypoints(&astar(&start, onward, guess, |&id| id == end)?.0))
    }

    fn nearest(&self, feet: Vec3) -> Option<NavNodeId> {
        let squares = (-1..=1).flat_map(|x| (-1..=1).map(move |y| square(feet) + IVec2::new(x, y)));
        let near = squares.filter_map(|it| self.by_square.get(&it)).flatten().copied();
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

    /// The places to walk through, the last first.
    pub fn find_path(&self, from: Vec3, to: Vec3) -> Option<Vec<Vec3>> {
        let start = self.nearest(from)?;
        let goal = self.nearest(to)?;
        let feet = |id: NavNodeId| self.nodes[id].feet;
        let onward = |&id: &NavNodeId| {
            self.neighbours(id).map(move |next| (next, centimetres(feet(id), feet(next))))
        };
        let (path, _) =
            astar(&start, onward, |&id| centimetres(feet(id), feet(goal)), |&id| id == goal)?;
        Some(path.into_iter().rev().map(feet).collect())
    }

    /// The nearest place where somebody who crouches cannot be seen from `threat`.
    pub fn find_cover(&self, from: Vec3, threat: Vec3, space: &CollisionSpace) -> Option<Vec3> {
        let near = bfs_reach(self.nearest(from)?, |&id| self.neighbours(id)).take(COVER_SEARCH[0]);
        let has_wall_toward_threat = |spot: &&NavNode| {
            let way = (threat - spot.feet).xz().normalize_or_zero();
            SIDES
                .iter()
                .zip(spot.sides)
                .any(|(side, next)| next.is_none() && side.as_vec2().dot(way) > 0.5)
        };
        let walled =
            near.map(|id| &self.nodes[id]).filter(has_wall_toward_threat).take(COVER_SEARCH[1]);
        let is_hidden = |feet: &Vec3| {
            !space.has_line_of_sight(threat, *feet + Vec3::Y * Stance::Crouch.eye_height())
        };
        walled.map(|spot| spot.feet).find(is_hidden)
    }

    /// Up to `steps` in a straight line, whichever way is most like `direction`. The last is first.
    pub fn sidestep(&self, from: Vec3, direction: Vec3, steps: usize) -> Vec<Vec3> {
        let likeness = |side: &usize| (SIDES[*side].as_vec2().dot(direction.xz()) * 100.0) as i32;
        let side = (0..SIDES.len()).max_by_key(likeness).unwrap_or_default();
        let line = std::iter::successors(self.nearest(from), |&id| self.nodes[id].sides[side]);
        let mut route: Vec<Vec3> = line.skip(1).take(steps).map(|id| self.nodes[id].feet).collect();
        route.reverse();
        route
    }

    pub fn random_position(&self, rng: &mut Rng) -> Option<Vec3> {
        rng.pick(&self.nodes).map(|spot| spot.feet)
    }
}
