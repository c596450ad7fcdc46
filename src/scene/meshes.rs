//! A model's faces as meshes: one for each joint and skin, with its levels of detail.

use std::collections::HashSet;
use std::sync::Arc;

use glam::Vec3;

use crate::base::{Skin, Srgb};
use crate::content::model::{Detail, Face, Finish, Model};
use crate::profile::Kind;
use crate::render::{Geometry, Level, Material, Mesh, Reach, Style, Vertex};

/// How far away trim is drawn at a detail of 1, in metres.
const TRIM_REACH: f32 = 60.0;

/// Those of its faces that are not only painted.
pub fn skins(model: &Model) -> Vec<&Arc<Skin>> {
    let mut skins: Vec<_> = model.faces.iter().filter_map(skin_of).collect();
    skins.dedup_by(|a, b| Arc::ptr_eq(a, b));
    let mut seen = HashSet::new();
    skins.retain(|it| seen.insert(Arc::as_ptr(it)));
    skins
}

fn skin_of(face: &Face) -> Option<&Arc<Skin>> {
    face.coat.as_ref().map(|it| &it.skin).filter(|it| !it.is_plain())
}

fn add_face(geometry: &mut Geometry, face: &Face) {
    let paint =
        |normal: Vec3, color: Srgb| Vertex::painted(normal, color, material(face), face.gloss);
    let Some(coat) = &face.coat else {
        let look = paint(face.normal, face.color);
        return geometry
            .polygon(face.corners.iter().map(|it| look.at(it.position, it.exposure, it.sway)));
    };
    geometry.polygon(face.corners.iter().zip(&coat.corners).map(|(it, fine)| {
        let look = paint(fine.normal, Srgb::from_linear(fine.color.truncate()));
        look.at(it.position, it.exposure, it.sway).with_alpha(fine.color.w)
    }));
    geometry.map(skin_of(face).into_iter().flat_map(|_| coat.corners.map(|it| it.texture_places)));
}

/// Which of a model's faces go into one mesh.
#[derive(Clone, Copy)]
pub struct Selection<'a> {
    pub joint: Option<&'a String>,
    pub skin: Option<&'a Arc<Skin>>,
    pub style: Style,
}

/// `None` if it has no such faces.
pub fn of(
    id: &str,
    model: &Model,
    Selection { joint, skin, style }: Selection,
    kind: Kind,
) -> Option<Mesh> {
    let is_selected = |face: &&Face| {
        face.joint.as_ref() == joint && skin_of(face).map(Arc::as_ptr) == skin.map(Arc::as_ptr)
    };
    let faces: Vec<&Face> = model.faces.iter().filter(is_selected).collect();
    let level = |reach: Reach, shown: &[Detail]| {
        let mut geometry = Geometry::default();
        let faces =
            faces.iter().filter(|it| it.detail == Detail::Always || shown.contains(&it.detail));
        for face in faces {
            add_face(&mut geometry, face);
        }
        Level { reach, geometry }
    };
    // A model that ends somewhere hides nobody, so all its distances may follow the detail setting.
    let reach = |metres: f32| match model.hidden_from {
        Some(end) => Reach::ENDLESS.or_decoration(metres.min(end)),
        None => Reach::cover(metres),
    };
    let near = reach(model.far_from.unwrap_or(f32::INFINITY));
    let has_trim = faces.iter().any(|face| face.detail == Detail::Trim);
    let levels = [
        has_trim.then(|| level(near.or_decoration(TRIM_REACH), &[Detail::Near, Detail::Trim])),
        Some(level(near, &[Detail::Near])),
        model.far_from.map(|_| level(reach(f32::INFINITY), &[Detail::Far])),
    ];
    let levels = levels.into_iter().flatten().collect();
    (!faces.is_empty()).then_some(Mesh {
        name: id.into(),
        kind,
        levels,
        casts_shadow: !model.shadowless,
        style,
    })
}

/// See-through and white, to be tinted. It stands a little proud, so that it shows over the real thing.
pub fn ghost(id: &str, model: &Model, style: Style) -> Mesh {
    const OPACITY: f32 = 0.42;
    const PROUD: f32 = 0.045;
    let mut geometry = Geometry::default();
    for face in model.faces.iter().filter(|it| matches!(it.detail, Detail::Always | Detail::Near)) {
        let light = 0.72 + face.normal.dot(Vec3::new(0.1, 0.26, 0.17));
        let look =
            Vertex::painted(face.normal, Srgb([(light * 255.0) as u8; 3]), Material::Unlit, 0.0)
                .with_alpha(OPACITY);
        geometry.polygon(
            face.corners.iter().map(|it| look.at(it.position + face.normal * PROUD, 1.0, 0.0)),
        );
    }
    Mesh::single(id, Kind::Effects, geometry.untextured(), style)
}

fn material(face: &Face) -> Material {
    match face.finish {
        Finish::Matte => Material::Matte,
        Finish::Ground => Material::Ground,
        Finish::Soft => Material::Soft,
        Finish::Cloud => Material::Cloud,
        Finish::Lamp => Material::Lamp,
        Finish::Unlit => Material::Unlit,
    }
}
