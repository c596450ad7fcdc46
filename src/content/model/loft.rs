//! A loft is a stack of rings with equal numbers of vertices, joined by faces and capped at both ends.

use glam::Vec3;

/// Vertices closer than this, in metres, are merged, as at the tip of a cone.
const WELD_DISTANCE: f32 = 1e-6;

#[derive(Clone, Debug)]
pub struct LoftedShape {
    pub rings: Vec<Vec<Vec3>>,
}

/// Returns a polygon's normal, scaled to twice its area.
pub fn area_vector(polygon: &[Vec3]) -> Vec3 {
    polygon.windows(2).map(|edge| (edge[0] - polygon[0]).cross(edge[1] - polygon[0])).sum()
}

impl LoftedShape {
    /// Returns triangles and quads that face outward, whichever way the rings were wound.
    pub fn polygons(&self) -> Vec<Vec<Vec3>> {
        let mut polygons = Vec::new();
        for pair in self.rings.windows(2) {
            let lower = &pair[0];
            let upper = &pair[1];
            for index in 0..lower.len() {
                let next = (index + 1) % lower.len();
                let quad = [lower[index], lower[next], upper[next], upper[index]];
                polygons.push(weld_vertices(&quad));
            }
        }
        if let [first, .., last] = self.rings.as_slice()
            && first != last
        {
            polygons.extend(cap(&first.iter().rev().copied().collect::<Vec<_>>()));
            polygons.extend(cap(last));
        }
        polygons.retain(|polygon| polygon.len() >= 3);
        // The signed volume is negative if the polygons face inward.
        let origin = self.rings[0][0];
        let volume: f32 =
            polygons.iter().map(|polygon| area_vector(polygon).dot(polygon[0] - origin)).sum();
        if volume < 0.0 {
            for polygon in &mut polygons {
                polygon.reverse();
            }
        }
        polygons
    }
}

/// Drops each vertex of a polygon that coincides with the next.
fn weld_vertices(vertices: &[Vec3]) -> Vec<Vec3> {
    let next = vertices.iter().cycle().skip(1);
    vertices
        .iter()
        .zip(next)
        .filter(|(a, b)| a.distance(**b) > WELD_DISTANCE)
        .map(|(a, _)| *a)
        .collect()
}

/// Triangulates a ring, which may be concave, and keeps its winding.
fn cap(ring: &[Vec3]) -> Vec<Vec<Vec3>> {
    let ring = weld_vertices(ring);
    let Some(normal) = area_vector(&ring).try_normalize() else { return Vec::new() };
    let (u, v) = normal.any_orthonormal_pair();
    let mut indices: Vec<usize> = Vec::new();
    let projected = ring.iter().map(|vertex| [vertex.dot(u), vertex.dot(v)]);
    earcut::Earcut::new().earcut(projected, &[], &mut indices);
    let triangle = |indices: &[usize]| {
        let mut triangle: Vec<Vec3> = indices.iter().map(|&index| ring[index]).collect();
        if area_vector(&triangle).dot(normal) < 0.0 {
            triangle.reverse();
        }
        triangle
    };
    indices.chunks(3).map(triangle).collect()
}
