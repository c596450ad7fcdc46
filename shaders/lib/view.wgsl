// The view that the world is drawn from. `src/render/view_uniform.rs` fills it in.
//
// Positions are relative to the eye, along the world's axes, so they stay precise far from the
// origin.
#import math

// `src/render/lights.rs` says what the fields hold.
struct Light {
    position: vec3f,
    inverse_range_squared: f32,
    color: vec3f,

    map: u32,
    cone_axis: vec3f,
    cone_offset: f32,
}

// What is known of the view's lights without the clusters in `lights.wgsl`.
struct ViewLights {
    nearest: Light,
    atlas_texel: vec2f,
    block_count: u32,
}

struct Fog {
    density: f32,
    mist_density: f32,
    mist_base: f32,
    mist_height: f32,
}

struct CloudLayer {
    light_direction: vec3f,
    cover: f32,
    light: vec3f,
    shadow: f32,
    ambient: vec3f,
    @align(16) offset: vec2f,
}

// `src/render/environment.rs` says what most of these mean.
struct Environment {
    key_direction: vec3f,
    wetness: f32,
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
    rain: f32,
    sunward_horizon: vec3f,
    ground_warmth: f32,
    mote_light: vec3f,
    stone_warmth: f32,
    sun_glow: vec3f,
    // A halo has this much light, whatever the tube's gain.
    halo_light: f32,
    sun_disc: vec3f,
    sky_scale: vec3f,
    sky_floor: vec3f,
    sun_direction: vec3f,
    moon_direction: vec3f,
    // X is the eye's height above the mist's base, in units of `mist_height`. Y is the density there.
    eye_in_mist: vec2f,
    @align(16) fog: Fog,
    clouds: CloudLayer,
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
    // This counts the gusts that had passed by the last frame.
    previous_gust: f32,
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
    // XY is how the wind bends plants along X and Z. Z counts the gusts that have passed.
    sway: vec3f,
    // The wind's speed is in metres a second.
    wind_speed: f32,
    glint_direction: vec3f,
    glint_visibility: f32,
    // The level of the water that has a reflection.
    mirror_height: f32,
    inverse_lush_distance: f32,
    // An image intensifier sees the directions whose cosine with `forward` is above this.
    tube_cosine: f32,
    magnification: f32,
    @align(16) environment: Environment,
    lights: ViewLights,
}

var<uniform> view: View;

// `direction` is a unit vector from the eye.
fn is_in_tube(direction: vec3f) -> bool {
    return dot(direction, view.forward) > view.tube_cosine;
}

// The result does not depend on `heat`, which only makes the condition non-uniform. Mesa 22's
// lavapipe copies a shader that branches on a uniform alone, again and again, and keeps every copy
// until its pipeline is dropped.
fn is_thermal_view(heat: f32) -> bool {
    return view.environment.shows_heat * (1.0 + abs(heat)) > 0.0;
}
