//! How a textured surface looks. Imported models have these, and the renderer draws them.

use std::sync::Arc;

use glam::Vec3;
use image::RgbaImage;

#[derive(Clone, Debug, Default)]
pub struct Skin {
    /// Multiplies the vertices' colours.
    pub base: Option<Texture>,
    /// Multiplies `glow`.
    pub emissive: Option<Texture>,
    /// The light that it gives off.
    pub glow: Vec3,
    pub alpha: Alpha,
}

impl Skin {
    /// Whether vertex colours alone can show it.
    pub fn is_plain(&self) -> bool {
        self.base.is_none() && self.glow == Vec3::ZERO && self.alpha == Alpha::Opaque
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Alpha {
    #[default]
    Opaque,
    /// Cut away where the alpha is below this.
    Mask(f32),
    Blend,
}

#[derive(Clone, Debug)]
pub struct Texture {
    /// Gamma-encoded.
    pub image: Arc<RgbaImage>,
    /// Across, and then down.
    pub wrap: [Wrap; 2],
    /// Magnifies into squares, as pixel art wants.
    pub is_sharp: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wrap {
    Repeat,
    Mirror,
    Clamp,
}
