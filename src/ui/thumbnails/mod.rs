//! Icons and the character preview. Each is a view that the renderer draws, and the UI paints as a texture.

mod icons;
mod preview;

use std::cell::RefCell;

pub use icons::{ItemIconCache, ItemIconDesc};
pub use preview::CharacterPreview;

use crate::render::{MeshInstance, SkinPose, ThumbnailCamera, Thumbnails};
use crate::scene::ModelCatalog;

/// Collects the thumbnails of one frame.
pub struct ThumbnailPainter<'a> {
    catalog: &'a ModelCatalog,
    thumbnails: RefCell<Thumbnails>,
}

impl<'a> ThumbnailPainter<'a> {
    /// `thumbnails` is only given for its memory.
    pub fn new(catalog: &'a ModelCatalog, mut thumbnails: Thumbnails) -> Self {
        thumbnails.clear();
        Self { catalog, thumbnails: thumbnails.into() }
    }

    pub fn finish(self) -> Thumbnails {
        self.thumbnails.into_inner()
    }

    fn add(
        &self,
        camera: ThumbnailCamera,
        instances: impl IntoIterator<Item = MeshInstance>,
        pose: Option<SkinPose>,
    ) -> egui::TextureId {
        self.thumbnails.borrow_mut().add(camera, instances, pose)
    }
}

fn size_in_pixels(points: egui::Vec2, pixels_per_point: f32) -> [u32; 2] {
    <[f32; 2]>::from(points * pixels_per_point).map(|side| (side.round() as u32).max(1))
}
