//! Where a body can walk: a graph that is found by walking one, so it needs no marking by hand.
//!
//! Bots keep to dry ground. Zombies also wade, clamber, leap and climb ladders.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;

use glam::{IVec2, Vec3, Vec3Swizzles};
use pathfinding::prelude::{astar, bfs_reach};
use smallvec::SmallVec;

use crate::base::{Bounds, Rng};
use crate::sim::clamber::{Clamber, LEAP_LENGTHS, clamber, leap};
use crate::sim::zombie::{Barrier, Quarry, Waypoint, is_barred};
use crate::sim::{Space, Stance, Walker};

/// Spots are about a metre apart, so on open ground these reach some 70 m.
const SURVEYED_AHEAD: usize = 10_000;
/// Past this many, or after a change that is this many metres wide, it starts afresh.
const MOST_SPOTS: usize = 100_000;
const WIDEST_FORGOTTEN: i32 = 24;
/// A search gives up after this many spots, which is enough to go round a large house and upstairs.
const MOST_TRIED: usize = 900;
/// Metres.
const ARRIVAL: f32 = 1.3;
/// Metres of depth, for a gap to be worth a leap.
const LEAST_GAP: f32 = 0.6;
/// Metres from a ladder's foot within which a zombie takes hold.
const LADDER_REACH: f32 = 1.2;
const STEP: f32 = 0.25;
const MOST_STEPS: usize = 6;
/// Metres. Further apart than this, two places in a square are on two floors, or either side of a wall.
const SAME_SPOT: f32 = 0.65;
/// For cover, this many of the nearest spots are looked through, and this many of those tested.
const COVER_SEARCH: [usize; 2] = [400, 40];
const SIDES: [IVec2; 4] = [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y];

type SpotId = usize;

struct Spot {
    feet: Vec3,
    /// Where a walk to each of `SIDES` leads.
    sides: [Option<SpotId>; 4],
    /// Where else a zombie gets to from here, and by which way through the air.
    climbs: Vec<(SpotId, Clamber)>,
    /// The piece to batter from here, if any blocks a side.
    barrier: Option<Barrier>,
    is_surveyed: bool,
}

impl Spot {
    fn unsurveyed(feet: Vec3) -> Self {
        Self { feet, sides: [None; 4], climbs: Vec::new(), barrier: None, is_surveyed: false }
    }

    fn links(&self) -> impl Iterator<Item = SpotId> + use<'_> {
        self.sides.into_iter().flatten().chain(self.climbs.iter().map(|(end, _)| *end))
    }
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Traveller {
    Bot,
    #[default]
    Zombie,
}

#[derive(Default)]
pub struct Ways {
    traveller: Traveller,
    spots: Vec<Spot>,
    by_square: HashMap<IVec2, Vec<SpotId>>,
}

/// What comes of a search that may survey only so much.
#[derive(Debug)]
pub enum Search {
    /// The last waypoint is first.
    Found(Vec<Waypoint>),
    /// There is no way round. The route leads to the piece that is best battered.
    Barred(Vec<Waypoint>, Barrier),
    Hopeless,
    /// What it surveyed is kept, so asking again gets further.
    Unfinished,
}

fn square(feet: Vec3) -> IVec2 {
    feet.xz().round().as_ivec2()
}

fn centimetres(from: Vec3, to: Vec3) -> u32 {
    (from.distance(to) * 100.0) as u32
}

fn upright(space: &Space) -> Walker<'_> {
    Walker { space, height: Stance::Stand.capsule_height(), bodies: &[] }
}

/// Where somebody ends up who makes for the middle of `goal`, if that is on the ground within it.
fn walk(space: &Space, mut feet: Vec3, goal: IVec2) -> Option<Vec3> {
    let walker = upright(space);
    for _ in 0..MOST_STEPS {
        let way = (goal.as_vec2() - feet.xz()).clamp_length_max(STEP);
        if way.length() < STEP / 4.0 {
            break;
        }
        feet =
            Some(walker.stride(feet, Vec3::new(way.x, 0.0, way.y))).filter(|it| it.on_ground)?.feet;
    }
    (square(feet) == goal).then_some(feet)
}

fn level(side: IVec2) -> Vec3 {
    Vec3::new(side.x as f32, 0.0, side.y as f32)
}

/// A leap to `side` that lands on something higher than the `ground` which a step that way leads to.
fn leap_from(space: &Space, feet: Vec3, side: IVec2, ground: Option<f32>) -> Option<Clamber> {
    let waist = feet + Vec3::Y;
    let way = level(side);
    if ground.is_some_and(|y| y > feet.y - LEAST_GAP) || space.crosses_a_solid(waist, waist + way) {
        return None;
    }
    let mut leaps =
        LEAP_LENGTHS.into_iter().filter_map(|length| leap(upright(space), feet, way * length));
    leaps.find(|[end, ..]| ground.is_none_or(|y| end.y > y + LEAST_GAP) && !is_barred(*end, space))
}

/// A way into the next square to `side`, for a zombie that cannot walk there.
fn clamber_from(space: &Space, feet: Vec3, side: IVec2) -> Option<Clamber> {
    let way = (square(feet) + side).as_vec2() - feet.xz();
    clamber(upright(space), feet, Vec3::new(way.x, 0.0, way.y))
        .filter(|[end, ..]| square(*end) != square(feet) && !is_barred(*end, space))
}

fn ladder_from(space: &Space, feet: Vec3) -> Option<Clamber> {
    let ladders = &space.layout.fittings.ladders;
    let ladder = ladders.iter().find(|it| it.foot.distance(feet) < LADDER_REACH)?;
    let top = ladder.top + Vec3::Y * 0.05;
    Some([top, ladder.foot.with_y(top.y), ladder.foot.with_y(feet.y.max(ladder.foot.y))])
}

impl Ways {
    /// All that a bot can walk to from `starts`.
    pub fn survey(space: &Space, starts: impl Iterator<Item = Vec3>) -> Self {
        let mut ways = Self { traveller: Traveller::Bot, ..Self::default() };
        for feet in starts {
            ways.enter(space, feet);
        }
        let mut next = 0;
        while next < ways.spots.len().min(SURVEYED_AHEAD) {
            ways.survey_spot(space, next);
            next += 1;
        }
        ways
    }

    /// Every place that a zombie can get to from `starts`.
    #[cfg(test)]
    pub fn all_for_zombies(space: &Space, starts: impl Iterator<Item = Vec3>) -> Vec<Vec3> {
        let mut ways = Self::default();
        for feet in starts {
            ways.enter(space, feet);
        }
        let mut next = 0;
        while next < ways.spots.len() {
            ways.survey_spot(space, next);
            next += 1;
        }
        ways.spots.iter().map(|spot| spot.feet).collect()
    }

    fn enter(&mut self, space: &Space, feet: Vec3) -> SpotId {
        self.spot_at(walk(space, feet, square(feet)).unwrap_or(feet))
    }

    fn survey_spot(&mut self, space: &Space, id: SpotId) {
        let feet = self.spots[id].feet;
        let is_a_bot = self.traveller == Traveller::Bot;
        let is_allowed = |end: &Vec3| {
            if is_a_bot { space.water_depth(*end) == 0.0 } else { !is_barred(*end, space) }
        };
        let ends = SIDES.map(|side| walk(space, feet, square(feet) + side).filter(is_allowed));
        let sides = ends.map(|end| Some(self.spot_at(end?)));
        self.spots[id] = Spot { sides, is_surveyed: true, ..Spot::unsurveyed(feet) };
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
                ground.is_none().then(|| Barrier::ahead(feet, level(side), space)).flatten(),
            );
        }
        self.spots[id].barrier =
            barriers.into_iter().min_by(|a, b| a.reluctance.total_cmp(&b.reluctance));
        self.spots[id].climbs = climbs.into_iter().map(|way| (self.spot_at(way[0]), way)).collect();
    }

    /// Adds one if there is none.
    fn spot_at(&mut self, feet: Vec3) -> SpotId {
        let here = self.by_square.entry(square(feet)).or_default();
        let known = here.iter().copied().find(|&id| self.spots[id].feet.distance(feet) < SAME_SPOT);
        known.unwrap_or_else(|| {
            here.push(self.spots.len());
            self.spots.push(Spot::unsurveyed(feet));
            self.spots.len() - 1
        })
    }

    /// Something solid has come or gone there.
    pub fn forget(&mut self, bounds: Bounds) {
        let [min, max] = [square(bounds.min) - 2, square(bounds.max) + 2];
        if (max - min).max_element() > WIDEST_FORGOTTEN {
            return *self = Self::default();
        }
        for square in (min.x..=max.x).flat_map(|x| (min.y..=max.y).map(move |y| IVec2::new(x, y))) {
            for &id in self.by_square.get(&square).into_iter().flatten() {
                self.spots[id] = Spot::unsurveyed(self.spots[id].feet);
            }
        }
    }

    /// Finds a way to within reach of `to`, surveying as it goes. Each spot surveyed takes one of `budget`, which is not 0.
    pub fn explore(&mut self, space: &Space, from: Vec3, to: Quarry, mut budget: u32) -> Search {
        if self.spots.len() > MOST_SPOTS {
            *self = Self::default();
        }
        let start = self.enter(space, from);
        let ways = RefCell::new(&mut *self);
        let feet = |id: SpotId| ways.borrow().spots[id].feet;
        let tried = Cell::new(0);
        let mut best: Option<(f32, SpotId, Barrier)> = None;
        let onward = |&id: &SpotId| {
            if !ways.borrow().spots[id].is_surveyed {
                ways.borrow_mut().survey_spot(space, id);
                budget -= 1;
                tried.set(if budget == 0 { usize::MAX } else { tried.get() });
            }
            tried.set(tried.get().saturating_add(1));
            let spot = &ways.borrow().spots[id];
            if let Some(barrier) = spot.barrier {
                let cost = barrier.reluctance + barrier.point.distance(to.feet);
                if best.is_none_or(|(least, ..)| cost < least) {
                    best = Some((cost, id, barrier));
                }
            }
            spot.links()
                .map(|next| (next, centimetres(spot.feet, feet(next)).max(100)))
                .collect::<SmallVec<[_; 9]>>()
        };
        // Trusting the bearing more than is safe finds a fair way, with far fewer spots surveyed.
        let guess = |&id: &SpotId| 2 * centimetres(feet(id), to.feet);
        let is_over =
            |&id: &SpotId| tried.get() >= MOST_TRIED || to.is_in_reach(feet(id), ARRIVAL, space);
        match astar(&start, onward, guess, is_over) {
            _ if tried.get() == usize::MAX => Search::Unfinished,
            Some((path, _)) if tried.get() < MOST_TRIED => Search::Found(self.waypoints(&path)),
            _ => {
                let breach = best.and_then(|(_, end, barrier)| {
                    Some(Search::Barred(self.surveyed_route(start, end)?, barrier))
                });
                breach.unwrap_or(Search::Hopeless)
            }
        }
    }

    /// The last is first.
    fn waypoints(&self, path: &[SpotId]) -> Vec<Waypoint> {
        let waypoint = |pair: &[SpotId]| {
            let from = &self.spots[pair[0]];
            let to = pair[1];
            let climb =
                from.climbs.iter().find(|(end, _)| *end == to && !from.sides.contains(&Some(to)));
            let climb = climb.map(|&(_, [end, across, top])| [end, across, top, from.feet]);
            Waypoint { feet: self.spots[to].feet, climb }
        };
        let start = path.first().map(|&id| Waypoint { feet: self.spots[id].feet, climb: None });
        path.windows(2).rev().map(waypoint).chain(start).collect()
    }

    fn surveyed_route(&self, start: SpotId, end: SpotId) -> Option<Vec<Waypoint>> {
        let onward = |&id: &SpotId| self.spots[id].links().map(|next| (next, 100));
        let guess = |&id: &SpotId| 2 * centimetres(self.spots[id].feet, self.spots[end].feet);
        Some(self.waypoints(&astar(&start, onward, guess, |&id| id == end)?.0))
    }

    fn nearest(&self, feet: Vec3) -> Option<SpotId> {
        let squares = (-1..=1).flat_map(|x| (-1..=1).map(move |y| square(feet) + IVec2::new(x, y)));
        let near = squares.filter_map(|it| self.by_square.get(&it)).flatten().copied();
        near.min_by_key(|&id| centimetres(self.spots[id].feet, feet))
    }

    /// A corner is cut only where both ways round it are free.
    fn neighbours(&self, id: SpotId) -> impl Iterator<Item = SpotId> + use<'_> {
        let step = |from: SpotId, side: usize| self.spots[from].sides[side % 4];
        let corner = move |side: usize| {
            let across = step(step(id, side)?, side + 1)?;
            (step(step(id, side + 1)?, side)? == across).then_some(across)
        };
        (0..4).flat_map(move |side| [step(id, side), corner(side)]).flatten()
    }

    /// The places to walk through, the last first.
    pub fn route(&self, from: Vec3, to: Vec3) -> Option<Vec<Vec3>> {
        let start = self.nearest(from)?;
        let goal = self.nearest(to)?;
        let feet = |id: SpotId| self.spots[id].feet;
        let onward = |&id: &SpotId| {
            self.neighbours(id).map(move |next| (next, centimetres(feet(id), feet(next))))
        };
        let (path, _) =
            astar(&start, onward, |&id| centimetres(feet(id), feet(goal)), |&id| id == goal)?;
        Some(path.into_iter().rev().map(feet).collect())
    }

    /// The nearest place where somebody who crouches cannot be seen from `threat`.
    pub fn cover(&self, from: Vec3, threat: Vec3, space: &Space) -> Option<Vec3> {
        let near = bfs_reach(self.nearest(from)?, |&id| self.neighbours(id)).take(COVER_SEARCH[0]);
        let has_wall_toward_threat = |spot: &&Spot| {
            let way = (threat - spot.feet).xz().normalize_or_zero();
            SIDES
                .iter()
                .zip(spot.sides)
                .any(|(side, next)| next.is_none() && side.as_vec2().dot(way) > 0.5)
        };
        let walled =
            near.map(|id| &self.spots[id]).filter(has_wall_toward_threat).take(COVER_SEARCH[1]);
        let is_hidden =
            |feet: &Vec3| !space.is_clear(threat, *feet + Vec3::Y * Stance::Crouch.eye_height());
        walled.map(|spot| spot.feet).find(is_hidden)
    }

    /// Up to `steps` in a straight line, whichever way is most like `direction`. The last is first.
    pub fn sidestep(&self, from: Vec3, direction: Vec3, steps: usize) -> Vec<Vec3> {
        let likeness = |side: &usize| (SIDES[*side].as_vec2().dot(direction.xz()) * 100.0) as i32;
        let side = (0..SIDES.len()).max_by_key(likeness).unwrap_or_default();
        let line = std::iter::successors(self.nearest(from), |&id| self.spots[id].sides[side]);
        let mut route: Vec<Vec3> = line.skip(1).take(steps).map(|id| self.spots[id].feet).collect();
        route.reverse();
        route
    }

    pub fn anywhere(&self, rng: &mut Rng) -> Option<Vec3> {
        rng.pick(&self.spots).map(|spot| spot.feet)
    }
}
