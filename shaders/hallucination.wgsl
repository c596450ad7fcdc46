// Warps the finished image, fringes its colours and rotates their hue. The centre stays where it
// is, so that the crosshair is still true.
#import fullscreen

// The amplitude is in screen heights.
const WARP_AMPLITUDE = 0.035;
const FRINGE = 0.012;
const GREY = vec3f(0.57735);

struct HallucinationParams {
    region: vec4f,
    // The strengths of the colour shift and of the warp, each from 0 to 1.
    color: f32,
    warp: f32,
    aspect: f32,
    seconds: f32,
}

var<uniform> params: HallucinationParams;
var source: texture_2d<f32>;

fn warp_uv(uv: vec2f) -> vec2f {
    let stretch = vec2f(params.aspect, 1.0);
    let point = (uv - 0.5) * stretch;
    let waves = sin(point.yx * vec2f(9.0, 7.0) + params.seconds * vec2f(1.3, 1.7))
        + 0.5 * sin(point * vec2f(13.0, 17.0) - params.seconds * vec2f(2.1, 0.9));
    // Nothing is pulled in from past the edges.
    let inside = min(min(uv, 1.0 - uv) * 8.0, vec2f(1.0));
    return uv + waves * inside * smoothstep(0.0, 0.35, length(point)) * WARP_AMPLITUDE * params.warp / stretch;
}

fn sample_input(uv: vec2f) -> vec3f {
    return sample_region(source, uv, params.region).rgb;
}

@fragment
fn fragment(screen: FullscreenVaryings) -> @location(0) vec4f {
    let uv = warp_uv(screen.uv);
    let outward = uv - 0.5;
    let fringe = outward * FRINGE * params.color * (1.0 + 0.6 * sin(params.seconds * 1.1));
    let color = vec3f(sample_input(uv + fringe).r, sample_input(uv).g, sample_input(uv - fringe).b);

    // Rings of hue drift outward. Turning about the grey axis keeps the brightness, so night stays dark.
    let angle = 1.7 * params.color * sin(params.seconds * 0.6 - length(outward) * 5.0);
    let grey = GREY * dot(GREY, color);
    let hue = (color - grey) * cos(angle) + cross(GREY, color) * sin(angle);
    return vec4f(grey + hue * (1.0 + 0.2 * params.color), 1.0);
}
