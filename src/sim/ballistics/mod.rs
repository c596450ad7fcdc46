//! External ballistics: a point mass under gravity, drag and wind, in the standard atmosphere at sea level.
//!
//! The server's bullets, the client's tracers, the range card and `nightglass ballistics` all fly a `Projectile`.

mod card;
mod drag;
mod table;

use std::f32::consts::PI;

pub use card::{FIGURE_HEIGHT, RangeCardRow, crosswind, range_card};
use glam::{Quat, Vec3};
pub use table::{TrajectoryRow, TrajectoryTable};

use super::{Ray, SightSetting};
use crate::base::TICK_SECONDS;
use crate::content::RoundDef;

/// Bullets fall at the real rate, in metres a second squared, whatever a map gives its walkers.
const GRAVITY: f32 = 9.806_65;
/// The air has this many kilograms in a cubic metre.
const AIR_DENSITY: f32 = 1.2255;
pub const MACH_ONE: f32 = 340.29;
/// This turns a ballistic coefficient from pounds a square inch to kilograms a square metre.
const COEFFICIENT_TO_SI: f32 = 703.0696;
/// The bore is this many metres under the line of sight.
pub const SIGHT_HEIGHT: f32 = 0.05;
/// A solver gives a bullet up after this many ticks.
const MAX_SOLVED_TICKS: u32 = 3600;
/// A bullet in the game is spent after this long, or under this many metres a second.
const MAX_FLIGHT_SECONDS: f32 = 3.0;
const MIN_SPEED: f32 = 100.0;

/// A bullet in flight.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Projectile {
    pub round: RoundDef,
    pub position: Vec3,
    pub velocity: Vec3,
    /// The bullet has flown for this long.
    pub seconds: f32,
}

impl Projectile {
    pub fn new(round: RoundDef, bore: Ray) -> Self {
        let velocity = bore.direction * round.muzzle_speed;
        Self { round, position: bore.origin, velocity, seconds: 0.0 }
    }

    /// Fires from under `sight_line`, with the bore turned as the sight's `setting` has it. `facing` says which way is up.
    pub fn fired(round: RoundDef, sight_line: Ray, facing: Quat, setting: SightSetting) -> Self {
        let turn = setting.bore_angles(round).extend(0.0);
        let origin = sight_line.origin - facing * Vec3::Y * SIGHT_HEIGHT;
        let direction = (sight_line.direction + facing * turn).normalize();
        Self::new(round, Ray { origin, direction })
    }

    /// Fires toward −Z from the origin, `elevation` radians above level.
    fn downrange(round: RoundDef, elevation: f32) -> Self {
        let direction = Vec3::new(0.0, elevation, -1.0).normalize();
        Self::new(round, Ray { origin: Vec3::ZERO, direction })
    }

    pub fn is_spent(&self) -> bool {
        self.seconds >= MAX_FLIGHT_SECONDS || self.velocity.length() < self.min_speed()
    }

    /// A mod's slow missile, such as an arrow, lasts until it has lost half of its speed.
    pub fn min_speed(&self) -> f32 {
        MIN_SPEED.min(self.round.muzzle_speed / 2.0)
    }

    fn acceleration(&self, velocity: Vec3, wind: Vec3) -> Vec3 {
        let through_air = velocity - wind;
        let speed = through_air.length();
        let drag = drag::coefficient(self.round.drag, speed * MACH_ONE.recip());
        let air = AIR_DENSITY * PI / (8.0 * COEFFICIENT_TO_SI * self.round.bc);
        Vec3::NEG_Y * GRAVITY - through_air * (air * speed * drag)
    }

    /// Takes one fourth-order Runge-Kutta step, of a tick or so.
    #[must_use]
    pub fn after(self, seconds: f32, wind: Vec3) -> Self {
        let first = self.acceleration(self.velocity, wind);
        let second = self.acceleration(self.velocity + first * seconds / 2.0, wind);
        let third = self.acceleration(self.velocity + second * seconds / 2.0, wind);
        let fourth = self.acceleration(self.velocity + third * seconds, wind);
        let mean_velocity = self.velocity + (first + second + third) * seconds / 6.0;
        Self {
            round: self.round,
            position: self.position + mean_velocity * seconds,
            velocity: self.velocity + (first + 2.0 * (second + third) + fourth) * seconds / 6.0,
            seconds: self.seconds + seconds,
        }
    }

    /// Flies on, through anything, to the plane that is square to `plane` at its origin. Returns `None`
    /// if the bullet never gets there.
    pub fn reaching(mut self, plane: Ray, wind: Vec3) -> Option<Self> {
        const TOLERANCE_SECONDS: f32 = 1e-6;
        for _ in 0..MAX_SOLVED_TICKS {
            let closing_speed = self.velocity.dot(plane.direction);
            if closing_speed <= 0.0 {
                return None;
            }
            let seconds = (plane.origin - self.position).dot(plane.direction) / closing_speed;
            if seconds < TOLERANCE_SECONDS {
                return Some(self);
            }
            self = self.after(seconds.min(TICK_SECONDS), wind);
        }
        None
    }

    fn at_range(self, metres: f32, wind: Vec3) -> Option<Self> {
        self.reaching(Ray { origin: Vec3::NEG_Z * metres, direction: Vec3::NEG_Z }, wind)
    }
}

/// Returns the radians by which the bore must point above the line of sight, for the bullet to cross
/// that line at `metres`.
pub fn zero_angle(round: RoundDef, metres: f32, sight_height: f32) -> Option<f32> {
    const MAX_CORRECTIONS: usize = 4;
    /// A trajectory turns almost rigidly with the bore, so a correction under this many radians leaves no error that matters.
    const LAST_CORRECTION: f32 = 0.002;
    let mut angle = 0.0;
    for _ in 0..MAX_CORRECTIONS {
        let height = Projectile::downrange(round, angle).at_range(metres, Vec3::ZERO)?.position.y;
        let correction = (sight_height - height) / metres;
        angle += correction;
        if correction.abs() < LAST_CORRECTION {
            break;
        }
    }
    Some(angle)
}
