//! Seven-segment numbers for signs.

use glam::{Vec2, Vec3};
use serde::Deserialize;

use super::loft::LoftedShape;
use super::shapes::cuboid;

// These are in units of the digits' height.
const STROKE: f32 = 0.17;
const WIDTH: f32 = 0.56;
const ADVANCE: f32 = 0.72;
const THICKNESS: f32 = 0.02;

/// The lit segments of each digit: top, middle, bottom, upper left, upper right, lower left and
/// lower right.
const SEGMENTS: [&str; 10] = [
    "#.#####", "....#.#", "###.##.", "###.#.#", ".#.##.#", "####..#", "####.##", "#...#.#",
    "#######", "#####.#",
];

/// A painted number that is read from +Z.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct DigitsShape {
    pub number: u32,
    pub height: f32,
}

impl DigitsShape {
    /// Returns a box for each lit segment.
    pub fn lofts(&self) -> Vec<LoftedShape> {
        let text = self.number.to_string();
        let mut lofts = Vec::new();
        for (position, byte) in text.bytes().enumerate() {
            let digit = usize::from(byte - b'0');
            // A 1 has only the right-hand segments, so it is shifted to the middle of its cell.
            let shift = if digit == 1 { (STROKE - WIDTH) / 2.0 } else { 0.0 };
            let x = (position as f32 - (text.len() - 1) as f32 / 2.0) * ADVANCE + shift;
            for (index, _) in SEGMENTS[digit].match_indices('#') {
                let (center, size) = segment(index);
                let mut loft = cuboid(size.extend(THICKNESS), Vec2::new(size.x, THICKNESS), 0.0);
                for vertex in loft.rings.iter_mut().flatten() {
                    *vertex = (*vertex + center.extend(0.0) + Vec3::X * x) * self.height;
                }
                lofts.push(loft);
            }
        }
        lofts
    }
}

/// Returns the centre and the size of a segment.
fn segment(index: usize) -> (Vec2, Vec2) {
    let reach = Vec2::new(WIDTH - STROKE, 1.0 - STROKE) / 2.0;
    if index < 3 {
        return (Vec2::new(0.0, reach.y * (1.0 - index as f32)), Vec2::new(WIDTH, STROKE));
    }
    let side =
        Vec2::new(if index % 2 == 1 { -1.0 } else { 1.0 }, if index < 5 { 0.5 } else { -0.5 });
    (reach * side, Vec2::new(STROKE, reach.y + STROKE))
}
