//! Drifting clouds, whose positions are a function of time.

use glam::{Affine3A, Vec2, Vec3};

use super::ModelCatalog;
use crate::base::{Rng, smoothstep, yaw_rotation};
use crate::render::{EntityId, ViewportFrame};

const MODELS: [&str; 2] = ["cloud_heap", "cloud_bank"];
const CLOUD_COUNT: u64 = 56;
/// Clouds fill a square of this half size, in metres, and wrap round as they drift east.
const FIELD_HALF_SIZE: f32 = 2400.0;
const DRIFT_SPEED: f64 = 3.0;

pub fn add_clouds(seconds: f64, catalog: &ModelCatalog, frame: &mut ViewportFrame) {
    let drift = (seconds * DRIFT_SPEED % f64::from(2.0 * FIELD_HALF_SIZE)) as f32;
    for index in 0..CLOUD_COUNT {
        let mut rng = Rng::keyed(&[CLOUD_COUNT, index]);
        let ground_position = Vec2::new(
            (rng.unit() * 2.0 * FIELD_HALF_SIZE + drift) % (2.0 * FIELD_HALF_SIZE)
                - FIELD_HALF_SIZE,
            rng.signed() * FIELD_HALF_SIZE,
        );
        // A cloud shrinks away before it wraps.
        let scale = rng.between(0.8, 1.7)
            * smoothstep(FIELD_HALF_SIZE, 0.85 * FIELD_HALF_SIZE, ground_position.x.abs());
        let position = Vec3::new(ground_position.x, rng.between(380.0, 620.0), ground_position.y);
        let transform = Affine3A::from_scale_rotation_translation(
            Vec3::splat(scale),
            yaw_rotation(rng.unit() * 360.0),
            position,
        );
        if scale > 0.01 {
            frame
                .entities
                .add(EntityId::new("cloud", index))
                .extend(catalog.instances(MODELS[index as usize % MODELS.len()], transform));
        }
    }
}
