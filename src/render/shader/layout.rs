//! The memory layout of data that Rust writes and a shader reads. Planning compares the two sides
//! field by field, so neither can change alone.

use glam::{Mat4, UVec2, UVec4, Vec2, Vec3, Vec4};
use wgpu::naga::{self, ArraySize, ScalarKind, TypeInner};

#[derive(Debug)]
pub struct DataLayout {
    /// The size is in bytes.
    pub size: usize,
    pub kind: DataKind,
}

#[derive(Debug)]
pub enum DataKind {
    /// A scalar, a vector or a matrix.
    Numbers(ScalarKind),
    Array(&'static DataLayout),
    Struct(&'static [FieldLayout]),
}

#[derive(Debug)]
pub struct FieldLayout {
    pub name: &'static str,
    pub offset: usize,
    pub layout: &'static DataLayout,
}

pub trait ShaderData: bytemuck::Pod {
    const LAYOUT: &'static DataLayout;
}

macro_rules! numbers {
    ($kind:ident: $($name:ty),+) => {
        $(impl ShaderData for $name {
            const LAYOUT: &'static DataLayout =
                &DataLayout { size: size_of::<Self>(), kind: DataKind::Numbers(ScalarKind::$kind) };
        })+
    };
}

numbers!(Float: f32, Vec2, Vec3, Vec4, Mat4);
numbers!(Uint: u32, UVec2, UVec4);

impl<T: ShaderData, const N: usize> ShaderData for [T; N]
where
    Self: bytemuck::Pod,
{
    const LAYOUT: &'static DataLayout =
        &DataLayout { size: size_of::<Self>(), kind: DataKind::Array(T::LAYOUT) };
}

/// Declares a struct that has a twin in WGSL. A field whose name starts with `_` is padding, which
/// the twin leaves out.
macro_rules! shader_struct {
    (
        $(#[$doc:meta])*
        $visibility:vis struct $name:ident {
            $($(#[$field_doc:meta])* $field_visibility:vis $field:ident: $type:ty,)+
        }
    ) => {
        $(#[$doc])*
        #[repr(C)]
        #[derive(Clone, Copy, Debug, bytemuck::Pod, bytemuck::Zeroable)]
        $visibility struct $name {
            $($(#[$field_doc])* $field_visibility $field: $type,)+
        }

        impl Default for $name {
            fn default() -> Self {
                bytemuck::Zeroable::zeroed()
            }
        }

        impl $crate::render::shader::ShaderData for $name {
            const LAYOUT: &'static $crate::render::shader::DataLayout =
                &$crate::render::shader::DataLayout {
                    size: size_of::<Self>(),
                    kind: $crate::render::shader::DataKind::Struct(&[$(
                        $crate::render::shader::FieldLayout {
                            name: stringify!($field),
                            offset: std::mem::offset_of!(Self, $field),
                            layout: <$type as $crate::render::shader::ShaderData>::LAYOUT,
                        },
                    )+]),
                };
        }
    };
}

pub(in crate::render) use shader_struct;

impl DataLayout {
    /// Says how this differs from the shader's type `twin`. `path` names it in that message.
    pub(super) fn check(
        &self,
        module: &naga::Module,
        twin: naga::Handle<naga::Type>,
        path: &str,
    ) -> Result<(), String> {
        let inner = &module.types[twin].inner;
        match (&self.kind, inner) {
            (DataKind::Struct(fields), TypeInner::Struct { members, .. }) => {
                check_fields(fields, members, module, path)?;
            }
            (DataKind::Array(element), TypeInner::Array { base, stride, size }) => {
                element.check(module, *base, path)?;
                if element.size != *stride as usize || *size == ArraySize::Dynamic {
                    return Err(format!("`{path}` has another stride or length in the shader"));
                }
            }
            (DataKind::Numbers(kind), TypeInner::Atomic(scalar)) if *kind == scalar.kind => {}
            (DataKind::Numbers(kind), _) if inner.scalar_kind() == Some(*kind) => {}
            _ => return Err(format!("`{path}` has another type in the shader")),
        }
        let twin_size = inner.size(module.to_ctx()) as usize;
        if self.size != twin_size {
            return Err(format!("`{path}` has {} bytes, and {twin_size} in the shader", self.size));
        }
        Ok(())
    }
}

fn check_fields(
    fields: &[FieldLayout],
    members: &[naga::StructMember],
    module: &naga::Module,
    path: &str,
) -> Result<(), String> {
    let mut members = members.iter();
    for field in fields.iter().filter(|field| !field.name.starts_with('_')) {
        let path = format!("{path}.{}", field.name);
        let Some(member) = members.next().filter(|next| next.name.as_deref() == Some(field.name))
        else {
            return Err(format!("`{path}` is missing or out of order in the shader"));
        };
        if member.offset as usize != field.offset {
            let (here, there) = (field.offset, member.offset);
            return Err(format!("`{path}` is at byte {here}, and at {there} in the shader"));
        }
        field.layout.check(module, member.ty, &path)?;
    }
    match members.next().and_then(|extra| extra.name.as_deref()) {
        Some(name) => Err(format!("`{path}.{name}` is only in the shader")),
        None => Ok(()),
    }
}
