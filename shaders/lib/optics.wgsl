// A scope's distortion and vignette, which all three scope modes share.
//
// A scope's image is at infinity, so it holds still on the screen while the tube moves about it.
// Lens space is therefore fixed to the screen: 0 at its centre, and 1 at the lens's rim.
#import math
#import sampling

// There is no distortion inside this radius, so magnification is exact wherever a target can be.
const UNDISTORTED_RADIUS = 0.8;
const DISTORTION = 0.03;
const FRINGE = 0.009;

struct Lens {
    // The viewmodel's projection, and the glass in its space.
    clip_from_eye: mat4x4f,
    center: vec3f,
    // A clarity of 0 is dark glass, and 1 shows the scope's image.
    clarity: f32,
    right: vec3f,
    // How far the scope has faded in, from 0 to 1.
    strength: f32,
    up: vec3f,
    pixel_radius: f32,
    sky_light: vec3f,
    // The eye box has this share of its full size.
    eye_box_size: f32,
    // The part of `image` that was drawn into, and the fractions of the screen that this covers.
    image_region: vec4f,
    image_coverage: vec2f,
    // The lens's radius over the screen's width, and over its height.
    radii: vec2f,
    // The size of one pixel of the main view, as a fraction of the screen.
    texel: vec2f,
    // The centre of the eye box, in lens radii.
    eye_box: vec2f,
}

var<uniform> lens: Lens;
// This is a dual scope's own view, or else the main one.
var image: texture_2d<f32>;

fn to_lens_space(screen_uv: vec2f) -> vec2f {
    return (screen_uv - 0.5) / lens.radii;
}

fn image_uv(point: vec2f) -> vec2f {
    return min((0.5 + point * lens.radii / lens.image_coverage) * lens.image_region.xy, lens.image_region.zw);
}

// Returns 0 in the undistorted part of the lens, rising to 1 at its rim.
fn rim_weight(point: vec2f) -> f32 {
    let outward = saturate((length(point) - UNDISTORTED_RADIUS) / (1.0 - UNDISTORTED_RADIUS));
    return outward * outward;
}

// Samples the image at `point` in lens space, with a distortion whose `strength` is from 0 to 1. It
// averages two taps, `tap_offset` to either side, which also make the colour fringe at the rim.
fn sample_through_lens(point: vec2f, strength: f32, tap_offset: vec2f) -> vec3f {
    let edge = rim_weight(point) * strength;
    let bent = point * (1.0 - DISTORTION * edge);
    let spread = bent * (FRINGE * edge) + tap_offset;
    let inner = sample_whole(image, image_uv(bent - spread)).rgb;
    let outer = sample_whole(image, image_uv(bent + spread)).rgb;
    return mix(inner, outer, 0.5 + vec3f(-0.5, 0.0, 0.5) * saturate(edge * 8.0));
}

// Returns the fraction of light that gets past the tube's edge and the eye box.
fn lens_transmission(point: vec2f) -> f32 {
    let radius = length(point);
    let vignette = 1.0 - 0.7 * smoothstep(0.72, 1.02, radius);
    let stop = saturate((1.0 - radius) * lens.pixel_radius + 0.5);
    return vignette * stop * ramp(1.2, 0.92, length(point - lens.eye_box) / lens.eye_box_size);
}
