// A scope's distortion and vignette, which all three scope modes share.
//
// A scope's image is at infinity, so it holds still on the screen while the tube moves about it.
// Lens space is therefore fixed to the screen: 0 at its centre, and 1 at the lens's rim.
#import view

// There is no distortion inside this radius, so magnification is exact wherever a target can be.
const UNDISTORTED_RADIUS = 0.8;
const DISTORTION = 0.03;
const FRINGE = 0.009;

fn to_lens_space(pixel: vec2f) -> vec2f {
    return (pixel - view.size * 0.5) / view.scope_radius;
}

// Returns 0 in the undistorted part of the lens, rising to 1 at its rim.
fn rim_weight(point: vec2f) -> f32 {
    let outward = saturate((length(point) - UNDISTORTED_RADIUS) / (1.0 - UNDISTORTED_RADIUS));
    return outward * outward;
}

// Samples the input at `point` in lens space. `span` is the lens's radius in UV units, and
// `strength` is from 0 to 1. It averages two taps, `tap_offset` to either side, which also make the
// colour fringe at the rim.
fn sample_through_lens(point: vec2f, span: vec2f, strength: f32, tap_offset: vec2f) -> vec3f {
    let edge = rim_weight(point) * strength;
    let bent = point * (1.0 - DISTORTION * edge);
    let spread = bent * (FRINGE * edge) + tap_offset;
    let inner = textureSampleLevel(input_texture, linear_sampler, 0.5 + (bent - spread) * span, 0.0).rgb;
    let outer = textureSampleLevel(input_texture, linear_sampler, 0.5 + (bent + spread) * span, 0.0).rgb;
    return mix(inner, outer, 0.5 + vec3f(-0.5, 0.0, 0.5) * saturate(edge * 8.0));
}

// Returns the fraction of light that gets past the tube's edge and the eye box.
fn lens_transmission(point: vec2f) -> f32 {
    let radius = length(point);
    let vignette = 1.0 - 0.7 * smoothstep(0.72, 1.02, radius);
    let stop = saturate((1.0 - radius) * view.scope_radius + 0.5);
    return vignette * stop * ramp(1.2, 0.92, length(point - view.eye_box));
}
