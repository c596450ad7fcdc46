// An image intensifier: gain, glow, the phosphor's tint and the goggles' rim. It works on HDR colour
// before tone mapping, so daylight washes it out by itself.
#import math
#import goggles

struct Intensifier {
    tint: vec3f,
    gain: f32,
    // The image's size, in pixels.
    size: vec2f,
    glow: f32,
    has_rim: f32,
}

fn amplify(tube: Intensifier, light: vec3f, flare: f32) -> f32 {
    return luminance(light) * tube.gain + flare * tube.glow;
}

// An overdriven phosphor goes white.
fn phosphor(tube: Intensifier, signal: f32) -> vec3f {
    return tube.tint * signal + 0.22 * signal * signal / (1.0 + 0.3 * signal);
}

fn goggle_rim(tube: Intensifier, pixel: vec2f) -> f32 {
    let half_size = tube.size * 0.5;
    let point = (pixel - half_size) / min(half_size.x, half_size.y);
    let radius = length(vec2f(abs(point.x) - tube_offset(tube.size), point.y));
    return mix(1.0, ramp(TUBE_RADIUS, 1.08, radius) * (1.0 - 0.55 * smoothstep(0.6, 1.15, radius)), tube.has_rim);
}
