//! The bind groups that all pipelines share: 0 is the view, 1 the pass's inputs, and 2 the
//! material.

use wgpu::{
    BindingResource, BindingType, SamplerBindingType, TextureSampleType, TextureViewDimension,
};

use super::graph::{InputTexture, TextureDesc};
use super::texture::{DEPTH_FORMAT, HDR_FORMAT};
use super::uniforms::ViewUniform;

pub struct BindGroupLayouts {
    pub pipeline_layout: wgpu::PipelineLayout,
    pub textured_pipeline_layout: wgpu::PipelineLayout,
    view_layout: wgpu::BindGroupLayout,
    material_layout: wgpu::BindGroupLayout,
    inputs_layout: wgpu::BindGroupLayout,
    linear_sampler: wgpu::Sampler,
    shadow_sampler: wgpu::Sampler,
    /// The dummy textures fill the input bindings that a pass does not read.
    dummy_color: wgpu::TextureView,
    dummy_depth: wgpu::TextureView,
}

/// One view's uniform buffer and its bind group.
pub struct ViewBinding {
    pub buffer: wgpu::Buffer,
    pub group: wgpu::BindGroup,
}

impl BindGroupLayouts {
    pub fn new(device: &wgpu::Device) -> Self {
        let texture = |sample_type, view_dimension| BindingType::Texture {
            sample_type,
            view_dimension,
            multisampled: false,
        };
        let color =
            texture(TextureSampleType::Float { filterable: true }, TextureViewDimension::D2);
        let uniform = |size: usize| BindingType::Buffer {
            ty: wgpu::BufferBindingType::Uniform,
            has_dynamic_offset: false,
            min_binding_size: wgpu::BufferSize::new(size as u64),
        };
        let filtering = BindingType::Sampler(SamplerBindingType::Filtering);
        let depth = texture(TextureSampleType::Depth, TextureViewDimension::D2Array);
        let comparing = BindingType::Sampler(SamplerBindingType::Comparison);
        let view_layout = create_layout(device, "view", &[uniform(size_of::<ViewUniform>())]);
        let inputs_layout =
            create_layout(device, "inputs", &[color, color, filtering, depth, comparing]);
        let material_entries =
            [uniform(size_of::<glam::Vec4>()), color, filtering, color, filtering];
        let material_layout = create_layout(device, "material", &material_entries);
        let groups = [Some(&view_layout), Some(&inputs_layout), Some(&material_layout)];
        let create_pipeline_layout = |label, group_count: usize| {
            device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
                label: Some(label),
                bind_group_layouts: &groups[..group_count],
                immediate_size: 0,
            })
        };
        let pipeline_layout = create_pipeline_layout("plain", 2);
        let textured_pipeline_layout = create_pipeline_layout("textured", 3);
        let dummy = |format| {
            let desc = TextureDesc::new([1, 1], format);
            desc.sampled_view(&desc.create(device, "blank"), "blank")
        };
        Self {
            pipeline_layout,
            textured_pipeline_layout,
            view_layout,
            material_layout,
            inputs_layout,
            linear_sampler: create_sampler(device, None),
            shadow_sampler: create_sampler(device, Some(wgpu::CompareFunction::GreaterEqual)),
            dummy_color: dummy(HDR_FORMAT),
            dummy_depth: dummy(DEPTH_FORMAT),
        }
    }

    /// The base texture comes first, and then the emissive one.
    pub fn bind_material(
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
        create_bind_group(device, "material", &self.material_layout, resources)
    }

    pub fn bind_view(&self, device: &wgpu::Device, label: &str) -> ViewBinding {
        let buffer = device.create_buffer(&wgpu::BufferDescriptor {
            label: Some(label),
            size: size_of::<ViewUniform>() as u64,
            usage: wgpu::BufferUsages::UNIFORM | wgpu::BufferUsages::COPY_DST,
            mapped_at_creation: false,
        });
        ViewBinding {
            group: create_bind_group(
                device,
                label,
                &self.view_layout,
                [buffer.as_entire_binding()],
            ),
            buffer,
        }
    }

    /// Binds a depth texture as `depth_texture`, and the first two others as `input_texture` and
    /// `second_input_texture`.
    pub fn bind_inputs(
        &self,
        device: &wgpu::Device,
        label: &str,
        inputs: &[InputTexture],
    ) -> wgpu::BindGroup {
        let mut colors = inputs.iter().filter(|input| input.format != DEPTH_FORMAT);
        let first = colors.next().map_or(&self.dummy_color, |input| input.view);
        let second = colors.next().map_or(&self.dummy_color, |input| input.view);
        let depth = inputs.iter().find(|input| input.format == DEPTH_FORMAT);
        let resources = [
            BindingResource::TextureView(first),
            BindingResource::TextureView(second),
            BindingResource::Sampler(&self.linear_sampler),
            BindingResource::TextureView(depth.map_or(&self.dummy_depth, |input| input.view)),
            BindingResource::Sampler(&self.shadow_sampler),
        ];
        create_bind_group(device, label, &self.inputs_layout, resources)
    }
}

fn create_layout(
    device: &wgpu::Device,
    label: &str,
    types: &[BindingType],
) -> wgpu::BindGroupLayout {
    let visibility = wgpu::ShaderStages::VERTEX_FRAGMENT;
    let entry =
        |(binding, &ty)| wgpu::BindGroupLayoutEntry { binding, visibility, ty, count: None };
    let entries: Vec<_> = (0..).zip(types).map(entry).collect();
    device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
        label: Some(label),
        entries: &entries,
    })
}

fn create_bind_group<const N: usize>(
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

fn create_sampler(device: &wgpu::Device, compare: Option<wgpu::CompareFunction>) -> wgpu::Sampler {
    let filter = wgpu::FilterMode::Linear;
    device.create_sampler(&wgpu::SamplerDescriptor {
        label: Some(if compare.is_some() { "shadow" } else { "linear" }),
        mag_filter: filter,
        min_filter: filter,
        compare,
        ..Default::default()
    })
}
