// Tone maps HDR colour to the screen's gamma-encoded colour, with bloom or night vision.
//
// With `GLASS`, a second draw covers only a scope's lens, in whichever mode that was drawn.
#import math
#import sampling
#import intensifier
#import tone_curve
#import debug_view
#import glass
#import rings

// Nothing gets darker than this linear colour.
const BLACK_LEVEL = vec3f(0.0012, 0.0015, 0.0022);
const GRAIN_FRAMES_PER_SECOND = 30.0;

struct TonemapParams {
    intensifier: Intensifier,
    @align(16) glass: Glass,
    // Under dynamic resolution, only this part of the source was drawn into.
    source_region: vec4f,
    // X is the grain's strength, and Y the grains that one pixel spans along each side.
    grain: vec2f,
    lens_grain: vec2f,
    brightness: f32,
    seconds: f32,
    // The lens's radius over the screen's width, and over its height.
    lens_radii: vec2f,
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
    return max(signal + noise * grain.x * sqrt(signal + 0.003), 0.0);
}

fn through_glass(uv: vec2f) -> vec4f {
    let glass = params.glass;
    let point = (uv - 0.5) / params.lens_radii;
    // Nothing is fetched from past the rim, where some modes draw nothing.
    let inside = ramp(0.97, 0.82, length(point));
    let drop = raindrop(glass, point, params.seconds) * inside;
    let shift = mirage_shift(glass, point) * inside + drop.xy;
    let color = sample_region(source, uv + shift * params.lens_radii, params.source_region);
    let veil = veiling_glare(glass, point) * ramp(1.0, 0.75, length(point));
    return vec4f((color.rgb * (1.0 - drop.z) + veil) * glass.transmission, color.a);
}

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> Varyings {
    var uv = fullscreen_uv(index);
    if GLASS {
        uv = 0.5 + ring_vertex(index, vec2f(0.0, 1.003)) * params.lens_radii;
    }
    return Varyings(clip_from_uv(uv), uv, uv * params.source_region.xy, params.brightness);
}

@fragment
fn fragment(screen: Varyings) -> @location(0) vec4f {
    let pixel = screen.pixel.xy;
    var color = textureSampleLevel(source, nearest_sampler, screen.source_uv, 0.0);
    if GLASS {
        color = through_glass(screen.uv);
    }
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
    let tube = params.intensifier;
    let flare = sample_whole(glare, screen.uv).r;
    var shown: vec3f;
    if THERMAL {
        shown = thermal_palette(tube, amplify(tube, sense_heat(tube, source, params.source_region, pixel), flare));
    } else {
        let signal = add_grain(amplify(tube, color.rgb, flare), params.grain, pixel);
        shown = through_monocular(tube, pixel, phosphor(tube, signal), radiance);
    }
    radiance = mix(radiance, shown, color.a) * goggle_rim(tube, pixel);
#endif
    // Less than one step of dither hides the banding in the sky.
    let dither = (fract(dot(pixel, vec2f(0.75, 0.5))) - 0.5) / 255.0;
    return vec4f(linear_to_srgb(filmic(max(radiance, vec3f(0.0)) * screen.brightness) + BLACK_LEVEL) + dither, 1.0);
}
