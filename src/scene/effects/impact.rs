//! What flies from the impact of a bullet or a blow, by the surface that it meets.

use glam::Vec3;

use super::particles::{ChipBurst, DustBurst, Emitter, rng_at};
use super::{FLASH_COLOR, FLASH_SECONDS, flash_sprites};
use crate::content::SurfaceKind;

pub const IMPACT_SECONDS: f32 = 1.3;
pub const BLOOD: Vec3 = Vec3::new(0.27, 0.008, 0.007);
pub const SPRAY: Vec3 = Vec3::new(0.8, 0.87, 0.9);

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ImpactMaterial {
    Surface(SurfaceKind),
    Blood,
    /// A steel target of this diameter, whose paint flies so that a hit shows from far off.
    Plate(f32),
}

pub struct ImpactEffect {
    pub point: Vec3,
    pub normal: Vec3,
    pub material: ImpactMaterial,
    /// This share of the daylight reaches it.
    pub exposure: f32,
    /// This multiplies the size of the dust from the ground.
    pub scale: f32,
}

const fn chips(albedo: [f32; 3], size: f32, aspect: f32, speed: f32, spread: f32) -> ChipBurst {
    ChipBurst { albedo: Vec3::from_array(albedo), size, aspect, speed, spread, seconds: 0.7 }
}

const fn dust(
    albedo: [f32; 3],
    count: u8,
    reach: f32,
    radius: f32,
    spread: f32,
    seconds: f32,
) -> DustBurst {
    DustBurst { albedo: Vec3::from_array(albedo), count, reach, radius, spread, seconds }
}

impl ImpactEffect {
    /// `count` is the number of chips. Dust can hide a player, so its amount never changes.
    pub fn emit(&self, emitter: &mut Emitter, count: usize) {
        use ImpactMaterial::{Blood, Plate, Surface};
        let scale = self.scale;
        match self.material {
            Surface(SurfaceKind::Earth) => {
                emitter.direction = (self.normal + Vec3::Y).normalize_or(self.normal);
                emitter.dust(dust([0.24, 0.17, 0.095], 8, 0.95 * scale, 0.19 * scale, 0.36, 1.1));
                emitter.chips(chips([0.13, 0.085, 0.045], 0.13, 0.8, 5.0, 0.6), count * 3 / 2);
                emitter.chips(chips([0.14, 0.24, 0.05], 0.15, 0.22, 3.6, 0.8), count / 2);
            }
            Surface(SurfaceKind::Stone | SurfaceKind::Glass) => {
                emitter.dust(dust([0.5, 0.49, 0.46], 5, 0.45 * scale, 0.14 * scale, 0.5, 0.9));
                emitter.chips(chips([0.3, 0.3, 0.3], 0.09, 0.7, 4.5, 0.9), count);
                emitter.sparks(2, 6.0, 0.14);
            }
            Surface(SurfaceKind::Wood) => {
                emitter.dust(dust([0.5, 0.37, 0.2], 3, 0.3, 0.09, 0.5, 0.6));
                emitter.chips(chips([0.6, 0.42, 0.2], 0.17, 0.2, 4.0, 0.8), count);
            }
            Surface(SurfaceKind::Cloth) => {
                emitter.dust(dust([0.55, 0.48, 0.32], 3, 0.25, 0.1, 0.7, 0.6));
                emitter.chips(chips([0.6, 0.5, 0.22], 0.09, 0.14, 2.6, 1.0), count);
            }
            Surface(SurfaceKind::Water) => {
                emitter.ripple(SPRAY, 0.8, 1.2);
                emitter.dust(dust(SPRAY.into(), 9, 1.2, 0.17, 0.1, 0.55));
                emitter.chips(chips(SPRAY.into(), 0.1, 0.55, 4.6, 0.35), count * 3 / 2);
            }
            Surface(SurfaceKind::Metal) => self.spark(emitter, count),
            Plate(diameter) => {
                emitter.dust(dust([0.42; 3], 5, 0.7 * diameter, 0.24 * diameter, 2.0, 0.9));
                self.spark(emitter, count);
            }
            Blood => {
                emitter.dust(dust(BLOOD.into(), 5, 0.4, 0.16, 1.1, 0.5));
                emitter.chips(chips(BLOOD.into(), 0.14, 0.6, 2.4, 1.2), count * 3 / 2);
                emitter.direction = -self.normal;
                emitter.chips(chips(BLOOD.into(), 0.15, 0.5, 4.5, 0.5), count);
            }
        }
    }

    fn spark(&self, emitter: &mut Emitter, count: usize) {
        emitter.sparks(count * 3 / 2, 8.0, 0.4);
        if emitter.age < FLASH_SECONDS {
            let position = self.point + self.normal * 0.04;
            emitter.sprites.extend(flash_sprites(
                position,
                0.7,
                FLASH_COLOR * 0.5,
                emitter.age,
                rng_at(self.point),
            ));
        }
    }
}
