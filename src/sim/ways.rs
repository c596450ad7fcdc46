//! Where a body can walk: a graph that is found by walking one, so it needs no marking by hand.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;

use glam::{IVec2, Vec3, Vec3Swizzles};
use pathfinding::prelude::{astar, bfs_reach};

use crate::base::{Bounds, Rng};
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
    is_surveyed: bool,
}

#[derive(Default)]
pub struct Ways {
    spots: Vec<Spot>,
    by_square: HashMap<IVec2, Vec<SpotId>>,
}

/// What comes of a search that may survey only so much.
#[derive(Debug)]
pub enum Search {
    /// The places to walk through, the last first.
    Found(Vec<Vec3>),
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

/// Where somebody ends up who makes for the middle of `goal`, if that is on dry ground within it.
fn walk(space: &Space, mut feet: Vec3, goal: IVec2) -> Option<Vec3> {
    let walker = Walker { space, height: Stance::Stand.capsule_height() };
    for _ in 0..MOST_STEPS {
        let way = (goal.as_vec2() - feet.xz()).clamp_length_max(STEP);
        if way.length() < STEP / 4.0 {
            break;
        }
        feet =
            Some(walker.stride(feet, Vec3::new(way.x, 0.0, way.y))).filter(|it| it.on_ground)?.feet;
    }
    (square(feet) == goal && space.water_depth(feet) == 0.0).then_some(feet)
}

impl Ways {
    /// All that can be walked to from `starts`.
    pub fn survey(space: &Space, starts: impl Iterator<Item = Vec3>) -> Self {
        let mut ways = Self::default();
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

    fn enter(&mut self, space: &Space, feet: Vec3) -> SpotId {
        self.spot_at(walk(space, feet, square(feet)).unwrap_or(feet))
    }

    fn survey_spot(&mut self, space: &Space, id: SpotId) {
        let feet = self.spots[id].feet;
        let sides = SIDES.map(|side| Some(self.spot_at(walk(space, feet, square(feet) + side)?)));
        self.spots[id] = Spot { feet, sides, is_surveyed: true };
    }

    /// Adds one if there is none.
    fn spot_at(&mut self, feet: Vec3) -> SpotId {
        let here = self.by_square.entry(square(feet)).or_default();
        let known = here.iter().copied().find(|&id| self.spots[id].feet.distance(feet) < SAME_SPOT);
        known.unwrap_or_else(|| {
            here.push(self.spots.len());
            self.spots.push(Spot { feet, sides: [None; 4], is_surveyed: false });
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
                (self.spots[id].sides, self.spots[id].is_surveyed) = ([None; 4], false);
            }
        }
    }

    /// Finds a way to within reach of `to`, surveying as it goes. Each spot surveyed takes one of `budget`, which is not 0.
    pub fn explore(&mut self, space: &Space, from: Vec3, to: Vec3, mut budget: u32) -> Search {
        if self.spots.len() > MOST_SPOTS {
            *self = Self::default();
        }
        let (start, ways) = (self.enter(space, from), RefCell::new(self));
        let (feet, tried) = (|id: SpotId| ways.borrow().spots[id].feet, Cell::new(0));
        let onward = |&id: &SpotId| {
            if !ways.borrow().spots[id].is_surveyed {
                ways.borrow_mut().survey_spot(space, id);
                budget -= 1;
                tried.set(if budget == 0 { usize::MAX } else { tried.get() });
            }
            tried.set(tried.get().saturating_add(1));
            let sides = ways.borrow().spots[id].sides;
            sides.into_iter().flatten().map(|next| (next, 100))
        };
        let has_arrived = |id: SpotId| {
            feet(id).distance(to) < ARRIVAL
                && space.is_clear(feet(id) + Vec3::Y, to + Vec3::Y / 2.0)
        };
        // Trusting the bearing more than is safe finds a fair way, with far fewer spots surveyed.
        let guess = |&id: &SpotId| 2 * centimetres(feet(id), to);
        match astar(&start, onward, guess, |&id| tried.get() >= MOST_TRIED || has_arrived(id)) {
            _ if tried.get() == usize::MAX => Search::Unfinished,
            Some((path, _)) if tried.get() < MOST_TRIED => {
                Search::Found(path.into_iter().rev().map(feet).collect())
            }
            _ => Search::Hopeless,
        }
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
        let (start, goal, feet) =
            (self.nearest(from)?, self.nearest(to)?, |id: SpotId| self.spots[id].feet);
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
