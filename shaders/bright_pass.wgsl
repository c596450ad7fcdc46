// The bright pass of bloom and of night vision's glow. It thresholds and downsamples the HDR
// colour, for `blur.wgsl` to blur.
#import fullscreen

// A source starts to glow at the first brightness, and glows no more past the second. The
// intensifier's range applies after its gain, and starts above a halo, which must keep its size.
const BLOOM_RANGE = vec2f(1.7, 14.0);
const INTENSIFIER_RANGE = vec2f(3.5, 9.0);
const BLOOM_STRENGTH = 0.2;

struct BrightPassParams {
    region: vec4f,
    gain: f32,
}

var<uniform> params: BrightPassParams;
var source: texture_2d<f32>;

fn excess(light: f32, range: vec2f) -> f32 {
    return clamp(light, range.x, range.y) - range.x;
}

@fragment
fn bloom(screen: FullscreenVaryings) -> @location(0) vec4f {
    let size = fwidth(screen.uv);
    var sum = vec3f(0.0);
    for (var index = 0; index < 4; index++) {
        let light = sample_region(source, quadrant_uv(screen.uv, size, index), params.region).rgb;
        let brightest = max(max(light.r, light.g), max(light.b, 1e-3));
        sum += light * excess(brightest, BLOOM_RANGE) / brightest;
    }
    return vec4f(sum * 0.25 * BLOOM_STRENGTH, 1.0);
}

@fragment
fn intensifier_glow(screen: FullscreenVaryings) -> @location(0) vec4f {
    let size = fwidth(screen.uv);
    var sum = 0.0;
    for (var index = 0; index < 4; index++) {
        let color = sample_region(source, quadrant_uv(screen.uv, size, index), params.region);
        sum += excess(luminance(color.rgb) * params.gain, INTENSIFIER_RANGE) * color.a;
    }
    return vec4f(sum * 0.25);
}
