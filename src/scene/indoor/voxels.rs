//! A building's faces, as the links that they cut between the voxels of a grid.

use glam::{Affine3A, UVec3, Vec2, Vec3};

use crate::base::AlphaMode;
use crate::content::model::{Model, ModelFace, PartLod};

/// Grid lines are this far off the voxels' centres, so that none runs exactly along a seam.
const LINE_OFFSET: Vec2 = Vec2::new(0.013, 0.007);

/// Positions are in voxels, whose centres are at whole numbers.
pub struct VoxelWalls {
    pub size: UVec3,
    /// A bit is set for each axis along which a face lies between a voxel and the next.
    pub cuts: Vec<u8>,
    /// The voxel is inside a solid, or right behind a thin one.
    pub buried: Vec<bool>,
    /// The height of the highest face over each column, even above the grid.
    pub roofs: Vec<f32>,
    /// The solids that a line going down enters just above each voxel, less those that it leaves.
    entries: Vec<i16>,
}

impl VoxelWalls {
    /// Each transform takes its model into the grid.
    pub fn new<'a>(size: UVec3, models: impl Iterator<Item = (&'a Model, Affine3A)>) -> Self {
        let count = size.element_product() as usize;
        let mut walls = Self {
            size,
            cuts: vec![0; count],
            buried: vec![false; count],
            roofs: vec![f32::MIN; (size.x * size.z) as usize],
            entries: vec![0; count],
        };
        for (model, transform) in models {
            for face in model.faces.iter().filter(|face| stops_light(face)) {
                let corner =
                    |index: usize| transform.transform_point3(face.vertices[index].position);
                for last in 2..face.vertices.len() {
                    walls.add_triangle([corner(0), corner(last - 1), corner(last)]);
                }
            }
        }
        walls.bury_solids();
        walls
    }

    /// Returns how far apart neighbours along each axis lie in the lists.
    pub fn strides(&self) -> [usize; 3] {
        [1, (self.size.x * self.size.z) as usize, self.size.x as usize]
    }

    fn add_triangle(&mut self, corners: [Vec3; 3]) {
        let normal = (corners[1] - corners[0]).cross(corners[2] - corners[0]);
        for axis in (0..3).filter(|axis| normal[*axis].abs() > 1e-4) {
            let (u, v) = ((axis + 1) % 3, (axis + 2) % 3);
            let [a, b, c] = corners.map(|corner| Vec2::new(corner[u], corner[v]) - LINE_OFFSET);
            let last = Vec2::new(self.size[u] as f32, self.size[v] as f32) - 1.0;
            let from = a.min(b).min(c).ceil().max(Vec2::ZERO).as_ivec2();
            let to = a.max(b).max(c).floor().min(last).as_ivec2();
            for (i, j) in (from.y..=to.y).flat_map(|j| (from.x..=to.x).map(move |i| (i, j))) {
                let point = Vec2::new(i as f32, j as f32);
                let areas = [(b, c), (c, a), (a, b)].map(|(p, q)| (p - point).perp_dot(q - point));
                let weights = Vec3::from(areas) / normal[axis];
                if weights.min_element() >= 0.0 {
                    let line = i as usize * self.strides()[u] + j as usize * self.strides()[v];
                    let at = weights.dot(corners.map(|corner| corner[axis]).into());
                    self.add_crossing(axis, line, at, normal[axis] > 0.0);
                }
            }
        }
    }

    /// `line` is the index of the line's first voxel.
    fn add_crossing(&mut self, axis: usize, line: usize, at: f32, faces_forward: bool) {
        let (stride, last) = (self.strides()[axis], self.size[axis] as usize - 1);
        if axis == 1 {
            self.roofs[line] = self.roofs[line].max(at);
        }
        if at < 0.0 {
            return;
        }
        let before = line + (at as usize).min(last) * stride;
        if axis == 1 {
            self.entries[before] += if faces_forward { 1 } else { -1 };
        }
        if (at as usize) < last {
            self.cuts[before] |= 1 << axis;
            self.buried[if faces_forward { before } else { before + stride }] = true;
        }
    }

    fn bury_solids(&mut self) {
        let layer = self.strides()[1];
        for column in 0..layer {
            let mut depth = 0;
            for index in (column..self.buried.len()).step_by(layer).rev() {
                depth = (depth + self.entries[index]).max(0);
                self.buried[index] |= depth > 0;
            }
        }
    }
}

/// Trim stops nothing that the part under it does not.
fn stops_light(face: &ModelFace) -> bool {
    let is_glass =
        face.textured.as_ref().is_some_and(|it| it.material.alpha_mode == AlphaMode::Blend);
    matches!(face.lod, PartLod::Always | PartLod::Near) && !is_glass
}
