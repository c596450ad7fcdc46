//! The sea, lakes and pools as flat meshes that share one depth texture, and the lighting under
//! water.

use std::sync::Arc;

use glam::{Affine3A, FloatExt, UVec2, Vec2, Vec3, Vec3Swizzles};
use image::{Rgba, RgbaImage};

use crate::base::{Material, MaterialTexture, Srgb};
use crate::content::map::{Terrain, WaterPool};
use crate::profile::GeometryCategory;
use crate::render::{
    EnvironmentLighting, Fog, Mesh, MeshGeometry, MeshInstance, MeshMaterial, MeshVertex,
    ShadingModel, StaticScene,
};

/// The depth texture spans this range, in metres. `water.wgsl` has the same numbers.
const MIN_DEPTH: f32 = -1.0;
const MAX_DEPTH: f32 = 11.0;
/// The bed does not show from this depth on. `water.wgsl` has the same number.
pub const OPAQUE_DEPTH: f32 = 4.0;
/// The sea is rings out to these radii, because one vast triangle would be imprecise near the eye.
const SEA_RADII: [f32; 3] = [1_000.0, 6_000.0, 40_000.0];
const SIDES: u32 = 16;
/// A pool's water is clean, so it looks no deeper than this.
const POOL_DEPTH: f32 = 0.8;

/// A diver's view fades to a hundredth at this many metres.
pub const UNDERWATER_VISIBILITY: f32 = 55.0;
/// This share of each colour reaches a diver.
const TRANSMITTANCE: Vec3 = Vec3::new(0.4, 0.72, 0.76);
/// The water scatters this share of each colour toward a diver.
const SCATTERING: Vec3 = Vec3::new(0.018, 0.13, 0.15);

pub fn underwater_lighting(daylight: EnvironmentLighting) -> EnvironmentLighting {
    let scattered =
        SCATTERING * (daylight.sky_light + daylight.key_light * daylight.key_direction.y);
    EnvironmentLighting {
        key_light: daylight.key_light * TRANSMITTANCE,
        sky_light: daylight.sky_light * TRANSMITTANCE,
        ground_light: daylight.ground_light * TRANSMITTANCE + scattered,
        fog: Fog::even(100f32.ln() / UNDERWATER_VISIBILITY),
        wetness: 0.0,
        rain: 0.0,
        is_submerged: true,
        ..daylight.with_plain_sky(scattered * 1.5, scattered)
    }
}

pub fn add_to_scenery(terrain: &Terrain, scenery: &mut StaticScene) {
    let middle = terrain.origin + terrain.size() / 2.0;
    let mut surfaces = Vec::new();
    if let Some(level) = terrain.sea_level {
        surfaces.push(disc_geometry(terrain, middle, level, &SEA_RADII));
    }
    for lake in &terrain.lakes {
        let radius = lake.rim_radius() - terrain.cell_size;
        surfaces.push(disc_geometry(terrain, lake.at, lake.level, &[radius]));
    }
    for pool in &terrain.pools {
        surfaces.push(pool_geometry(terrain, pool));
    }
    if surfaces.is_empty() {
        return;
    }
    let material = MeshMaterial::Water(scenery.add_material(depth_material(terrain)));
    for geometry in surfaces {
        let mesh = scenery.add_mesh(Mesh::with_one_lod(
            "water",
            GeometryCategory::Water,
            geometry,
            material,
        ));
        scenery.props.push(MeshInstance::new(mesh, Affine3A::IDENTITY));
    }
}

/// The texture has one texel for each of the terrain's nodes.
fn depth_material(terrain: &Terrain) -> Material {
    let image = RgbaImage::from_fn(terrain.cells + 1, terrain.cells + 1, |x, z| {
        let bed = terrain.node(UVec2::new(x, z));
        let mut depth = terrain.water_level(bed.xz()).map_or(MIN_DEPTH, |level| level - bed.y);
        if terrain.pool_at(bed.xz()).is_some() {
            depth = depth.min(POOL_DEPTH);
        }
        let Srgb([red, ..]) =
            Srgb::from_linear(Vec3::splat(f32::inverse_lerp(MIN_DEPTH, MAX_DEPTH, depth)));
        let is_sea = terrain.water_level(bed.xz()) == terrain.sea_level;
        Rgba([red, if is_sea { u8::MAX } else { 0 }, 0, u8::MAX])
    });
    let texture = MaterialTexture::new(Arc::new(image));
    Material { base_texture: Some(texture), ..Material::default() }
}

fn disc_geometry(terrain: &Terrain, center: Vec2, level: f32, radii: &[f32]) -> MeshGeometry {
    let spoke = |side: u32| Vec2::from_angle(-std::f32::consts::TAU * side as f32 / SIDES as f32);
    let rings = [0.0].iter().chain(radii);
    let points: Vec<Vec2> = rings
        .flat_map(|radius| (0..SIDES).map(move |side| center + spoke(side) * radius))
        .collect();
    let quad = |inner: u32| {
        let next = inner / SIDES * SIDES + (inner + 1) % SIDES;
        [inner, inner + SIDES, next + SIDES, inner, next + SIDES, next]
    };
    surface_geometry(
        terrain,
        &points,
        level,
        (0..radii.len() as u32 * SIDES).flat_map(quad).collect(),
    )
}

fn pool_geometry(terrain: &Terrain, pool: &WaterPool) -> MeshGeometry {
    let (min, max) = pool.area.corners();
    let corners = [min, min.with_y(max.y), max, max.with_y(min.y)];
    surface_geometry(terrain, &corners, pool.level, vec![0, 1, 2, 0, 2, 3])
}

/// Each triangle is added with both windings, to be seen from above and from below.
fn surface_geometry(
    terrain: &Terrain,
    points: &[Vec2],
    level: f32,
    indices: Vec<u32>,
) -> MeshGeometry {
    let template = MeshVertex::new(Vec3::Y, Srgb([u8::MAX; 3]), ShadingModel::Matte, 0.0);
    let uv = |point: &Vec2| {
        ((point - terrain.origin) / terrain.cell_size + 0.5) / (terrain.cells + 1) as f32
    };
    MeshGeometry::indexed(
        points
            .iter()
            .map(|point| template.at(Vec3::new(point.x, level, point.y), 1.0, 0.0))
            .collect(),
        points.iter().map(|point| (uv(point), Vec2::ZERO).into()).collect(),
        indices.iter().chain(indices.iter().rev()).copied().collect(),
    )
}
