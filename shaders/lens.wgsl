// Draws the glass of a scope's eyepiece, on the gun.
//
// With `SINGLE`, the image is the main view, and not a dual scope's own. With `RISING`, a dual scope is
// on its way up, and its glass is not yet clear. `MIDDLE` has no distortion, so it needs only one tap.
#import optics
#import rings
#import motion

// The disc's edge hides under the eyepiece's rim.
const OVERLAP = 1.06;
const COATING = vec3f(0.3, 0.55, 0.7);
// Glass that moves over the view has no motion vectors of its own, and is this reactive.
const GLASS_REACTIVITY = 0.4;
// A pixel becomes fully reactive as the change in its transmission grows from the first of these to the second.
const VIGNETTE_CHANGE = vec2f(0.02, 0.2);

#if MOTION
var image_motion: texture_2d<f32>;
#endif

struct LensVaryings {
    @builtin(position) @invariant pixel: vec4f,
    // This runs from −1 to 1 across the disc, with Y up.
    @location(0) point: vec2f,
}

// Instance 0 is the middle of the lens, and instance 1 is its rim.
@vertex
fn vertex(@builtin(vertex_index) index: u32, @builtin(instance_index) ring: u32) -> LensVaryings {
    let point = ring_vertex(index, select(vec2f(UNDISTORTED_RADIUS, OVERLAP), vec2f(0.0, UNDISTORTED_RADIUS), ring == 0u));
    let position = lens.center + lens.right * point.x + lens.up * point.y;
    return LensVaryings(lens.clip_from_eye * vec4f(position, 1.0), point);
}

// With the eye off its axis, a scope shows only the sky in its coating.
fn reflection(point: vec2f) -> vec3f {
    let crescent = ramp(0.92, 1.05, length(point - vec2f(0.22, -0.26))) * ramp(0.88, 0.78, length(point));
    let sheen = 0.05 + 0.1 * ramp(-0.6, 1.0, point.y - point.x * 0.5) + 0.55 * crescent;
    return lens.sky_light * COATING * sheen * (1.0 - lens.clarity);
}

fn sample_lens(pixel: vec2f, point: vec2f) -> vec3f {
    if MIDDLE && SINGLE {
        return textureLoad(image, vec2i(pixel), 0).rgb;
    } else if MIDDLE {
        return sample_whole(image, image_uv(point)).rgb;
    }
    // A texture of a fixed size may be much finer than the screen, so each pixel then averages two taps.
    let density = f32(textureDimensions(image).y) * lens.image_region.y * lens.texel.y / lens.image_coverage.y;
    return sample_through_lens(point, 1.0, vec2f(0.3, 0.2) / lens.pixel_radius * saturate(density - 1.0));
}

// An alpha of 0 tells the main view's night vision that the lens has had its own.
@fragment
fn fragment(in: LensVaryings) -> SceneOutput {
    let point = to_lens_space(in.pixel.xy * lens.texel);
    let transmission = lens_transmission(point);
    var color = sample_lens(in.pixel.xy, point) * transmission;
    var motion = vec4f(0.0);
#if MOTION
    motion = textureLoad(image_motion, vec2i(image_uv(point) * vec2f(textureDimensions(image_motion))), 0);
    motion = vec4f(motion.xy * lens.image_coverage, motion.zw);
    // The vignette stays where it is while the image moves, so a history from another part of it is of no use.
    let change = abs(lens_transmission(point + motion.xy / lens.radii) - transmission);
    motion.w = max(motion.w, ramp(VIGNETTE_CHANGE.x, VIGNETTE_CHANGE.y, change));
#endif
    if RISING {
        color = color * lens.clarity + reflection(in.point);
        motion.w = max(motion.w, GLASS_REACTIVITY);
    }
    return scene_output(vec4f(color, f32(SINGLE)), motion);
}

// When the lens has no image of its own, the glass only darkens the world behind it.
@fragment
fn glass(in: LensVaryings) -> SceneOutput {
    let opacity = 1.0 - lens_transmission(to_lens_space(in.pixel.xy * lens.texel)) * lens.clarity;
    return scene_output(vec4f(reflection(in.point), opacity), vec4f(GLASS_REACTIVITY));
}

@fragment
fn depth_only() {}
