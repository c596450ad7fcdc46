//! Converts a model's faces to meshes, one for each joint and material, with their LODs.

use std::collections::HashSet;
use std::sync::Arc;

use glam::Vec3;

use crate::base::{Aabb, AlphaMode, JointWeights, Material, Srgb};
use crate::content::model::{Model, ModelFace, PartLod, SurfaceFinish};
use crate::profile::GeometryCategory;
use crate::render::{
    LodExtras, LodRange, Mesh, MeshGeometry, MeshLod, MeshMaterial, MeshVertex, ShadingModel,
    StaticScene, VertexSinking,
};

/// Trim is drawn up to this many metres away at a detail of 1.
const TRIM_DISTANCE: f32 = 60.0;

/// Lists the model's materials, each with the way to draw it. The first is for faces that have only vertex colours.
pub fn mesh_materials<'a>(
    model: &'a Model,
    kind: GeometryCategory,
    scenery: &mut StaticScene,
) -> Vec<(Option<&'a Arc<Material>>, MeshMaterial)> {
    let mut all = vec![(None, MeshMaterial::VertexColored)];
    for material in materials(model) {
        // Only the world pass draws transparency, so glass on held gear is alpha-tested instead.
        let mesh_material =
            if material.alpha_mode == AlphaMode::Blend && kind == GeometryCategory::Gear {
                scenery.mesh_material(&Material {
                    alpha_mode: AlphaMode::Mask(0.5),
                    ..Material::clone(material)
                })
            } else {
                scenery.mesh_material(material)
            };
        all.push((Some(material), mesh_material));
    }
    all
}

/// Returns the distinct materials of the faces that need more than vertex colours.
fn materials(model: &Model) -> Vec<&Arc<Material>> {
    let mut materials: Vec<_> = model.faces.iter().filter_map(material_of).collect();
    materials.dedup_by(|a, b| Arc::ptr_eq(a, b));
    let mut seen = HashSet::new();
    materials.retain(|material| seen.insert(Arc::as_ptr(material)));
    materials
}

fn material_of(face: &ModelFace) -> Option<&Arc<Material>> {
    face.textured
        .as_ref()
        .map(|textured| &textured.material)
        .filter(|material| !material.is_plain())
}

fn add_face(geometry: &mut MeshGeometry, face: &ModelFace) {
    let template_for =
        |normal: Vec3, color: Srgb| MeshVertex::new(normal, color, shading_model(face), face.gloss);
    let Some(textured) = &face.textured else {
        let template = template_for(face.normal, face.color);
        let middle = Aabb::from_points(face.vertices.iter().map(|vertex| vertex.position)).center();
        geometry.push_polygon(face.vertices.iter().map(|vertex| {
            template
                .at(vertex.position, vertex.exposure, vertex.sway)
                .with_face_middle(middle)
                .with_sinking(sinking(face.lod))
        }));
        return;
    };
    geometry.push_polygon(face.vertices.iter().zip(&textured.vertices).map(|(vertex, extra)| {
        let template = template_for(extra.normal, Srgb::from_linear(extra.color.truncate()));
        template.at(vertex.position, vertex.exposure, vertex.sway).with_alpha(extra.color.w)
    }));
    if material_of(face).is_some() {
        geometry.push_uvs(textured.vertices.map(|vertex| vertex.uvs));
    }
}

/// Gives the joint weights of a face's vertex, by its index.
type VertexWeights<'a> = &'a dyn Fn(&ModelFace, usize) -> JointWeights;

/// Selects the faces of a model that go into one mesh.
#[derive(Clone, Copy)]
pub struct MeshFaceFilter<'a> {
    pub accepts: &'a dyn Fn(&ModelFace) -> bool,
    pub material: Option<&'a Arc<Material>>,
    pub mesh_material: MeshMaterial,
    /// Only a skinned mesh has this.
    pub weights: Option<VertexWeights<'a>>,
}

/// Returns `None` if the model has no such faces.
pub fn build_mesh(
    id: &str,
    model: &Model,
    MeshFaceFilter { accepts, material, mesh_material, weights }: MeshFaceFilter,
    kind: GeometryCategory,
) -> Option<Mesh> {
    let is_selected = |face: &&ModelFace| {
        accepts(face) && material_of(face).map(Arc::as_ptr) == material.map(Arc::as_ptr)
    };
    let faces: Vec<&ModelFace> = model.faces.iter().filter(is_selected).collect();
    if faces.is_empty() {
        return None;
    }
    let build_lod = |range: LodRange, shown: &[PartLod], extras: LodExtras| {
        let mut geometry = MeshGeometry::default();
        let faces =
            faces.iter().filter(|face| face.lod == PartLod::Always || shown.contains(&face.lod));
        for face in faces {
            add_face(&mut geometry, face);
            if let Some(weights) = weights {
                geometry
                    .push_joint_weights((0..face.vertices.len()).map(|index| weights(face, index)));
            }
        }
        MeshLod { range, geometry, extras }
    };
    // A model with a cull distance hides nobody, so all its distances may follow the detail
    // setting.
    let range = |metres: f32| match model.cull_distance {
        Some(end) => LodRange::UNLIMITED.or_decoration(metres.min(end)),
        None => LodRange::cover(metres),
    };
    let near = range(model.far_lod_distance.unwrap_or(f32::INFINITY));
    let has = |lod: PartLod| faces.iter().any(|face| face.lod == lod);
    let mut lods = Vec::new();
    if has(PartLod::Lush) {
        let shown = [PartLod::Near, PartLod::Trim, PartLod::Lush, PartLod::Leaves];
        lods.push(build_lod(near.or_decoration(LodExtras::LUSH_DISTANCE), &shown, LodExtras::Lush));
    }
    if has(PartLod::Leaves) {
        let shown = [PartLod::Near, PartLod::Trim, PartLod::Leaves];
        lods.push(build_lod(near.or_decoration(LodExtras::LEAF_DISTANCE), &shown, LodExtras::Lush));
    }
    if has(PartLod::Trim) {
        lods.push(build_lod(
            near.or_decoration(TRIM_DISTANCE),
            &[PartLod::Near, PartLod::Trim],
            LodExtras::Trim,
        ));
    }
    // A shadow map that is too coarse for trim takes a body's far LOD at any distance.
    let has_far_skin = weights.is_some() && has(PartLod::Far);
    lods.push(build_lod(
        near,
        &[PartLod::Near],
        if has_far_skin { LodExtras::Trim } else { LodExtras::None },
    ));
    if model.far_lod_distance.is_some() {
        lods.push(build_lod(range(f32::INFINITY), &[PartLod::Far], LodExtras::None));
    }
    Some(Mesh {
        name: id.into(),
        kind,
        lods,
        casts_shadow: !model.shadowless,
        is_wall: model.is_wall() && !matches!(mesh_material, MeshMaterial::Blended(_)),
        material: mesh_material,
    })
}

/// Builds a placement ghost, which is transparent and white, to be tinted. It is slightly inflated,
/// so that it shows over a real piece.
pub fn build_ghost_mesh(id: &str, model: &Model, mesh_material: MeshMaterial) -> Mesh {
    const OPACITY: f32 = 0.42;
    const INFLATION: f32 = 0.045;
    let mut geometry = MeshGeometry::default();
    for face in
        model.faces.iter().filter(|face| matches!(face.lod, PartLod::Always | PartLod::Near))
    {
        let light = 0.72 + face.normal.dot(Vec3::new(0.1, 0.26, 0.17));
        let template = MeshVertex::new(
            face.normal,
            Srgb([(light * 255.0) as u8; 3]),
            ShadingModel::Unlit,
            0.0,
        )
        .with_alpha(OPACITY);
        geometry.push_polygon(
            face.vertices
                .iter()
                .map(|vertex| template.at(vertex.position + face.normal * INFLATION, 1.0, 0.0)),
        );
    }
    Mesh::with_one_lod(id, GeometryCategory::Effects, geometry.with_zero_uvs(), mesh_material)
}

fn sinking(lod: PartLod) -> VertexSinking {
    match lod {
        PartLod::Lush => VertexSinking::IntoGround,
        PartLod::Leaves => VertexSinking::IntoSurface,
        PartLod::Always | PartLod::Near | PartLod::Trim | PartLod::Far => VertexSinking::None,
    }
}

fn shading_model(face: &ModelFace) -> ShadingModel {
    match face.finish {
        SurfaceFinish::Matte => ShadingModel::Matte,
        SurfaceFinish::Ground => ShadingModel::Ground,
        SurfaceFinish::Soft => ShadingModel::Soft,
        SurfaceFinish::Cloud => ShadingModel::Cloud,
        SurfaceFinish::Lamp => ShadingModel::Lamp,
        SurfaceFinish::Unlit => ShadingModel::Unlit,
    }
}
