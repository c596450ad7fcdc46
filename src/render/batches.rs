//! Turns what is visible into instanced draws: one for each level of each mesh, however many show.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use glam::Vec3;

use super::store::{LevelId, Store};
use super::{Gpu, Placed, Sprite, SpriteShape};

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Instance {
    position: [f32; 3],
    scale: [f32; 3],
    rotation: [f32; 4],
    /// Half the tint, and then the heat.
    tint_and_heat: [u8; 4],
    /// A bit for each of the view's lights that reaches it.
    lights: u32,
}

impl Instance {
    pub const LAYOUT: wgpu::VertexBufferLayout<'static> = wgpu::VertexBufferLayout {
        array_stride: size_of::<Self>() as u64,
        step_mode: wgpu::VertexStepMode::Instance,
        attributes: &wgpu::vertex_attr_array![4 => Float32x3, 5 => Float32x3, 6 => Float32x4, 7 => Unorm8x4, 8 => Uint32],
    };

    pub fn new(placed: &Placed, lights: u32) -> Self {
        let tint_and_heat = (placed.tint / 2.0).extend(placed.heat) * 255.0;
        Self {
            position: placed.position.into(),
            scale: placed.scale.into(),
            rotation: placed.rotation.into(),
            tint_and_heat: tint_and_heat.round().to_array().map(|share| share as u8),
            lights,
        }
    }
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct SpriteInstance {
    position_and_radius: [f32; 4],
    /// What the shape needs, and then the heat.
    detail_and_heat: [f32; 4],
    color: [f32; 4],
    /// `sprite.wgsl` has the same numbers.
    shape: u32,
}

impl SpriteInstance {
    pub const LAYOUT: wgpu::VertexBufferLayout<'static> = wgpu::VertexBufferLayout {
        array_stride: size_of::<Self>() as u64,
        step_mode: wgpu::VertexStepMode::Instance,
        attributes: &wgpu::vertex_attr_array![0 => Float32x4, 1 => Float32x4, 2 => Float32x4, 3 => Uint32],
    };

    fn new(sprite: &Sprite) -> Self {
        let (shape, detail) = match sprite.shape {
            SpriteShape::Glow => (0, Vec3::ZERO),
            SpriteShape::Puff => (1, Vec3::ZERO),
            SpriteShape::Flash { angle } => (2, Vec3::X * angle),
            SpriteShape::Streak { tail } => (3, tail),
            SpriteShape::Stain { normal } => (4, normal),
            SpriteShape::Beam { end } => (5, end),
        };
        Self {
            position_and_radius: sprite.position.extend(sprite.radius).into(),
            detail_and_heat: detail.extend(sprite.heat).into(),
            color: sprite.color.into(),
            shape,
        }
    }
}

/// A vertex buffer that is refilled each frame, and replaced only when it must grow.
pub struct Stream<T> {
    items: Vec<T>,
    pub buffer: wgpu::Buffer,
}

impl<T: Pod> Stream<T> {
    const FIRST_CAPACITY: u64 = 1 << 20;

    fn new(device: &wgpu::Device) -> Self {
        Self { items: Vec::new(), buffer: Self::allocate(device, Self::FIRST_CAPACITY) }
    }

    fn allocate(device: &wgpu::Device, size: u64) -> wgpu::Buffer {
        let usage = wgpu::BufferUsages::VERTEX | wgpu::BufferUsages::COPY_DST;
        device.create_buffer(&wgpu::BufferDescriptor {
            label: Some("instances"),
            size,
            usage,
            mapped_at_creation: false,
        })
    }

    fn append(&mut self, items: impl Iterator<Item = T>) -> Range<u32> {
        let first = self.items.len() as u32;
        self.items.extend(items);
        first..self.items.len() as u32
    }

    fn upload(&mut self, gpu: &Gpu) {
        let bytes: &[u8] = bytemuck::cast_slice(&self.items);
        if bytes.len() as u64 > self.buffer.size() {
            self.buffer = Self::allocate(&gpu.device, (bytes.len() as u64).next_power_of_two());
        }
        gpu.queue.write_buffer(&self.buffer, 0, bytes);
        self.items.clear();
    }
}

pub struct Draw {
    pub level: LevelId,
    pub instances: Range<u32>,
}

/// One pass's share of the frame's draws and sprites.
#[derive(Clone, Default)]
pub struct DrawList {
    pub solid: Range<usize>,
    pub clear: Range<usize>,
    pub sprites: Range<u32>,
}

pub struct Batches {
    pub instances: Stream<Instance>,
    pub sprites: Stream<SpriteInstance>,
    pub draws: Vec<Draw>,
    /// By level, for the list that is being gathered.
    buckets: Vec<Vec<Instance>>,
    /// What can be seen through, each with its distance.
    clear: Vec<(f32, LevelId, Instance)>,
}

impl Batches {
    pub fn new(device: &wgpu::Device) -> Self {
        Self {
            instances: Stream::new(device),
            sprites: Stream::new(device),
            draws: Vec::new(),
            buckets: Vec::new(),
            clear: Vec::new(),
        }
    }

    pub fn begin_frame(&mut self, store: &Store) {
        self.draws.clear();
        self.buckets.resize_with(store.levels.len(), Vec::new);
    }

    pub fn add(&mut self, level: LevelId, instance: Instance) {
        self.buckets[level.0].push(instance);
    }

    pub fn add_clear(&mut self, level: LevelId, instance: Instance, distance: f32) {
        self.clear.push((distance, level, instance));
    }

    /// Ends the list that has been gathering.
    pub fn finish(&mut self, sprites: &[Sprite]) -> DrawList {
        let first = self.draws.len();
        for (level, bucket) in self.buckets.iter_mut().enumerate().filter(|(_, it)| !it.is_empty())
        {
            self.draws.push(Draw {
                level: LevelId(level),
                instances: self.instances.append(bucket.drain(..)),
            });
        }
        let first_clear = self.draws.len();
        self.clear.sort_unstable_by(|a, b| b.0.total_cmp(&a.0));
        for run in self.clear.chunk_by(|a, b| a.1 == b.1) {
            let instances = self.instances.append(run.iter().map(|(.., instance)| *instance));
            self.draws.push(Draw { level: run[0].1, instances });
        }
        self.clear.clear();
        DrawList {
            solid: first..first_clear,
            clear: first_clear..self.draws.len(),
            sprites: self.sprites.append(sprites.iter().map(SpriteInstance::new)),
        }
    }

    pub fn upload(&mut self, gpu: &Gpu) {
        self.instances.upload(gpu);
        self.sprites.upload(gpu);
    }

    pub fn bytes(&self) -> u64 {
        self.instances.buffer.size() + self.sprites.buffer.size()
    }
}
