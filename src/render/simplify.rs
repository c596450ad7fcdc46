//! Generates LODs with meshopt, each with a known geometric error. One is drawn only where its
//! error is under a pixel, so nothing pops and all tiers agree.

use std::collections::HashMap;

use glam::{Vec3, Vec4Swizzles};
use meshopt::{SimplifyOptions, VertexDataAdapter};

use super::vertex::ShadingModelSet;
use super::{MeshGeometry, MeshVertex, ShadingModel};
use crate::base::Aabb;

const MIN_TRIANGLES: usize = 12;
/// The errors that are tried, as fractions of the mesh's radius.
const TARGET_ERRORS: [f32; 7] = [0.002, 0.005, 0.01, 0.02, 0.04, 0.08, 0.16];
/// A LOD is worth its memory and its draws with at most this fraction of the last one's triangles.
const MAX_TRIANGLE_RATIO: f32 = 0.75;
/// A LOD must keep this fraction of each surface's area. Each stone of a wall is small, but the
/// wall is cover. The lettering on a sign is thin, but it can be read.
const MIN_AREA_RATIO: f32 = 0.7;
/// A LOD may always lose this many times its error squared, which is a few pixels.
const NEGLIGIBLE_AREA: f32 = 24.0;

pub struct SimplifiedMesh {
    /// The error is in the mesh's own units.
    pub error: f32,
    pub geometry: MeshGeometry,
}

/// A mesh in which vertices that differ only in normal and shade are merged, so that their edges
/// can collapse.
struct WeldedMesh<'a> {
    source: &'a MeshGeometry,
    positions: Vec<Vec3>,
    /// The source vertices that were merged into each position.
    wedges: Vec<Vec<u32>>,
    /// Each position's index into `surfaces`.
    surface_indices: Vec<usize>,
    /// One sample vertex for each distinct colour, shading model and gloss.
    surfaces: Vec<MeshVertex>,
}

/// Returns LODs from the finest to the coarsest.
pub fn generate_lods(source: &MeshGeometry) -> Vec<SimplifiedMesh> {
    // Ground meets the terrain at so low an angle that the least error moves their edge a long way.
    let is_ground = ShadingModelSet::of(source.vertices.iter()).contains(ShadingModel::Ground);
    if is_ground || source.indices.len() <= 3 * MIN_TRIANGLES {
        return Vec::new();
    }
    let (welded, mut indices) = WeldedMesh::new(source);
    let Ok(positions) =
        VertexDataAdapter::new(bytemuck::cast_slice(&welded.positions), size_of::<Vec3>(), 0)
    else {
        return Vec::new();
    };
    let radius = Aabb::from_points(welded.positions.iter().copied()).half_extents().length();
    let surfaces = welded.surface_areas(&indices);
    let options =
        SimplifyOptions::ErrorAbsolute | SimplifyOptions::LockBorder | SimplifyOptions::Prune;
    let mut lods = Vec::new();
    let mut error = 0.0;
    for relative_error in TARGET_ERRORS {
        let mut added = 0.0;
        let simpler = meshopt::simplify(
            &indices,
            &positions,
            0,
            radius * relative_error - error,
            options,
            Some(&mut added),
        );
        let is_fewer = simpler.len() as f32 <= indices.len() as f32 * MAX_TRIANGLE_RATIO;
        let negligible_area = NEGLIGIBLE_AREA * (error + added) * (error + added);
        let is_kept = |(area, original_area): (f32, &f32)| {
            area >= (original_area * MIN_AREA_RATIO).min(original_area - negligible_area)
        };
        if is_fewer && welded.surface_areas(&simpler).into_iter().zip(&surfaces).all(is_kept) {
            indices = simpler;
            error += added;
            lods.push(SimplifiedMesh { error, geometry: welded.unweld(&indices) });
        }
    }
    lods
}

impl<'a> WeldedMesh<'a> {
    /// Also returns the source's triangles as indices into `positions`.
    fn new(source: &'a MeshGeometry) -> (Self, Vec<u32>) {
        let mut welded = Self {
            source,
            positions: vec![],
            wedges: vec![],
            surface_indices: vec![],
            surfaces: vec![],
        };
        let mut known = HashMap::new();
        let mut remap = Vec::with_capacity(source.vertices.len());
        for (index, vertex) in (0u32..).zip(&source.vertices) {
            let position = vertex.position_and_sway().xyz();
            let surface = welded.surface_index(vertex);
            let uv = source.uvs.get(index as usize).map(|uv| uv.to_array().map(f32::to_bits));
            let found = *known
                .entry((position.to_array().map(f32::to_bits), uv, surface))
                .or_insert_with(|| {
                    welded.positions.push(position);
                    welded.surface_indices.push(surface);
                    welded.wedges.push(Vec::new());
                    welded.positions.len() - 1
                });
            welded.wedges[found].push(index);
            remap.push(found as u32);
        }
        (welded, source.indices.iter().map(|index| remap[*index as usize]).collect())
    }

    fn surface_index(&mut self, vertex: &MeshVertex) -> usize {
        if let Some(index) =
            self.surfaces.iter().position(|surface| surface.has_same_surface(vertex))
        {
            return index;
        }
        self.surfaces.push(*vertex);
        self.surfaces.len() - 1
    }

    /// The normal's length is twice the triangle's area.
    fn normal(&self, triangle: &[u32]) -> Vec3 {
        let [a, b, c] = [0, 1, 2].map(|corner| self.positions[triangle[corner] as usize]);
        (b - a).cross(c - a)
    }

    /// Returns the total area of each surface.
    fn surface_areas(&self, indices: &[u32]) -> Vec<f32> {
        let mut areas = vec![0.0; self.surfaces.len()];
        for triangle in indices.chunks(3) {
            areas[self.surface_indices[triangle[0] as usize]] +=
                self.normal(triangle).length() / 2.0;
        }
        areas
    }

    /// Rebuilds full vertices. One on a smooth surface stays as it was. One on a hard edge takes
    /// the normal and the colour of the adjoining source face that is best aligned with the new
    /// triangle.
    fn unweld(&self, indices: &[u32]) -> MeshGeometry {
        let mut geometry = MeshGeometry::default();
        let mut emitted = HashMap::new();
        let vertices = &self.source.vertices;
        for triangle in indices.chunks(3) {
            let normal = self.normal(triangle);
            let alignment = |wedge: u32| vertices[wedge as usize].normal().dot(normal);
            let closer = |a: u32, b: u32| if alignment(b) > alignment(a) { b } else { a };
            let wedges = [0, 1, 2].map(|corner| &self.wedges[triangle[corner] as usize]);
            let closest = wedges.map(|wedges| wedges.iter().copied().fold(wedges[0], closer));
            let face = closest.into_iter().fold(closest[0], closer);
            for (own, wedges) in closest.into_iter().zip(wedges) {
                let template = &vertices[if wedges.len() == 1 { own } else { face } as usize];
                let vertex = vertices[own as usize].with_normal_and_color_of(template);
                let key: (u32, [u32; 6]) = (own, bytemuck::cast(vertex));
                geometry.indices.push(*emitted.entry(key).or_insert_with(|| {
                    geometry.vertices.push(vertex);
                    geometry.uvs.extend(self.source.uvs.get(own as usize));
                    geometry.joint_weights.extend(self.source.joint_weights.get(own as usize));
                    geometry.vertices.len() as u32 - 1
                }));
            }
        }
        geometry
    }
}

#[cfg(test)]
mod tests {
    use std::f32::consts::TAU;

    use super::*;
    use crate::base::Srgb;

    /// Two cones of 64 flat sides each, base to base.
    fn add_spindle(geometry: &mut MeshGeometry, center: Vec3, radius: f32, color: u8) {
        let rim = |side: u32| {
            let angle = (side % 64) as f32 * TAU / 64.0;
            center + Vec3::new(angle.cos(), 0.0, -angle.sin()) * radius
        };
        for (side, up) in (0..64).flat_map(|side| [(side, 1.0), (side, -1.0)]) {
            let tip = center + Vec3::Y * up * radius;
            let [a, b] = [rim(side), rim(side + 1)];
            let corners = if up > 0.0 { [a, b, tip] } else { [b, a, tip] };
            let normal = (corners[1] - corners[0]).cross(tip - corners[0]).normalize();
            let template = MeshVertex::new(normal, Srgb([color; 3]), ShadingModel::Matte, 0.0);
            geometry.push_polygon(corners.map(|position| template.at(position, 1.0, 0.0)));
        }
    }

    #[test]
    fn each_copy_has_fewer_triangles_and_strays_no_more_than_a_few_times_what_it_says() {
        let mut spindle = MeshGeometry::default();
        add_spindle(&mut spindle, Vec3::ZERO, 1.0, 200);
        let lods = generate_lods(&spindle);
        let mut triangles = 128;
        assert!(lods.len() >= 3);
        for SimplifiedMesh { error, geometry } in lods {
            assert!(geometry.indices.len() / 3 < triangles);
            triangles = geometry.indices.len() / 3;
            // The rim's chords sag by this much, if they are equal.
            let sag = 1.0 - (TAU / triangles as f32).cos();
            assert!(sag < 4.0 * error, "{triangles} triangles: {sag} against {error}");
        }
    }

    #[test]
    fn a_wall_of_small_stones_keeps_them_though_each_is_smaller_than_the_error() {
        let mut wall = MeshGeometry::default();
        for index in 0..100 {
            add_spindle(&mut wall, Vec3::X * index as f32 * 0.2, 0.1, 200);
        }
        let original_area = WeldedMesh::new(&wall).0.surface_areas(&WeldedMesh::new(&wall).1)[0];
        for SimplifiedMesh { error, geometry } in generate_lods(&wall) {
            let (welded, indices) = WeldedMesh::new(&geometry);
            let area: f32 = welded.surface_areas(&indices).iter().sum();
            assert!(area > 0.5 * original_area, "{area} of {original_area} at {error}");
        }
    }
}
