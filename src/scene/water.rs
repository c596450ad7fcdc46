//! The sea, lakes and pools as flat meshes, which share one texture of the water's depth. And the
//! light beneath them.

use std::sync::Arc;

use glam::{Affine3A, FloatExt, UVec2, Vec2, Vec3, Vec3Swizzles};
use image::{Rgba, RgbaImage};

use crate::base::{Material, MaterialTexture, Srgb, WrapMode};
use crate::content::map::{Terrain, WaterPool};
use crate::profile::GeometryCategory;
use crate::render::{
    EnvironmentLighting, Mesh, MeshGeometry, MeshInstance, MeshMaterial, MeshVertex, ShadingModel,
    StaticScene,
};

/// The depths that the texture spans, and from which the bed does not show. `water.wgsl` has the same numbers.
const DEPTHS: [f32; 2] = [-1.0, 11.0];
pub const OPAQUE_DEPTH: f32 = 4.0;
/// The sea is rings out to these radii, because one vast triangle would be imprecise near the eye.
const SEA_RADII: [f32; 3] = [1_000.0, 6_000.0, 40_000.0];
const SIDES: u32 = 16;
/// A pool's water is clean, so it looks no deeper than this.
const POOL_DEPTH: f32 = 0.8;

/// Metres at which a diver's view has faded to a hundredth.
pub const UNDERWATER_VISIBILITY: f32 = 55.0;
/// The share of each colour that reaches a diver, and that the water scatters toward them.
const TRANSMITTANCE: Vec3 = Vec3::new(0.4, 0.72, 0.76);
const SCATTERING: Vec3 = Vec3::new(0.018, 0.13, 0.15);

pub fn underwater_lighting(daylight: EnvironmentLighting) -> EnvironmentLighting {
    let murk = SCATTERING * (daylight.sky_light + daylight.key_light * daylight.key_direction.y);
    EnvironmentLighting {
        key_light: daylight.key_light * TRANSMITTANCE,
        sky_light: daylight.sky_light * TRANSMITTANCE,
        ground_light: daylight.ground_light * TRANSMITTANCE + murk,
        zenith: murk * 2.0,
        horizon: murk,
        sun_glow: Vec3::ZERO,
        fog_density: 100f32.ln() / UNDERWATER_VISIBILITY,
        is_submerged: true,
        ..daylight
    }
}

pub fn add_to_scenery(terrain: &Terrain, scenery: &mut StaticScene) {
    let middle = terrain.origin + terrain.size() / 2.0;
    let sea = terrain.sea_level.map(|level| disc_geometry(terrain, middle, level, &SEA_RADII));
    let lakes = terrain.lakes.iter().map(|lake| {
        disc_geometry(terrain, lake.at, lake.level, &[lake.rim_radius() - terrain.cell_size])
    });
    let mut style = None;
    for geometry in sea
        .into_iter()
        .chain(lakes)
        .chain(terrain.pools.iter().map(|it| pool_geometry(terrain, it)))
    {
        let style = *style.get_or_insert_with(|| {
            MeshMaterial::Water(scenery.add_material(depth_material(terrain)))
        });
        let mesh =
            scenery.add_mesh(Mesh::with_one_lod("water", GeometryCategory::Water, geometry, style));
        scenery.props.push(MeshInstance::new(mesh, Affine3A::IDENTITY));
    }
}

/// One pixel for each of the terrain's nodes.
fn depth_material(terrain: &Terrain) -> Material {
    let image = RgbaImage::from_fn(terrain.cells + 1, terrain.cells + 1, |x, z| {
        let bed = terrain.node(UVec2::new(x, z));
        let depth = terrain.water_level(bed.xz()).map_or(DEPTHS[0], |level| level - bed.y);
        let depth = terrain.pool_at(bed.xz()).map_or(depth, |_| depth.min(POOL_DEPTH));
        let Srgb([red, ..]) =
            Srgb::from_linear(Vec3::splat(f32::inverse_lerp(DEPTHS[0], DEPTHS[1], depth)));
        Rgba([red, 0, 0, u8::MAX])
    });
    let texture = MaterialTexture {
        image: Arc::new(image),
        wrap: [WrapMode::Clamp; 2],
        nearest_filter: false,
    };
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

/// With each triangle twice, to be seen from above and from below.
fn surface_geometry(
    terrain: &Terrain,
    points: &[Vec2],
    level: f32,
    indices: Vec<u32>,
) -> MeshGeometry {
    let look = MeshVertex::new(Vec3::Y, Srgb([u8::MAX; 3]), ShadingModel::Matte, 0.0);
    let in_texture = |point: &Vec2| {
        ((point - terrain.origin) / terrain.cell_size + 0.5) / (terrain.cells + 1) as f32
    };
    MeshGeometry::indexed(
        points.iter().map(|it| look.at(Vec3::new(it.x, level, it.y), 1.0, 0.0)).collect(),
        points.iter().map(|it| (in_texture(it), Vec2::ZERO).into()).collect(),
        indices.iter().chain(indices.iter().rev()).copied().collect(),
    )
}
