//! Converts any primitive to a triangle list with normals.

use anyhow::{Context, Result, ensure};
use glam::{Vec2, Vec3, Vec4, Vec4Swizzles};
use gltf::json::Index;
use gltf::json::mesh::{self, Mode, Semantic};
use gltf::json::validation::Checked;

use super::document::{GltfDocument, find, valid};
use super::skin::Skinning;
use super::{GltfMaterial, accessor};
use crate::base::{Aabb, JointWeights};

/// Points and lines are drawn as rods, whose thickness is this fraction of their primitive's size.
const ROD_THICKNESS: f32 = 0.025;

pub struct GltfPrimitive {
    pub vertices: Vec<GltfVertex>,
    /// Each triangle has three indices, and all are within `vertices`.
    pub indices: Vec<u32>,
    pub material: usize,
    /// This is false if the triangles only stand in for points or lines.
    pub(super) is_surface: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct GltfVertex {
    pub position: Vec3,
    pub normal: Vec3,
    /// The colour is linear.
    pub color: Vec4,
    /// `xy` and `zw` are the two UV sets of its material. A base texture uses the first.
    pub uvs: Vec4,
    /// Only the vertices of a `RiggedScene` have weights.
    pub weights: JointWeights,
}

/// Reads every primitive of a mesh. A node's `morph_weights` replace the mesh's own.
pub fn read_mesh(
    document: &GltfDocument,
    index: Index<mesh::Mesh>,
    morph_weights: Option<&[f32]>,
    skinning: Skinning,
    materials: &[GltfMaterial],
) -> Result<Vec<GltfPrimitive>> {
    let mesh = find("mesh", &document.root.meshes, index)?;
    let weights = morph_weights.or(mesh.weights.as_deref()).unwrap_or_default();
    let primitives = mesh
        .primitives
        .iter()
        .map(|primitive| read(document, primitive, weights, skinning, materials));
    primitives.collect::<Result<_>>().with_context(|| format!("mesh {index}"))
}

fn read(
    document: &GltfDocument,
    primitive: &mesh::Primitive,
    weights: &[f32],
    skinning: Skinning,
    materials: &[GltfMaterial],
) -> Result<GltfPrimitive> {
    if let Some(index) = primitive.material {
        find("material", &document.root.materials, index)?;
    }
    let material = primitive.material.map_or(materials.len() - 1, |index| index.value());
    let mut vertices = read_vertices(document, primitive, &materials[material])?;
    for (target, &weight) in
        primitive.targets.iter().flatten().zip(weights).filter(|(_, weight)| **weight != 0.0)
    {
        let shifts =
            target.positions.map(|index| accessor::read_vectors(document, index)).transpose()?;
        for (vertex, shift) in vertices.iter_mut().zip(shifts.iter().flatten()) {
            vertex.position += shift.xyz() * weight;
        }
    }
    skinning.apply(document, primitive, &mut vertices)?;
    ensure!(
        vertices.iter().all(|vertex| vertex.position.is_finite()),
        "a position is not a number"
    );
    let indices = match primitive.indices {
        Some(index) => accessor::read_indices(document, index)?,
        None => (0..vertices.len() as u32).collect(),
    };
    ensure!(
        indices.iter().all(|&index| (index as usize) < vertices.len()),
        "an index is past its last vertex"
    );

    let mode = valid("mode", &primitive.mode)?;
    let Some(indices) = triangle_indices(mode, &indices) else {
        let rods = lines_to_rods(&vertices, &line_indices(mode, &indices));
        return Ok(flat_shaded(rods, material, false));
    };
    if vertices.iter().any(|vertex| vertex.normal == Vec3::ZERO) {
        let unshared = indices.iter().map(|&index| vertices[index as usize]).collect();
        return Ok(flat_shaded(unshared, material, true));
    }
    Ok(GltfPrimitive { vertices, indices, material, is_surface: true })
}

/// A normal that is missing or unusable is zero.
fn read_vertices(
    document: &GltfDocument,
    primitive: &mesh::Primitive,
    material: &GltfMaterial,
) -> Result<Vec<GltfVertex>> {
    let attribute = |semantic: Semantic| {
        let index = primitive.attributes.get(&Checked::Valid(semantic));
        index.map(|&index| accessor::read_vectors(document, index)).transpose()
    };
    let positions = attribute(Semantic::Positions)?.context("a primitive has no positions")?;
    let normals = attribute(Semantic::Normals)?;
    let colors = attribute(Semantic::Colors(0))?;
    let [first, second] =
        material.uv_sets.map(|set| set.map_or(Ok(None), |set| attribute(Semantic::TexCoords(set))));
    let sets = [first?, second?];
    let mut others = [&normals, &colors].into_iter().chain(&sets).flatten();
    ensure!(
        others.all(|values| values.len() == positions.len()),
        "its attributes differ in length"
    );

    let to_vertex = |(index, position): (usize, &Vec4)| {
        let [first, second] =
            sets.each_ref().map(|set| set.as_ref().map_or(Vec2::ZERO, |set| set[index].xy()));
        GltfVertex {
            position: position.xyz(),
            normal: normals
                .as_ref()
                .map_or(Vec3::ZERO, |normals| normals[index].xyz().normalize_or_zero()),
            color: colors.as_ref().map_or(Vec4::ONE, |colors| colors[index]) * material.base_color,
            uvs: (first, second).into(),
            weights: JointWeights::default(),
        }
    };
    Ok(positions.iter().enumerate().map(to_vertex).collect())
}

fn triangle_indices(mode: Mode, indices: &[u32]) -> Option<Vec<u32>> {
    match mode {
        Mode::Triangles => Some(indices[..indices.len() / 3 * 3].to_vec()),
        Mode::TriangleStrip => Some(
            indices
                .windows(3)
                .enumerate()
                .flat_map(|(at, window)| [window[0], window[1 + at % 2], window[2 - at % 2]])
                .collect(),
        ),
        Mode::TriangleFan => {
            Some(indices.windows(3).flat_map(|window| [indices[0], window[1], window[2]]).collect())
        }
        Mode::Points | Mode::Lines | Mode::LineLoop | Mode::LineStrip => None,
    }
}

/// A point is a line with no length.
fn line_indices(mode: Mode, indices: &[u32]) -> Vec<[u32; 2]> {
    let strip = indices.windows(2).map(|window| [window[0], window[1]]);
    match mode {
        Mode::Lines => strip.step_by(2).collect(),
        Mode::LineStrip => strip.collect(),
        Mode::LineLoop => strip.chain(indices.last().map(|&last| [last, indices[0]])).collect(),
        _ => indices.iter().map(|&index| [index; 2]).collect(),
    }
}

/// Turns each line into the triangles of a long, thin tetrahedron.
fn lines_to_rods(vertices: &[GltfVertex], lines: &[[u32; 2]]) -> Vec<GltfVertex> {
    let radius =
        Aabb::from_points(vertices.iter().map(|vertex| vertex.position)).half_extents().length()
            * ROD_THICKNESS;
    let rod = |line: &[u32; 2]| {
        let [from, to] = line.map(|index| vertices[index as usize]);
        let along = (to.position - from.position).normalize_or(Vec3::Y);
        let across = along.any_orthonormal_vector();
        let up = along.cross(across);
        let tips =
            [(from, across - along), (from, -across - along), (to, up + along), (to, along - up)];
        let tips = tips
            .map(|(end, offset)| GltfVertex { position: end.position + offset * radius, ..end });
        [0, 2, 1, 0, 1, 3, 0, 3, 2, 1, 2, 3].map(|tip| tips[tip])
    };
    lines.iter().flat_map(rod).collect()
}

/// Gives each three of `vertices` their triangle's normal.
fn flat_shaded(mut vertices: Vec<GltfVertex>, material: usize, is_surface: bool) -> GltfPrimitive {
    for triangle in vertices.chunks_exact_mut(3) {
        let [a, b, c] = [0, 1, 2].map(|vertex| triangle[vertex].position);
        let normal = (b - a).cross(c - a).normalize_or(Vec3::Y);
        for vertex in triangle.iter_mut() {
            vertex.normal = normal;
        }
    }
    GltfPrimitive { indices: (0..vertices.len() as u32).collect(), vertices, material, is_surface }
}
