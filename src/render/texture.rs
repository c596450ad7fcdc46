//! The formats of render targets, and helpers that create plain 2D textures.

use wgpu::{TextureFormat, TextureUsages};

use super::Size;

/// Alpha is 1 where night vision is still to be applied, and 0 in a lens that has its own.
pub const HDR_FORMAT: TextureFormat = TextureFormat::Rgba16Float;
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
