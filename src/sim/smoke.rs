//! The smoke of a blast, which hides from zombies and bots what it hides from players.
//!
//! A cloud is a function of its age, so a client draws the same one from the blast's event.

use glam::Vec3;

use super::{CollisionSpace, Weather};
use crate::base::{TICK_SECONDS, smoothstep};

/// A cloud's radius is this share of the blast's, up to this many metres.
const RADIUS_SHARE: f32 = 0.3;
const MAX_RADIUS: f32 = 5.0;
/// In the open it rises at this many metres a second.
const RISE: f32 = 0.1;
/// A roof within this many metres keeps the wind off it.
const SHELTER_HEIGHT: f32 = 8.0;
/// Past this many clouds, a new one replaces the oldest.
const MAX_CLOUDS: usize = 16;

#[derive(Clone, Copy, Debug)]
pub struct SmokeCloud {
    pub origin: Vec3,
    pub full_radius: f32,
    /// The cloud moves at this many metres a second.
    pub drift: Vec3,
}

impl SmokeCloud {
    /// A cloud is thick for the first of these numbers of seconds, and gone after the second.
    pub const THICK_SECONDS: f32 = 7.0;
    pub const SECONDS: f32 = 12.0;
    /// Smoke starts at rest, so over its life it drifts at about this share of the wind's speed.
    pub const WIND_SHARE: f32 = 0.3;

    pub fn new(origin: Vec3, blast_radius: f32, weather: &Weather, space: &CollisionSpace) -> Self {
        let wind = weather.wind.velocity() * Self::WIND_SHARE;
        let is_sheltered = space.crosses_solid(origin, origin + Vec3::Y * SHELTER_HEIGHT);
        let drift = if is_sheltered { Vec3::ZERO } else { Vec3::new(wind.x, RISE, wind.y) };
        let full_radius = if space.water_depth(origin) > 0.0 {
            0.0
        } else {
            (blast_radius * RADIUS_SHARE).min(MAX_RADIUS)
        };
        Self { origin, full_radius, drift }
    }

    pub fn radius(&self, age: f32) -> f32 {
        self.full_radius * (1.0 - 0.7 * libm::expf(-5.0 * age) + 0.025 * age)
    }

    pub fn center(&self, age: f32) -> Vec3 {
        self.origin + Vec3::Y * 0.45 * self.radius(age) + self.drift * age
    }

    /// This is 1 while the cloud is thick, and falls to 0.
    pub fn density(age: f32) -> f32 {
        smoothstep(Self::SECONDS, Self::THICK_SECONDS, age)
    }

    /// Only the core of a cloud hides, and only what is not within arm's reach.
    fn hides(&self, age: f32, from: Vec3, to: Vec3) -> bool {
        const CORE_SHARE: f32 = 0.75;
        const ARMS_REACH: f32 = 2.0;
        let (direction, length) = (to - from).normalize_and_length();
        let center = self.center(age);
        let nearest = from + direction * (center - from).dot(direction).clamp(0.0, length);
        length > ARMS_REACH
            && Self::density(age) > 0.5
            && nearest.distance(center) < CORE_SHARE * self.radius(age)
    }
}

/// Every cloud in a world, with its age in seconds. None is saved.
#[derive(Default)]
pub struct Smoke(Vec<(SmokeCloud, f32)>);

impl Smoke {
    pub fn add(&mut self, cloud: SmokeCloud) {
        if self.0.len() == MAX_CLOUDS {
            self.0.remove(0);
        }
        self.0.push((cloud, 0.0));
    }

    pub fn step(&mut self) {
        self.0.retain_mut(|(_, age)| {
            *age += TICK_SECONDS;
            *age < SmokeCloud::SECONDS
        });
    }

    pub fn hides(&self, from: Vec3, to: Vec3) -> bool {
        self.0.iter().any(|(cloud, age)| cloud.hides(*age, from, to))
    }
}
