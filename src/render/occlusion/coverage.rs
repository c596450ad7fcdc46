//! A buffer with one bit for each pixel of a view, which is set where an occluder has been drawn.
//!
//! It samples the same pixel centres as the GPU, so a gap that would show keeps what is behind it.

use std::ops::Range;

use glam::{Vec2, Vec4};

use crate::render::Size;

const WORD_BITS: u32 = u64::BITS;

/// A rectangle of whole pixels, from `min` up to but not including `max`.
#[derive(Clone, Copy, Debug)]
pub struct PixelRect {
    pub min: [u32; 2],
    pub max: [u32; 2],
}

#[derive(Clone, Copy)]
pub enum CircleSide {
    Inside,
    Outside,
}

/// A convex polygon of up to four edges, set up for scanline filling. Each edge is `x = start +
/// slope * y`.
#[derive(Clone, Copy)]
pub struct RasterPolygon {
    /// Each side holds its edges' starts and then their slopes, one edge to a SIMD lane. An unused
    /// lane never limits a span.
    left: [Vec4; 2],
    right: [Vec4; 2],
    y_range: [f32; 2],
}

impl RasterPolygon {
    /// `vertices` are in pixels, and anticlockwise on the screen. A clockwise polygon fills
    /// nothing.
    pub fn new(vertices: &[Vec2]) -> Self {
        let unbound = |x: f32| [Vec4::splat(x), Vec4::ZERO];
        let mut polygon = Self {
            left: unbound(f32::MIN),
            right: unbound(f32::MAX),
            y_range: [f32::MAX, f32::MIN],
        };
        let mut from = vertices.last().copied().unwrap_or_default();
        for (lane, &to) in vertices.iter().enumerate() {
            // Edges always run from the top down, so that two faces agree to the bit on an edge
            // that they share.
            let (side, top, bottom) = if from.y < to.y {
                (&mut polygon.left, from, to)
            } else {
                (&mut polygon.right, to, from)
            };
            let slope = (bottom.x - top.x) / (bottom.y - top.y);
            if slope.is_finite() {
                side[0][lane] = top.x - slope * top.y;
                side[1][lane] = slope;
            }
            polygon.y_range = [polygon.y_range[0].min(to.y), polygon.y_range[1].max(to.y)];
            from = to;
        }
        polygon
    }
}

#[derive(Default)]
pub struct CoverageBuffer {
    size: Size,
    words_per_row: usize,
    words: Vec<u64>,
}

/// Returns the first pixel whose centre is past `edge`, up to `limit`.
fn first_pixel_after(edge: f32, limit: u32) -> u32 {
    (edge + 0.5).clamp(0.0, limit as f32) as i32 as u32
}

/// Does `first_pixel_after` for four edges at once.
fn first_pixels_after(edges: Vec4, limit: u32) -> [u32; 4] {
    /// A float of this size has no fraction, so adding it leaves the nearest whole number in the low bits.
    const ROUNDER: f32 = (1 << 23) as f32;
    let rounded = edges.clamp(Vec4::ZERO, Vec4::splat(limit as f32)) + ROUNDER;
    rounded.to_array().map(|edge| edge.to_bits() - ROUNDER.to_bits())
}

/// Returns the first and the last word of the bits `from..to`, each with its mask. The range must
/// not be empty.
fn end_words(from: u32, to: u32) -> [(usize, u64); 2] {
    let first = from / WORD_BITS;
    let last = (to - 1) / WORD_BITS;
    let head = u64::MAX << (from % WORD_BITS);
    let tail = u64::MAX >> (WORD_BITS - 1 - (to - 1) % WORD_BITS);
    let masks = if first == last { [head & tail; 2] } else { [head, tail] };
    [(first as usize, masks[0]), (last as usize, masks[1])]
}

impl CoverageBuffer {
    pub fn clear(&mut self, size: Size) {
        self.size = size;
        self.words_per_row = size[0].div_ceil(WORD_BITS) as usize;
        self.words.clear();
        self.words.resize(self.words_per_row * size[1] as usize, 0);
    }

    pub fn full_rect(&self) -> PixelRect {
        PixelRect { min: [0; 2], max: self.size }
    }

    /// Returns every pixel that the box from `min` to `max` touches.
    pub fn touched_rect(&self, min: Vec2, max: Vec2) -> PixelRect {
        let pixels = |edge: Vec2| [0, 1].map(|axis| first_pixel_after(edge[axis], self.size[axis]));
        PixelRect { min: pixels(min - 0.5), max: pixels(max + 0.5) }
    }

    pub fn is_covered(&self, PixelRect { min, max }: PixelRect) -> bool {
        if min[0] >= max[0] {
            return true;
        }
        let [(first, head), (last, tail)] = end_words(min[0], max[0]);
        (min[1]..max[1]).all(|y| {
            let row = &self.words[y as usize * self.words_per_row..];
            (!row[first] & head) | (!row[last] & tail) == 0
                && (first + 1..last).all(|word| row[word] == u64::MAX)
        })
    }

    /// Returns the number of rows down to the last that has an uncovered pixel.
    pub fn open_rows(&self) -> u32 {
        let row = |y: u32| PixelRect { min: [0, y], max: [self.size[0], y + 1] };
        (0..self.size[1]).rfind(|y| !self.is_covered(row(*y))).map_or(0, |y| y + 1)
    }

    pub fn rows(&self, polygon: &RasterPolygon) -> Range<u32> {
        first_pixel_after(polygon.y_range[0], self.size[1])
            ..first_pixel_after(polygon.y_range[1], self.size[1])
    }

    pub fn fill(&mut self, polygon: &RasterPolygon) {
        let rows = self.rows(polygon);
        let width = self.size[0];
        // Each SIMD lane holds one row.
        for top in rows.clone().step_by(4) {
            let middles = top as f32 + Vec4::new(0.5, 1.5, 2.5, 3.5);
            let crossings = |[starts, slopes]: [Vec4; 2]| {
                [0, 1, 2, 3].map(|edge| starts[edge] + slopes[edge] * middles)
            };
            let [a, b, c, d] = crossings(polygon.left);
            let from = first_pixels_after(a.max(b).max(c.max(d)), width);
            let [a, b, c, d] = crossings(polygon.right);
            let to = first_pixels_after(a.min(b).min(c.min(d)), width);
            for (y, (from, to)) in (top..rows.end).zip(from.into_iter().zip(to)) {
                self.fill_pixels(y, from, to);
            }
        }
    }

    /// Fills the inside or the outside of a centred circle of `radius` pixels.
    pub fn fill_circle(&mut self, radius: f32, side: CircleSide) {
        let [width, height] = self.size.map(|side| side as f32);
        for y in 0..self.size[1] {
            let half = (radius * radius - (y as f32 + 0.5 - height / 2.0).powi(2)).max(0.0).sqrt();
            let left = width / 2.0 - half;
            let right = width / 2.0 + half;
            match side {
                CircleSide::Inside => self.fill_span(y, left, right),
                CircleSide::Outside => {
                    self.fill_span(y, 0.0, left);
                    self.fill_span(y, right, width);
                }
            }
        }
    }

    fn fill_span(&mut self, y: u32, from: f32, to: f32) {
        let [from, to] = [from, to].map(|edge| first_pixel_after(edge, self.size[0]));
        self.fill_pixels(y, from, to);
    }

    #[inline(always)]
    fn fill_pixels(&mut self, y: u32, from: u32, to: u32) {
        if from < to {
            let row = &mut self.words[y as usize * self.words_per_row..];
            let [(first, head), (last, tail)] = end_words(from, to);
            row[first] |= head;
            row[last] |= tail;
            if first + 1 < last {
                row[first + 1..last].fill(u64::MAX);
            }
        }
    }
}
