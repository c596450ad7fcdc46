//! The material table. One buffer holds every material's parameters, and each has a bind group with its
//! row of that and its mipmapped textures.

use std::collections::HashMap;
use std::sync::Arc;

use glam::{Vec3, Vec4};
use image::{Rgba, RgbaImage};
use wgpu::util::DeviceExt;
use wgpu::{AddressMode, BindingResource, FilterMode};

use super::mesh::MaterialId;
use super::mipmaps::{ImageEncoding, mipmaps};
use super::shader::shader_struct;
use super::texture::{create_view, texture_layout_entry};
use super::{Gpu, Strategy};
use crate::base::{AlphaMode, Material, MaterialTexture, WrapMode};

const ANISOTROPY: u16 = 8;
/// Every adapter can bind a uniform at a multiple of this many bytes.
const ROW_BYTES: usize = 256;
/// These are the textures of `Material::textures`, in its order.
const ENCODINGS: [ImageEncoding; Material::TEXTURE_COUNT] = [
    ImageEncoding::Color,
    ImageEncoding::Color,
    ImageEncoding::Data,
    ImageEncoding::Data,
    ImageEncoding::Data,
];

shader_struct! {
    /// `shaders/lib/material.wgsl` says what the fields mean.
    pub(super) struct MaterialUniform {
        emissive: Vec3,
        cutoff: f32,
        metallic: f32,
        roughness: f32,
        normal_scale: f32,
        occlusion_strength: f32,
        mappings: [UvMapping; Material::TEXTURE_COUNT],
    }
}

shader_struct! {
    struct UvMapping {
        matrix: Vec4,
        offset_and_set: Vec4,
    }
}

impl MaterialUniform {
    fn new(material: &Material) -> Self {
        let mapping = |texture: &MaterialTexture| UvMapping {
            matrix: Vec4::from(texture.transform.matrix2.to_cols_array()),
            offset_and_set: texture.transform.translation.extend(texture.uv_set.into()).extend(0.0),
        };
        Self {
            emissive: material.emissive,
            cutoff: if let AlphaMode::Mask(cutoff) = material.alpha_mode { cutoff } else { 0.0 },
            metallic: material.metallic,
            roughness: material.roughness,
            normal_scale: if material.normal_texture.is_some() {
                material.normal_scale
            } else {
                0.0
            },
            occlusion_strength: material.occlusion_strength,
            mappings: material.textures().map(|texture| texture.map(mapping).unwrap_or_default()),
        }
    }
}

pub struct GpuMaterials {
    pub layout: wgpu::BindGroupLayout,
    materials: Vec<Material>,
    bind_groups: Vec<wgpu::BindGroup>,
    pub bytes: u64,
}

/// Makes each texture and each sampler once, however many materials share it.
struct TextureUploader<'a> {
    gpu: &'a Gpu,
    strategy: Strategy,
    views: HashMap<(*const RgbaImage, ImageEncoding), wgpu::TextureView>,
    samplers: HashMap<([WrapMode; 2], bool), wgpu::Sampler>,
    bytes: u64,
}

impl GpuMaterials {
    pub fn new(gpu: &Gpu) -> Self {
        let entry = |binding: u32, ty: wgpu::BindingType| wgpu::BindGroupLayoutEntry {
            ty,
            ..texture_layout_entry(binding)
        };
        let mut entries = vec![entry(
            0,
            wgpu::BindingType::Buffer {
                ty: wgpu::BufferBindingType::Uniform,
                has_dynamic_offset: false,
                min_binding_size: wgpu::BufferSize::new(size_of::<MaterialUniform>() as u64),
            },
        )];
        for binding in (1..).step_by(2).take(Material::TEXTURE_COUNT) {
            entries.push(texture_layout_entry(binding));
            entries.push(entry(
                binding + 1,
                wgpu::BindingType::Sampler(wgpu::SamplerBindingType::Filtering),
            ));
        }
        let descriptor =
            wgpu::BindGroupLayoutDescriptor { label: Some("material"), entries: &entries };
        let layout = gpu.device.create_bind_group_layout(&descriptor);
        Self { layout, materials: Vec::new(), bind_groups: Vec::new(), bytes: 0 }
    }

    pub fn bind_group(&self, id: MaterialId) -> &wgpu::BindGroup {
        &self.bind_groups[id.0]
    }

    pub fn load(&mut self, gpu: &Gpu, materials: Vec<Material>, strategy: Strategy) {
        self.materials = materials;
        self.reload(gpu, strategy);
    }

    pub fn reload(&mut self, gpu: &Gpu, strategy: Strategy) {
        let mut rows = vec![0; self.materials.len() * ROW_BYTES];
        for (row, material) in rows.chunks_mut(ROW_BYTES).zip(&self.materials) {
            let uniform = MaterialUniform::new(material);
            row[..size_of_val(&uniform)].copy_from_slice(bytemuck::bytes_of(&uniform));
        }
        let table = gpu.device.create_buffer_init(&wgpu::util::BufferInitDescriptor {
            label: Some("materials"),
            contents: &rows,
            usage: wgpu::BufferUsages::UNIFORM,
        });
        let white = MaterialTexture::new(Arc::new(RgbaImage::from_pixel(1, 1, Rgba([u8::MAX; 4]))));
        let mut uploader = TextureUploader {
            gpu,
            strategy,
            views: HashMap::new(),
            samplers: HashMap::new(),
            bytes: 0,
        };
        self.bind_groups.clear();
        for (index, material) in self.materials.iter().enumerate() {
            let mut textures = Vec::new();
            for (texture, encoding) in material.textures().into_iter().zip(ENCODINGS) {
                let texture = texture.unwrap_or(&white);
                textures.push((uploader.view(&texture.image, encoding), uploader.sampler(texture)));
            }
            let mut resources = vec![BindingResource::Buffer(wgpu::BufferBinding {
                buffer: &table,
                offset: (index * ROW_BYTES) as u64,
                size: wgpu::BufferSize::new(size_of::<MaterialUniform>() as u64),
            })];
            for (view, sampler) in &textures {
                resources.extend([
                    BindingResource::TextureView(view),
                    BindingResource::Sampler(sampler),
                ]);
            }
            let entries: Vec<_> = (0..)
                .zip(resources)
                .map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource })
                .collect();
            self.bind_groups.push(gpu.device.create_bind_group(&wgpu::BindGroupDescriptor {
                label: Some("material"),
                layout: &self.layout,
                entries: &entries,
            }));
        }
        self.bytes = uploader.bytes + table.size();
    }
}

impl TextureUploader<'_> {
    fn view(&mut self, image: &Arc<RgbaImage>, encoding: ImageEncoding) -> wgpu::TextureView {
        let Self { gpu: Gpu { device, queue, .. }, views, bytes, .. } = self;
        let upload = || {
            let mut levels = mipmaps(image, encoding);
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
                format: match encoding {
                    ImageEncoding::Color => wgpu::TextureFormat::Rgba8UnormSrgb,
                    ImageEncoding::Data => wgpu::TextureFormat::Rgba8Unorm,
                },
                usage: wgpu::TextureUsages::TEXTURE_BINDING,
                view_formats: &[],
            };
            let texture =
                device.create_texture_with_data(queue, &descriptor, Default::default(), &data);
            create_view(&texture, "material")
        };
        views.entry((Arc::as_ptr(image), encoding)).or_insert_with(upload).clone()
    }

    fn sampler(&mut self, texture: &MaterialTexture) -> wgpu::Sampler {
        let [address_mode_u, address_mode_v] = texture.wrap.map(|wrap| match wrap {
            WrapMode::Repeat => AddressMode::Repeat,
            WrapMode::Mirror => AddressMode::MirrorRepeat,
            WrapMode::Clamp => AddressMode::ClampToEdge,
        });
        // A software adapter can take seconds over one anisotropic surface seen edge-on.
        let is_isotropic = texture.nearest_filter || self.strategy == Strategy::Software;
        let create = || {
            self.gpu.device.create_sampler(&wgpu::SamplerDescriptor {
                label: Some("material"),
                address_mode_u,
                address_mode_v,
                mag_filter: if texture.nearest_filter {
                    FilterMode::Nearest
                } else {
                    FilterMode::Linear
                },
                min_filter: FilterMode::Linear,
                mipmap_filter: wgpu::MipmapFilterMode::Linear,
                anisotropy_clamp: if is_isotropic { 1 } else { ANISOTROPY },
                ..Default::default()
            })
        };
        self.samplers.entry((texture.wrap, texture.nearest_filter)).or_insert_with(create).clone()
    }
}
