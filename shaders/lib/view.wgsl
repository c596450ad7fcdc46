// The view that the world is drawn from. `src/render/view_uniform.rs` fills it in.
//
// Positions are relative to the eye, along the world's axes, so they stay precise far from the
// origin.
#import math

struct Light {
    position: vec3f,
    range: f32,
    color: vec3f,
    direction: vec3f,
    // The cosine of half the cone's angle.
    cos_half_angle: f32,
}

// What is known of the view's lights without the clusters in `lights.wgsl`.
struct ViewLights {
    nearest: Light,
    block_count: u32,
}

struct Environment {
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
    sun_glow: vec3f,
    sun_direction: vec3f,
    moon_direction: vec3f,
}

struct View {
    // This includes the jitter.
    clip_from_eye: mat4x4f,
    // This projects a point, given relative to the present eye, as the last frame would have without jitter.
    previous_clip_from_eye: mat4x4f,
    eye: vec3f,
    seconds: f32,
    // The eye's position in the space of the instances.
    anchor: vec3f,
    previous_seconds: f32,
    // `forward + right * x + up * y` is the ray through the clip position x, y, without jitter.
    right: vec3f,
    // The angle that one pixel spans at the centre, in radians.
    pixel_angle: f32,
    up: vec3f,
    // An image that will be upscaled samples sharper mips.
    mip_bias: f32,
    forward: vec3f,
    // This is 1 if all that the view draws moves with the eye.
    is_viewmodel: f32,
    // The size of one pixel, as a fraction of the view.
    texel: vec2f,
    // The image is shifted by this much in clip space.
    jitter: vec2f,
    environment: Environment,
    lights: ViewLights,
}

var<uniform> view: View;

// The result does not depend on `heat`, which only makes the condition non-uniform. Mesa 22's
// lavapipe copies a shader that branches on a uniform alone, again and again, and keeps every copy
// until its pipeline is dropped.
fn is_thermal_view(heat: f32) -> bool {
    return view.environment.shows_heat * (1.0 + abs(heat)) > 0.0;
}
