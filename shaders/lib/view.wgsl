// The view uniform and the pass inputs, which every shader shares. `src/render/uniforms.rs` fills
// in the uniform.
//
// Positions are relative to the eye, along the world's axes, so they stay precise far from the
// origin.
#import debug_view

struct Light {
    position: vec3f,
    range: f32,
    color: vec3f,
    direction: vec3f,
    // The cosine of half the cone's angle.
    cos_half_angle: f32,
}

struct View {
    clip_from_eye: mat4x4f,
    // Rotates world axes into light space.
    light_from_eye: mat4x4f,
    eye: vec3f,
    seconds: f32,
    // The eye's position in the space of the instances.
    anchor: vec3f,
    // The angle that one pixel spans at the centre, in radians.
    pixel_angle: f32,
    // `forward + right * x + up * y` is the ray through the clip position x, y.
    right: vec3f,
    up: vec3f,
    forward: vec3f,
    @align(16) size: vec2f,
    texel: vec2f,

    key_direction: vec3f,
    fog_density: f32,
    key_light: vec3f,
    night: f32,
    sky_light: vec3f,
    shows_heat: f32,
    ground_light: vec3f,
    body_light: f32,
    zenith: vec3f,
    // Fog starts this many metres from the eye.
    fog_start: f32,
    horizon: vec3f,
    // `false_color` and `warp` are a hallucination's strengths, from 0 to 1.
    false_color: f32,
    sun_glow: vec3f,
    warp: f32,
    sun_direction: vec3f,
    moon_direction: vec3f,

    tint: vec3f,
    gain: f32,
    grain: f32,
    grain_size: f32,
    glow: f32,
    has_rim: f32,

    // The centre of the eye box, in lens radii.
    eye_box: vec2f,
    // The lens's radius, in pixels.
    scope_radius: f32,
    scope_strength: f32,
    lens_center: vec3f,
    lens_clarity: f32,
    lens_right: vec3f,
    lens_up: vec3f,

    // The eye's depth in the shadow maps.
    @align(16) shadow_depth: f32,
    shadow_texel: f32,
    // This is 1 if `input_texture` holds this view's SSAO.
    has_ssao: f32,
    brightness: f32,
    // XYZ is the focus cascade's centre in light space, and W is its half size.
    focus_cube: vec4f,
    // XY is the eye's UV in a cascade, Z the UV units per metre, and W the range. The last is the
    // focus cascade.
    cascades: array<vec4f, 5>,
    // One light mask for each of the screen's columns, and then one for each row.
    light_bands: array<vec4u, 16>,
    lights: array<Light, 32>,
}

@group(0) @binding(0) var<uniform> view: View;

// The pass's reads, in the order in which they were declared.
@group(1) @binding(0) var input_texture: texture_2d<f32>;
@group(1) @binding(1) var second_input_texture: texture_2d<f32>;
@group(1) @binding(2) var linear_sampler: sampler;
@group(1) @binding(3) var depth_texture: texture_depth_2d_array;
@group(1) @binding(4) var shadow_sampler: sampler_comparison;

const LIGHT_BANDS = 32u;
const TAU = 6.2831853;
const GOLDEN_ANGLE = 2.39996;

fn luminance(color: vec3f) -> f32 {
    return dot(color, vec3f(0.2126, 0.7152, 0.0722));
}

// `smoothstep` for edges that may come in either order.
fn ramp(start: f32, end: f32, value: f32) -> f32 {
    let fraction = saturate((value - start) / (end - start));
    return fraction * fraction * (3.0 - 2.0 * fraction);
}

// Returns a value from 0 to 1. It uses only integers, so every driver gives the same pattern.
fn hash(cell: vec3i) -> f32 {
    let parts = bitcast<vec3u>(cell) * vec3u(0x8da6b343u, 0xd8163841u, 0xcb1ab31fu);
    var bits = parts.x + parts.y + parts.z;
    bits = (bits ^ (bits >> 15u)) * 0x2c1b3c6du;
    bits = (bits ^ (bits >> 12u)) * 0x297a2d39u;
    return f32(bits >> 8u) / 16777216.0;
}

// The fragment stage of a pipeline that draws only depth in a pass with a colour target.
@fragment
fn depth_only() -> @location(0) vec4f {
    return vec4f(0.0);
}

// The result does not depend on `heat`, which only makes the condition non-uniform. Mesa 22's
// lavapipe copies a shader that branches on a uniform alone, again and again, and keeps every copy
// until its pipeline is dropped.
fn is_thermal_view(heat: f32) -> bool {
    return view.shows_heat * (1.0 + abs(heat)) > 0.0;
}
