//! The triangles with which a mesh occludes others. They are its own largest, and sway in the same
//! wind, so they never hide more than the mesh does.

use glam::{Vec3, Vec4, Vec4Swizzles};

use crate::render::MeshVertex;

const MAX_OCCLUDERS_PER_CLUSTER: usize = 384;

#[derive(Clone, Copy)]
pub struct OccluderTriangle {
    /// XYZ is a vertex's position, and W is its sway.
    pub vertices: [Vec4; 3],
    pub normal: Vec3,
    /// The area is in square metres.
    pub area: f32,
}

impl OccluderTriangle {
    /// Returns the largest of `triangles`, in decreasing order of area.
    pub fn largest_of(vertices: &[MeshVertex], triangles: &[[u32; 3]]) -> Vec<Self> {
        let occluder = |triangle: &[u32; 3]| {
            let corners = triangle.map(|index| vertices[index as usize].position_and_sway());
            let normal = (corners[1] - corners[0]).xyz().cross((corners[2] - corners[0]).xyz());
            Self { vertices: corners, normal, area: normal.length() / 2.0 }
        };
        let stays = |triangle: &&[u32; 3]| !vertices[triangle[0] as usize].sinks();
        let mut occluders: Vec<Self> = triangles.iter().filter(stays).map(occluder).collect();
        occluders.sort_unstable_by(|a, b| b.area.total_cmp(&a.area));
        occluders.truncate(MAX_OCCLUDERS_PER_CLUSTER);
        occluders
    }
}
