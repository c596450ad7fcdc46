// The layer of clouds, as its map has it. `cloud_noise.wgsl` says what the map's channels hold.
#import view

// The layer's sizes are in metres. The period must match `CLOUD_PERIOD` in `src/sim/weather/mod.rs`.
const CLOUD_PERIOD = 9600.0;
const CLOUD_BASE = 900.0;
const CLOUD_DEPTH = 650.0;
// The layer curves down to the horizon, like a shell of this radius.
const CLOUD_CURVATURE_RADIUS = 90000.0;
// Clouds fade into the sky behind them over about this many metres.
const CLOUD_VISIBILITY = 11000.0;
// A cloud's shadow takes this share of the key light.
const CLOUD_SHADE = 0.72;

var cloud_map: texture_2d<f32>;
var repeat_sampler: sampler;

// `position` is relative to the eye.
fn cloud_uv(position: vec2f) -> vec2f {
    return (position + view.eye.xz) * (1.0 / CLOUD_PERIOD) - view.environment.clouds.offset;
}

fn sample_cloud_map(uv: vec2f) -> vec4f {
    return textureSampleLevel(cloud_map, repeat_sampler, uv, 0.0);
}

// A cloud stands wherever the map's red is above this.
fn cloud_threshold() -> f32 {
    let cover = view.environment.clouds.cover;
    return select(0.74 - 0.74 * cover, 2.0, cover == 0.0);
}

// Returns the distance along a unit ray to `height` metres above sea level. `rise` is the ray's Y.
fn distance_to_layer(rise: f32, height: f32) -> f32 {
    let above = max(height - view.eye.y, 150.0);
    return 2.0 * above / (rise + sqrt(rise * rise + above * (2.0 / CLOUD_CURVATURE_RADIUS)));
}

// Returns how much of a cloud is left at `distance`. The rest is the sky behind it.
fn cloud_presence(distance: f32) -> f32 {
    return min(1.12 * exp(-distance / CLOUD_VISIBILITY), 1.0);
}

// Returns the fraction of the key light that gets past the clouds.
fn cloud_shadow(position: vec3f) -> f32 {
    let key = view.environment.key_direction;
    let slant = (CLOUD_BASE + 0.2 * CLOUD_DEPTH - view.eye.y - position.y) / key.y;
    let thickness = sample_cloud_map(cloud_uv(position.xz + key.xz * slant)).r - cloud_threshold();
    return 1.0 - CLOUD_SHADE * view.environment.clouds.shadow * saturate(thickness * 14.0 - 0.3);
}

// Returns the share of the sky's light that gets to the underside of a cloud. `thickness` is the map's red.
fn underside_light(thickness: f32) -> f32 {
    return 1.3 - 0.88 * smoothstep(0.22, 0.64, thickness);
}

// Droplets throw light forward, which gives clouds near the sun their silver lining.
fn cloud_phase(direction: vec3f) -> f32 {
    return 0.8 + 0.2 / (1.08 - dot(direction, view.environment.clouds.light_direction));
}
