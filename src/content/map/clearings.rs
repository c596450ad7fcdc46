//! Where nothing is strewn, metre by metre.

use glam::{UVec2, Vec2};

use super::{Patch, Terrain};

/// Metres from a road or a building within which no tree or rock stands, and no grass grows.
const CLEARED_MARGIN: f32 = 4.0;
const BARE_MARGIN: f32 = 1.0;
/// A larger map gets coarser squares.
const MOST_SQUARES: f32 = 2048.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Clearing {
    Wild,
    Cleared,
    Bare,
}

pub struct Clearings {
    origin: Vec2,
    square: f32,
    side: u32,
    squares: Vec<Clearing>,
}

impl Clearings {
    pub fn new(terrain: &Terrain) -> Self {
        let square = (terrain.size() / MOST_SQUARES).max(1.0);
        let side = (terrain.size() / square).ceil() as u32;
        Self {
            origin: terrain.origin,
            square,
            side,
            squares: vec![Clearing::Wild; (side * side) as usize],
        }
    }

    pub fn clear(&mut self, patch: &Patch) {
        let first = self.locate(patch.min - CLEARED_MARGIN);
        let last = self.locate(patch.max + CLEARED_MARGIN);
        for square in
            (first.x..=last.x).flat_map(|x| (first.y..=last.y).map(move |z| UVec2::new(x, z)))
        {
            let clearing =
                match patch.distance(self.origin + (square.as_vec2() + 0.5) * self.square) {
                    ..BARE_MARGIN => Clearing::Bare,
                    ..CLEARED_MARGIN => Clearing::Cleared,
                    _ => Clearing::Wild,
                };
            let index = self.index(square);
            self.squares[index] = self.squares[index].max(clearing);
        }
    }

    pub fn at(&self, point: Vec2) -> Clearing {
        self.squares[self.index(self.locate(point))]
    }

    fn locate(&self, point: Vec2) -> UVec2 {
        ((point - self.origin) / self.square).as_uvec2().min(UVec2::splat(self.side - 1))
    }

    fn index(&self, square: UVec2) -> usize {
        (square.x * self.side + square.y) as usize
    }
}
