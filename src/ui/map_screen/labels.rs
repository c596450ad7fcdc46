//! Puts each name on the map where it covers least of the others.

use egui::{Align2, Pos2, Rect, Vec2, vec2};
use smallvec::SmallVec;

/// A label may stand on these sides of its point, in order of preference, at these distances in points.
const SIDES: [(Align2, Vec2); 4] = [
    (Align2::CENTER_BOTTOM, vec2(0.0, -1.0)),
    (Align2::CENTER_TOP, vec2(0.0, 1.0)),
    (Align2::LEFT_CENTER, vec2(1.0, 0.0)),
    (Align2::RIGHT_CENTER, vec2(-1.0, 0.0)),
];
const DISTANCES: [f32; 3] = [7.0, 18.0, 30.0];

pub struct LabelPlacer {
    chart: Rect,
    taken: SmallVec<[Rect; 32]>,
}

impl LabelPlacer {
    pub fn new(chart: Rect) -> Self {
        Self { chart, taken: SmallVec::new() }
    }

    pub fn keep_clear(&mut self, rect: Rect) {
        self.taken.push(rect);
    }

    pub fn place(&mut self, point: Pos2, size: Vec2) -> Rect {
        let overlap = |a: Rect, b: Rect| if a.intersects(b) { a.intersect(b).area() } else { 0.0 };
        let hidden_area = |rect: &Rect| {
            let covered: f32 = self.taken.iter().map(|taken| overlap(*rect, *taken)).sum();
            (covered + rect.area() - overlap(*rect, self.chart)).round() as u32
        };
        let candidates = DISTANCES.into_iter().flat_map(|distance| {
            SIDES.map(|(anchor, side)| anchor.anchor_size(point + side * distance, size))
        });
        let rect = candidates.min_by_key(hidden_area).unwrap_or(Rect::from_min_size(point, size));
        self.taken.push(rect);
        rect
    }
}

#[cfg(test)]
mod tests {
    use egui::pos2;

    use super::*;

    #[test]
    fn the_names_of_close_places_cover_neither_each_other_nor_a_ring() {
        let chart = Rect::from_min_size(Pos2::ZERO, vec2(400.0, 400.0));
        let ring = Rect::from_center_size(pos2(200.0, 185.0), vec2(16.0, 16.0));
        let mut placer = LabelPlacer::new(chart);
        placer.keep_clear(ring);
        let mut rects = vec![ring];
        for point in [pos2(200.0, 200.0), pos2(230.0, 204.0), pos2(395.0, 5.0)] {
            let rect = placer.place(point, vec2(100.0, 16.0));
            assert!(rects.iter().all(|other| !other.intersects(rect)), "{rect}");
            rects.push(rect);
        }
        assert!(rects[3].left() < 395.0 && rects[3].right() < 400.0);
    }
}
