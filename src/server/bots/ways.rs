//! Where a body can walk: a graph that is found by walking one, so it needs no marking by hand.

use std::collections::HashMap;

use glam::{IVec2, Vec3, Vec3Swizzles};
use pathfinding::prelude::{astar, bfs_reach};

use crate::base::Rng;
use crate::sim::{Space, Stance, Walker};

/// Spots are about a metre apart, so on open ground these reach some 70 m.
const MOST_SPOTS: usize = 10_000;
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
}

pub struct Ways {
    spots: Vec<Spot>,
    by_square: HashMap<IVec2, Vec<SpotId>>,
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
        let mut ways = Self { spots: Vec::new(), by_square: HashMap::new() };
        for feet in starts {
            ways.spot_at(walk(space, feet, square(feet)).unwrap_or(feet));
        }
        for next in 0..MOST_SPOTS {
            let Some(from) = ways.spots.get(next).map(|spot| spot.feet) else { break };
            ways.spots[next].sides =
                SIDES.map(|side| ways.spot_at(walk(space, from, square(from) + side)?));
        }
        ways
    }

    /// Adds one if there is none.
    fn spot_at(&mut self, feet: Vec3) -> Option<SpotId> {
        let here = self.by_square.entry(square(feet)).or_default();
        let known = here.iter().copied().find(|&id| self.spots[id].feet.distance(feet) < SAME_SPOT);
        known.or_else(|| {
            let id = Some(self.spots.len()).filter(|id| *id < MOST_SPOTS)?;
            here.push(id);
            self.spots.push(Spot { feet, sides: [None; 4] });
            Some(id)
        })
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
