//! How loud wind, surf, birds and crickets are, by place and hour.

use glam::{Vec3, Vec3Swizzles};
use strum::{EnumCount, IntoStaticStr, VariantArray};

use crate::base::{TimeOfDay, smoothstep, yaw_rotation};
use crate::content::map::MapLayout;

/// The sea is looked for at these distances, in metres, in eight directions.
const SHORE_RINGS: [f32; 3] = [12.0, 40.0, 90.0];
/// The hours between which daylight fades in, and out.
const DAWN: [f32; 2] = [4.5, 6.0];
const DUSK: [f32; 2] = [18.0, 19.5];

/// A looping background sound. Its name is the sound's id.
#[derive(Clone, Copy, Debug, PartialEq, Eq, EnumCount, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "snake_case")]
pub enum AmbienceLayer {
    Wind,
    Surf,
    Birds,
    Crickets,
    Underwater,
    /// The wind of a moving vehicle.
    Rush,
}

/// Returns each layer's gain, from 0 to 1, in the order of `AmbienceLayer`.
pub fn levels(
    layout: &MapLayout,
    time: TimeOfDay,
    listener: Vec3,
    rush: f32,
) -> [f32; AmbienceLayer::COUNT] {
    let terrain = &layout.terrain;
    let place = listener.xz();
    if terrain.water_level(place).is_some_and(|level| listener.y < level) {
        return [0.0, 0.0, 0.0, 0.0, 1.0, 0.0];
    }
    let hours = time.hours();
    let day = smoothstep(DAWN[0], DAWN[1], hours) * smoothstep(DUSK[1], DUSK[0], hours);
    let woods = smoothstep(-0.4, 0.3, terrain.forest_density(place));
    let aloft = smoothstep(3.0, 30.0, listener.y - terrain.height(place));
    let sea = terrain.sea_level.map_or(0.0, |level| sea_fraction(layout, listener, level));
    let altitude = smoothstep(15.0, 80.0, listener.y - terrain.sea_level.unwrap_or(0.0));
    let ashore = (1.0 - sea).powi(2) * (1.0 - aloft);
    // Walls and a roof keep out sound much as they do light.
    let open = layout.sky_exposure(listener).powi(2);
    let wind = (0.35 + 0.65 * aloft.max(altitude)) * (1.0 - 0.4 * woods * (1.0 - aloft));
    let surf = (2.0 * sea).min(1.0) * (1.0 - 0.7 * altitude);
    let birds = day * ashore * (0.3 + 0.7 * woods);
    [wind * open, surf * open, birds * open.sqrt(), (1.0 - day) * ashore * open, 0.0, rush]
}

/// The fraction of the ground around `listener` that is under the sea.
fn sea_fraction(layout: &MapLayout, listener: Vec3, level: f32) -> f32 {
    let ring = |radius: f32| {
        (0..8u8).map(move |step| yaw_rotation(f32::from(step) * 45.0) * Vec3::X * radius)
    };
    let depths = SHORE_RINGS
        .into_iter()
        .flat_map(ring)
        .map(|offset| level - layout.terrain.height((listener + offset).xz()));
    depths.map(|depth| smoothstep(-0.5, 0.5, depth)).sum::<f32>() / (8 * SHORE_RINGS.len()) as f32
}
