//! Shows a glTF file on its own, under its own sun, from its own camera or one that orbits it.

use std::collections::HashMap;
use std::f32::consts::TAU;

use glam::{Affine3A, Mat3, Quat, Vec3};

use super::sky;
use crate::base::{Srgb, TimeOfDay};
use crate::content::import::{GltfCamera, GltfMaterial, GltfPrimitive, GltfScene, GltfVertex};
use crate::profile::GeometryCategory;
use crate::render::{CloudLayer, SkyRadiance};
use crate::render::{
    EnvironmentLighting, Frame, Mesh, MeshGeometry, MeshId, MeshInstance, MeshMaterial, MeshVertex,
    RenderView, ShadingModel, Size, StaticScene, ViewportFrame,
};
use crate::sim::Weather;

/// A file with no camera is scaled to this radius, in metres, which suits the nearest shadow
/// cascade.
const FRAMED_RADIUS: f32 = 2.5;
const ORBIT_FOV: f32 = 0.6;
/// The orbit is this many radians above level, and starts this many radians round from the front.
const ORBIT_RISE: f32 = 0.3;
const ORBIT_START: f32 = 0.45;
/// A file with no camera is a model and not a landscape, so it gets this plain backdrop.
const BACKDROP: Vec3 = Vec3::new(0.04, 0.045, 0.06);
const DEFAULT_SUN: Vec3 = Vec3::new(-0.36, 0.64, 0.68);
/// Two transforms that differ by less than this count as equal.
const TOLERANCE: f32 = 1e-3;

pub struct ModelViewerScene {
    camera: Option<GltfCamera>,
    lighting: EnvironmentLighting,
    sky: SkyRadiance,
}

/// Builds each of the file's meshes once for each way in which it is sheared or mirrored.
struct ModelViewerBuilder<'a> {
    file: &'a GltfScene,
    materials: Vec<MeshMaterial>,
    mesh_cache: HashMap<(usize, [u32; 9]), Vec<MeshId>>,
    scenery: StaticScene,
}

impl ModelViewerScene {
    pub fn new(file: &GltfScene) -> (Self, StaticScene) {
        let mut scenery = StaticScene::default();
        let materials = file
            .materials
            .iter()
            .map(|material| scenery.mesh_material(&material.material))
            .collect();
        let mut builder =
            ModelViewerBuilder { file, materials, mesh_cache: HashMap::new(), scenery };
        let framing = if file.camera.is_some() { Affine3A::IDENTITY } else { fit_transform(file) };
        for &(mesh, transform) in &file.instances {
            builder.add(mesh, framing * transform);
        }
        let sun = file.sun_direction.unwrap_or(DEFAULT_SUN).normalize();
        let (noon, sky) = sky::lighting_at(TimeOfDay::NOON, &Weather::default(), 0.0);
        let clouds = CloudLayer::default();
        let lighting =
            EnvironmentLighting { key_direction: sun, sun_direction: sun, clouds, ..noon };
        let plain = lighting.with_plain_sky(BACKDROP, BACKDROP);
        let lighting = if file.camera.is_some() { lighting } else { plain };
        (Self { camera: file.camera, lighting, sky }, builder.scenery)
    }

    /// `turn` is how far the camera has gone round, from 0 to 1.
    pub fn frame(&self, size: Size, turn: f32) -> Frame {
        Frame { size, viewports: vec![self.viewport(size, turn)], ..Frame::default() }
    }

    pub fn viewport(&self, size: Size, turn: f32) -> ViewportFrame {
        let spin = Quat::from_rotation_y(-turn * TAU);
        let (position, rotation, fov) = match self.camera {
            Some(GltfCamera { pose, fov }) => {
                let (_, rotation, position) = pose.to_scale_rotation_translation();
                (position, spin * rotation.normalize(), fov)
            }
            None => {
                let rotation =
                    spin * Quat::from_rotation_y(ORBIT_START) * Quat::from_rotation_x(-ORBIT_RISE);
                let narrowness = (size[1] as f32 / size[0] as f32).max(1.0);
                let position =
                    rotation * Vec3::Z * FRAMED_RADIUS * narrowness / (ORBIT_FOV / 2.0).sin();
                (position, rotation, ORBIT_FOV)
            }
        };
        let tan_half_fov = (fov / 2.0).tan();
        let lighting = self.lighting;
        let view = RenderView {
            position,
            rotation,
            tan_half_fov,
            magnification: 1.0,
            lighting,
            ..RenderView::default()
        };
        let mut frame = ViewportFrame {
            size,
            view,
            sky: self.sky,
            brightness: 1.0,
            lens_radius: 1.0,
            ..ViewportFrame::default()
        };
        frame.viewmodel.tan_half_fov = tan_half_fov;
        frame
    }
}

fn fit_transform(file: &GltfScene) -> Affine3A {
    let bounds = file.visible_bounds();
    let scale = FRAMED_RADIUS / bounds.half_extents().length().max(f32::EPSILON);
    Affine3A::from_scale(Vec3::splat(scale)) * Affine3A::from_translation(-bounds.center())
}

impl ModelViewerBuilder<'_> {
    /// An instance can be scaled, rotated and translated. Shear and mirroring are baked into a copy
    /// of its mesh.
    fn add(&mut self, mesh: usize, transform: Affine3A) {
        let linear = Mat3::from(transform.matrix3);
        let mirror = Mat3::from_diagonal(Vec3::new(linear.determinant().signum(), 1.0, 1.0));
        let [x, y, z] = [0, 1, 2].map(|axis| linear.col(axis).normalize_or_zero());
        let is_orthogonal = (x.cross(y).dot(z).abs() - 1.0).abs() < TOLERANCE * TOLERANCE;
        let (baked, remaining) =
            if is_orthogonal { (mirror, linear * mirror) } else { (linear, Mat3::IDENTITY) };

        let Self { file, materials, mesh_cache, scenery } = self;
        let ids = mesh_cache.entry((mesh, baked.to_cols_array().map(f32::to_bits))).or_insert_with(
            || {
                let name = format!("mesh {mesh}");
                let mut ids = Vec::new();
                for primitive in &file.meshes[mesh] {
                    let geometry =
                        build_geometry(primitive, &file.materials[primitive.material], baked);
                    let material = materials[primitive.material];
                    ids.push(scenery.add_mesh(Mesh::with_one_lod(
                        &name,
                        GeometryCategory::Props,
                        geometry,
                        material,
                    )));
                }
                ids
            },
        );
        let transform = Affine3A::from_mat3_translation(remaining, transform.translation.into());
        scenery.props.extend(ids.iter().map(|&id| MeshInstance::new(id, transform)));
    }
}

/// A double-sided surface gets a second set of triangles, which face the other way.
fn build_geometry(primitive: &GltfPrimitive, material: &GltfMaterial, baked: Mat3) -> MeshGeometry {
    // The cofactor matrix transforms normals correctly even when the matrix is singular.
    let [x, y, z] = [0, 1, 2].map(|axis| baked.col(axis));
    let handedness = if baked.determinant() < 0.0 { -1.0 } else { 1.0 };
    let normals = Mat3::from_cols(y.cross(z), z.cross(x), x.cross(y)) * handedness;
    let shading = if material.is_unlit { ShadingModel::Unlit } else { ShadingModel::Matte };
    let mut vertices = Vec::new();
    let mut uvs = Vec::new();
    let mut indices = Vec::new();
    // The back goes first, so that a closed, blended shape is drawn from its inside out.
    let sides: &[f32] = if material.is_double_sided { &[-1.0, 1.0] } else { &[1.0] };
    for &side in sides {
        let first = vertices.len() as u32;
        let order = if side * handedness > 0.0 { [0, 1, 2] } else { [0, 2, 1] };
        indices.extend(
            primitive
                .indices
                .chunks(3)
                .flat_map(|triangle| order.map(|index| first + triangle[index])),
        );
        for &GltfVertex { position, normal, color, .. } in &primitive.vertices {
            let normal = (normals * normal * side).normalize_or(Vec3::Y);
            let template = MeshVertex::new(
                normal,
                Srgb::from_linear(color.truncate()),
                shading,
                material.gloss,
            );
            vertices.push(template.at(baked * position, 1.0, 0.0).with_alpha(color.w));
        }
        if !material.material.is_plain() {
            uvs.extend(primitive.vertices.iter().map(|vertex| vertex.uvs));
        }
    }
    MeshGeometry::indexed(vertices, uvs, indices)
}
