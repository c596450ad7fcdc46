//! A model's faces as meshes: one for each joint and skin, with its levels of detail.

use std::collections::HashSet;
use std::sync::Arc;

use glam::Vec3;

use crate::base::{Material, Srgb};
use crate::content::model::{Model, ModelFace, PartLod, SurfaceFinish};
use crate::profile::GeometryCategory;
use crate::render::{
    LodRange, Mesh, MeshGeometry, MeshLod, MeshMaterial, MeshVertex, ShadingModel,
};

/// How far away trim is drawn at a detail of 1, in metres.
const TRIM_DISTANCE: f32 = 60.0;

/// Those of its faces that are not only painted.
pub fn materials(model: &Model) -> Vec<&Arc<Material>> {
    let mut skins: Vec<_> = model.faces.iter().filter_map(material_of).collect();
    skins.dedup_by(|a, b| Arc::ptr_eq(a, b));
    let mut seen = HashSet::new();
    skins.retain(|it| seen.insert(Arc::as_ptr(it)));
    skins
}

fn material_of(face: &ModelFace) -> Option<&Arc<Material>> {
    face.textured.as_ref().map(|it| &it.material).filter(|it| !it.is_plain())
}

fn add_face(geometry: &mut MeshGeometry, face: &ModelFace) {
    let paint =
        |normal: Vec3, color: Srgb| MeshVertex::new(normal, color, surface_kind(face), face.gloss);
    let Some(coat) = &face.textured else {
        let look = paint(face.normal, face.color);
        return geometry.push_polygon(
            face.vertices.iter().map(|it| look.at(it.position, it.exposure, it.sway)),
        );
    };
    geometry.push_polygon(face.vertices.iter().zip(&coat.vertices).map(|(it, fine)| {
        let look = paint(fine.normal, Srgb::from_linear(fine.color.truncate()));
        look.at(it.position, it.exposure, it.sway).with_alpha(fine.color.w)
    }));
    geometry.push_uvs(material_of(face).into_iter().flat_map(|_| coat.vertices.map(|it| it.uvs)));
}

/// Which of a model's faces go into one mesh.
#[derive(Clone, Copy)]
pub struct FaceSelection<'a> {
    pub joint: Option<&'a String>,
    pub material: Option<&'a Arc<Material>>,
    pub style: MeshMaterial,
}

/// `None` if it has no such faces.
pub fn build_mesh(
    id: &str,
    model: &Model,
    FaceSelection { joint, material: skin, style }: FaceSelection,
    kind: GeometryCategory,
) -> Option<Mesh> {
    let is_selected = |face: &&ModelFace| {
        face.joint.as_ref() == joint && material_of(face).map(Arc::as_ptr) == skin.map(Arc::as_ptr)
    };
    let faces: Vec<&ModelFace> = model.faces.iter().filter(is_selected).collect();
    let level = |reach: LodRange, shown: &[PartLod]| {
        let mut geometry = MeshGeometry::default();
        let faces = faces.iter().filter(|it| it.lod == PartLod::Always || shown.contains(&it.lod));
        for face in faces {
            add_face(&mut geometry, face);
        }
        MeshLod { range: reach, geometry }
    };
    // A model that ends somewhere hides nobody, so all its distances may follow the detail setting.
    let reach = |metres: f32| match model.cull_distance {
        Some(end) => LodRange::UNLIMITED.or_decoration(metres.min(end)),
        None => LodRange::cover(metres),
    };
    let near = reach(model.far_lod_distance.unwrap_or(f32::INFINITY));
    let has_trim = faces.iter().any(|face| face.lod == PartLod::Trim);
    let levels = [
        has_trim.then(|| level(near.or_decoration(TRIM_DISTANCE), &[PartLod::Near, PartLod::Trim])),
        Some(level(near, &[PartLod::Near])),
        model.far_lod_distance.map(|_| level(reach(f32::INFINITY), &[PartLod::Far])),
    ];
    let levels = levels.into_iter().flatten().collect();
    (!faces.is_empty()).then_some(Mesh {
        name: id.into(),
        kind,
        lods: levels,
        casts_shadow: !model.shadowless,
        material: style,
    })
}

/// See-through and white, to be tinted. It stands a little proud, so that it shows over the real thing.
pub fn build_ghost_mesh(id: &str, model: &Model, style: MeshMaterial) -> Mesh {
    const OPACITY: f32 = 0.42;
    const PROUD: f32 = 0.045;
    let mut geometry = MeshGeometry::default();
    for face in model.faces.iter().filter(|it| matches!(it.lod, PartLod::Always | PartLod::Near)) {
        let light = 0.72 + face.normal.dot(Vec3::new(0.1, 0.26, 0.17));
        let look = MeshVertex::new(
            face.normal,
            Srgb([(light * 255.0) as u8; 3]),
            ShadingModel::Unlit,
            0.0,
        )
        .with_alpha(OPACITY);
        geometry.push_polygon(
            face.vertices.iter().map(|it| look.at(it.position + face.normal * PROUD, 1.0, 0.0)),
        );
    }
    Mesh::with_one_lod(id, GeometryCategory::Effects, geometry.with_zero_uvs(), style)
}

fn surface_kind(face: &ModelFace) -> ShadingModel {
    match face.finish {
        SurfaceFinish::Matte => ShadingModel::Matte,
        SurfaceFinish::Ground => ShadingModel::Ground,
        SurfaceFinish::Soft => ShadingModel::Soft,
        SurfaceFinish::Cloud => ShadingModel::Cloud,
        SurfaceFinish::Lamp => ShadingModel::Lamp,
        SurfaceFinish::Unlit => ShadingModel::Unlit,
    }
}
