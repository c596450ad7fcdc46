//! Zombie steering and path following. A zombie goes straight if that works, and else by a route,
//! which may climb or end at a door to batter.

use glam::{Vec3, Vec3Swizzles};

use super::Barrier;
use crate::base::{TICK_SECONDS, TICKS_PER_SECOND, yaw_rotation};
use crate::sim::clamber::{clamber, scale_wall};
use crate::sim::{CapsuleMover, CollisionSpace};

/// Speeds are in metres a second.
const FALLING_SPEED: f32 = 9.0;
const CLIMBING_SPEED: f32 = 2.0;
const LEAPING_SPEED: f32 = 5.0;
/// A zombie wades this many metres deep, which is deeper than a player can stand in.
const MAX_WADING_DEPTH: f32 = 1.6;
/// Water deeper than this many metres slows a zombie.
const SLOW_WADING_DEPTH: f32 = 0.9;
const WADING_PACE: f32 = 2.0 / 3.0;
/// A waypoint is reached within these metres, level and upright.
const WAYPOINT_RADIUS: f32 = 0.3;
const WAYPOINT_HEIGHT: f32 = 1.0;
/// A route is dropped once its goal has moved this many metres.
const STALE_ROUTE: f32 = 4.0;
const SEPARATION_RADIUS: f32 = 0.85;
/// Zombies that wait at a barrier walk no nearer to each other than this many metres.
const QUEUE_SPACING: f32 = 0.75;
/// Within this many metres is a zombie's own spot, since rounding puts it a hair from itself.
const SELF_RADIUS: f32 = 0.01;
/// Multiples of this many degrees spread evenly round a circle.
const GOLDEN_ANGLE: f32 = 137.508;
/// A zombie batters a piece from this many metres away, which keeps its arms out of the far side.
pub const BATTERING_DISTANCE: f32 = 0.9;
/// A climb goes on to its next point when it is within this many metres, or covers less than this share of its way.
const CLIMB_RADIUS: f32 = 0.03;
const CLIMB_HEADWAY: f32 = 0.15;
/// A stride that covers less than this share is blocked.
const HEADWAY: f32 = 0.6;
const TICKS_BETWEEN_SEARCHES: u32 = 3 * TICKS_PER_SECOND;

/// Whether deep water or a safezone keeps zombies from `feet`.
pub fn is_off_limits(feet: Vec3, space: &CollisionSpace) -> bool {
    space.water_depth(feet) > MAX_WADING_DEPTH || space.layout.map.is_in_safezone(feet)
}

/// The positions of the living zombies, sorted by X, for steering them apart.
#[derive(Default)]
pub struct CrowdSeparation(Vec<Vec3>);

impl CrowdSeparation {
    pub fn rebuild(&mut self, positions: impl Iterator<Item = Vec3>) {
        self.0.clear();
        self.0.extend(positions);
        self.0.sort_unstable_by(|a, b| a.x.total_cmp(&b.x));
    }

    /// Yields the level direction to each zombie within `radius` of `feet`, and its distance.
    /// The direction is zero for any that stands at `feet`.
    fn neighbours(&self, feet: Vec3, radius: f32) -> impl Iterator<Item = (Vec3, f32)> {
        let first = self.0.partition_point(|other| other.x < feet.x - radius);
        let strip = self.0[first..].iter().take_while(move |other| other.x < feet.x + radius);
        strip.filter_map(move |other| match *other - feet {
            offset if offset.length_squared() >= radius * radius => None,
            offset if offset.length() < SELF_RADIUS => Some((Vec3::ZERO, 0.0)),
            offset => Some((offset.with_y(0.0).normalize_or_zero(), offset.length())),
        })
    }

    /// Returns the push of its neighbours on a zombie at `feet`, which is no longer than 1.
    /// Zombies that share a spot leave it in different directions, each by its own `phase`.
    pub fn separation(&self, feet: Vec3, phase: u32) -> Vec3 {
        let mut total = Vec3::ZERO;
        let mut on_the_spot = 0;
        for (toward, distance) in self.neighbours(feet, SEPARATION_RADIUS) {
            total -= toward * (1.0 - distance / SEPARATION_RADIUS);
            on_the_spot += u32::from(distance == 0.0);
        }
        if on_the_spot > 1 {
            total += yaw_rotation(GOLDEN_ANGLE * (phase % 360) as f32) * Vec3::X;
        }
        (3.0 * total).clamp_length_max(1.0)
    }

    /// Shortens `stride` so that it ends outside every neighbour's body.
    pub fn queue(&self, feet: Vec3, stride: Vec3) -> Vec3 {
        let neighbours = self.neighbours(feet, QUEUE_SPACING + stride.length());
        neighbours.fold(stride, |stride, (toward, distance)| {
            let (closing, gap) = (stride.dot(toward), (distance - QUEUE_SPACING).max(0.0));
            if closing > gap { stride * (gap / closing) } else { stride }
        })
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Waypoint {
    pub feet: Vec3,
    /// If the waypoint cannot be walked to, these points lead there through the air, in reverse order.
    pub climb: Option<[Vec3; 4]>,
}

#[derive(Default)]
pub struct ZombieLocomotion {
    /// The zombie moves by this in each tick until it next thinks.
    pub step_per_tick: Vec3,
    /// The steps end here, where the capsule is known to have room.
    pub step_end: Option<Vec3>,
    /// The next waypoint is at the end.
    route: Vec<Waypoint>,
    /// The route was found for this goal.
    goal: Vec3,
    /// With no way round, the route ends at this piece.
    pub barrier: Option<Barrier>,
    /// These points are left of a climb through the air. The next is at the end.
    climb: Vec<Vec3>,
    pub is_blocked: bool,
    /// The zombie may ask for a route from this tick on.
    may_search_at: u32,
}

impl ZombieLocomotion {
    /// Returns the level vector to the next waypoint on the way to `goal`.
    pub fn steer(&mut self, feet: Vec3, goal: Vec3) -> Vec3 {
        if (self.has_route() || self.barrier.is_some()) && self.goal.distance(goal) > STALE_ROUTE {
            self.clear_route();
        }
        let is_reached = |waypoint: &mut Waypoint| {
            waypoint.climb.is_none()
                && waypoint.feet.xz().distance(feet.xz()) < WAYPOINT_RADIUS
                && (waypoint.feet.y - feet.y).abs() < WAYPOINT_HEIGHT
        };
        while self.climb.is_empty() && self.route.pop_if(is_reached).is_some() {}
        let target = match (self.route.last(), self.barrier) {
            (Some(next), _) => next.feet,
            (None, Some(barrier)) => barrier.point - barrier.direction * BATTERING_DISTANCE,
            (None, None) => goal,
        };
        (target - feet).with_y(0.0)
    }

    pub fn has_route(&self) -> bool {
        !self.route.is_empty()
    }

    /// Whether the zombie is held up by whatever it faces, with no route to go on by.
    pub fn is_stalled(&self) -> bool {
        self.route.is_empty()
            && self.climb.is_empty()
            && (self.is_blocked || self.barrier.is_some())
    }

    /// Whether only a straight walk is left to the barrier, where the zombie waits its turn.
    pub fn is_queueing(&self) -> bool {
        self.route.is_empty() && self.barrier.is_some()
    }

    pub fn wants_route(&self, now: u32) -> bool {
        self.is_blocked && now >= self.may_search_at
    }

    /// An empty route with no barrier says that there is no way at all.
    pub fn set_route(
        &mut self,
        route: Vec<Waypoint>,
        goal: Vec3,
        barrier: Option<Barrier>,
        now: u32,
    ) {
        self.is_blocked &= route.is_empty();
        self.route = route;
        self.goal = goal;
        self.barrier = barrier;
        self.may_search_at = now + TICKS_BETWEEN_SEARCHES;
    }

    pub fn clear_route(&mut self) {
        self.route.clear();
        self.barrier = None;
        self.may_search_at = 0;
    }

    pub fn halt(&mut self) {
        self.step_per_tick = Vec3::ZERO;
        self.step_end = None;
        self.climb.clear();
    }

    /// Sets out to cover `stride` in `ticks`, as far as solids, bodies, water and safezones let it.
    pub fn step(&mut self, mover: CapsuleMover, feet: Vec3, stride: Vec3, ticks: u32) {
        let seconds = TICK_SECONDS * ticks as f32;
        let to = if self.climb.is_empty() {
            self.walk(mover, feet, stride, seconds)
        } else {
            self.continue_climb(mover, feet, seconds)
        };
        self.step_per_tick = (to - feet) / ticks as f32;
        self.step_end = Some(to);
    }

    fn walk(&mut self, mover: CapsuleMover, feet: Vec3, stride: Vec3, seconds: f32) -> Vec3 {
        let space = mover.space;
        let stride =
            stride * if space.water_depth(feet) > SLOW_WADING_DEPTH { WADING_PACE } else { 1.0 };
        let moved = mover.ground_move(feet, stride);
        let fall = Vec3::NEG_Y * FALLING_SPEED * seconds;
        let to = if moved.on_ground { moved.feet } else { mover.air_move(moved.feet, fall).feet };
        let to = if is_off_limits(to, space) && !is_off_limits(feet, space) { feet } else { to };
        let falls_short = |to: Vec3| (to - feet).dot(stride) < HEADWAY * stride.length_squared();
        // No route leads round somebody who stands in the way.
        self.is_blocked = falls_short(to)
            && (mover.bodies.is_empty()
                || falls_short(
                    CapsuleMover { bodies: &[], ..mover }.ground_move(feet, stride).feet,
                ));
        to
    }

    /// The climb is swept again as it goes, so nothing that was built meanwhile is passed through.
    fn continue_climb(&mut self, mover: CapsuleMover, feet: Vec3, seconds: f32) -> Vec3 {
        while self.climb.pop_if(|point| point.distance(feet) < CLIMB_RADIUS).is_some() {}
        let remaining = self.climb.last().map_or(Vec3::ZERO, |next| *next - feet);
        let speed = match remaining.y {
            rise if rise > WAYPOINT_RADIUS => CLIMBING_SPEED,
            rise if rise < -WAYPOINT_RADIUS => FALLING_SPEED,
            _ => LEAPING_SPEED,
        };
        let path = remaining.clamp_length_max(speed * seconds);
        let to = mover.air_move(feet, path).feet;
        let is_stuck = (to - feet).dot(path) < CLIMB_HEADWAY * path.length_squared();
        // The zombie hangs on below somebody who stands at the top, and strikes at them from there.
        let is_below_somebody =
            mover.bodies.iter().any(|body| body.feet.distance(feet) < 2.0 * body.clearance);
        if is_stuck && !is_below_somebody {
            self.climb.pop();
        }
        self.is_blocked = false;
        to
    }

    /// Starts up the wall that holds the zombie up along `direction`, and returns whether there is a way.
    pub fn begin_scaling(
        &mut self,
        mover: CapsuleMover,
        feet: Vec3,
        direction: Vec3,
        max_height: f32,
    ) -> bool {
        /// The climb ends this many metres on, which clears a wall from where a zombie would batter it.
        const STRIDE: f32 = 2.0;
        let stride = direction.normalize_or_zero() * STRIDE;
        let path = scale_wall(mover, feet, stride, max_height)
            .filter(|path| !is_off_limits(path[0], mover.space));
        let Some(path) = path else { return false };
        self.clear_route();
        self.climb = path.into();
        self.is_blocked = false;
        true
    }

    pub fn is_climbing(&self) -> bool {
        !self.climb.is_empty()
    }

    /// Starts a climb that the route takes, or one over what has just blocked it along `direction`.
    pub fn begin_climb(&mut self, mover: CapsuleMover, feet: Vec3, direction: Vec3) {
        if !self.climb.is_empty() {
            return;
        }
        if let Some(path) = self.route.last_mut().and_then(|next| next.climb.take()) {
            self.climb = path.into();
        } else if self.is_blocked
            && let Some(path) = clamber(mover, feet, direction.normalize_or_zero())
            && !is_off_limits(path[0], mover.space)
        {
            self.climb = path.into();
            self.is_blocked = false;
        }
    }
}
