// Tone maps HDR colour to the screen's gamma-encoded colour, with bloom or night vision.
#import math
#import sampling
#import intensifier
#import tone_curve
#import debug_view

// Nothing gets darker than this linear colour.
const BLACK_LEVEL = vec3f(0.0012, 0.0015, 0.0022);
const GRAIN_FRAMES_PER_SECOND = 30.0;

struct TonemapParams {
    intensifier: Intensifier,
    // X is the grain's strength, and Y the grains that one pixel spans along each side.
    grain: vec2f,
    lens_grain: vec2f,
    brightness: f32,
    seconds: f32,
    // Under dynamic resolution, only this fraction of the source's width and height was drawn into.
    source_scale: vec2f,
}

struct Varyings {
    @builtin(position) pixel: vec4f,
    @location(0) @interpolate(linear) uv: vec2f,
    @location(1) @interpolate(linear) source_uv: vec2f,
    // A software adapter reads the brightness faster as a varying than from `params`.
    @location(2) @interpolate(flat) brightness: f32,
}

var<uniform> params: TonemapParams;
// Its alpha is 0 in a dual scope's lens, which has had its own night vision.
var source: texture_2d<f32>;
// A software adapter samples the nearest texel faster than it loads one.
var nearest_sampler: sampler;
#if BLOOM || INTENSIFIER
var glare: texture_2d<f32>;
#endif

// Photon noise grows with the root of the signal, so the dark parts look the noisiest.
fn add_grain(signal: f32, grain: vec2f, pixel: vec2f) -> f32 {
    let noise = hash(vec3i(vec2i(pixel * grain.y), i32(params.seconds * GRAIN_FRAMES_PER_SECOND))) - 0.5;
    return max(signal + noise * grain.x * sqrt(signal + 0.02), 0.0);
}

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> Varyings {
    let uv = fullscreen_uv(index);
    return Varyings(clip_from_uv(uv), uv, uv * params.source_scale, params.brightness);
}

@fragment
fn fragment(screen: Varyings) -> @location(0) vec4f {
    let pixel = screen.pixel.xy;
    let color = textureSampleLevel(source, nearest_sampler, screen.source_uv, 0.0);
    if SHOWS_OVERDRAW {
        return vec4f(false_color(i32(round(color.r)) - 1), 1.0);
    }
    var radiance = color.rgb;
    if LENS_GRAIN {
        let signal = luminance(radiance);
        radiance *= mix(add_grain(signal, params.lens_grain, pixel) / (signal + 1e-3), 1.0, color.a);
    }
#if BLOOM
    radiance += sample_whole(glare, screen.uv).rgb;
#endif
#if INTENSIFIER
    let signal = add_grain(amplify(params.intensifier, color.rgb, sample_whole(glare, screen.uv).r), params.grain, pixel);
    radiance = mix(radiance, phosphor(params.intensifier, signal), color.a) * goggle_rim(params.intensifier, pixel);
#endif
    // Less than one step of dither hides the banding in the sky.
    let dither = (fract(dot(pixel, vec2f(0.75, 0.5))) - 0.5) / 255.0;
    return vec4f(linear_to_srgb(filmic(max(radiance, vec3f(0.0)) * screen.brightness) + BLACK_LEVEL) + dither, 1.0);
}
