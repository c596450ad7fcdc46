//! The dust and splinters of a piece that is built or destroyed.

use glam::Vec3;

use super::particles::{ChipBurst, DustBurst, Emitter};

pub const RUBBLE_SECONDS: f32 = 1.8;
const DUST: Vec3 = Vec3::new(0.46, 0.4, 0.32);
const SPLINTER: Vec3 = Vec3::new(0.22, 0.16, 0.1);
const SPLINTERS: usize = 20;

pub struct RubbleEffect {
    pub position: Vec3,
    pub is_collapse: bool,
}

impl RubbleEffect {
    pub fn emit(&self, emitter: &mut Emitter) {
        let size = if self.is_collapse { 1.0 } else { 0.55 };
        let seconds = RUBBLE_SECONDS * size;
        // With a spread this wide, the direction hardly matters.
        emitter.dust(DustBurst {
            albedo: DUST,
            count: 16,
            reach: 2.0,
            radius: 0.65 * size,
            spread: 8.0,
            seconds,
        });
        if self.is_collapse {
            emitter.chips(
                ChipBurst {
                    albedo: SPLINTER,
                    size: 0.6,
                    aspect: 0.35,
                    speed: 5.0,
                    spread: 3.0,
                    seconds,
                },
                SPLINTERS,
            );
        }
    }
}
