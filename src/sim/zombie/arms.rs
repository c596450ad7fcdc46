//! What a zombie's arms reach: its prey, and the pieces that keep it from them.

use glam::{Vec3, Vec3Swizzles};

use crate::content::Role;
use crate::sim::building::PieceId;
use crate::sim::{Ray, Space};

/// Metres by which its prey's feet may be below and above its own.
const VERTICAL_REACH: [f32; 2] = [1.4, 2.4];
/// Metres above its feet from which it strikes: low, level and overhead. All are inside its capsule.
const STRIKE_HEIGHTS: [f32; 3] = [0.4, 1.2, 1.95];
/// Metres from its middle to a piece that it can batter.
pub const ARM: f32 = 1.5;

/// Where somebody stands, and how tall they are there.
#[derive(Clone, Copy, Debug)]
pub struct Quarry {
    pub feet: Vec3,
    pub height: f32,
}

impl Quarry {
    /// Whether a zombie at `feet` can lay a hand on them, with nothing solid between.
    pub fn is_in_reach(self, feet: Vec3, range: f32, space: &Space) -> bool {
        let way = self.feet - feet;
        let [low, level, overhead] = STRIKE_HEIGHTS.map(|height| feet + Vec3::Y * height);
        let [shins, chest] = [0.25, 0.6].map(|share| self.feet + Vec3::Y * self.height * share);
        let lines = [(level, chest), (overhead, shins), (low, shins)];
        way.xz().length() < range
            && (-VERTICAL_REACH[0]..VERTICAL_REACH[1]).contains(&way.y)
            && lines.into_iter().any(|(from, to)| space.is_clear(from, to))
    }
}

/// A piece that stands in the way, and the place to strike it.
#[derive(Clone, Copy, Debug)]
pub struct Barrier {
    pub piece: PieceId,
    pub point: Vec3,
    /// Level, from the zombie toward the piece.
    pub direction: Vec3,
    /// The metres further from its prey that a zombie would go to batter a door instead.
    pub reluctance: f32,
}

/// What holds a base up comes last, so that a base is broken into and not brought down.
fn reluctance(role: Role) -> f32 {
    match role {
        Role::Door => 0.0,
        Role::Wall | Role::Rampart | Role::Furniture | Role::Bed => 6.0,
        Role::Doorway | Role::Stairs => 8.0,
        Role::Pillar | Role::Post | Role::Roof => 25.0,
        Role::Floor => 40.0,
    }
}

impl Barrier {
    /// The one that a zombie at `feet` would rather batter, of those along `direction`.
    pub fn ahead(feet: Vec3, direction: Vec3, space: &Space) -> Option<Self> {
        let barriers = STRIKE_HEIGHTS.into_iter().filter_map(|height| {
            let ray = Ray { origin: feet + Vec3::Y * height, direction };
            let hit = space.first_entered(ray.origin, ray.at(ARM - 0.2))?;
            let piece = hit.piece?;
            let reluctance = reluctance(space.built().get(piece)?.role);
            Some(Self { piece, point: hit.point, direction, reluctance })
        });
        barriers.min_by(|a, b| a.reluctance.total_cmp(&b.reluctance))
    }

    /// Whether a zombie at `feet` can strike it, with nothing else between.
    pub fn is_in_reach(&self, feet: Vec3, space: &Space) -> bool {
        let height = (self.point.y - feet.y).clamp(STRIKE_HEIGHTS[0], STRIKE_HEIGHTS[2]);
        let shoulder = feet + Vec3::Y * height;
        let inside = self.point + self.direction * 0.05;
        shoulder.distance(self.point) < ARM
            && space.first_entered(shoulder, inside).is_some_and(|it| it.piece == Some(self.piece))
    }
}
