//! What a zombie can reach to attack: its prey, and the pieces that keep it from them.

use glam::{Vec3, Vec3Swizzles};

use crate::content::PieceRole;
use crate::content::map::FixtureId;
use crate::sim::building::PieceId;
use crate::sim::space::SolidContact;
use crate::sim::{CollisionSpace, Ray};

/// The prey's feet may be this many metres below and above the zombie's own.
const REACH_BELOW: f32 = 1.4;
const REACH_ABOVE: f32 = 2.4;
/// A zombie strikes from these metres above its feet: low, level and overhead. All are inside its capsule.
const STRIKE_HEIGHTS: [f32; 3] = [0.4, 1.2, 1.95];
/// A zombie can batter a piece within this many metres of its middle.
pub const ARM_REACH: f32 = 1.5;

/// Where somebody stands, and how tall they are there.
#[derive(Clone, Copy, Debug)]
pub struct ChaseTarget {
    pub feet: Vec3,
    pub height: f32,
}

impl ChaseTarget {
    /// Whether a zombie at `feet` can lay a hand on the target, with nothing solid between.
    pub fn is_in_reach(self, feet: Vec3, range: f32, space: &CollisionSpace) -> bool {
        let offset = self.feet - feet;
        let [low, level, overhead] = STRIKE_HEIGHTS.map(|height| feet + Vec3::Y * height);
        let [shins, chest] = [0.25, 0.6].map(|share| self.feet + Vec3::Y * self.height * share);
        let lines = [(level, chest), (overhead, shins), (low, shins)];
        offset.xz().length() < range
            && (-REACH_BELOW..REACH_ABOVE).contains(&offset.y)
            && lines.into_iter().any(|(from, to)| space.has_line_of_sight(from, to))
    }
}

/// What a zombie can break through.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum BarrierId {
    Piece(PieceId),
    Door(FixtureId),
}

impl BarrierId {
    /// A door with a lock is too strong to be worth a blow.
    fn of(hit: &SolidContact, space: &CollisionSpace) -> Option<Self> {
        if let Some(id) = hit.piece {
            return Some(Self::Piece(id));
        }
        let id = space.layout.door_of(hit.prop?)?;
        space.layout.fixture(id)?.def.key.is_none().then_some(Self::Door(id))
    }
}

/// A piece or a door that stands in the way, and the place to strike it.
#[derive(Clone, Copy, Debug)]
pub struct Barrier {
    pub id: BarrierId,
    pub point: Vec3,
    /// The direction is level, from the zombie toward the piece.
    pub direction: Vec3,
    /// A zombie would go this many metres further from its prey to batter a door instead.
    pub breach_cost: f32,
}

/// What holds a base up costs most, so that a base is broken into and not brought down.
fn breach_cost(role: PieceRole) -> f32 {
    match role {
        PieceRole::Door => 0.0,
        PieceRole::Wall | PieceRole::Rampart | PieceRole::Furniture | PieceRole::Bed => 6.0,
        PieceRole::Doorway | PieceRole::Stairs => 8.0,
        PieceRole::Pillar | PieceRole::Post | PieceRole::Roof => 25.0,
        PieceRole::Floor => 40.0,
    }
}

impl Barrier {
    /// Finds the piece that is cheapest to batter, of those along `direction` from `feet`.
    pub fn ahead(feet: Vec3, direction: Vec3, space: &CollisionSpace) -> Option<Self> {
        let barriers = STRIKE_HEIGHTS.into_iter().filter_map(|height| {
            let ray = Ray { origin: feet + Vec3::Y * height, direction };
            let hit = space.first_entered(ray.origin, ray.at(ARM_REACH - 0.2))?;
            let id = BarrierId::of(&hit, space)?;
            let cost = match id {
                BarrierId::Piece(piece) => breach_cost(space.pieces().get(piece)?.role),
                BarrierId::Door(_) => breach_cost(PieceRole::Door),
            };
            Some(Self { id, point: hit.point, direction, breach_cost: cost })
        });
        barriers.min_by(|a, b| a.breach_cost.total_cmp(&b.breach_cost))
    }

    /// Whether a zombie at `feet` can strike the piece, with nothing else between.
    pub fn is_in_reach(&self, feet: Vec3, space: &CollisionSpace) -> bool {
        let height = (self.point.y - feet.y).clamp(STRIKE_HEIGHTS[0], STRIKE_HEIGHTS[2]);
        let shoulder = feet + Vec3::Y * height;
        let inside = self.point + self.direction * 0.05;
        shoulder.distance(self.point) < ARM_REACH
            && space
                .first_entered(shoulder, inside)
                .is_some_and(|hit| BarrierId::of(&hit, space) == Some(self.id))
    }
}
