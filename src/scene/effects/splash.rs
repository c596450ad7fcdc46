//! The spray of something that plunges into water, or bursts under it.

use super::impact::SPRAY;
use super::particles::{ChipBurst, DustBurst, Emitter};

pub const SPLASH_SECONDS: f32 = 2.2;

/// The fastest of the `drops` leaves at `speed` metres a second.
pub fn emit(emitter: &mut Emitter, speed: f32, drops: usize) {
    let seconds = (0.22 * speed).min(SPLASH_SECONDS);
    emitter.ripple(SPRAY, 0.45 * speed, SPLASH_SECONDS);
    emitter.ripple(SPRAY, 0.25 * speed, 0.8 * SPLASH_SECONDS);
    let reach = 0.045 * speed * speed;
    emitter.dust(DustBurst {
        albedo: SPRAY,
        count: 14,
        reach,
        radius: 0.08 * speed,
        spread: 0.4,
        seconds,
    });
    emitter.chips(
        ChipBurst { albedo: SPRAY, size: 0.025 * speed, aspect: 0.6, speed, spread: 0.55, seconds },
        drops,
    );
}
