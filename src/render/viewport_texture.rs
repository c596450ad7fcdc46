//! The render target of one player in a split screen.

use super::Size;
use super::bindings::BindGroupLayouts;
use super::graph::InputTexture;
use super::texture::{create_target, create_view};

/// A player's passes draw into this, and the `split` pass copies it to the screen.
pub struct ViewportTexture {
    pub(super) view: wgpu::TextureView,
    pub(super) input_group: wgpu::BindGroup,
}

impl ViewportTexture {
    pub(super) fn new(
        device: &wgpu::Device,
        layouts: &BindGroupLayouts,
        size: Size,
        format: wgpu::TextureFormat,
    ) -> Self {
        let usage = wgpu::TextureUsages::TEXTURE_BINDING;
        let texture = create_target(device, "viewport", size, format, usage);
        let view = create_view(&texture, "viewport");
        Self {
            input_group: layouts.bind_inputs(
                device,
                "viewport",
                &[InputTexture { view: &view, format }],
            ),
            view,
        }
    }
}
