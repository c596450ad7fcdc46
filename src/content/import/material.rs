//! The parts of a material that the renderer shows: base colour, glow, alpha and sides.

use std::collections::HashMap;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use glam::{Affine2, Vec2, Vec3, Vec4};
use gltf::json::material::AlphaMode;
use gltf::json::texture::{Info, MagFilter, WrappingMode};
use gltf::json::validation::Checked;
use gltf::json::{self, Index};
use image::RgbaImage;

use super::document::{Document, find, valid};
use crate::base::{Alpha, Skin, Texture, Wrap};
use crate::content::picture;

const KTX2_MAGIC: &[u8] = b"\xabKTX 20";
/// In all of a file's textures: as many as sixteen of 4096 × 4096.
const MOST_PIXELS: u64 = 1 << 28;
const DEFAULT_CUTOFF: f32 = 0.5;

pub struct Material {
    pub skin: Skin,
    pub color: Vec4,
    pub gloss: f32,
    pub is_unlit: bool,
    pub is_double_sided: bool,
    /// For the base texture, and then the emissive one.
    pub(super) mappings: [Option<Mapping>; 2],
}

/// Which set of texture coordinates a texture takes, and how it moves them.
#[derive(Clone, Copy)]
pub(super) struct Mapping {
    pub set: u32,
    pub transform: Affine2,
}

struct Reader<'a> {
    document: &'a Document<'a>,
    pixels: u64,
    images: HashMap<usize, Arc<RgbaImage>>,
}

/// The file's materials, and last the one for primitives that name none.
pub fn read_all(document: &Document) -> Result<Vec<Material>> {
    let mut reader = Reader { document, pixels: 0, images: HashMap::new() };
    let default = json::Material::default();
    let materials = document.root.materials.iter().chain([&default]).enumerate();
    materials
        .map(|(index, it)| reader.material(it).with_context(|| format!("material {index}")))
        .collect()
}

impl Reader<'_> {
    fn material(&mut self, material: &json::Material) -> Result<Material> {
        let pbr = &material.pbr_metallic_roughness;
        let extensions = material.extensions.as_ref();
        let strength = extensions.and_then(|it| it.emissive_strength.as_ref());
        let textures = [&pbr.base_color_texture, &material.emissive_texture].map(Option::as_ref);
        let [base, emissive] = textures.map(|info| info.map(|info| self.texture(info)).transpose());
        let skin = Skin {
            base: base?,
            emissive: emissive?,
            glow: Vec3::from(material.emissive_factor.0)
                * strength.map_or(1.0, |it| it.emissive_strength.0),
            alpha: match valid("alphaMode", &material.alpha_mode)? {
                AlphaMode::Opaque => Alpha::Opaque,
                AlphaMode::Mask => {
                    Alpha::Mask(material.alpha_cutoff.map_or(DEFAULT_CUTOFF, |it| it.0))
                }
                AlphaMode::Blend => Alpha::Blend,
            },
        };
        Ok(Material {
            skin,
            color: pbr.base_color_factor.0.into(),
            gloss: (1.0 - pbr.roughness_factor.0).clamp(0.0, 1.0),
            is_unlit: extensions.is_some_and(|it| it.unlit.is_some()),
            is_double_sided: material.double_sided,
            mappings: textures.map(|info| info.map(mapping)),
        })
    }

    fn texture(&mut self, info: &Info) -> Result<Texture> {
        let root = &self.document.root;
        let texture = find("texture", &root.textures, info.index)?;
        let sampler =
            texture.sampler.map(|index| find("sampler", &root.samplers, index)).transpose()?;
        let wrap = |mode: Checked<WrappingMode>| match mode {
            Checked::Valid(WrappingMode::ClampToEdge) => Wrap::Clamp,
            Checked::Valid(WrappingMode::MirroredRepeat) => Wrap::Mirror,
            _ => Wrap::Repeat,
        };
        ensure!(
            texture.source.value() < root.images.len(),
            "texture {} has no PNG or JPEG image; KTX2 and WebP are not supported",
            info.index
        );
        Ok(Texture {
            image: self.image(texture.source)?,
            wrap: sampler.map_or([Wrap::Repeat; 2], |it| [it.wrap_s, it.wrap_t].map(wrap)),
            is_sharp: sampler
                .is_some_and(|it| it.mag_filter == Some(Checked::Valid(MagFilter::Nearest))),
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
                self.document.view(view.with_context(|| format!("{name} has no data"))?)?.0.to_vec()
            }
        };
        ensure!(
            !bytes.starts_with(KTX2_MAGIC),
            "{name} is KTX2, which is not supported; use PNG or JPEG"
        );
        self.pixels += picture::pixels(&bytes).with_context(|| name.clone())?;
        ensure!(
            self.pixels <= MOST_PIXELS,
            "its textures have over {MOST_PIXELS} pixels in all; scale them down"
        );
        let decoded = picture::decode(&bytes).context(name)?;
        Ok(self.images.entry(index.value()).or_insert(Arc::new(decoded.into_rgba8())).clone())
    }
}

fn mapping(info: &Info) -> Mapping {
    let Some(moved) = info.extensions.as_ref().and_then(|it| it.texture_transform.as_ref()) else {
        return Mapping { set: info.tex_coord, transform: Affine2::IDENTITY };
    };
    // The angle is anticlockwise as the picture is seen, in which V runs down.
    let scale = Vec2::from(moved.scale.0);
    let offset = Vec2::from(moved.offset.0);
    let transform = Affine2::from_scale_angle_translation(scale, -moved.rotation.0, offset);
    Mapping { set: moved.tex_coord.unwrap_or(info.tex_coord), transform }
}
