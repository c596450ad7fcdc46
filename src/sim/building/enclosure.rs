//! Whether a place is inside somebody's building: under their roof, or ringed by their walls.
//!
//! Walls are taken as segments on a floor plan, with their doors and windows shut, and a flood fill
//! looks for a way out between them. So a yard of any shape counts, on any slope, and a street does not.

use std::collections::HashSet;

use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};

use super::{BuildingPiece, PieceLayer};
use crate::base::{Aabb, PlayerId};
use crate::sim::CollisionSpace;

/// A ring of walls is noticed up to this many metres away.
const MAX_RADIUS: i32 = 96;
/// What is no more than this many metres above the feet is stepped over.
const KNEE_HEIGHT: f32 = 0.5;
/// A deck more than this many metres up is not a roof over the feet.
const MAX_HEADROOM: f32 = 30.0;

/// Tests places near one origin against the buildings of some owners.
pub struct EnclosureQuery<'a, F> {
    space: &'a CollisionSpace,
    is_owner_included: F,
    /// The flood fill's grid of square metres starts here.
    origin: Vec2,
    /// These squares are known to be walled in, so no yard is flooded twice.
    walled_in: HashSet<IVec2>,
}

/// Segments that only touch count as crossing.
fn segments_cross([a, b]: [Vec2; 2], [c, d]: [Vec2; 2]) -> bool {
    let straddles = |from: Vec2, to: Vec2, one: Vec2, other: Vec2| {
        (to - from).perp_dot(one - from) * (to - from).perp_dot(other - from) <= 0.0
    };
    straddles(a, b, c, d) && straddles(c, d, a, b)
}

/// The segment is a little longer than the wall, so that rounding leaves no gap at a corner.
fn wall_segment(wall: &BuildingPiece) -> [Vec2; 2] {
    let [from, to] = wall.site.spot.ends().map(|end| wall.site.base.to_world(end.local()).xz());
    [from.lerp(to, -0.01), from.lerp(to, 1.01)]
}

impl<'a, F: Fn(PlayerId) -> bool> EnclosureQuery<'a, F> {
    pub fn around(origin: Vec3, space: &'a CollisionSpace, is_owner_included: F) -> Self {
        Self { space, is_owner_included, origin: origin.xz(), walled_in: HashSet::new() }
    }

    /// `feet` is a whole number of metres east and south of the origin.
    pub fn contains(&mut self, feet: Vec3) -> bool {
        self.is_roofed(feet) || self.is_walled_in(feet)
    }

    fn pieces_above(
        &self,
        layer: PieceLayer,
        line: [Vec2; 2],
        y: f32,
    ) -> impl Iterator<Item = &BuildingPiece> {
        let [from, to] = line.map(|end| Vec3::new(end.x, y + KNEE_HEIGHT, end.y));
        let near = self.space.pieces_in(Aabb::from_points([from, to + Vec3::Y * MAX_HEADROOM]));
        near.map(|(_, piece)| piece)
            .filter(move |piece| piece.layer() == layer && (self.is_owner_included)(piece.owner))
    }

    fn is_roofed(&self, feet: Vec3) -> bool {
        self.pieces_above(PieceLayer::Deck, [feet.xz(); 2], feet.y)
            .any(|deck| deck.site.base.cell_at(feet).is_same_column(deck.site.spot))
    }

    fn is_walled_in(&mut self, feet: Vec3) -> bool {
        let start = (feet.xz() - self.origin).round().as_ivec2();
        if self.walled_in.contains(&start) {
            return true;
        }
        let mut reached = HashSet::from([start]);
        let mut open = vec![start];
        // The fill goes depth first, so that on open ground it runs straight for the rim.
        while let Some(square) = open.pop() {
            if (square - start).abs().max_element() > MAX_RADIUS {
                return false;
            }
            for next in [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y].map(|side| square + side) {
                let step = [square, next].map(|square| self.origin + square.as_vec2());
                let mut walls = self.pieces_above(PieceLayer::Edge, step, feet.y);
                if !reached.contains(&next)
                    && !walls.any(|wall| segments_cross(step, wall_segment(wall)))
                {
                    reached.insert(next);
                    open.push(next);
                }
            }
        }
        self.walled_in.extend(reached);
        true
    }
}
