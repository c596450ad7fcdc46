//! How a textured surface looks. Imported models have these, and the renderer draws them.

use std::sync::Arc;

use glam::Vec3;
use image::RgbaImage;

#[derive(Clone, Debug, Default)]
pub struct Material {
    /// Multiplies the vertices' colours.
    pub base_texture: Option<MaterialTexture>,
    /// Multiplies `glow`.
    pub emissive_texture: Option<MaterialTexture>,
    /// The light that it gives off.
    pub emissive: Vec3,
    pub alpha_mode: AlphaMode,
}

impl Material {
    /// Whether vertex colours alone can show it.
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
    /// Cut away where the alpha is below this.
    Mask(f32),
    Blend,
}

#[derive(Clone, Debug)]
pub struct MaterialTexture {
    /// Gamma-encoded.
    pub image: Arc<RgbaImage>,
    /// Across, and then down.
    pub wrap: [WrapMode; 2],
    /// Magnifies into squares, as pixel art wants.
    pub nearest_filter: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WrapMode {
    Repeat,
    Mirror,
    Clamp,
}
