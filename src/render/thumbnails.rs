//! The small pictures of models that the UI shows, such as icons. Each is an orthographic view in which
//! X is right, Y is up, and Z points at the viewer.

use std::ops::Range;

use glam::{Affine3A, Vec2};

use super::{MeshInstance, Size, SkinPose};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ThumbnailCamera {
    pub size: Size,
    /// This point is in the middle of the picture.
    pub center: Vec2,
    pub pixels_per_metre: f32,
    /// The picture changes in every frame. It is kept apart from those that seldom do.
    pub is_animated: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct ThumbnailView {
    pub camera: ThumbnailCamera,
    instances: Range<usize>,
    joints: Range<usize>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Thumbnails {
    pub(super) views: Vec<ThumbnailView>,
    instances: Vec<MeshInstance>,
    joints: Vec<Affine3A>,
}

impl Thumbnails {
    pub fn clear(&mut self) {
        self.views.clear();
        self.instances.clear();
        self.joints.clear();
    }

    /// Returns the texture to paint the picture with, in this frame. Its skinned meshes take `pose`.
    pub fn add(
        &mut self,
        camera: ThumbnailCamera,
        instances: impl IntoIterator<Item = MeshInstance>,
        pose: Option<SkinPose>,
    ) -> egui::TextureId {
        self.push(camera, instances, pose.iter().flat_map(SkinPose::relative_joints));
        egui::TextureId::User(self.views.len() as u64 - 1)
    }

    /// Adds a copy of one of the views of `other`.
    pub(super) fn copy_view(&mut self, other: &Self, view: &ThumbnailView) {
        let (instances, joints) = other.contents(view);
        self.push(view.camera, instances.iter().copied(), joints.iter().copied());
    }

    pub(super) fn contents(&self, view: &ThumbnailView) -> (&[MeshInstance], &[Affine3A]) {
        (&self.instances[view.instances.clone()], &self.joints[view.joints.clone()])
    }

    fn push(
        &mut self,
        camera: ThumbnailCamera,
        instances: impl IntoIterator<Item = MeshInstance>,
        joints: impl Iterator<Item = Affine3A>,
    ) {
        let (first_instance, first_joint) = (self.instances.len(), self.joints.len());
        self.instances.extend(instances);
        self.joints.extend(joints);
        self.views.push(ThumbnailView {
            camera,
            instances: first_instance..self.instances.len(),
            joints: first_joint..self.joints.len(),
        });
    }
}
