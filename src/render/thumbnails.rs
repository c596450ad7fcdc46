//! The small pictures of models that the UI shows, such as icons. Each is an orthographic view in which
//! X is right, Y is up, and Z points at the viewer.

use std::ops::Range;

use glam::Vec2;

use super::{MeshInstance, Size};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ThumbnailCamera {
    pub size: Size,
    /// This point is in the middle of the picture.
    pub center: Vec2,
    pub pixels_per_metre: f32,
    /// The picture changes in every frame. It is kept apart from those that seldom do.
    pub is_animated: bool,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Thumbnails {
    pub(super) views: Vec<(ThumbnailCamera, Range<usize>)>,
    pub(super) instances: Vec<MeshInstance>,
}

impl Thumbnails {
    pub fn clear(&mut self) {
        self.views.clear();
        self.instances.clear();
    }

    /// Returns the texture to paint the picture with, in this frame.
    pub fn add(
        &mut self,
        camera: ThumbnailCamera,
        instances: impl IntoIterator<Item = MeshInstance>,
    ) -> egui::TextureId {
        let first = self.instances.len();
        self.instances.extend(instances);
        self.views.push((camera, first..self.instances.len()));
        egui::TextureId::User(self.views.len() as u64 - 1)
    }
}
