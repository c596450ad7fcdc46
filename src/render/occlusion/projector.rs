//! Projects occluders to the screen, and clips them at the eye.

use glam::{Affine3A, Mat4, Vec2, Vec3, Vec4, Vec4Swizzles};

use super::coverage::RasterPolygon;
use crate::render::cull::OccluderTriangle;
use crate::render::vertex::WindSway;

/// Occluders are clipped at this depth in metres, well clear of the view's own near plane.
const CLIP_DEPTH: f32 = 0.05;

/// Projects the occluders of one instance.
pub(super) struct OccluderProjector {
    world_from_mesh: Affine3A,
    /// This maps to pixels times depth, with the depth in W.
    screen_from_mesh: Mat4,
    screen_from_eye: Mat4,
    /// The eye's position in mesh space.
    eye: Vec3,
    sway: WindSway,
}

impl OccluderProjector {
    pub fn new(
        world_from_mesh: Affine3A,
        eye: Vec3,
        screen_from_eye: Mat4,
        sway: WindSway,
    ) -> Self {
        let eye_from_mesh = Affine3A::from_translation(-eye) * world_from_mesh;
        let screen_from_mesh = screen_from_eye * eye_from_mesh;
        let eye = eye_from_mesh.inverse().translation.into();
        Self { world_from_mesh, screen_from_mesh, screen_from_eye, eye, sway }
    }

    /// Returns the occluder's polygon and its furthest depth, or `None` if it faces away.
    pub fn project(&self, occluder: &OccluderTriangle) -> Option<(RasterPolygon, f32)> {
        let faces_eye = occluder.normal.dot(self.eye - occluder.vertices[0].xyz()) > 0.0;
        faces_eye
            .then(|| clip_triangle(occluder.vertices.map(|vertex| self.project_vertex(vertex))))
    }

    fn project_vertex(&self, vertex: Vec4) -> Vec4 {
        let still = self.screen_from_mesh * vertex.with_w(1.0);
        if vertex.w == 0.0 {
            return still;
        }
        let wind = self.sway.offset(self.world_from_mesh.transform_point3(vertex.xyz()), vertex.y);
        still + self.screen_from_eye * (wind * vertex.w).extend(0.0)
    }
}

/// Returns the part of a triangle that is in front of the eye, and its furthest depth.
pub(super) fn clip_triangle(vertices: [Vec4; 3]) -> (RasterPolygon, f32) {
    let mut kept = [Vec2::ZERO; 4];
    let mut count = 0;
    let mut from = vertices[2];
    let mut keep = |vertex: Vec4| {
        kept[count] = vertex.xy() / vertex.w;
        count += 1;
    };
    for to in vertices {
        if (from.w > CLIP_DEPTH) != (to.w > CLIP_DEPTH) {
            let (inside, outside) = if to.w > CLIP_DEPTH { (to, from) } else { (from, to) };
            keep(inside.lerp(outside, (inside.w - CLIP_DEPTH) / (inside.w - outside.w)));
        }
        if to.w > CLIP_DEPTH {
            keep(to);
        }
        from = to;
    }
    (RasterPolygon::new(&kept[..count]), vertices[0].w.max(vertices[1].w).max(vertices[2].w))
}
