//! Finds the mesh under a pixel, by casting a ray through what the view's own culling would draw.
//!
//! The wind and the holes in masked materials are ignored, and so is the viewmodel.

use glam::{Affine3A, Mat4, Vec2, Vec3, Vec4Swizzles};

use super::cull::Frustum;
use super::mesh_registry::{MeshRegistry, VisibleCluster};
use super::scene_culler::ViewportContents;
use super::{MeshInstance, MeshVertex, ScopeRendering, ViewportFrame};
use crate::base::{Aabb, JointWeights};

/// A view as it was last culled.
#[derive(Clone)]
pub struct CulledView {
    pub frustum: Frustum,
    pub clip_from_eye: Mat4,
    /// The fractions of the viewport's width and height that the view shows.
    pub coverage: Vec2,
}

#[derive(Default)]
pub struct CulledViews {
    pub main: Option<CulledView>,
    pub lens: Option<CulledView>,
}

/// A copy of the scene's vertex and index buffers.
pub struct PickingGeometry {
    pub vertices: Vec<MeshVertex>,
    pub joint_weights: Vec<JointWeights>,
    pub indices: Vec<u32>,
}

impl PickingGeometry {
    /// Returns where a vertex of `instance` is in the world. Only a skinned mesh has `joints`.
    fn place(&self, index: u32, instance: &MeshInstance, joints: Option<&[Affine3A]>) -> Vec3 {
        let point = self.vertices[index as usize].position_and_sway().xyz();
        instance.position
            + match joints {
                Some(joints) => self.joint_weights[index as usize].skin_point(point, joints),
                None => instance.rotation * (instance.scale * point),
            }
    }
}

#[derive(Clone, Copy)]
struct PickingRay {
    origin: Vec3,
    direction: Vec3,
}

impl CulledViews {
    /// `pixel` counts from the viewport's top left.
    fn under(&self, frame: &ViewportFrame, pixel: Vec2) -> Option<(&Frustum, PickingRay)> {
        let size = Vec2::from(frame.size.map(|side| side as f32));
        let offset = pixel - size / 2.0;
        let is_in_lens = matches!(frame.raised_scope(), Some(ScopeRendering::Dual(_)))
            && offset.length() < frame.lens_radius;
        let view = if is_in_lens { &self.lens } else { &self.main }.as_ref()?;
        let clip = offset * Vec2::new(2.0, -2.0) / (size * view.coverage);
        let direction = view.clip_from_eye.inverse().project_point3(clip.extend(1.0)).normalize();
        Some((&view.frustum, PickingRay { origin: view.frustum.eye, direction }))
    }

    /// Returns the nearest cluster under `pixel`, and its distance in metres.
    pub fn pick(
        &self,
        contents: ViewportContents,
        meshes: &MeshRegistry,
        geometry: &PickingGeometry,
        pixel: Vec2,
    ) -> Option<(VisibleCluster, f32)> {
        let frame = contents.frame;
        let (frustum, ray) = self.under(frame, pixel)?;
        let is_crossed = |bounds: Aabb| ray.crosses(bounds);
        let props = meshes.grid.candidates(frustum, &is_crossed);
        let props = props.filter(|prop| !frame.hidden_props.contains(prop));
        let batched = frame.static_batches.iter().flat_map(|it| it.bounded_instances(meshes));
        let instances =
            props.chain(batched).copied().chain(contents.visible_entities(meshes, |_| true));
        let mut nearest: Option<(VisibleCluster, f32)> = None;
        for bounded in instances.filter(|bounded| is_crossed(bounded.volume.bounds)) {
            for visible in meshes.visible_clusters(&bounded, frustum) {
                let cluster = &meshes.clusters[visible.cluster.0];
                let range = cluster.indices.start as usize..cluster.indices.end as usize;
                let joints = cluster.is_skinned.then(|| contents.joints_of(&visible.instance));
                let place = |index: u32| geometry.place(index, &visible.instance, joints);
                let (triangles, _) = geometry.indices[range].as_chunks::<3>();
                let hits = triangles.iter().filter_map(|triangle| ray.hit(triangle.map(place)));
                if let Some(distance) = hits.reduce(f32::min)
                    && nearest.is_none_or(|(_, nearest)| distance < nearest)
                {
                    nearest = Some((visible, distance));
                }
            }
        }
        nearest
    }
}

impl PickingRay {
    fn crosses(self, bounds: Aabb) -> bool {
        let [a, b] = [bounds.min, bounds.max].map(|corner| (corner - self.origin) / self.direction);
        a.min(b).max_element().max(0.0) <= a.max(b).min_element()
    }

    /// This is the Möller-Trumbore test. It misses back faces, as the rasteriser does.
    fn hit(self, [a, b, c]: [Vec3; 3]) -> Option<f32> {
        let (first_edge, second_edge, from_corner) = (b - a, c - a, self.origin - a);
        let across = self.direction.cross(second_edge);
        let determinant = first_edge.dot(across);
        let along = from_corner.cross(first_edge);
        let [u, v, distance] =
            [from_corner.dot(across), self.direction.dot(along), second_edge.dot(along)]
                .map(|scaled| scaled / determinant);
        (determinant > 0.0 && u >= 0.0 && v >= 0.0 && u + v <= 1.0 && distance > 0.0)
            .then_some(distance)
    }
}
