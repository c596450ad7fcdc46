// The tube: gain, glow, grain, the phosphor's tint and the goggles' rim. It works on light, before
// tone mapping, so daylight washes it out by itself.
#import screen
#import goggles

const GRAIN_FRAMES_A_SECOND = 30.0;
const GRAIN_REFERENCE_HEIGHT = 720.0;

fn goggle_rim(pixel: vec2f) -> f32 {
    let half_size = view.size * 0.5;
    let point = (pixel - half_size) / min(half_size.x, half_size.y);
    let radius = length(vec2f(abs(point.x) - tubes_apart(), point.y));
    return ramp(TUBE_RADIUS, 1.08, radius) * (1.0 - 0.55 * smoothstep(0.6, 1.15, radius));
}

fn grain(pixel: vec2f) -> f32 {
    let side = max(1.0, view.grain_size * view.size.y * (1.0 / GRAIN_REFERENCE_HEIGHT));
    return hash(vec3i(vec2i(pixel * (1.0 / side)), i32(view.seconds * GRAIN_FRAMES_A_SECOND))) - 0.5;
}

// `picture` through the tube, with `second_picture` as its glow.
fn intensified(screen: Screen) -> vec3f {
    let seen = pixel_at(screen);
    let flare = textureSampleLevel(second_picture, smooth_sampler, screen.uv, 0.0).r;
    var signal = luminance(seen.rgb) * view.gain + flare * view.glow;
    // Photon noise grows with the root of the signal, so the dark parts look the noisiest.
    signal = max(signal + grain(screen.pixel.xy) * view.grain * sqrt(signal + 0.02), 0.0);
    // An overdriven phosphor goes white.
    let phosphor = view.tint * signal + 0.22 * signal * signal / (1.0 + 0.3 * signal);
    let rim = mix(1.0, goggle_rim(screen.pixel.xy), view.has_rim);
    return mix(seen.rgb, phosphor, seen.a) * rim;
}
