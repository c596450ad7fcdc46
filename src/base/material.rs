//! How a textured surface looks. Imported models have these, and the renderer draws them.

use std::sync::Arc;

use glam::{Affine2, Vec3};
use image::RgbaImage;

/// This is glTF's metal-roughness model.
#[derive(Clone, Debug)]
pub struct Material {
    /// This texture multiplies the vertex colours.
    pub base_texture: Option<MaterialTexture>,
    /// This texture multiplies `emissive`.
    pub emissive_texture: Option<MaterialTexture>,
    pub emissive: Vec3,
    /// Its blue multiplies `metallic`, and its green `roughness`.
    pub metal_roughness_texture: Option<MaterialTexture>,
    pub metallic: f32,
    pub roughness: f32,
    /// The normals are in tangent space, and `normal_scale` multiplies their X and Y.
    pub normal_texture: Option<MaterialTexture>,
    pub normal_scale: f32,
    /// Its red is the fraction of the sky's light that arrives, at an `occlusion_strength` of 1.
    pub occlusion_texture: Option<MaterialTexture>,
    pub occlusion_strength: f32,
    pub alpha_mode: AlphaMode,
}

impl Default for Material {
    fn default() -> Self {
        Self {
            base_texture: None,
            emissive_texture: None,
            emissive: Vec3::ZERO,
            metal_roughness_texture: None,
            metallic: 0.0,
            roughness: 1.0,
            normal_texture: None,
            normal_scale: 1.0,
            occlusion_texture: None,
            occlusion_strength: 1.0,
            alpha_mode: AlphaMode::Opaque,
        }
    }
}

impl Material {
    pub const TEXTURE_COUNT: usize = 5;

    /// Lists the base, emissive, metal-roughness, normal and occlusion textures.
    pub fn textures(&self) -> [Option<&MaterialTexture>; Self::TEXTURE_COUNT] {
        [
            &self.base_texture,
            &self.emissive_texture,
            &self.metal_roughness_texture,
            &self.normal_texture,
            &self.occlusion_texture,
        ]
        .map(Option::as_ref)
    }

    /// A plain material can be drawn with vertex colours alone.
    pub fn is_plain(&self) -> bool {
        self.textures().iter().all(Option::is_none)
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
    /// The pixels of a base or an emissive texture are in sRGB.
    pub image: Arc<RgbaImage>,
    /// The modes are for U and V.
    pub wrap: [WrapMode; 2],
    /// Nearest-neighbour magnification keeps pixel art sharp.
    pub nearest_filter: bool,
    /// A vertex has two sets of UVs. This is 0 or 1, and `transform` then applies to that set.
    pub uv_set: u8,
    pub transform: Affine2,
}

impl MaterialTexture {
    /// Makes a filtered texture that is clamped at its edges, and takes the first UVs as they are.
    pub fn new(image: Arc<RgbaImage>) -> Self {
        Self {
            image,
            wrap: [WrapMode::Clamp; 2],
            nearest_filter: false,
            uv_set: 0,
            transform: Affine2::IDENTITY,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum WrapMode {
    Repeat,
    Mirror,
    Clamp,
}
