//! The triangles with which a mesh hides things. They are its own largest, moved by the same wind,
//! so they never hide more than it does.

use glam::{Affine3A, Mat4, Vec2, Vec3, Vec4, Vec4Swizzles};

use super::coverage::Polygon;
use crate::render::vertex::{Vertex, wind};

/// Metres. What is nearer is cut off, well clear of the view's own near plane.
const NEAREST: f32 = 0.05;
const MOST_A_CLUSTER: usize = 384;

#[derive(Clone, Copy)]
pub struct Occluder {
    /// Each with its sway.
    corners: [Vec4; 3],
    normal: Vec3,
    /// In square metres.
    pub area: f32,
}

impl Occluder {
    /// The largest first.
    pub fn of(vertices: &[Vertex], triangles: &[[u32; 3]]) -> Vec<Self> {
        let occluder = |triangle: &[u32; 3]| {
            let corners = triangle.map(|index| vertices[index as usize].place_and_sway());
            let normal = (corners[1] - corners[0]).xyz().cross((corners[2] - corners[0]).xyz());
            Self { corners, normal, area: normal.length() / 2.0 }
        };
        let mut all: Vec<Self> = triangles.iter().map(occluder).collect();
        all.sort_unstable_by(|a, b| b.area.total_cmp(&a.area));
        all.truncate(MOST_A_CLUSTER);
        all
    }
}

/// Puts one instance's occluders on the screen.
pub(super) struct Projector {
    world_from_mesh: Affine3A,
    /// To pixels times depth, with the depth in W.
    screen_from_mesh: Mat4,
    screen_from_eye: Mat4,
    /// In the mesh's space.
    eye: Vec3,
    seconds: f32,
}

impl Projector {
    pub fn new(world_from_mesh: Affine3A, eye: Vec3, screen_from_eye: Mat4, seconds: f32) -> Self {
        let eye_from_mesh = Affine3A::from_translation(-eye) * world_from_mesh;
        let screen_from_mesh = screen_from_eye * eye_from_mesh;
        let eye = eye_from_mesh.inverse().translation.into();
        Self { world_from_mesh, screen_from_mesh, screen_from_eye, eye, seconds }
    }

    /// With its greatest depth, unless it faces away.
    pub fn project(&self, occluder: &Occluder) -> Option<(Polygon, f32)> {
        let faces_eye = occluder.normal.dot(self.eye - occluder.corners[0].xyz()) > 0.0;
        faces_eye.then(|| clipped(occluder.corners.map(|corner| self.place(corner))))
    }

    fn place(&self, corner: Vec4) -> Vec4 {
        let still = self.screen_from_mesh * corner.with_w(1.0);
        if corner.w == 0.0 {
            return still;
        }
        let blown =
            wind(self.world_from_mesh.transform_point3(corner.xyz()), corner.y, self.seconds);
        still + self.screen_from_eye * (blown * corner.w).extend(0.0)
    }
}

/// The part of a triangle that is in front of the eye, and its greatest depth.
pub(super) fn clipped(corners: [Vec4; 3]) -> (Polygon, f32) {
    let mut kept = [Vec2::ZERO; 4];
    let mut count = 0;
    let mut from = corners[2];
    let mut keep = |corner: Vec4| {
        kept[count] = corner.xy() / corner.w;
        count += 1;
    };
    for to in corners {
        if (from.w > NEAREST) != (to.w > NEAREST) {
            let (inside, outside) = if to.w > NEAREST { (to, from) } else { (from, to) };
            keep(inside.lerp(outside, (inside.w - NEAREST) / (inside.w - outside.w)));
        }
        if to.w > NEAREST {
            keep(to);
        }
        from = to;
    }
    (Polygon::new(&kept[..count]), corners[0].w.max(corners[1].w).max(corners[2].w))
}
