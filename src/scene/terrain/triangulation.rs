//! A chunk of terrain as triangles, at each level of detail.
//!
//! Every level keeps all the nodes along the chunk's border. Neighbours therefore share their
//! edges exactly, whatever their levels, and no crack can open.

use glam::{UVec2, Vec3, Vec3Swizzles};

use crate::content::map::Terrain;

pub const CHUNK_CELLS: u32 = 32;

/// Wound anticlockwise from above. Each of the level's squares is `span` cells wide.
pub fn triangulate(terrain: &Terrain, corner: UVec2, span: u32) -> Vec<[Vec3; 3]> {
    let node = |it: UVec2| terrain.node(corner + it);
    let steps = || (0..CHUNK_CELLS).step_by(span as usize);
    let mut facets = Vec::new();
    for square in steps().flat_map(|x| steps().map(move |z| UVec2::new(x, z))) {
        match outline(square, span).as_slice() {
            &[near, south, far, east] => {
                facets.extend([[near, south, east], [south, far, east]].map(|it| it.map(node)))
            }
            outline => {
                let sides = outline.iter().zip(outline.iter().cycle().skip(1));
                facets.extend(sides.map(|(&from, &to)| [square + span / 2, from, to].map(node)));
            }
        }
    }
    // A chunk that hangs over the map's edge has facets with no area there.
    facets.retain(|[a, b, c]| (*b - *a).xz().perp_dot((*c - *a).xz()) != 0.0);
    facets
}

/// A square's corners, and the nodes between them where it lies on the chunk's border.
fn outline(square: UVec2, span: u32) -> Vec<UVec2> {
    let sides: [fn(u32, u32) -> [u32; 2]; 4] = [
        |at, _| [0, at],
        |at, span| [at, span],
        |at, span| [span, span - at],
        |at, span| [span - at, 0],
    ];
    let nodes = sides
        .into_iter()
        .flat_map(|side| (0..span).map(move |at| (at, square + UVec2::from(side(at, span)))));
    let is_on_border = |node: UVec2| node.min_element() == 0 || node.max_element() == CHUNK_CELLS;
    nodes.filter(|&(at, node)| at == 0 || is_on_border(node)).map(|(_, node)| node).collect()
}

/// The furthest that `facets` stray from the true ground, in metres.
pub fn max_error(terrain: &Terrain, facets: &[[Vec3; 3]]) -> f32 {
    let probes = facets
        .iter()
        .flat_map(|&[a, b, c]| [(a + b) / 2.0, (b + c) / 2.0, (c + a) / 2.0, (a + b + c) / 3.0]);
    probes.map(|probe| (probe.y - terrain.height(probe.xz())).abs()).fold(0.0, f32::max)
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;
    use crate::content::Content;

    #[test]
    fn every_level_covers_its_chunk_with_no_hole_and_has_the_same_border() {
        let terrain = Terrain::generate(Content::shared().map("island").unwrap(), 0);
        let open_edges = |span| {
            let facets = triangulate(&terrain, UVec2::splat(4 * CHUNK_CELLS), span);
            assert!(facets.iter().all(|[a, b, c]| (*b - *a).cross(*c - *a).y > 0.0));
            let corners =
                facets.iter().map(|facet| facet.map(|it| it.to_array().map(f32::to_bits)));
            let edges: HashSet<_> =
                corners.flat_map(|[a, b, c]| [(a, b), (b, c), (c, a)]).collect();
            edges.iter().copied().filter(|&(a, b)| !edges.contains(&(b, a))).collect::<HashSet<_>>()
        };
        assert_eq!(open_edges(1).len(), 4 * CHUNK_CELLS as usize);
        assert!([2, 4].into_iter().all(|span| open_edges(span) == open_edges(1)));
    }
}
