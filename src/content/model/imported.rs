//! A glTF file as a part of a model.

use std::sync::Arc;

use anyhow::Result;
use glam::{Vec2, Vec3, Vec4Swizzles};

use super::{ConvexHullDef, FaceVertex, Model, ModelFace, PartLod, SurfaceFinish};
use crate::base::{Material, Srgb};
use crate::content::import::{self, GltfMaterial, GltfScene};
use crate::content::{DataFile, SurfaceKind};

/// What a textured or smooth triangle has beyond a painted one.
#[derive(Clone, Debug)]
pub struct TexturedTriangle {
    pub material: Arc<Material>,
    /// Their positions are not kept up to date.
    pub vertices: [import::GltfVertex; 3],
}

/// The file that `file` names. Each mesh is a solid, its node's name is its joint, and empty nodes are points.
pub fn read(file: &DataFile, written: &str, most_faces: usize) -> Result<Model> {
    let imported = file.decode_attachment(written, |path, bytes| {
        GltfScene::decode(bytes, &|name| Ok(file.read_attachment(path, name)?.1), most_faces as u64)
    })?;
    let skins: Vec<_> = imported.materials.iter().map(|it| Arc::new(it.material.clone())).collect();
    let mut model =
        Model { points: imported.empty_nodes.iter().cloned().collect(), ..Model::default() };
    for (&(mesh, place), name) in imported.instances.iter().zip(&imported.instance_names) {
        let first = model.faces.len();
        for primitive in &imported.meshes[mesh] {
            let material = &imported.materials[primitive.material];
            let skin = &skins[primitive.material];
            for triangle in primitive.indices.chunks_exact(3) {
                let corners = [0, 1, 2].map(|it| primitive.vertices[triangle[it] as usize]);
                let mut front = face(
                    TexturedTriangle { material: skin.clone(), vertices: corners },
                    material,
                    name,
                );
                front.transform(place);
                model.faces.extend(material.is_double_sided.then(|| back_face(&front)));
                model.faces.push(front);
            }
        }
        let points = model.faces[first..].iter().flat_map(|it| &it.vertices).map(|it| it.position);
        model.hulls.push(ConvexHullDef {
            points: points.collect(),
            surface: SurfaceKind::Stone,
            is_opaque: false,
        });
    }
    Ok(model)
}

fn face(coat: TexturedTriangle, material: &GltfMaterial, node: &str) -> ModelFace {
    let [a, b, c] = coat.vertices.map(|it| it.position);
    let place = coat.vertices.iter().map(|it| it.uvs.xy()).sum::<Vec2>() / 3.0;
    let texel = coat.material.base_texture.as_ref().map_or(Vec3::ONE, |texture| {
        let size = glam::UVec2::from(texture.image.dimensions());
        let at = ((place - place.floor()) * size.as_vec2()).as_uvec2().min(size - 1);
        let [red, green, blue, _] = texture.image[(at.x, at.y)].0;
        Srgb([red, green, blue]).to_linear()
    });
    ModelFace {
        vertices: [a, b, c]
            .map(|position| FaceVertex { position, exposure: 1.0, sway: 0.0 })
            .into(),
        normal: (b - a).cross(c - a).normalize_or(Vec3::Y),
        color: Srgb::from_linear(texel * coat.vertices[0].color.xyz()),
        gloss: material.gloss,
        finish: if material.is_unlit { SurfaceFinish::Unlit } else { SurfaceFinish::Matte },
        lod: PartLod::Always,
        joint: Some(node.to_owned()),
        textured: Some(coat.into()),
    }
}

fn back_face(front: &ModelFace) -> ModelFace {
    let mut back = ModelFace { normal: -front.normal, ..front.clone() };
    for it in back.textured.iter_mut().flat_map(|it| &mut it.vertices) {
        it.normal *= -1.0;
    }
    back.flip_winding();
    back
}
