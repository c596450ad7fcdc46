//! How loud wind, rain, surf, birds and crickets are, by place, hour and weather.

use glam::{Vec3, Vec3Swizzles};
use strum::{EnumCount, IntoStaticStr, VariantArray};

use crate::base::{TimeOfDay, smoothstep, yaw_rotation};
use crate::content::map::MapLayout;
use crate::sim::{CollisionSpace, Weather, WeatherConditions};

/// The sea is looked for at these distances, in metres, in eight directions.
const SHORE_RINGS: [f32; 3] = [12.0, 40.0, 90.0];
/// The hours between which daylight fades in, and out.
const DAWN: [f32; 2] = [4.5, 6.0];
const DUSK: [f32; 2] = [18.0, 19.5];

/// A roof up to this many metres overhead keeps the rain off.
const MAX_ROOF_HEIGHT: f32 = 20.0;
/// The wind is at its loudest from this many metres a second.
const GALE: f32 = 18.0;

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
    Rain,
    RainOnRoof,
}

/// Returns each layer's gain, from 0 to 1, in the order of `AmbienceLayer`.
pub fn levels(
    space: &CollisionSpace,
    time: TimeOfDay,
    weather: &Weather,
    listener: Vec3,
    rush: f32,
) -> [f32; AmbienceLayer::COUNT] {
    let layout = &*space.layout;
    let terrain = &layout.terrain;
    let place = listener.xz();
    if terrain.water_level(place).is_some_and(|level| listener.y < level) {
        return [0.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0];
    }
    let hours = time.hours();
    let day = smoothstep(DAWN[0], DAWN[1], hours) * smoothstep(DUSK[1], DUSK[0], hours);
    let woods = smoothstep(-0.4, 0.3, terrain.forest_density(place));
    let aloft = smoothstep(3.0, 30.0, listener.y - terrain.height(place));
    let sea = terrain.sea_level.map_or(0.0, |level| sea_fraction(layout, listener, level));
    let altitude = smoothstep(15.0, 80.0, listener.y - terrain.sea_level.unwrap_or(0.0));
    let WeatherConditions { rain, .. } = weather.conditions;
    // Birds and crickets fall silent in the rain.
    let ashore = (1.0 - sea).powi(2) * (1.0 - aloft) * smoothstep(0.5, 0.0, rain);
    // Walls and a roof keep out sound much as they do light.
    let open = layout.sky_exposure(listener).powi(2);
    let wind = (0.35 + 0.65 * aloft.max(altitude)) * (1.0 - 0.4 * woods * (1.0 - aloft));
    let wind = wind + (1.0 - wind) * smoothstep(3.0, GALE, weather.wind.speed);
    let is_roofed =
        rain > 0.0 && space.crosses_solid(listener, listener + Vec3::Y * MAX_ROOF_HEIGHT);
    let [outside, overhead] = if is_roofed { [0.15 * rain, rain] } else { [rain, 0.0] };
    let surf = (2.0 * sea).min(1.0) * (1.0 - 0.7 * altitude);
    let birds = day * ashore * (0.3 + 0.7 * woods);
    let crickets = (1.0 - day) * ashore;
    [wind * open, surf * open, birds * open.sqrt(), crickets * open, 0.0, rush, outside, overhead]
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
