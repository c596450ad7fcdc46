//! Reads accessors, which may be interleaved, quantized or sparse.

use anyhow::{Context, Result, ensure};
use byteorder::{ByteOrder, LittleEndian};
use glam::{Affine3A, Mat4, Vec4};
use gltf::json::accessor::ComponentType;
use gltf::json::{Accessor, Index};

use super::document::{GltfDocument, find, valid};

/// An accessor with no buffer could otherwise ask for any amount of memory.
const MAX_ELEMENTS: u64 = 1 << 25;
const MAX_MATRICES: u64 = 1 << 16;

/// The layout of one element.
#[derive(Clone, Copy)]
struct AccessorFormat {
    component_type: ComponentType,
    components: usize,
}

/// Elements with fewer than four components end in 0, 0, 1.
pub fn read_vectors(document: &GltfDocument, index: Index<Accessor>) -> Result<Vec<Vec4>> {
    let accessor = find("accessor", &document.root.accessors, index)?;
    let scale = match valid("componentType", &accessor.component_type)?.0 {
        _ if !accessor.normalized => None,
        ComponentType::I8 => Some(f64::from(i8::MAX)),
        ComponentType::U8 => Some(f64::from(u8::MAX)),
        ComponentType::I16 => Some(f64::from(i16::MAX)),
        ComponentType::U16 => Some(f64::from(u16::MAX)),
        ComponentType::U32 | ComponentType::F32 => None,
    };
    ensure!(components_of(accessor)? <= 4, "accessor {index} holds matrices");
    let vectors = read(document, accessor, |components| {
        let mut vector = Vec4::W;
        for (slot, &number) in vector.as_mut().iter_mut().zip(components) {
            *slot = scale.map_or(number, |scale| (number / scale).max(-1.0)) as f32;
        }
        vector
    });
    vectors.with_context(|| format!("accessor {index}"))
}

pub fn read_indices(document: &GltfDocument, index: Index<Accessor>) -> Result<Vec<u32>> {
    let accessor = find("accessor", &document.root.accessors, index)?;
    read(document, accessor, |components| components[0] as u32)
        .with_context(|| format!("accessor {index}"))
}

pub fn read_transforms(document: &GltfDocument, index: Index<Accessor>) -> Result<Vec<Affine3A>> {
    let accessor = find("accessor", &document.root.accessors, index)?;
    ensure!(components_of(accessor)? == 16, "accessor {index} does not hold 4×4 matrices");
    ensure!(accessor.count.0 <= MAX_MATRICES, "accessor {index} has over {MAX_MATRICES} matrices");
    let transforms = read(document, accessor, |components| {
        Affine3A::from_mat4(Mat4::from_cols_array(&std::array::from_fn(|at| components[at] as f32)))
    });
    transforms.with_context(|| format!("accessor {index}"))
}

fn components_of(accessor: &Accessor) -> Result<usize> {
    Ok(valid("type", &accessor.type_)?.multiplicity())
}

fn read<T: Clone>(
    document: &GltfDocument,
    accessor: &Accessor,
    make: impl Fn(&[f64]) -> T,
) -> Result<Vec<T>> {
    let component_type = valid("componentType", &accessor.component_type)?.0;
    let element = AccessorFormat { component_type, components: components_of(accessor)? };
    let count = accessor.count.0;
    ensure!(count <= MAX_ELEMENTS, "it has over {MAX_ELEMENTS} elements");
    let offset = accessor.byte_offset.map_or(0, |offset| offset.0);
    let mut values = match accessor.buffer_view {
        Some(view) => element.unpack(document.buffer_view(view)?, offset, count, &make)?,
        None => vec![make(&[0.0; 16][..element.components]); count as usize],
    };
    if let Some(sparse) = &accessor.sparse {
        let indices = &sparse.indices;
        let changes = &sparse.values;
        let count = sparse.count.0;
        let index_format = AccessorFormat {
            component_type: valid("componentType", &indices.component_type)?.0,
            components: 1,
        };
        let indices = index_format.unpack(
            document.buffer_view(indices.buffer_view)?,
            indices.byte_offset.0,
            count,
            |components| components[0] as usize,
        )?;
        let changes = element.unpack(
            document.buffer_view(changes.buffer_view)?,
            changes.byte_offset.0,
            count,
            &make,
        )?;
        for (index, change) in indices.into_iter().zip(changes) {
            *values.get_mut(index).context("a sparse index is past its end")? = change;
        }
    }
    Ok(values)
}

impl AccessorFormat {
    fn unpack<T>(
        self,
        (bytes, stride): (&[u8], Option<usize>),
        offset: u64,
        count: u64,
        make: impl Fn(&[f64]) -> T,
    ) -> Result<Vec<T>> {
        let size = self.component_type.size() * self.components;
        let element = |index: usize| {
            let start = index.checked_mul(stride.unwrap_or(size))?.checked_add(offset as usize)?;
            let mut components = [0.0; 16];
            let parts = bytes.get(start..)?.get(..size)?.chunks(self.component_type.size());
            for (slot, part) in components.iter_mut().zip(parts) {
                *slot = self.decode_component(part);
            }
            Some(make(&components[..self.components]))
        };
        (0..count as usize)
            .map(element)
            .collect::<Option<_>>()
            .context("it runs past the end of its buffer view")
    }

    fn decode_component(self, bytes: &[u8]) -> f64 {
        match self.component_type {
            ComponentType::I8 => f64::from(bytes[0] as i8),
            ComponentType::U8 => f64::from(bytes[0]),
            ComponentType::I16 => f64::from(LittleEndian::read_i16(bytes)),
            ComponentType::U16 => f64::from(LittleEndian::read_u16(bytes)),
            ComponentType::U32 => f64::from(LittleEndian::read_u32(bytes)),
            ComponentType::F32 => f64::from(LittleEndian::read_f32(bytes)),
        }
    }
}
