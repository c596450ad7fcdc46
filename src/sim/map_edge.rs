//! The edge of the map, which warns whoever nears it and then steers them back.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::CollisionSpace;
use crate::base::TICK_SECONDS;

/// The turn begins this many metres from the edge, and further out by the seconds that it takes.
const TURN_MARGIN: f32 = 12.0;
const TURN_SECONDS: f32 = 1.7;
/// The warning comes this many metres and seconds before the turn.
const WARNING_MARGIN: f32 = 15.0;
const WARNING_SECONDS: f32 = 3.0;
/// On a small map, the turn takes up no more than this share of its side.
const MAX_TURN_SHARE: f32 = 0.125;
/// The turn's rate grows between these degrees a second, from where it begins to the edge itself.
/// No pilot turns faster than the maximum.
const MIN_TURN_RATE: f32 = 55.0;
const MAX_TURN_RATE: f32 = 200.0;
/// The turn ends once this share of the speed leads inward.
const INWARD_SHARE: f32 = 0.4;
/// Anything slower than this many metres a second has no heading to turn.
const MIN_SPEED: f32 = 0.5;
/// Aircraft cannot climb past this many metres.
pub const MAX_ALTITUDE: f32 = 600.0;
pub const WARNING_ALTITUDE: f32 = 560.0;

/// How a moving player or vehicle stands to the edges of the map.
pub struct MapEdgeApproach {
    /// The position is measured from the middle of the map.
    offset: Vec2,
    half_size: f32,
    altitude: f32,
    velocity: Vec2,
}

impl MapEdgeApproach {
    pub fn new(space: &CollisionSpace, position: Vec3, velocity: Vec3) -> Self {
        let terrain = &space.layout.terrain;
        let half_size = terrain.size() / 2.0;
        let offset = position.xz() - terrain.origin - half_size;
        Self { offset, half_size, altitude: position.y, velocity: velocity.xz() }
    }

    /// Returns the distance to the nearer edge on each axis, and the speed toward it.
    fn edges(&self) -> [(f32, f32); 2] {
        [0, 1].map(|axis| {
            let offset = self.offset[axis];
            (self.half_size - offset.abs(), self.velocity[axis] * offset.signum())
        })
    }

    fn max_margin(&self) -> f32 {
        2.0 * self.half_size * MAX_TURN_SHARE
    }

    fn turn_distance(&self) -> f32 {
        (TURN_MARGIN + TURN_SECONDS * self.velocity.length()).min(self.max_margin())
    }

    pub fn is_warned(&self) -> bool {
        let is_near = |(distance, outward): (f32, f32)| {
            let notice = WARNING_MARGIN + WARNING_SECONDS * outward.max(0.0);
            distance < self.turn_distance() + notice.min(self.max_margin())
        };
        self.edges().into_iter().any(is_near) || self.altitude > WARNING_ALTITUDE
    }

    /// Returns the degrees to the right by which the mover is turned in this tick.
    pub fn turn(&self) -> Option<f32> {
        let speed = Some(self.velocity.length()).filter(|speed| *speed > MIN_SPEED)?;
        let leaving =
            self.edges().into_iter().filter(|(_, outward)| *outward > -INWARD_SHARE * speed);
        let distance = leaving.map(|(distance, _)| distance).reduce(f32::min)?;
        let depth = Some(1.0 - distance / self.turn_distance()).filter(|depth| *depth > 0.0)?;
        let rate = MIN_TURN_RATE + (MAX_TURN_RATE - MIN_TURN_RATE) * depth;
        Some(rate * TICK_SECONDS * self.velocity.perp_dot(-self.offset).signum())
    }
}
