//! The props that never move, by where they stand.

use std::ops::Range;

use glam::Vec3Swizzles;

use super::{Hull, Sight};
use crate::render::{Placed, Reach};

const CELL_SIZE: f32 = 32.0;
/// Cells are gathered into square blocks of this many a side, which a view mostly drops whole.
const BLOCK_CELLS: i32 = 4;

#[derive(Clone, Copy)]
pub struct Prop {
    pub placed: Placed,
    pub hull: Hull,
}

/// A cell of props, or a block of cells.
pub(super) struct Node {
    pub hull: Hull,
    /// Nothing in it is drawn from further than this.
    reach: Reach,
    pub children: Range<usize>,
}

#[derive(Default)]
pub struct Grid {
    pub(super) blocks: Vec<Node>,
    pub(super) cells: Vec<Node>,
    pub(super) props: Vec<Prop>,
}

/// Props with the same key share a cell, and cells with the same first three fields a block. Grass
/// gets cells of its own, which distance then drops whole, and so does what would swell a cell.
type Key = (u32, bool, [i32; 2], [i32; 2]);

impl Grid {
    /// Each prop comes with the reach of its last level.
    pub fn new(props: impl Iterator<Item = (Prop, Reach)>) -> Self {
        let mut keyed: Vec<(Key, Prop, Reach)> =
            props.map(|(prop, reach)| (key(&prop, reach), prop, reach)).collect();
        keyed.sort_by_cached_key(|(key, ..)| *key);
        let cells = group(keyed.iter().map(|(key, prop, reach)| (*key, prop.hull, *reach)));
        let blocks =
            group(cells.iter().map(|(key, cell)| ((key.0, key.1, key.2), cell.hull, cell.reach)));
        Self {
            blocks: blocks.into_iter().map(|(_, block)| block).collect(),
            cells: cells.into_iter().map(|(_, cell)| cell).collect(),
            props: keyed.into_iter().map(|(_, prop, _)| prop).collect(),
        }
    }

    /// The props of every cell that may be in view, and whose hull `is_wanted`.
    pub fn candidates<'a>(
        &'a self,
        sight: &'a Sight,
        is_wanted: &'a impl Fn(Hull) -> bool,
    ) -> impl Iterator<Item = &'a Prop> {
        let is_seen = move |node: &&Node| node.is_in(sight) && is_wanted(node.hull);
        let cells =
            self.blocks.iter().filter(is_seen).flat_map(|it| &self.cells[it.children.clone()]);
        cells.filter(is_seen).flat_map(|cell| &self.props[cell.children.clone()])
    }
}

impl Node {
    pub fn is_in(&self, sight: &Sight) -> bool {
        let bounds = self.hull.bounds;
        sight.apparent_distance(bounds) < self.reach.at(sight.detail) && sight.sees(bounds)
    }
}

fn key(prop: &Prop, reach: Reach) -> Key {
    let cell = (prop.hull.bounds.center().xz() / CELL_SIZE).floor().as_ivec2().to_array();
    let is_large = prop.hull.radius > CELL_SIZE / 2.0;
    (reach.at(1.0).to_bits(), is_large, cell.map(|it| it.div_euclid(BLOCK_CELLS)), cell)
}

/// A node for each run of children with the same key.
fn group<K: PartialEq>(children: impl Iterator<Item = (K, Hull, Reach)>) -> Vec<(K, Node)> {
    let mut nodes: Vec<(K, Node)> = Vec::new();
    for (index, (key, hull, reach)) in children.enumerate() {
        match nodes.last_mut().filter(|(last, _)| *last == key) {
            Some((_, node)) => (node.hull, node.children.end) = (node.hull.union(hull), index + 1),
            None => nodes.push((key, Node { hull, reach, children: index..index + 1 })),
        }
    }
    nodes
}
