//! Stencilled numbers for signs, drawn as seven strokes.

use glam::{Vec2, Vec3};

use super::part::DigitsShape;
use super::shapes::{LoftedShape, cuboid};

// All in units of the digits' height.
const STROKE: f32 = 0.17;
const WIDTH: f32 = 0.56;
const ADVANCE: f32 = 0.72;
const THICKNESS: f32 = 0.02;

/// Top, middle and bottom bars, then upper left, upper right, lower left and lower right.
const STROKES: [&str; 10] = [
    "#.#####", "....#.#", "###.##.", "###.#.#", ".#.##.#", "####..#", "####.##", "#...#.#",
    "#######", "#####.#",
];

pub fn strokes(digits: &DigitsShape) -> Vec<LoftedShape> {
    let text = digits.number.to_string();
    let mut lofts = Vec::new();
    for (place, digit) in text.bytes().map(|byte| usize::from(byte - b'0')).enumerate() {
        // A 1 is only the right-hand strokes, so it moves to the middle of its place.
        let nudge = if digit == 1 { (STROKE - WIDTH) / 2.0 } else { 0.0 };
        let x = (place as f32 - (text.len() - 1) as f32 / 2.0) * ADVANCE + nudge;
        for (index, _) in STROKES[digit].match_indices('#') {
            let (center, size) = stroke(index);
            let mut loft = cuboid(size.extend(THICKNESS), Vec2::new(size.x, THICKNESS), 0.0);
            let place = |corner: &mut Vec3| {
                *corner = (*corner + center.extend(0.0) + Vec3::X * x) * digits.height;
            };
            loft.rings.iter_mut().flatten().for_each(place);
            lofts.push(loft);
        }
    }
    lofts
}

/// The centre and size of a stroke.
fn stroke(index: usize) -> (Vec2, Vec2) {
    let reach = Vec2::new(WIDTH - STROKE, 1.0 - STROKE) / 2.0;
    if index < 3 {
        return (Vec2::new(0.0, reach.y * (1.0 - index as f32)), Vec2::new(WIDTH, STROKE));
    }
    let side =
        Vec2::new(if index % 2 == 1 { -1.0 } else { 1.0 }, if index < 5 { 0.5 } else { -0.5 });
    (reach * side, Vec2::new(STROKE, reach.y + STROKE))
}
