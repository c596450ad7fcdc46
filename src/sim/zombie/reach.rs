//! What a zombie's arms reach: its prey, and the pieces that keep it from them.

use glam::{Vec3, Vec3Swizzles};

use crate::content::PieceRole;
use crate::sim::building::PieceId;
use crate::sim::{CollisionSpace, Ray};

/// Metres by which its prey's feet may be below and above its own.
const VERTICAL_REACH: [f32; 2] = [1.4, 2.4];
/// Metres above its feet from which it strikes: low, level and overhead. All are inside its capsule.
const STRIKE_HEIGHTS: [f32; 3] = [0.4, 1.2, 1.95];
/// Metres from its middle to a piece that it can batter.
pub const ARM_REACH: f32 = 1.5;

/// Where somebody stands, and how tall they are there.
#[derive(Clone, Copy, Debug)]
pub struct ChaseTarget {
    pub feet: Vec3,
    pub height: f32,
}

impl ChaseTarget {
    /// Whether a zombie at `feet` can lay a hand on them, with nothing solid between.
    pub fn is_in_reach(self, feet: Vec3, range: f32, space: &CollisionSpace) -> bool {
        let way = self.feet - feet;
        let [low, level, overhead] = STRIKE_HEIGHTS.map(|height| feet + Vec3::Y * height);
        let [shins, chest] = [0.25, 0.6].map(|share| self.feet + Vec3::Y * self.height * share);
        let lines = [(level, chest), (overhead, shins), (low, shins)];
        way.xz().length() < range
            && (-VERTICAL_REACH[0]..VERTICAL_REACH[1]).contains(&way.y)
            && lines.into_iter().any(|(from, to)| space.has_line_of_sight(from, to))
    }
}

/// A piece that stands in the way, and the place to strike it.
#[derive(Clone, Copy, Debug)]
pub struct BlockingPiece {
    pub piece: PieceId,
    pub point: Vec3,
    /// Level, from the zombie toward the piece.
    pub direction: Vec3,
    /// The metres further from its prey that a zombie would go to batter a door instead.
    pub breach_cost: f32,
}

/// What holds a base up comes last, so that a base is broken into and not brought down.
fn breach_cost(role: PieceRole) -> f32 {
    match role {
        PieceRole::Door => 0.0,
        PieceRole::Wall | PieceRole::Rampart | PieceRole::Furniture | PieceRole::Bed => 6.0,
        PieceRole::Doorway | PieceRole::Stairs => 8.0,
        PieceRole::Pillar | PieceRole::Post | PieceRole::Roof => 25.0,
        PieceRole::Floor => 40.0,
    }
}

impl BlockingPiece {
    /// The one that a zombie at `feet` would rather batter, of those along `direction`.
    pub fn ahead(feet: Vec3, direction: Vec3, space: &CollisionSpace) -> Option<Self> {
        let barriers = STRIKE_HEIGHTS.into_iter().filter_map(|height| {
            let ray = Ray { origin: feet + Vec3::Y * height, direction };
            let hit = space.first_entered(ray.origin, ray.at(ARM_REACH - 0.2))?;
            let piece = hit.piece?;
            let reluctance = breach_cost(space.pieces().get(piece)?.role);
            Some(Self { piece, point: hit.point, direction, breach_cost: reluctance })
        });
        barriers.min_by(|a, b| a.breach_cost.total_cmp(&b.breach_cost))
    }

    /// Whether a zombie at `feet` can strike it, with nothing else between.
    pub fn is_in_reach(&self, feet: Vec3, space: &CollisionSpace) -> bool {
        let height = (self.point.y - feet.y).clamp(STRIKE_HEIGHTS[0], STRIKE_HEIGHTS[2]);
        let shoulder = feet + Vec3::Y * height;
        let inside = self.point + self.direction * 0.05;
        shoulder.distance(self.point) < ARM_REACH
            && space.first_entered(shoulder, inside).is_some_and(|it| it.piece == Some(self.piece))
    }
}
