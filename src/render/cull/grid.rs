//! A two-level spatial grid of the props that never move.

use std::ops::Range;

use glam::{Vec3, Vec3Swizzles};

use super::{BoundedInstance, BoundingVolume, Frustum};
use crate::base::Aabb;
use crate::render::LodRange;

const CELL_SIZE: f32 = 32.0;
/// A block has this many cells along each side. A view rejects most blocks whole.
const BLOCK_CELLS: i32 = 4;

/// A cell of props, or a block of cells.
pub struct CullGridNode {
    pub volume: BoundingVolume,
    /// The bounds of its props' positions, which need not lie inside their meshes.
    origins: Aabb,
    /// Nothing in the node is drawn from further than this.
    range: LodRange,
    pub children: Range<usize>,
}

#[derive(Default)]
pub struct CullGrid {
    pub blocks: Vec<CullGridNode>,
    pub cells: Vec<CullGridNode>,
    pub props: Vec<BoundedInstance>,
}

/// Cells with the same key share a block. Props of each range get their own nodes, so that distance
/// rejects grass whole. So do large props, which would swell a cell's bounds.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct CullBlockKey {
    /// The bits of the draw distance, which sort as the distance does.
    range: u32,
    is_large: bool,
    position: [i32; 2],
}

/// Props with the same key share a cell. The block comes first, so that its cells sort together.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct CullCellKey {
    block: CullBlockKey,
    position: [i32; 2],
}

impl CullGrid {
    /// Each prop comes with the range of its last LOD.
    pub fn new(props: impl Iterator<Item = (BoundedInstance, LodRange)>) -> Self {
        let mut keyed: Vec<(CullCellKey, BoundedInstance, LodRange)> =
            props.map(|(prop, range)| (cell_key(&prop, range), prop, range)).collect();
        keyed.sort_by_cached_key(|(key, ..)| *key);
        let cells = group_into_nodes(keyed.iter().map(|(key, prop, range)| {
            (*key, prop.volume, Aabb::from_points([prop.instance.position]), *range)
        }));
        let blocks = group_into_nodes(
            cells.iter().map(|(key, cell)| (key.block, cell.volume, cell.origins, cell.range)),
        );
        Self {
            blocks: blocks.into_iter().map(|(_, block)| block).collect(),
            cells: cells.into_iter().map(|(_, cell)| cell).collect(),
            props: keyed.into_iter().map(|(_, prop, _)| prop).collect(),
        }
    }

    /// Returns the props that stand exactly at `position`, each with its index.
    pub fn props_at(&self, position: Vec3) -> impl Iterator<Item = (usize, &BoundedInstance)> {
        let holds = move |node: &&CullGridNode| node.origins.distance(position) == 0.0;
        let cells =
            self.blocks.iter().filter(holds).flat_map(|block| &self.cells[block.children.clone()]);
        let props = cells.filter(holds).flat_map(|cell| cell.children.clone());
        props
            .map(|index| (index, &self.props[index]))
            .filter(move |(_, prop)| prop.instance.position == position)
    }

    /// Returns the props of every cell that may be visible, and whose bounds are wanted.
    pub fn candidates<'a>(
        &'a self,
        frustum: &'a Frustum,
        is_wanted: &'a impl Fn(Aabb) -> bool,
    ) -> impl Iterator<Item = &'a BoundedInstance> {
        let is_visible =
            move |node: &&CullGridNode| node.is_visible(frustum) && is_wanted(node.volume.bounds);
        let cells = self
            .blocks
            .iter()
            .filter(is_visible)
            .flat_map(|block| &self.cells[block.children.clone()]);
        cells.filter(is_visible).flat_map(|cell| &self.props[cell.children.clone()])
    }
}

impl CullGridNode {
    pub fn is_visible(&self, frustum: &Frustum) -> bool {
        let bounds = self.volume.bounds;
        frustum.apparent_distance(bounds) < self.range.max_distance(frustum.detail)
            && frustum.intersects(bounds)
    }
}

fn cell_key(prop: &BoundedInstance, range: LodRange) -> CullCellKey {
    let position = (prop.volume.bounds.center().xz() / CELL_SIZE).floor().as_ivec2().to_array();
    let block = CullBlockKey {
        range: range.max_distance(1.0).to_bits(),
        is_large: prop.volume.radius > CELL_SIZE / 2.0,
        position: position.map(|cell| cell.div_euclid(BLOCK_CELLS)),
    };
    CullCellKey { block, position }
}

/// Makes a node for each run of children with the same key.
fn group_into_nodes<K: PartialEq>(
    children: impl Iterator<Item = (K, BoundingVolume, Aabb, LodRange)>,
) -> Vec<(K, CullGridNode)> {
    let mut nodes: Vec<(K, CullGridNode)> = Vec::new();
    for (index, (key, volume, origins, range)) in children.enumerate() {
        match nodes.last_mut() {
            Some((last_key, node)) if *last_key == key => {
                node.volume = node.volume.union(volume);
                node.origins = node.origins.union(origins);
                node.children.end = index + 1;
            }
            _ => nodes
                .push((key, CullGridNode { volume, origins, range, children: index..index + 1 })),
        }
    }
    nodes
}
