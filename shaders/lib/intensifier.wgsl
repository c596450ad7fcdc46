// An image intensifier or a thermal sensor: gain, glow, the phosphor's tint or a palette, and the goggles' rim.
// It works on HDR colour before tone mapping, so daylight washes it out by itself.
#import math
#import goggles
#import sampling
#import tone_curve

const BLACK_HOT = 1u;
const COLOUR = 2u;
// This signal is in the middle of a palette.
const MIDDLE_SIGNAL = 0.3;
// No two pixels of a sensor, and no two columns, answer quite alike. These are their spreads.
const PIXEL_NOISE = 0.022;
const COLUMN_NOISE = 0.009;

struct Intensifier {
    tint: vec3f,
    gain: f32,
    // The image's size, in pixels.
    size: vec2f,
    glow: f32,
    has_rim: f32,
    // A monocular's circle has this radius in pixels, and a sensor's pixel this side. Each is 0 if there is none.
    field_radius: f32,
    sensor_pitch: f32,
    palette: u32,
}

fn amplify(tube: Intensifier, light: vec3f, flare: f32) -> f32 {
    return luminance(light) * tube.gain + flare * tube.glow;
}

// An overdriven phosphor goes white.
fn phosphor(tube: Intensifier, signal: f32) -> vec3f {
    return tube.tint * signal + 0.22 * signal * signal / (1.0 + 0.3 * signal);
}

// Returns what the sensor's pixel under `pixel` reads. `region` is the part of `image` that was drawn into.
fn sense_heat(sensor: Intensifier, image: texture_2d<f32>, region: vec4f, pixel: vec2f) -> vec3f {
    let cell = floor((pixel - sensor.size * 0.5) / sensor.sensor_pitch);
    let uv = (cell + 0.5) * sensor.sensor_pitch / sensor.size + 0.5;
    var sum = 0.0;
    for (var index = 0; index < 4; index++) {
        sum += sample_region(image, quadrant_uv(uv, sensor.sensor_pitch / sensor.size, index), region).g;
    }
    let noise = (hash(vec3i(vec2i(cell), 0)) - 0.5) * PIXEL_NOISE + (hash(vec3i(i32(cell.x), 0, 1)) - 0.5) * COLUMN_NOISE;
    return vec3f(max(sum * 0.25 + noise * 0.5, 0.0));
}

fn thermal_palette(sensor: Intensifier, signal: f32) -> vec3f {
    let level = signal / (signal + MIDDLE_SIGNAL);
    // The colours run from black through violet, red and orange to a pale yellow.
    let iron = vec3f(0.06 + 0.94 * ramp(0.05, 0.66, level), 0.06 + 0.94 * ramp(0.36, 0.98, level), 0.08 + 0.3 * ramp(0.0, 0.3, level) * ramp(0.62, 0.3, level) + 0.7 * ramp(0.75, 1.0, level));
    let shown = select(vec3f(ramp(0.75, -0.35, level)), iron, sensor.palette == COLOUR);
    return select(phosphor(sensor, signal), inverse_filmic(shown * shown * 0.9), sensor.palette >= BLACK_HOT);
}

fn goggle_rim(tube: Intensifier, pixel: vec2f) -> f32 {
    let half_size = tube.size * 0.5;
    let point = (pixel - half_size) / min(half_size.x, half_size.y);
    let radius = length(vec2f(abs(point.x) - tube_offset(tube.size), point.y));
    return mix(1.0, ramp(TUBE_RADIUS, 1.08, radius) * (1.0 - 0.55 * smoothstep(0.6, 1.15, radius)), tube.has_rim);
}

// A monocular shows `intensified` in its circle. Its housing is a dark blur, and past that the eye sees `naked`.
fn through_monocular(tube: Intensifier, pixel: vec2f, intensified: vec3f, naked: vec3f) -> vec3f {
    let radius = length(pixel - tube.size * 0.5) / max(tube.field_radius, 1.0);
    let framed = intensified * ramp(1.01, 0.97, radius) + naked * ramp(1.02, 1.3, radius);
    return select(intensified, framed, tube.field_radius > 0.0);
}
