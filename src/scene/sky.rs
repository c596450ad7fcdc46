use glam::{Affine3A, Vec2, Vec3};

use super::Catalog;
use crate::base::{Rng, heading, smoothstep};
use crate::render::Frame;

const MODELS: [&str; 2] = ["cloud_heap", "cloud_bank"];
const CLOUDS: u64 = 56;
/// Clouds fill a square of this half size, in metres, and wrap round as they drift east.
const FIELD: f32 = 2400.0;
const DRIFT_SPEED: f64 = 3.0;

pub fn add_clouds(seconds: f64, catalog: &Catalog, frame: &mut Frame) {
    let drift = (seconds * DRIFT_SPEED % f64::from(2.0 * FIELD)) as f32;
    for index in 0..CLOUDS {
        let mut rng = Rng::keyed(&[CLOUDS, index]);
        let place = Vec2::new(
            (rng.unit() * 2.0 * FIELD + drift) % (2.0 * FIELD) - FIELD,
            rng.signed() * FIELD,
        );
        // A cloud melts away before it wraps.
        let scale = rng.between(0.8, 1.7) * smoothstep(FIELD, 0.85 * FIELD, place.x.abs());
        let position = Vec3::new(place.x, rng.between(380.0, 620.0), place.y);
        let transform = Affine3A::from_scale_rotation_translation(
            Vec3::splat(scale),
            heading(rng.unit() * 360.0),
            position,
        );
        if scale > 0.01 {
            frame.bodies.extend(catalog.place(MODELS[index as usize % MODELS.len()], transform));
        }
    }
}
