//! Converts a glTF scene to a model, so that it can be a part of another.

use std::sync::Arc;

use anyhow::Result;
use glam::{UVec2, Vec2, Vec3, Vec4Swizzles};

use super::{
    ConvexHullDef, FaceVertex, Model, ModelFace, PartLod, SurfaceFinish, TexturedTriangle,
};
use crate::base::Srgb;
use crate::content::import::{GltfMaterial, GltfScene};
use crate::content::{SpannedTomlFile, SurfaceKind};

/// Reads the glTF file that `file` names.
pub fn read(file: &SpannedTomlFile, relative_path: &str, max_faces: usize) -> Result<Model> {
    let scene = file.decode_attachment(relative_path, |path, bytes| {
        let read_external = |name: &str| Ok(file.read_attachment(path, name)?.1);
        GltfScene::decode(bytes, &read_external, max_faces as u64)
    })?;
    Ok(model_of(&scene))
}

/// Each mesh gets a convex hull, each face takes its node's name as its joint, and empty nodes become points.
pub fn model_of(scene: &GltfScene) -> Model {
    let shared_materials: Vec<_> =
        scene.materials.iter().map(|gltf| Arc::new(gltf.material.clone())).collect();
    let mut model =
        Model { points: scene.empty_nodes.iter().cloned().collect(), ..Model::default() };
    for (&(mesh, transform), node_name) in scene.instances.iter().zip(&scene.instance_names) {
        let first_new_face = model.faces.len();
        for primitive in &scene.meshes[mesh] {
            let material = &scene.materials[primitive.material];
            for indices in primitive.indices.chunks_exact(3) {
                let triangle = TexturedTriangle {
                    material: shared_materials[primitive.material].clone(),
                    vertices: std::array::from_fn(|n| primitive.vertices[indices[n] as usize]),
                };
                let mut front = front_face(triangle, material, node_name);
                front.transform(transform);
                if material.is_double_sided {
                    model.faces.push(back_face(&front));
                }
                model.faces.push(front);
            }
        }
        model.hulls.push(ConvexHullDef {
            points: model.faces[first_new_face..].iter().flat_map(ModelFace::positions).collect(),
            surface: SurfaceKind::Stone,
            is_opaque: false,
        });
    }
    model
}

fn front_face(triangle: TexturedTriangle, material: &GltfMaterial, node_name: &str) -> ModelFace {
    let [a, b, c] = triangle.vertices.map(|vertex| vertex.position);
    ModelFace {
        vertices: [a, b, c]
            .map(|position| FaceVertex { position, exposure: 1.0, sway: 0.0 })
            .into(),
        normal: (b - a).cross(c - a).normalize_or(Vec3::Y),
        color: Srgb::from_linear(center_texel(&triangle) * triangle.vertices[0].color.xyz()),
        gloss: material.gloss,
        finish: if material.is_unlit { SurfaceFinish::Unlit } else { SurfaceFinish::Matte },
        lod: PartLod::Always,
        joint: Some(node_name.to_owned()),
        textured: Some(triangle.into()),
    }
}

/// Returns the linear colour of the base texture at the triangle's centre, or white if it has none.
fn center_texel(triangle: &TexturedTriangle) -> Vec3 {
    let Some(texture) = &triangle.material.base_texture else { return Vec3::ONE };
    let uv = triangle.vertices.iter().map(|vertex| vertex.uvs.xy()).sum::<Vec2>() / 3.0;
    let uv = texture.transform.transform_point2(uv);
    let size = UVec2::from(texture.image.dimensions());
    let texel = ((uv - uv.floor()) * size.as_vec2()).as_uvec2().min(size - 1);
    let [red, green, blue, _] = texture.image[(texel.x, texel.y)].0;
    Srgb([red, green, blue]).to_linear()
}

fn back_face(front: &ModelFace) -> ModelFace {
    let mut back = ModelFace { normal: -front.normal, ..front.clone() };
    if let Some(triangle) = &mut back.textured {
        for vertex in &mut triangle.vertices {
            vertex.normal *= -1.0;
        }
    }
    back.flip_winding();
    back
}
