//! Shapes for buildings. Each is made of boxes, so that it can be solid and still be walked through or up.

use anyhow::{Result, ensure};
use glam::{Vec2, Vec3};
use serde::Deserialize;

use super::loft::LoftedShape;

/// A wall stands on Y = 0, between two points given as X and Z.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ModelWallShape {
    from: Vec2,
    to: Vec2,
    height: f32,
    thickness: f32,
    /// Each opening is the distance along the wall to its middle, its width, and the heights of its
    /// sill and its head.
    #[serde(default)]
    openings: Vec<[f32; 4]>,
}

/// Stairs start at the origin, and rise toward −Z.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ModelStairsShape {
    size: Vec3,
    steps: u8,
}

/// Builds an upright box over the line from `from` to `to`, between two `heights`.
fn upright_box([from, to]: [Vec2; 2], width: f32, heights: [f32; 2]) -> LoftedShape {
    let aside = (to - from).perp().normalize_or_zero() * width / 2.0;
    let corners = [from - aside, to - aside, to + aside, from + aside];
    let ring = |y: f32| corners.map(|corner| Vec3::new(corner.x, y, corner.y)).to_vec();
    LoftedShape { rings: heights.map(ring).to_vec() }
}

impl ModelWallShape {
    pub fn lofts(&self) -> Result<Vec<LoftedShape>> {
        let (direction, length) = (self.to - self.from).normalize_and_length();
        // Each piece is a span along the wall, and a range of heights.
        let mut pieces = Vec::new();
        let mut reached = 0.0;
        for &[middle, width, sill, head] in &self.openings {
            let span = [middle - width / 2.0, middle + width / 2.0];
            ensure!(
                reached <= span[0] && span[1] <= length,
                "its openings must be in order, apart, and within it"
            );
            pieces.extend([
                ([reached, span[0]], [0.0, self.height]),
                (span, [0.0, sill]),
                (span, [head, self.height]),
            ]);
            reached = span[1];
        }
        pieces.push(([reached, length], [0.0, self.height]));
        pieces.retain(|([start, end], [bottom, top])| start < end && bottom < top);
        let piece = |(span, heights): ([f32; 2], [f32; 2])| {
            upright_box(span.map(|along| self.from + direction * along), self.thickness, heights)
        };
        Ok(pieces.into_iter().map(piece).collect())
    }
}

impl ModelStairsShape {
    pub fn lofts(&self) -> Vec<LoftedShape> {
        let step = self.size / f32::from(self.steps);
        let tread = |index: f32| {
            let span = [index, index + 1.0].map(|along| Vec2::NEG_Y * along * step.z);
            upright_box(span, self.size.x, [0.0, (index + 1.0) * step.y])
        };
        (0..self.steps).map(f32::from).map(tread).collect()
    }
}
