// Draws the glass of a scope's eyepiece, on the gun.
#import optics
#import rings

// The input is the main view, and not a dual scope's own texture.
override IS_SINGLE: bool = false;
// A dual scope is on its way up, and its glass is not yet clear.
override IS_RISING: bool = false;
// The middle of the lens has no distortion, so it needs only one tap.
override IS_MIDDLE: bool = false;

// The disc's edge hides under the eyepiece's rim.
const OVERLAP = 1.06;
const COATING = vec3f(0.3, 0.55, 0.7);

struct LensVaryings {
    @builtin(position) @invariant pixel: vec4f,
    // This runs from −1 to 1 across the disc, with Y up.
    @location(0) point: vec2f,
}

// Instance 0 is the middle of the lens, and instance 1 is its rim.
@vertex
fn ring(@builtin(vertex_index) index: u32, @builtin(instance_index) ring: u32) -> LensVaryings {
    let point = ring_vertex(index, select(vec2f(UNDISTORTED_RADIUS, OVERLAP), vec2f(0.0, UNDISTORTED_RADIUS), ring == 0u));
    let position = view.lens_center + view.lens_right * point.x + view.lens_up * point.y;
    return LensVaryings(view.clip_from_eye * vec4f(position, 1.0), point);
}

// With the eye off its axis, a scope shows only the sky in its coating.
fn reflection(point: vec2f) -> vec3f {
    let crescent = ramp(0.92, 1.05, length(point - vec2f(0.22, -0.26))) * ramp(0.88, 0.78, length(point));
    let sheen = 0.05 + 0.1 * ramp(-0.6, 1.0, point.y - point.x * 0.5) + 0.55 * crescent;
    return view.sky_light * COATING * sheen * (1.0 - view.lens_clarity);
}

fn sample_lens(pixel: vec2f, point: vec2f) -> vec3f {
    let span = select(vec2f(0.5), view.scope_radius * view.texel, IS_SINGLE);
    if IS_MIDDLE && IS_SINGLE {
        return textureLoad(input_texture, vec2i(pixel), 0).rgb;
    } else if IS_MIDDLE {
        return textureSampleLevel(input_texture, linear_sampler, 0.5 + point * span, 0.0).rgb;
    }
    // A dual scope's texture may be much finer than the screen, so each pixel averages two taps.
    return sample_through_lens(point, span, 1.0, select(vec2f(0.3, 0.2) / view.scope_radius, vec2f(0.0), IS_SINGLE));
}

// An alpha of 0 tells the main view's night vision that the lens has had its own.
@fragment
fn fragment(in: LensVaryings) -> @location(0) vec4f {
    let point = to_lens_space(in.pixel.xy);
    let color = sample_lens(in.pixel.xy, point) * lens_transmission(point);
    return vec4f(select(color, color * view.lens_clarity + reflection(in.point), IS_RISING), f32(IS_SINGLE));
}

// When the lens has no image of its own, the glass only darkens the world behind it.
@fragment
fn glass(in: LensVaryings) -> @location(0) vec4f {
    return vec4f(reflection(in.point), 1.0 - lens_transmission(to_lens_space(in.pixel.xy)) * view.lens_clarity);
}
