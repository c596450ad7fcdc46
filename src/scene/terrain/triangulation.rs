//! Triangulates a chunk of terrain at each LOD.
//!
//! Every LOD keeps all the nodes along the chunk's border. Neighbours therefore share their edges
//! exactly, whatever their LODs, and no crack can open.

use glam::{UVec2, Vec3, Vec3Swizzles};

use crate::content::map::Terrain;

pub const CHUNK_CELLS: u32 = 32;

/// The triangles are wound anticlockwise from above. Each of the LOD's quads is `span` cells wide.
pub fn triangulate(terrain: &Terrain, corner: UVec2, span: u32) -> Vec<[Vec3; 3]> {
    let node = |offset: UVec2| terrain.node(corner + offset);
    let steps = || (0..CHUNK_CELLS).step_by(span as usize);
    let mut triangles = Vec::new();
    for quad in steps().flat_map(|x| steps().map(move |z| UVec2::new(x, z))) {
        match outline(quad, span).as_slice() {
            &[near, south, far, east] => triangles.extend(
                [[near, south, east], [south, far, east]].map(|triangle| triangle.map(node)),
            ),
            outline => {
                let sides = outline.iter().zip(outline.iter().cycle().skip(1));
                triangles.extend(sides.map(|(&from, &to)| [quad + span / 2, from, to].map(node)));
            }
        }
    }
    // A chunk that hangs over the map's edge has degenerate triangles there.
    triangles.retain(|[a, b, c]| (*b - *a).xz().perp_dot((*c - *a).xz()) != 0.0);
    triangles
}

/// Returns a quad's corners, and the nodes between them where it lies on the chunk's border.
fn outline(quad: UVec2, span: u32) -> Vec<UVec2> {
    let mut nodes = Vec::new();
    for side in 0..4 {
        for step in 0..span {
            let offset = match side {
                0 => UVec2::new(0, step),
                1 => UVec2::new(step, span),
                2 => UVec2::new(span, span - step),
                _ => UVec2::new(span - step, 0),
            };
            let node = quad + offset;
            let is_on_border = node.min_element() == 0 || node.max_element() == CHUNK_CELLS;
            if step == 0 || is_on_border {
                nodes.push(node);
            }
        }
    }
    nodes
}

/// Returns the greatest height error of `triangles` against the true ground, in metres.
pub fn max_error(terrain: &Terrain, triangles: &[[Vec3; 3]]) -> f32 {
    let probes = triangles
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
            let triangles = triangulate(&terrain, UVec2::splat(4 * CHUNK_CELLS), span);
            assert!(triangles.iter().all(|[a, b, c]| (*b - *a).cross(*c - *a).y > 0.0));
            let vertices = triangles
                .iter()
                .map(|triangle| triangle.map(|vertex| vertex.to_array().map(f32::to_bits)));
            let edges: HashSet<_> =
                vertices.flat_map(|[a, b, c]| [(a, b), (b, c), (c, a)]).collect();
            edges.iter().copied().filter(|&(a, b)| !edges.contains(&(b, a))).collect::<HashSet<_>>()
        };
        assert_eq!(open_edges(1).len(), 4 * CHUNK_CELLS as usize);
        assert!([2, 4].into_iter().all(|span| open_edges(span) == open_edges(1)));
    }
}
