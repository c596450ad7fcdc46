//! The formats of render targets, and helpers that create plain 2D textures.

use wgpu::{TextureFormat, TextureUsages};

use super::Size;

/// Alpha is 1 where night vision is still to be applied, and 0 in a lens that has its own.
pub const HDR_FORMAT: TextureFormat = TextureFormat::Rgba16Float;
/// `shaders/lib/motion.wgsl` says what the channels of a motion target hold.
pub const MOTION_FORMAT: TextureFormat = TextureFormat::Rgba16Float;
/// egui's textures and the thumbnails are in gamma space, and are filtered there.
pub const UI_FORMAT: TextureFormat = TextureFormat::Rgba8Unorm;
/// Depth is reversed: 1 is nearest, and 0 is infinitely far.
pub const DEPTH_FORMAT: TextureFormat = TextureFormat::Depth32Float;

pub fn create_target(
    device: &wgpu::Device,
    label: &str,
    [width, height]: Size,
    format: TextureFormat,
    usage: TextureUsages,
) -> wgpu::Texture {
    device.create_texture(&wgpu::TextureDescriptor {
        label: Some(label),
        size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage: TextureUsages::RENDER_ATTACHMENT | usage,
        view_formats: &[],
    })
}

pub fn create_view(texture: &wgpu::Texture, label: &str) -> wgpu::TextureView {
    texture.create_view(&wgpu::TextureViewDescriptor { label: Some(label), ..Default::default() })
}

/// Describes a texture that fragment shaders filter.
pub fn texture_layout_entry(binding: u32) -> wgpu::BindGroupLayoutEntry {
    let ty = wgpu::BindingType::Texture {
        sample_type: wgpu::TextureSampleType::Float { filterable: true },
        view_dimension: wgpu::TextureViewDimension::D2,
        multisampled: false,
    };
    wgpu::BindGroupLayoutEntry {
        binding,
        visibility: wgpu::ShaderStages::FRAGMENT,
        ty,
        count: None,
    }
}
