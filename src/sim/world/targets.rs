//! The broad phase of a trace: which bodies are near enough to a ray to be worth rewinding and posing.

use glam::Vec3;

use super::lag_compensation::WALKER_LEEWAY;
use super::{Actors, Players};
use crate::sim::{DamageTarget, Ray};

/// A player who is faster than this many metres a second is falling.
const MAX_WALKING_SPEED: f32 = 9.0;
/// No part of a rewound rider, faller, plate or creature is further than this many metres from its position.
const WIDE_LEEWAY: f32 = 40.0;

/// A sphere that holds a body, wherever a rewind may put it.
#[derive(Clone, Copy)]
pub struct Target {
    pub id: DamageTarget,
    center: Vec3,
    radius: f32,
}

impl Target {
    pub fn all(players: &Players, actors: &Actors) -> impl Iterator<Item = Self> {
        let radius = |is_walker: bool| if is_walker { WALKER_LEEWAY } else { WIDE_LEEWAY };
        let players = players.living().map(move |player| {
            let pawn = &player.pawn;
            let is_walker =
                pawn.ride.is_none() && pawn.motion.velocity.length() < MAX_WALKING_SPEED;
            Self {
                id: DamageTarget::Player(pawn.id),
                center: player.feet(),
                radius: radius(is_walker),
            }
        });
        players.chain(actors.iter().map(move |(id, actor)| Self {
            id: DamageTarget::Actor(id),
            center: actor.position,
            radius: radius(actor.is_plain_zombie()),
        }))
    }

    pub fn is_near(&self, ray: Ray, length: f32) -> bool {
        let along = (self.center - ray.origin).dot(ray.direction).clamp(0.0, length);
        self.center.distance_squared(ray.at(along)) < self.radius * self.radius
    }
}

/// All targets, arranged for the many short rays of flying bullets.
#[derive(Default)]
pub struct TargetIndex {
    /// The walkers are sorted by X.
    walkers: Vec<Target>,
    others: Vec<Target>,
    /// No walker reaches outside the box with these corners. Most bullets soon do.
    corners: [Vec3; 2],
}

impl TargetIndex {
    pub fn rebuild(&mut self, players: &Players, actors: &Actors) {
        self.walkers.clear();
        self.others.clear();
        for target in Target::all(players, actors) {
            let is_walker = target.radius == WALKER_LEEWAY;
            if is_walker { &mut self.walkers } else { &mut self.others }.push(target);
        }
        self.walkers.sort_unstable_by(|a, b| a.center.x.total_cmp(&b.center.x));
        let centers = || self.walkers.iter().map(|target| target.center);
        let min = centers().fold(Vec3::MAX, Vec3::min) - WALKER_LEEWAY;
        self.corners = [min, centers().fold(Vec3::MIN, Vec3::max) + WALKER_LEEWAY];
    }

    pub fn near(&self, ray: Ray, length: f32) -> impl Iterator<Item = DamageTarget> {
        let end = ray.at(length);
        let [min, max] = [ray.origin.min(end), ray.origin.max(end)];
        let is_among_walkers = max.cmpge(self.corners[0]).all() && min.cmple(self.corners[1]).all();
        let walkers = if is_among_walkers { &self.walkers[..] } else { &[] };
        let [west, east] = [min.x - WALKER_LEEWAY, max.x + WALKER_LEEWAY];
        let first = walkers.partition_point(|target| target.center.x < west);
        let walkers = walkers[first..].iter().take_while(move |it| it.center.x <= east);
        walkers.chain(&self.others).filter(move |it| it.is_near(ray, length)).map(|it| it.id)
    }
}
