//! The parts of a material that the renderer shows: base colour, emission, alpha and sidedness.

use std::collections::HashMap;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use glam::{Affine2, Vec2, Vec3, Vec4};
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
    /// The mappings are for the base texture and then the emissive one.
    pub(super) uv_mappings: [Option<UvSetAndTransform>; 2],
}

/// A texture's choice of UV set, and the transform that it applies to them.
#[derive(Clone, Copy)]
pub(super) struct UvSetAndTransform {
    pub set: u32,
    pub transform: Affine2,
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
        let textures = [&pbr.base_color_texture, &material.emissive_texture].map(Option::as_ref);
        let [base, emissive] = textures.map(|info| info.map(|info| self.texture(info)).transpose());
        let surface = Material {
            base_texture: base?,
            emissive_texture: emissive?,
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
            uv_mappings: textures.map(|info| info.map(uv_mapping)),
        })
    }

    fn texture(&mut self, info: &Info) -> Result<MaterialTexture> {
        let root = &self.document.root;
        let texture = find("texture", &root.textures, info.index)?;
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
            info.index
        );
        Ok(MaterialTexture {
            image: self.image(texture.source)?,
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

fn uv_mapping(info: &Info) -> UvSetAndTransform {
    let Some(extension) =
        info.extensions.as_ref().and_then(|extensions| extensions.texture_transform.as_ref())
    else {
        return UvSetAndTransform { set: info.tex_coord, transform: Affine2::IDENTITY };
    };
    // The angle is anticlockwise as the picture is seen, in which V runs down.
    let scale = Vec2::from(extension.scale.0);
    let offset = Vec2::from(extension.offset.0);
    let transform = Affine2::from_scale_angle_translation(scale, -extension.rotation.0, offset);
    UvSetAndTransform { set: extension.tex_coord.unwrap_or(info.tex_coord), transform }
}
