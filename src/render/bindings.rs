//! The bind groups that pipelines share: the view, the textures that a pass reads, and a mesh's skin.

use wgpu::{
    BindingResource, BindingType, SamplerBindingType, TextureSampleType, TextureViewDimension,
};

use super::graph::{Input, TextureDesc};
use super::pipelines::{DEPTH, HDR};
use super::uniforms::ViewUniform;

pub struct Bindings {
    pub layout: wgpu::PipelineLayout,
    pub skinned_layout: wgpu::PipelineLayout,
    view_layout: wgpu::BindGroupLayout,
    skin_layout: wgpu::BindGroupLayout,
    inputs_layout: wgpu::BindGroupLayout,
    linear: wgpu::Sampler,
    compare: wgpu::Sampler,
    /// Stand in for what a pass does not read.
    no_picture: wgpu::TextureView,
    no_shadows: wgpu::TextureView,
}

/// The uniforms of one view.
pub struct ViewBinding {
    pub buffer: wgpu::Buffer,
    pub group: wgpu::BindGroup,
}

impl Bindings {
    pub fn new(device: &wgpu::Device) -> Self {
        let texture = |sample_type, view_dimension| BindingType::Texture {
            sample_type,
            view_dimension,
            multisampled: false,
        };
        let picture =
            texture(TextureSampleType::Float { filterable: true }, TextureViewDimension::D2);
        let uniform = |size: usize| BindingType::Buffer {
            ty: wgpu::BufferBindingType::Uniform,
            has_dynamic_offset: false,
            min_binding_size: wgpu::BufferSize::new(size as u64),
        };
        let filtering = BindingType::Sampler(SamplerBindingType::Filtering);
        let depth = texture(TextureSampleType::Depth, TextureViewDimension::D2Array);
        let comparing = BindingType::Sampler(SamplerBindingType::Comparison);
        let view_layout = layout(device, "view", &[uniform(size_of::<ViewUniform>())]);
        let inputs_layout =
            layout(device, "inputs", &[picture, picture, filtering, depth, comparing]);
        let skin = [uniform(size_of::<glam::Vec4>()), picture, filtering, picture, filtering];
        let skin_layout = layout(device, "skin", &skin);
        let groups = [Some(&view_layout), Some(&inputs_layout), Some(&skin_layout)];
        let layouts = [("plain", &groups[..2]), ("skinned", &groups)];
        let [layout, skinned_layout] = layouts.map(|(label, bind_group_layouts)| {
            device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
                label: Some(label),
                bind_group_layouts,
                immediate_size: 0,
            })
        });
        let blank = |format| {
            let desc = TextureDesc::new([1, 1], format);
            desc.whole(&desc.create(device, "blank"), "blank")
        };
        Self {
            layout,
            skinned_layout,
            view_layout,
            skin_layout,
            inputs_layout,
            linear: sampler(device, None),
            compare: sampler(device, Some(wgpu::CompareFunction::GreaterEqual)),
            no_picture: blank(HDR),
            no_shadows: blank(DEPTH),
        }
    }

    /// The base texture comes first, and then the emissive one.
    pub fn skin(
        &self,
        device: &wgpu::Device,
        uniform: &wgpu::Buffer,
        [base, emissive]: &[(wgpu::TextureView, wgpu::Sampler); 2],
    ) -> wgpu::BindGroup {
        let resources = [
            uniform.as_entire_binding(),
            BindingResource::TextureView(&base.0),
            BindingResource::Sampler(&base.1),
            BindingResource::TextureView(&emissive.0),
            BindingResource::Sampler(&emissive.1),
        ];
        group(device, "skin", &self.skin_layout, resources)
    }

    pub fn view(&self, device: &wgpu::Device, label: &str) -> ViewBinding {
        let buffer = device.create_buffer(&wgpu::BufferDescriptor {
            label: Some(label),
            size: size_of::<ViewUniform>() as u64,
            usage: wgpu::BufferUsages::UNIFORM | wgpu::BufferUsages::COPY_DST,
            mapped_at_creation: false,
        });
        ViewBinding {
            group: group(device, label, &self.view_layout, [buffer.as_entire_binding()]),
            buffer,
        }
    }

    /// A depth texture becomes `depth_map`. The others become `picture` and `second_picture`, in order.
    pub fn inputs(&self, device: &wgpu::Device, label: &str, inputs: &[Input]) -> wgpu::BindGroup {
        let of_kind = |is_depth: bool| {
            inputs.iter().filter(move |it| (it.format == DEPTH) == is_depth).map(|it| it.view)
        };
        let picture = |index: usize| {
            BindingResource::TextureView(of_kind(false).nth(index).unwrap_or(&self.no_picture))
        };
        let resources = [
            picture(0),
            picture(1),
            BindingResource::Sampler(&self.linear),
            BindingResource::TextureView(of_kind(true).next().unwrap_or(&self.no_shadows)),
            BindingResource::Sampler(&self.compare),
        ];
        group(device, label, &self.inputs_layout, resources)
    }
}

fn layout(device: &wgpu::Device, label: &str, types: &[BindingType]) -> wgpu::BindGroupLayout {
    let visibility = wgpu::ShaderStages::VERTEX_FRAGMENT;
    let entry =
        |(binding, &ty)| wgpu::BindGroupLayoutEntry { binding, visibility, ty, count: None };
    let entries: Vec<_> = (0..).zip(types).map(entry).collect();
    device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
        label: Some(label),
        entries: &entries,
    })
}

fn group<const N: usize>(
    device: &wgpu::Device,
    label: &str,
    layout: &wgpu::BindGroupLayout,
    resources: [BindingResource; N],
) -> wgpu::BindGroup {
    let entries: Vec<_> = (0..)
        .zip(resources)
        .map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource })
        .collect();
    device.create_bind_group(&wgpu::BindGroupDescriptor {
        label: Some(label),
        layout,
        entries: &entries,
    })
}

fn sampler(device: &wgpu::Device, compare: Option<wgpu::CompareFunction>) -> wgpu::Sampler {
    let filter = wgpu::FilterMode::Linear;
    device.create_sampler(&wgpu::SamplerDescriptor {
        label: Some(if compare.is_some() { "shadow" } else { "linear" }),
        mag_filter: filter,
        min_filter: filter,
        compare,
        ..Default::default()
    })
}
