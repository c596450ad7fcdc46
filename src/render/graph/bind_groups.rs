//! Bind group 0 of each pipeline. Uniforms have dynamic offsets, so a group lasts for as long as its
//! textures and buffers do.

use fnv::FnvHashMap;
use smallvec::SmallVec;
use wgpu::{BindingResource, CompareFunction, FilterMode};

use super::pool::ResourcePool;
use crate::render::shader::{BindingKind, ReflectedShader, SamplerKind, ShaderId};

/// One entry of a bind group, by its index in the pool.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum BoundResource {
    Buffer(u16),
    Texture { index: u16, layer: u8, mip: u8 },
}

/// This lists a shader's resources in the order of its bindings, without its samplers.
pub(super) type BoundResources = SmallVec<[BoundResource; 16]>;

pub(super) struct BindGroupCache {
    groups: FnvHashMap<(ShaderId, BoundResources), wgpu::BindGroup>,
    linear_sampler: wgpu::Sampler,
    nearest_sampler: wgpu::Sampler,
    repeat_sampler: wgpu::Sampler,
    comparison_sampler: wgpu::Sampler,
    nearest_comparison_sampler: wgpu::Sampler,
    /// The number of bind groups that have been made.
    pub created: u32,
}

impl BindGroupCache {
    pub fn new(device: &wgpu::Device) -> Self {
        let sampler = |label: &str, filter: FilterMode, compare: Option<CompareFunction>| {
            device.create_sampler(&wgpu::SamplerDescriptor {
                label: Some(label),
                mag_filter: filter,
                min_filter: filter,
                compare,
                ..Default::default()
            })
        };
        Self {
            groups: FnvHashMap::default(),
            linear_sampler: sampler("linear", FilterMode::Linear, None),
            nearest_sampler: sampler("nearest", FilterMode::Nearest, None),
            repeat_sampler: device.create_sampler(&wgpu::SamplerDescriptor {
                label: Some("repeat"),
                address_mode_u: wgpu::AddressMode::Repeat,
                address_mode_v: wgpu::AddressMode::Repeat,
                mag_filter: FilterMode::Linear,
                min_filter: FilterMode::Linear,
                ..Default::default()
            }),
            comparison_sampler: sampler(
                "shadow",
                FilterMode::Linear,
                Some(CompareFunction::GreaterEqual),
            ),
            nearest_comparison_sampler: sampler(
                "hard shadow",
                FilterMode::Nearest,
                Some(CompareFunction::GreaterEqual),
            ),
            created: 0,
        }
    }

    pub fn clear(&mut self) {
        self.groups.clear();
    }

    pub fn get(
        &mut self,
        device: &wgpu::Device,
        key: (ShaderId, BoundResources),
        shader: &ReflectedShader,
        layout: &wgpu::BindGroupLayout,
        pool: &ResourcePool,
    ) -> &wgpu::BindGroup {
        self.groups.entry(key).or_insert_with_key(|(_, resources)| {
            let mut resources = resources.iter();
            let mut entries = Vec::new();
            for binding in &shader.bindings {
                let resource = match binding.kind {
                    BindingKind::Sampler(kind) => Some(BindingResource::Sampler(match kind {
                        SamplerKind::Linear => &self.linear_sampler,
                        SamplerKind::Nearest => &self.nearest_sampler,
                        SamplerKind::Repeat => &self.repeat_sampler,
                        SamplerKind::NearestComparison => &self.nearest_comparison_sampler,
                        SamplerKind::Comparison => &self.comparison_sampler,
                    })),
                    kind => resources.next().map(|bound| bound.resolve(kind, pool)),
                };
                entries.extend(
                    resource
                        .map(|resource| wgpu::BindGroupEntry { binding: binding.index, resource }),
                );
            }
            self.created += 1;
            let names: Vec<&str> = shader.bindings.iter().map(|binding| &*binding.name).collect();
            let label = Some(&*names.join(", "));
            device.create_bind_group(&wgpu::BindGroupDescriptor {
                label,
                layout,
                entries: &entries,
            })
        })
    }
}

impl BoundResource {
    fn resolve(self, kind: BindingKind, pool: &ResourcePool) -> BindingResource<'_> {
        match (self, kind) {
            (Self::Buffer(index), BindingKind::Uniform { size }) => {
                BindingResource::Buffer(wgpu::BufferBinding {
                    buffer: pool.buffer(index.into()),
                    offset: 0,
                    size: wgpu::BufferSize::new(size.into()),
                })
            }
            (Self::Buffer(index), _) => pool.buffer(index.into()).as_entire_binding(),
            (Self::Texture { index, .. }, BindingKind::Texture { is_array: true, .. }) => {
                BindingResource::TextureView(pool.array_view(index.into()))
            }
            (Self::Texture { index, layer, mip }, _) => BindingResource::TextureView(
                pool.image_view(index.into(), layer.into(), mip.into()),
            ),
        }
    }
}
