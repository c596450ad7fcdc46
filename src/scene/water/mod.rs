//! The sea, lakes and pools as flat meshes that share one depth texture, and the lighting under
//! water.

mod sea;

use std::f32::consts::TAU;
use std::sync::Arc;

use glam::{Affine3A, FloatExt, UVec2, Vec2, Vec3, Vec3Swizzles};
use image::{Rgba, RgbaImage};
use sea::{SeaBed, SeaTiles};

use crate::base::{Material, MaterialTexture, Srgb};
use crate::content::map::{Lake, Terrain, WaterPool};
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
/// Water looks the same at any depth past this. `water.wgsl` has the same number.
const DARKEST_DEPTH: f32 = 7.0;
const LAKE_SIDES: u32 = 16;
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
    if terrain.water_levels().next().is_none() {
        return;
    }
    let depths = scenery.add_material(depth_material(terrain));
    let water = MeshMaterial::Water(depths);
    let mut surfaces = Vec::new();
    if let Some(level) = terrain.sea_level {
        let tiles = SeaTiles::new(terrain, level);
        let corners = tiles.corners();
        let over = |bed: SeaBed| surface_geometry(terrain, &corners, level, tiles.indices(bed));
        surfaces.push((over(SeaBed::Deep), MeshMaterial::DeepSea(depths)));
        surfaces.push((over(SeaBed::Shallow), water));
    }
    surfaces.extend(terrain.lakes.iter().map(|lake| (lake_geometry(terrain, lake), water)));
    surfaces.extend(terrain.pools.iter().map(|pool| (pool_geometry(terrain, pool), water)));
    for (geometry, material) in surfaces.into_iter().filter(|(it, _)| !it.is_empty()) {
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

fn lake_geometry(terrain: &Terrain, lake: &Lake) -> MeshGeometry {
    let radius = lake.rim_radius() - terrain.cell_size;
    let spoke = |side: u32| Vec2::from_angle(-TAU * side as f32 / LAKE_SIDES as f32);
    let rim: Vec<Vec2> = (0..LAKE_SIDES).map(|side| lake.at + spoke(side) * radius).collect();
    let fan = (2..LAKE_SIDES).flat_map(|corner| [0, corner - 1, corner]);
    surface_geometry(terrain, &rim, lake.level, fan.collect())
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
