//! A bullet that the server is flying. `systems/bullets.rs` moves it.

use crate::base::{Guid, PlayerId};
use crate::sim::ballistics::Projectile;
use crate::sim::{Ray, VehicleId};

#[derive(Clone, Copy, Debug)]
pub struct Bullet {
    pub by: PlayerId,
    pub gun: Guid,
    /// The bullet never hits the vehicle that it was fired from.
    pub aboard: Option<VehicleId>,
    /// An instant bullet would have taken this line.
    pub sight_line: Ray,
    pub at_muzzle: Projectile,
    pub projectile: Projectile,
    /// The shooter saw a world that was this many ticks old, and the bullet stays as far behind.
    pub ticks_behind: f32,
    /// The world had this age at the shot.
    pub fired_at: u32,
}
