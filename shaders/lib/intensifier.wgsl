// An image intensifier: gain, glow, grain, the phosphor's tint and the goggles' rim. It works on
// HDR colour before tone mapping, so daylight washes it out by itself.
#import fullscreen
#import goggles

const GRAIN_FRAMES_PER_SECOND = 30.0;
const GRAIN_REFERENCE_HEIGHT = 720.0;

fn goggle_rim(pixel: vec2f) -> f32 {
    let half_size = view.size * 0.5;
    let point = (pixel - half_size) / min(half_size.x, half_size.y);
    let radius = length(vec2f(abs(point.x) - tube_offset(), point.y));
    return ramp(TUBE_RADIUS, 1.08, radius) * (1.0 - 0.55 * smoothstep(0.6, 1.15, radius));
}

fn grain(pixel: vec2f) -> f32 {
    let side = max(1.0, view.grain_size * view.size.y * (1.0 / GRAIN_REFERENCE_HEIGHT));
    return hash(vec3i(vec2i(pixel * (1.0 / side)), i32(view.seconds * GRAIN_FRAMES_PER_SECOND))) - 0.5;
}

// Returns the input as the intensifier shows it. `second_input_texture` holds the glow.
fn intensify(screen: FullscreenVaryings) -> vec3f {
    let color = load_input(screen);
    let flare = textureSampleLevel(second_input_texture, linear_sampler, screen.uv, 0.0).r;
    var signal = luminance(color.rgb) * view.gain + flare * view.glow;
    // Photon noise grows with the root of the signal, so the dark parts look the noisiest.
    signal = max(signal + grain(screen.pixel.xy) * view.grain * sqrt(signal + 0.02), 0.0);
    // An overdriven phosphor goes white.
    let phosphor = view.tint * signal + 0.22 * signal * signal / (1.0 + 0.3 * signal);
    let rim = mix(1.0, goggle_rim(screen.pixel.xy), view.has_rim);
    return mix(color.rgb, phosphor, color.a) * rim;
}
