//! The impact of a bullet or a blow: a hole, dust, and chips or sparks.

use glam::{Vec3, Vec4};

use super::{SPARK_COLOR, ballistic_streak, rng_at};
use crate::base::smoothstep;
use crate::content::SurfaceKind;
use crate::render::{EffectSprite, SpriteShape};
use crate::sim::{HitSurface, TraceHit};

pub const IMPACT_SECONDS: f32 = 2.0;
/// An impact is lifted off its surface by this many metres.
pub const IMPACT_LIFT: f32 = 0.01;
const HOLE_RADIUS: f32 = 0.05;
const DUST_SECONDS: f32 = 1.1;
const SPARK_SECONDS: f32 = 0.3;
const PUFFS: usize = 4;

/// Returns the albedo of the debris, and the size of its cloud in metres.
fn debris(struck: HitSurface) -> (Vec3, f32) {
    match struck {
        HitSurface::World(SurfaceKind::Earth) => (Vec3::new(0.40, 0.30, 0.18), 0.6),
        HitSurface::World(SurfaceKind::Stone) => (Vec3::new(0.45, 0.44, 0.42), 0.35),
        HitSurface::World(SurfaceKind::Wood) => (Vec3::new(0.48, 0.34, 0.18), 0.22),
        HitSurface::World(SurfaceKind::Cloth) => (Vec3::new(0.55, 0.46, 0.26), 0.25),
        HitSurface::Body(_) => (Vec3::new(0.42, 0.13, 0.09), 0.22),
        HitSurface::World(SurfaceKind::Water) => (Vec3::new(0.75, 0.82, 0.85), 0.5),
        HitSurface::World(SurfaceKind::Metal) => (Vec3::splat(0.3), 0.15),
        HitSurface::Plate { diameter } => (Vec3::splat(0.22), 0.4 * diameter),
    }
}

/// `light` is the light that falls on the dust.
pub fn add_sprites(
    hit: &TraceHit,
    age: f32,
    light: Vec3,
    chips: usize,
    sprites: &mut Vec<EffectSprite>,
) {
    let mut rng = rng_at(hit.point);
    let origin = hit.point + hit.normal * IMPACT_LIFT;
    let warmth = 1.0 - age / IMPACT_SECONDS;
    // Plates, people and water move, and would leave a hole hanging in the air.
    if matches!(hit.struck, HitSurface::World(surface) if surface != SurfaceKind::Water) {
        let color = Vec4::W * 0.9 * smoothstep(0.0, 0.2, warmth);
        let shape = SpriteShape::Decal { normal: hit.normal };
        sprites.push(EffectSprite {
            shape,
            position: origin,
            radius: HOLE_RADIUS,
            color,
            heat: warmth,
        });
    }

    let (albedo, size) = debris(hit.struck);
    let spread = (age / DUST_SECONDS).sqrt();
    let fade = smoothstep(DUST_SECONDS, 0.0, age);
    for _ in 0..PUFFS {
        let drift = hit.normal * rng.between(0.4, 1.7) + rng.in_cube() * 0.5 + Vec3::Y * 0.3;
        let position = origin + drift * size * spread;
        let radius = size * (0.25 + 0.75 * spread);
        let color = (albedo * light).extend(1.0) * 0.55 * fade;
        if fade > 0.0 {
            sprites.push(EffectSprite {
                shape: SpriteShape::Puff,
                position,
                radius,
                color,
                heat: 0.1 * fade,
            });
        }
    }

    let chip_fade = smoothstep(SPARK_SECONDS, 0.0, age);
    if chip_fade <= 0.0 {
        return;
    }
    let sparks =
        matches!(hit.struck, HitSurface::Plate { .. } | HitSurface::World(SurfaceKind::Metal));
    let color = if sparks { SPARK_COLOR } else { (albedo * light * 0.4).extend(1.0) } * chip_fade;
    for _ in 0..chips {
        let velocity = (hit.normal + rng.in_cube() * 1.1) * rng.between(2.0, 5.0);
        let (shape, position) = ballistic_streak(origin, velocity, age);
        sprites.push(EffectSprite { shape, position, radius: 0.006, color, heat: chip_fade });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_hole_lies_a_centimetre_off_its_surface_and_faces_along_its_normal() {
        let hit = TraceHit {
            point: Vec3::ONE,
            normal: Vec3::X,
            distance: 9.0,
            struck: HitSurface::World(SurfaceKind::Stone),
        };
        let mut sprites = Vec::new();
        add_sprites(&hit, 1.5, Vec3::ONE, 7, &mut sprites);
        let [EffectSprite { shape: SpriteShape::Decal { normal }, position, .. }] = sprites[..]
        else {
            panic!("{sprites:?}");
        };
        assert_eq!((normal, position), (Vec3::X, Vec3::new(1.01, 1.0, 1.0)));
    }
}
