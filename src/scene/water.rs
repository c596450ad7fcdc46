//! The sea, lakes and pools as flat meshes, which share one texture of the water's depth. And the
//! light beneath them.

use std::sync::Arc;

use glam::{Affine3A, FloatExt, UVec2, Vec2, Vec3, Vec3Swizzles};
use image::{Rgba, RgbaImage};

use crate::base::{Skin, Srgb, Texture, Wrap};
use crate::content::map::{Pool, Terrain};
use crate::profile::Kind;
use crate::render::{Geometry, Lighting, Material, Mesh, Placed, Scenery, Style, Vertex};

/// The depths that the texture spans, and from which the bed does not show. `water.wgsl` has the same numbers.
const DEPTHS: [f32; 2] = [-1.0, 11.0];
pub const OPAQUE_DEPTH: f32 = 4.0;
/// The sea is rings out to these radii, because one vast triangle would be imprecise near the eye.
const SEA_RADII: [f32; 3] = [1_000.0, 6_000.0, 40_000.0];
const SIDES: u32 = 16;
/// A pool's water is clean, so it looks no deeper than this.
const POOL_DEPTH: f32 = 0.8;

/// Metres at which a diver's view has faded to a hundredth.
pub const UNDERWATER_SIGHT: f32 = 55.0;
/// The share of each colour that reaches a diver, and that the water scatters toward them.
const FILTER: Vec3 = Vec3::new(0.4, 0.72, 0.76);
const MURK: Vec3 = Vec3::new(0.018, 0.13, 0.15);

pub fn submerged(daylight: Lighting) -> Lighting {
    let murk = MURK * (daylight.sky_light + daylight.key_light * daylight.key_direction.y);
    Lighting {
        key_light: daylight.key_light * FILTER,
        sky_light: daylight.sky_light * FILTER,
        ground_light: daylight.ground_light * FILTER + murk,
        zenith: murk * 2.0,
        horizon: murk,
        sun_glow: Vec3::ZERO,
        fog_density: 100f32.ln() / UNDERWATER_SIGHT,
        is_submerged: true,
        ..daylight
    }
}

pub fn add(terrain: &Terrain, scenery: &mut Scenery) {
    let middle = terrain.origin + terrain.size() / 2.0;
    let sea = terrain.sea_level.map(|level| disc(terrain, middle, level, &SEA_RADII));
    let lakes = terrain
        .lakes
        .iter()
        .map(|lake| disc(terrain, lake.at, lake.level, &[lake.rim() - terrain.cell_size]));
    let mut style = None;
    for geometry in
        sea.into_iter().chain(lakes).chain(terrain.pools.iter().map(|it| basin(terrain, it)))
    {
        let style = *style.get_or_insert_with(|| Style::Water(scenery.add_skin(depths(terrain))));
        let mesh = scenery.add(Mesh::single("water", Kind::Water, geometry, style));
        scenery.props.push(Placed::new(mesh, Affine3A::IDENTITY));
    }
}

/// One pixel for each of the terrain's nodes.
fn depths(terrain: &Terrain) -> Skin {
    let image = RgbaImage::from_fn(terrain.cells + 1, terrain.cells + 1, |x, z| {
        let bed = terrain.node(UVec2::new(x, z));
        let depth = terrain.water_level(bed.xz()).map_or(DEPTHS[0], |level| level - bed.y);
        let depth = terrain.pool_at(bed.xz()).map_or(depth, |_| depth.min(POOL_DEPTH));
        let Srgb([red, ..]) =
            Srgb::from_linear(Vec3::splat(f32::inverse_lerp(DEPTHS[0], DEPTHS[1], depth)));
        Rgba([red, 0, 0, u8::MAX])
    });
    let texture = Texture { image: Arc::new(image), wrap: [Wrap::Clamp; 2], is_sharp: false };
    Skin { base: Some(texture), ..Skin::default() }
}

fn disc(terrain: &Terrain, center: Vec2, level: f32, radii: &[f32]) -> Geometry {
    let spoke = |side: u32| Vec2::from_angle(-std::f32::consts::TAU * side as f32 / SIDES as f32);
    let rings = [0.0].iter().chain(radii);
    let points: Vec<Vec2> = rings
        .flat_map(|radius| (0..SIDES).map(move |side| center + spoke(side) * radius))
        .collect();
    let quad = |inner: u32| {
        let next = inner / SIDES * SIDES + (inner + 1) % SIDES;
        [inner, inner + SIDES, next + SIDES, inner, next + SIDES, next]
    };
    sheet(terrain, &points, level, (0..radii.len() as u32 * SIDES).flat_map(quad).collect())
}

fn basin(terrain: &Terrain, pool: &Pool) -> Geometry {
    let (min, max) = pool.area.corners();
    let corners = [min, min.with_y(max.y), max, max.with_y(min.y)];
    sheet(terrain, &corners, pool.level, vec![0, 1, 2, 0, 2, 3])
}

/// With each triangle twice, to be seen from above and from below.
fn sheet(terrain: &Terrain, points: &[Vec2], level: f32, indices: Vec<u32>) -> Geometry {
    let look = Vertex::painted(Vec3::Y, Srgb([u8::MAX; 3]), Material::Matte, 0.0);
    let in_texture = |point: &Vec2| {
        ((point - terrain.origin) / terrain.cell_size + 0.5) / (terrain.cells + 1) as f32
    };
    Geometry::indexed(
        points.iter().map(|it| look.at(Vec3::new(it.x, level, it.y), 1.0, 0.0)).collect(),
        points.iter().map(|it| (in_texture(it), Vec2::ZERO).into()).collect(),
        indices.iter().chain(indices.iter().rev()).copied().collect(),
    )
}
