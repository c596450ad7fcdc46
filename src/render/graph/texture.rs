//! The textures of a frame graph.

use glam::{UVec2, Vec4};
use wgpu::TextureFormat;

use crate::render::Size;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TextureDesc {
    pub size: Size,
    /// Passes draw into this much of the texture, from its top left. Dynamic resolution changes only
    /// this, so a step allocates nothing.
    pub extent: Size,
    pub format: TextureFormat,
    pub samples: u32,
    pub layers: u32,
    pub mips: u32,
}

impl TextureDesc {
    pub fn new(size: Size, format: TextureFormat) -> Self {
        Self { size, extent: size, format, samples: 1, layers: 1, mips: 1 }
    }

    #[must_use]
    pub fn with_format(self, format: TextureFormat) -> Self {
        Self { format, ..self }
    }

    #[must_use]
    pub fn half_size(self) -> Self {
        let halve = |size: Size| size.map(|side| side.div_ceil(2));
        Self { size: halve(self.size), extent: halve(self.extent), ..self }
    }

    /// Keeps the aspect ratio, and shrinks the texture to `height` pixels if it is taller. All of
    /// it is drawn into.
    #[must_use]
    pub fn with_max_height(self, height: u32) -> Self {
        let height = height.min(self.size[1]);
        Self::new([(self.size[0] * height).div_ceil(self.size[1]), height], self.format)
    }

    /// XY scales a UV of the extent to one of the whole texture. ZW is the largest UV at which a
    /// filter reads nothing from outside the extent.
    pub fn uv_region(&self) -> Vec4 {
        let size = UVec2::from(self.size).as_vec2();
        let extent = UVec2::from(self.extent).as_vec2();
        Vec4::from((extent / size, (extent - 0.5) / size))
    }

    /// Returns whether one texture can stand in for the other.
    pub(super) fn is_compatible(&self, other: &Self) -> bool {
        Self { extent: other.extent, ..*self } == *other
    }

    /// Names the format, with the layers and the samples if there are several.
    pub fn format_name(&self) -> String {
        let mut name = format!("{:?}", self.format);
        for (count, noun) in [(self.layers, "layers"), (self.samples, "samples")] {
            if count > 1 {
                name += &format!(", {count} {noun}");
            }
        }
        name
    }

    pub(super) fn bytes(&self) -> u64 {
        let texel = self.format.block_copy_size(None).unwrap_or_default();
        let factors = [self.size[0], self.size[1], self.layers, self.samples, texel];
        let first_mip: u64 = factors.map(u64::from).iter().product();
        (0..self.mips).map(|mip| first_mip >> (2 * mip)).sum()
    }
}

/// A texture as it is at one point of the frame. Each write gives a new handle and outdates the old.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TextureHandle {
    pub(super) texture: usize,
    /// The number of writes so far.
    pub(super) version: u32,
    /// A pass draws into this layer. A shader reads it too, unless it asks for an array.
    pub(super) layer: u32,
    pub(super) mip: u32,
}

impl TextureHandle {
    #[must_use]
    pub fn layer(self, layer: u32) -> Self {
        Self { layer, ..self }
    }

    #[must_use]
    pub fn mip(self, mip: u32) -> Self {
        Self { mip, ..self }
    }

    pub(super) fn next_version(self) -> Self {
        Self { version: self.version + 1, ..self }
    }

    pub(super) fn is_same_image(self, other: Self) -> bool {
        (self.texture, self.layer, self.mip) == (other.texture, other.layer, other.mip)
    }
}

/// Tells a texture that is kept between frames from every other.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct PersistentKey {
    pub name: &'static str,
    pub viewport: usize,
    /// A history has two textures, which take turns.
    pub turn: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum TextureLifetime {
    Screen,
    Transient,
    Persistent(PersistentKey),
}

pub(super) struct DeclaredTexture {
    pub name: &'static str,
    pub desc: TextureDesc,
    pub lifetime: TextureLifetime,
    /// The number of writes that have been declared.
    pub writes: u32,
}

impl DeclaredTexture {
    pub fn is_persistent(&self) -> bool {
        matches!(self.lifetime, TextureLifetime::Persistent(_))
    }
}
