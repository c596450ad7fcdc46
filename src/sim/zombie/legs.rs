//! Getting to a place: straight if that works, and else by a route.

use glam::{Vec3, Vec3Swizzles};

use crate::base::{TICK_SECONDS, TICKS_PER_SECOND};
use crate::sim::building::PieceId;
use crate::sim::{Ray, Space, Stance, Walker};

/// Metres a second.
const FALLING_SPEED: f32 = 9.0;
/// Metres.
const DEEPEST_WADE: f32 = 1.0;
const WAYPOINT_RADIUS: f32 = 0.3;
/// A route is dropped once its end is this far from the goal.
const STALE_ROUTE: f32 = 4.0;
const ELBOW_ROOM: f32 = 0.85;
const ARM: f32 = 1.2;
/// A stride that covers less than this share is blocked.
const HEADWAY: f32 = 0.6;
const TICKS_BETWEEN_SEARCHES: u32 = 3 * TICKS_PER_SECOND;

/// Where the living zombies are, in order of X.
#[derive(Default)]
pub struct Crowd(Vec<Vec3>);

impl Crowd {
    pub fn gather(&mut self, all: impl Iterator<Item = Vec3>) {
        self.0.clear();
        self.0.extend(all);
        self.0.sort_unstable_by(|a, b| a.x.total_cmp(&b.x));
    }

    /// How its neighbours push one that is at `feet`. No longer than 1.
    pub fn push(&self, feet: Vec3) -> Vec3 {
        let near = &self.0[self.0.partition_point(|it| it.x < feet.x - ELBOW_ROOM)..];
        let away = near.iter().take_while(|it| it.x < feet.x + ELBOW_ROOM).map(|it| feet - *it);
        let pushes = away.filter(|it| it.length_squared() < ELBOW_ROOM * ELBOW_ROOM);
        let total: Vec3 = pushes
            .map(|it| it.with_y(0.0).normalize_or_zero() * (1.0 - it.length() / ELBOW_ROOM))
            .sum();
        (3.0 * total).clamp_length_max(1.0)
    }
}

#[derive(Default)]
pub struct Legs {
    /// Metres a tick, until the next thought.
    pub glide: Vec3,
    /// Where the glide ends. It has room there.
    pub bound_for: Option<Vec3>,
    /// The last is next.
    route: Vec<Vec3>,
    pub is_blocked: bool,
    /// The tick from which it may ask for a route.
    may_search_at: u32,
}

impl Legs {
    /// Which way to go for `goal`, and no further than to the next turn.
    pub fn way(&mut self, feet: Vec3, goal: Vec3) -> Vec3 {
        if self.route.first().is_some_and(|end| end.distance(goal) > STALE_ROUTE) {
            (self.route, self.may_search_at) = Default::default();
        }
        while self.route.pop_if(|it| it.xz().distance(feet.xz()) < WAYPOINT_RADIUS).is_some() {}
        (*self.route.last().unwrap_or(&goal) - feet).with_y(0.0)
    }

    pub fn has_a_route(&self) -> bool {
        !self.route.is_empty()
    }

    pub fn wants_a_route(&self, now: u32) -> bool {
        self.is_blocked && now >= self.may_search_at
    }

    /// An empty one says that there is none.
    pub fn follow(&mut self, route: Vec<Vec3>, now: u32) {
        self.is_blocked &= route.is_empty();
        (self.route, self.may_search_at) = (route, now + TICKS_BETWEEN_SEARCHES);
    }

    pub fn halt(&mut self) {
        (self.glide, self.bound_for) = (Vec3::ZERO, None);
    }

    /// Sets out to cover `stride` in `ticks`, as far as solids, water and safezones let it.
    pub fn step(&mut self, feet: Vec3, stride: Vec3, ticks: u32, space: &Space) {
        let walker = Walker { space, height: Stance::Stand.capsule_height() };
        let moved = walker.stride(feet, stride);
        let fall = Vec3::NEG_Y * FALLING_SPEED * TICK_SECONDS * ticks as f32;
        let to = if moved.on_ground { moved.feet } else { walker.fly(moved.feet, fall).feet };
        let is_barred =
            |at: Vec3| space.water_depth(at) > DEEPEST_WADE || space.layout.map.is_safe(at);
        let to = if is_barred(to) && !is_barred(feet) { feet } else { to };
        self.is_blocked = (to - feet).dot(stride) < HEADWAY * stride.length_squared();
        (self.glide, self.bound_for) = ((to - feet) / ticks as f32, Some(to));
    }

    /// What it could batter, if it faces along `ahead`.
    pub fn piece_ahead(feet: Vec3, ahead: Vec3, space: &Space) -> Option<PieceId> {
        let aside = ahead.cross(Vec3::Y) * 0.35;
        let origins = [Vec3::Y * 0.6, Vec3::Y * 1.5, Vec3::Y + aside, Vec3::Y - aside];
        origins
            .into_iter()
            .find_map(|it| space.cast_ray(Ray { origin: feet + it, direction: ahead }, ARM)?.piece)
    }
}
