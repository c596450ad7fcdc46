//! How a textured surface looks. Imported models have these, and the renderer draws them.

use std::sync::Arc;

use glam::Vec3;
use image::RgbaImage;

#[derive(Clone, Debug, Default)]
pub struct Material {
    /// This texture multiplies the vertex colours.
    pub base_texture: Option<MaterialTexture>,
    /// This texture multiplies `emissive`.
    pub emissive_texture: Option<MaterialTexture>,
    pub emissive: Vec3,
    pub alpha_mode: AlphaMode,
}

impl Material {
    /// A plain material can be drawn with vertex colours alone.
    pub fn is_plain(&self) -> bool {
        self.base_texture.is_none()
            && self.emissive == Vec3::ZERO
            && self.alpha_mode == AlphaMode::Opaque
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum AlphaMode {
    #[default]
    Opaque,
    /// A fragment is discarded if its alpha is below this cutoff.
    Mask(f32),
    Blend,
}

#[derive(Clone, Debug)]
pub struct MaterialTexture {
    /// The pixels are in sRGB.
    pub image: Arc<RgbaImage>,
    /// The modes are for U and V.
    pub wrap: [WrapMode; 2],
    /// Nearest-neighbour magnification keeps pixel art sharp.
    pub nearest_filter: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WrapMode {
    Repeat,
    Mirror,
    Clamp,
}
