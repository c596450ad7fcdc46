//! A model's faces as meshes: one for each joint, with its levels of detail.

use glam::Vec3;

use crate::base::Srgb;
use crate::content::model::{Detail, Face, Finish, Model};
use crate::profile::Kind;
use crate::render::{Geometry, Level, Material, Mesh, Reach, Style, Vertex};

/// How far away trim is drawn at a detail of 1, in metres.
const TRIM_REACH: f32 = 60.0;

/// The parts of `model` that `joint` moves, if it has any.
pub fn of(id: &str, model: &Model, joint: Option<&String>, kind: Kind) -> Option<Mesh> {
    let faces: Vec<&Face> =
        model.faces.iter().filter(|face| face.joint.as_ref() == joint).collect();
    let level = |reach: Reach, shown: &[Detail]| {
        let mut geometry = Geometry::default();
        for face in
            faces.iter().filter(|it| it.detail == Detail::Always || shown.contains(&it.detail))
        {
            let look = Vertex::painted(face.normal, face.color, material(face), face.gloss);
            geometry
                .polygon(face.corners.iter().map(|it| look.at(it.position, it.exposure, it.sway)));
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
        style: Style::Painted,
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
