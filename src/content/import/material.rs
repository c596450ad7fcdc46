//! A glTF material, with its five textures.

use std::collections::HashMap;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use glam::{Affine2, Vec2, Vec3, Vec4};
use gltf::json::extensions::texture::TextureTransform;
use gltf::json::material::AlphaMode as GltfAlphaMode;
use gltf::json::texture::{Info, MagFilter, WrappingMode};
use gltf::json::validation::Checked;
use gltf::json::{self, Index};
use image::RgbaImage;

use super::document::{GltfDocument, find, valid};
use crate::base::{AlphaMode, Material, MaterialTexture, WrapMode};
use crate::content::image_file;

const KTX2_MAGIC: &[u8] = b"\xabKTX 20";
/// All of a file's textures together may have as many pixels as sixteen of 4096 × 4096.
const MAX_TOTAL_PIXELS: u64 = 1 << 28;
const DEFAULT_ALPHA_CUTOFF: f32 = 0.5;

pub struct GltfMaterial {
    pub material: Material,
    pub base_color: Vec4,
    pub gloss: f32,
    pub is_unlit: bool,
    pub is_double_sided: bool,
    /// The numbers of the `TEXCOORD` attributes that its textures use.
    pub(super) uv_sets: [Option<u32>; 2],
}

/// One use of a texture by a material.
struct TextureUse {
    texture: Index<json::Texture>,
    tex_coord: u32,
    transform: Option<TextureTransform>,
}

impl TextureUse {
    fn from_info(info: &Info) -> Self {
        let transform = info.extensions.as_ref().and_then(|all| all.texture_transform.clone());
        Self { texture: info.index, tex_coord: info.tex_coord, transform }
    }

    /// The `gltf` crate leaves the extensions of normal and occlusion textures as plain JSON.
    fn from_json(
        texture: Index<json::Texture>,
        tex_coord: u32,
        extensions: Option<&serde_json::Map<String, json::Value>>,
    ) -> Result<Self> {
        let transform = extensions.and_then(|all| all.get("KHR_texture_transform"));
        Ok(Self {
            texture,
            tex_coord,
            transform: transform.cloned().map(serde_json::from_value).transpose()?,
        })
    }
}

struct GltfMaterialReader<'a> {
    document: &'a GltfDocument<'a>,
    total_pixels: u64,
    images: HashMap<usize, Arc<RgbaImage>>,
}

/// Reads the file's materials, and appends the default one for primitives that name none.
pub fn read_all(document: &GltfDocument) -> Result<Vec<GltfMaterial>> {
    let mut reader = GltfMaterialReader { document, total_pixels: 0, images: HashMap::new() };
    let default = json::Material::default();
    let materials = document.root.materials.iter().chain([&default]).enumerate();
    materials
        .map(|(index, material)| {
            reader.material(material).with_context(|| format!("material {index}"))
        })
        .collect()
}

impl GltfMaterialReader<'_> {
    fn material(&mut self, material: &json::Material) -> Result<GltfMaterial> {
        let pbr = &material.pbr_metallic_roughness;
        let extensions = material.extensions.as_ref();
        let strength = extensions.and_then(|extensions| extensions.emissive_strength.as_ref());
        let mut uv_sets = [None; 2];
        let [base, emissive] = [&pbr.base_color_texture, &material.emissive_texture].map(|info| {
            info.as_ref()
                .map(|info| self.texture(TextureUse::from_info(info), &mut uv_sets))
                .transpose()
        });
        let (normal, occlusion) =
            (material.normal_texture.as_ref(), material.occlusion_texture.as_ref());
        let details = [
            (
                "metal-roughness",
                pbr.metallic_roughness_texture.as_ref().map(|info| Ok(TextureUse::from_info(info))),
            ),
            (
                "normal",
                normal.map(|it| {
                    TextureUse::from_json(
                        it.index,
                        it.tex_coord,
                        it.extensions.as_ref().map(|all| &all.others),
                    )
                }),
            ),
            (
                "occlusion",
                occlusion.map(|it| {
                    TextureUse::from_json(
                        it.index,
                        it.tex_coord,
                        it.extensions.as_ref().map(|all| &all.others),
                    )
                }),
            ),
        ];
        // A model is still itself without these, so one that cannot be read does not stop it loading.
        let [metal_roughness_texture, normal_texture, occlusion_texture] =
            details.map(|(kind, used)| {
                let texture = used?.and_then(|used| self.texture(used, &mut uv_sets));
                texture
                    .inspect_err(|error| tracing::warn!("leaving out a {kind} texture: {error:#}"))
                    .ok()
            });
        let surface = Material {
            base_texture: base?,
            emissive_texture: emissive?,
            metal_roughness_texture,
            metallic: pbr.metallic_factor.0.clamp(0.0, 1.0),
            roughness: pbr.roughness_factor.0.clamp(0.0, 1.0),
            normal_texture,
            normal_scale: normal.map_or(1.0, |normal| normal.scale),
            occlusion_texture,
            occlusion_strength: occlusion
                .map_or(1.0, |occlusion| occlusion.strength.0.clamp(0.0, 1.0)),
            emissive: Vec3::from(material.emissive_factor.0)
                * strength.map_or(1.0, |strength| strength.emissive_strength.0),
            alpha_mode: match valid("alphaMode", &material.alpha_mode)? {
                GltfAlphaMode::Opaque => AlphaMode::Opaque,
                GltfAlphaMode::Mask => AlphaMode::Mask(
                    material.alpha_cutoff.map_or(DEFAULT_ALPHA_CUTOFF, |cutoff| cutoff.0),
                ),
                GltfAlphaMode::Blend => AlphaMode::Blend,
            },
        };
        Ok(GltfMaterial {
            material: surface,
            base_color: pbr.base_color_factor.0.into(),
            gloss: (1.0 - pbr.roughness_factor.0).clamp(0.0, 1.0),
            is_unlit: extensions.is_some_and(|extensions| extensions.unlit.is_some()),
            is_double_sided: material.double_sided,
            uv_sets,
        })
    }

    /// Adds the texture's UV set to the material's `uv_sets`, unless it is there.
    fn texture(
        &mut self,
        used: TextureUse,
        uv_sets: &mut [Option<u32>; 2],
    ) -> Result<MaterialTexture> {
        let tex_coord =
            used.transform.as_ref().and_then(|it| it.tex_coord).unwrap_or(used.tex_coord);
        let uv_set = uv_sets.iter().position(|set| set.is_none_or(|set| set == tex_coord));
        let uv_set =
            uv_set.context("its material uses more than two sets of texture coordinates")?;
        uv_sets[uv_set] = Some(tex_coord);
        let root = &self.document.root;
        let texture = find("texture", &root.textures, used.texture)?;
        let sampler =
            texture.sampler.map(|index| find("sampler", &root.samplers, index)).transpose()?;
        let wrap = |mode: Checked<WrappingMode>| match mode {
            Checked::Valid(WrappingMode::ClampToEdge) => WrapMode::Clamp,
            Checked::Valid(WrappingMode::MirroredRepeat) => WrapMode::Mirror,
            _ => WrapMode::Repeat,
        };
        ensure!(
            texture.source.value() < root.images.len(),
            "texture {} has no PNG or JPEG image; KTX2 and WebP are not supported",
            used.texture
        );
        Ok(MaterialTexture {
            image: self.image(texture.source)?,
            uv_set: uv_set as u8,
            transform: used.transform.as_ref().map_or(Affine2::IDENTITY, uv_transform),
            wrap: sampler.map_or([WrapMode::Repeat; 2], |sampler| {
                [sampler.wrap_s, sampler.wrap_t].map(wrap)
            }),
            nearest_filter: sampler.is_some_and(|sampler| {
                sampler.mag_filter == Some(Checked::Valid(MagFilter::Nearest))
            }),
        })
    }

    fn image(&mut self, index: Index<json::Image>) -> Result<Arc<RgbaImage>> {
        if let Some(image) = self.images.get(&index.value()) {
            return Ok(image.clone());
        }
        let image = find("image", &self.document.root.images, index)?;
        let file = image.uri.as_ref().filter(|uri| !uri.starts_with("data:"));
        let name = file.map_or(format!("image {index}"), |file| format!("the texture `{file}`"));
        let bytes = match (&image.uri, image.buffer_view) {
            (Some(uri), _) => self.document.fetch("texture", uri)?,
            (None, view) => {
                let view = view.with_context(|| format!("{name} has no data"))?;
                let (bytes, _stride) = self.document.buffer_view(view)?;
                bytes.to_vec()
            }
        };
        ensure!(
            !bytes.starts_with(KTX2_MAGIC),
            "{name} is KTX2, which is not supported; use PNG or JPEG"
        );
        self.total_pixels += image_file::pixel_count(&bytes).with_context(|| name.clone())?;
        ensure!(
            self.total_pixels <= MAX_TOTAL_PIXELS,
            "its textures have over {MAX_TOTAL_PIXELS} pixels in all; scale them down"
        );
        let decoded = image_file::decode(&bytes).context(name)?;
        Ok(self.images.entry(index.value()).or_insert(Arc::new(decoded.into_rgba8())).clone())
    }
}

fn uv_transform(extension: &TextureTransform) -> Affine2 {
    // The angle is anticlockwise as the picture is seen, in which V runs down.
    let scale = Vec2::from(extension.scale.0);
    let offset = Vec2::from(extension.offset.0);
    Affine2::from_scale_angle_translation(scale, -extension.rotation.0, offset)
}
