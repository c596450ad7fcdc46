//! Materials on the GPU. Each has a bind group with its mipmapped textures.

use std::borrow::Cow;
use std::collections::HashMap;
use std::sync::{Arc, LazyLock};

use glam::Vec4;
use image::{Rgba, RgbaImage};
use wgpu::util::DeviceExt;
use wgpu::{AddressMode, FilterMode};

use super::Gpu;
use super::bindings::BindGroupLayouts;
use super::texture::create_view;
use crate::base::{AlphaMode, Material, MaterialTexture, Srgb, WrapMode};

const ANISOTROPY: u16 = 4;

pub struct GpuMaterials {
    pub bind_groups: Vec<wgpu::BindGroup>,
    pub bytes: u64,
}

/// Uploads each image once, however many materials share it.
struct TextureUploader<'a> {
    gpu: &'a Gpu,
    views: HashMap<*const RgbaImage, wgpu::TextureView>,
    bytes: u64,
}

impl GpuMaterials {
    pub fn new(gpu: &Gpu, layouts: &BindGroupLayouts, materials: &[Material]) -> Self {
        let image = Arc::new(RgbaImage::from_pixel(1, 1, Rgba([u8::MAX; 4])));
        let white = MaterialTexture { image, wrap: [WrapMode::Clamp; 2], nearest_filter: true };
        let mut uploader = TextureUploader { gpu, views: HashMap::new(), bytes: 0 };
        let groups = materials.iter().map(|material| {
            let cutoff =
                if let AlphaMode::Mask(cutoff) = material.alpha_mode { cutoff } else { 0.0 };
            let uniform = gpu.device.create_buffer_init(&wgpu::util::BufferInitDescriptor {
                label: Some("material"),
                contents: bytemuck::bytes_of(&material.emissive.extend(cutoff)),
                usage: wgpu::BufferUsages::UNIFORM,
            });
            let textures = [&material.base_texture, &material.emissive_texture]
                .map(|texture| texture.as_ref().unwrap_or(&white));
            let textures = textures
                .map(|texture| (uploader.upload(&texture.image), create_sampler(gpu, texture)));
            layouts.bind_material(&gpu.device, &uniform, &textures)
        });
        Self { bind_groups: groups.collect(), bytes: uploader.bytes }
    }
}

impl TextureUploader<'_> {
    fn upload(&mut self, image: &Arc<RgbaImage>) -> wgpu::TextureView {
        let Self { gpu: Gpu { device, queue, .. }, views, bytes } = self;
        let upload = || {
            let mut levels = mipmaps(image);
            // An image that is too large for the device starts at a smaller mip level.
            let max_size = device.limits().max_texture_dimension_2d;
            levels.retain(|level| level.width().max(level.height()) <= max_size);
            let (width, height) = levels[0].dimensions();
            let data =
                levels.iter().map(|level| level.as_raw().as_slice()).collect::<Vec<_>>().concat();
            *bytes += data.len() as u64;
            let descriptor = wgpu::TextureDescriptor {
                label: Some("material"),
                size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
                mip_level_count: levels.len() as u32,
                sample_count: 1,
                dimension: wgpu::TextureDimension::D2,
                format: wgpu::TextureFormat::Rgba8UnormSrgb,
                usage: wgpu::TextureUsages::TEXTURE_BINDING,
                view_formats: &[],
            };
            let texture =
                device.create_texture_with_data(queue, &descriptor, Default::default(), &data);
            create_view(&texture, "material")
        };
        views.entry(Arc::as_ptr(image)).or_insert_with(upload).clone()
    }
}

/// Returns the mip chain, from `image` itself down to one pixel.
fn mipmaps(image: &RgbaImage) -> Vec<Cow<'_, RgbaImage>> {
    let next = |level: &Cow<RgbaImage>| {
        (level.dimensions() != (1, 1)).then(|| Cow::Owned(downsample(level)))
    };
    std::iter::successors(Some(Cow::Borrowed(image)), next).collect()
}

/// Halves an image. It averages in linear space and weights by alpha, so that a cut-out gets no
/// fringe from its transparent pixels.
fn downsample(image: &RgbaImage) -> RgbaImage {
    /// This keeps the colour of fully transparent pixels, which an opaque material still shows.
    const MIN_WEIGHT: f32 = 1e-3;
    static SRGB_TO_LINEAR: LazyLock<[f32; 256]> =
        LazyLock::new(|| std::array::from_fn(|byte| Srgb([byte as u8; 3]).to_linear().x));
    let (width, height) = image.dimensions();
    RgbaImage::from_fn((width / 2).max(1), (height / 2).max(1), |x, y| {
        let weighted = [(0, 0), (1, 0), (0, 1), (1, 1)].map(|(right, down)| {
            let Rgba(bytes) =
                image[((2 * x + right).min(width - 1), (2 * y + down).min(height - 1))];
            let linear =
                Vec4::from(bytes.map(|byte| SRGB_TO_LINEAR[usize::from(byte)])).with_w(1.0);
            linear * (f32::from(bytes[3]) + MIN_WEIGHT)
        });
        let sum: Vec4 = weighted.iter().sum();
        let Srgb([red, green, blue]) = Srgb::from_linear(sum.truncate() / sum.w);
        Rgba([red, green, blue, (sum.w / 4.0).round() as u8])
    })
}

fn create_sampler(gpu: &Gpu, texture: &MaterialTexture) -> wgpu::Sampler {
    let [address_mode_u, address_mode_v] = texture.wrap.map(|wrap| match wrap {
        WrapMode::Repeat => AddressMode::Repeat,
        WrapMode::Mirror => AddressMode::MirrorRepeat,
        WrapMode::Clamp => AddressMode::ClampToEdge,
    });
    // A software adapter can take seconds over one anisotropic surface seen edge-on.
    let is_isotropic = texture.nearest_filter || gpu.describe().software;
    gpu.device.create_sampler(&wgpu::SamplerDescriptor {
        label: Some("material"),
        address_mode_u,
        address_mode_v,
        mag_filter: if texture.nearest_filter { FilterMode::Nearest } else { FilterMode::Linear },
        min_filter: FilterMode::Linear,
        mipmap_filter: wgpu::MipmapFilterMode::Linear,
        anisotropy_clamp: if is_isotropic { 1 } else { ANISOTROPY },
        ..Default::default()
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn smallest(pixels: [[u8; 4]; 2]) -> [u8; 4] {
        let image = RgbaImage::from_fn(8, 2, |x, _| Rgba(pixels[x as usize % 2]));
        let levels = mipmaps(&image);
        assert_eq!(levels.len(), 4);
        levels[3][(0, 0)].0
    }

    #[test]
    fn mipmaps_average_light_and_ignore_what_is_clear() {
        // Half the light is 188 when gamma-encoded.
        assert_eq!(smallest([[0, 0, 0, 255], [255; 4]]), [188, 188, 188, 255]);
        assert_eq!(smallest([[0, 255, 0, 0], [200, 0, 0, 254]]), [200, 0, 0, 127]);
    }
}
