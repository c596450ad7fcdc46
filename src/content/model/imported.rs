//! A glTF file as a part of a model.

use std::sync::Arc;

use anyhow::Result;
use glam::{Vec2, Vec3, Vec4Swizzles};

use super::{Corner, Detail, Face, Finish, Model, Solid};
use crate::base::{Skin, Srgb};
use crate::content::import::{self, Imported, Material};
use crate::content::{DataFile, Surface};

/// What a textured or smooth triangle has beyond a painted one.
#[derive(Clone, Debug)]
pub struct Coat {
    pub skin: Arc<Skin>,
    /// Their positions are not kept up to date.
    pub corners: [import::Corner; 3],
}

/// The file that `file` names. Each mesh is a solid, its node's name is its joint, and empty nodes are points.
pub fn read(file: &DataFile, written: &str, most_faces: usize) -> Result<Model> {
    let imported = file.attached(written, |path, bytes| {
        Imported::decode(bytes, &|name| Ok(file.attachment(path, name)?.1), most_faces as u64)
    })?;
    let skins: Vec<_> = imported.materials.iter().map(|it| Arc::new(it.skin.clone())).collect();
    let mut model = Model { points: imported.marks.iter().cloned().collect(), ..Model::default() };
    for (&(mesh, place), name) in imported.instances.iter().zip(&imported.names) {
        let first = model.faces.len();
        for primitive in &imported.meshes[mesh] {
            let material = &imported.materials[primitive.material];
            let skin = &skins[primitive.material];
            for triangle in primitive.indices.chunks_exact(3) {
                let corners = [0, 1, 2].map(|it| primitive.corners[triangle[it] as usize]);
                let mut front = face(Coat { skin: skin.clone(), corners }, material, name);
                front.transform(place);
                model.faces.extend(material.is_double_sided.then(|| back_of(&front)));
                model.faces.push(front);
            }
        }
        let points = model.faces[first..].iter().flat_map(|it| &it.corners).map(|it| it.position);
        model.solids.push(Solid {
            points: points.collect(),
            surface: Surface::Stone,
            is_opaque: false,
        });
    }
    Ok(model)
}

fn face(coat: Coat, material: &Material, node: &str) -> Face {
    let [a, b, c] = coat.corners.map(|it| it.position);
    let place = coat.corners.iter().map(|it| it.texture_places.xy()).sum::<Vec2>() / 3.0;
    let texel = coat.skin.base.as_ref().map_or(Vec3::ONE, |texture| {
        let size = glam::UVec2::from(texture.image.dimensions());
        let at = ((place - place.floor()) * size.as_vec2()).as_uvec2().min(size - 1);
        let [red, green, blue, _] = texture.image[(at.x, at.y)].0;
        Srgb([red, green, blue]).linear()
    });
    Face {
        corners: [a, b, c].map(|position| Corner { position, exposure: 1.0, sway: 0.0 }).into(),
        normal: (b - a).cross(c - a).normalize_or(Vec3::Y),
        color: Srgb::from_linear(texel * coat.corners[0].color.xyz()),
        gloss: material.gloss,
        finish: if material.is_unlit { Finish::Unlit } else { Finish::Matte },
        detail: Detail::Always,
        joint: Some(node.to_owned()),
        coat: Some(coat.into()),
    }
}

fn back_of(front: &Face) -> Face {
    let mut back = Face { normal: -front.normal, ..front.clone() };
    for it in back.coat.iter_mut().flat_map(|it| &mut it.corners) {
        it.normal *= -1.0;
    }
    back.turn_over();
    back
}
