//! The buffers of a frame graph. Each is a `static` of the module that fills it, and keeps its
//! contents from frame to frame, even when it has to grow.

use wgpu::BufferUsages;

use crate::render::shader::{DataLayout, ShaderData};

#[derive(Debug)]
pub struct BufferDesc {
    pub name: &'static str,
    pub(super) usage: BufferUsages,
    /// The size of one element, in bytes.
    pub(super) stride: u64,
    /// The layout of one element, if shaders bind the buffer.
    pub(super) layout: Option<&'static DataLayout>,
    /// The buffer starts with room for this many elements, so that ordinary play never grows it.
    pub(super) capacity: u64,
    /// A pass must write the buffer in each frame before another reads it.
    pub(super) is_scratch: bool,
}

impl BufferDesc {
    /// Describes a buffer of vertices or indices.
    pub const fn new<T>(name: &'static str, usage: BufferUsages) -> Self {
        let stride = size_of::<T>() as u64;
        Self { name, usage, stride, layout: None, capacity: 1, is_scratch: false }
    }

    /// Describes a buffer that a shader binds as an `array<T>`.
    pub const fn storage<T: ShaderData>(name: &'static str) -> Self {
        Self { layout: Some(T::LAYOUT), ..Self::new::<T>(name, BufferUsages::STORAGE) }
    }

    /// Describes a storage buffer that a compute pass fills, for later passes to use as `usage`.
    pub const fn scratch<T: ShaderData>(name: &'static str, usage: BufferUsages) -> Self {
        Self {
            usage: usage.union(BufferUsages::STORAGE),
            is_scratch: true,
            ..Self::storage::<T>(name)
        }
    }

    pub const fn with_capacity(self, elements: usize) -> Self {
        Self { capacity: elements as u64, ..self }
    }
}

impl PartialEq for BufferDesc {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

/// Bytes that go into a buffer before the frame's first pass.
pub(super) struct BufferUpload {
    pub buffer: &'static BufferDesc,
    pub offset: u64,
    /// The range is of the graph's `upload_bytes`.
    pub bytes: std::ops::Range<usize>,
}
