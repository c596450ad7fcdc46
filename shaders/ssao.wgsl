// Screen-space ambient occlusion. Red is the occlusion, and green is the view depth, which keeps
// the blur from crossing edges.
#import fullscreen
#import view

// The search radius, and the distances between which the effect fades out, are in metres.
const RADIUS = 0.9;
const FADE = vec2f(25.0, 40.0);
// The radius is capped at this fraction of the view's height, so that a wall at arm's length costs
// no more than any other.
const MAX_SCREEN_RADIUS = 0.08;
const TAPS = 8;
const STRENGTH = 2.2;
const MAX_OCCLUSION = 0.7;
// The sine of the angle below which a neighbour is the same surface.
const ANGLE_BIAS = 0.15;

// This is the extent of the targets, in pixels.
var<uniform> params: vec2u;
var depths: texture_depth_2d;
var source: texture_2d<f32>;

fn clamp_to_target(pixel: vec2i) -> vec2i {
    return clamp(pixel, vec2i(0), vec2i(params) - 1);
}

fn position_at(pixel: vec2i) -> vec3f {
    let clip = (vec2f(pixel) + 0.5) * view.texel * 2.0 - 1.0;
    let depth = max(textureLoad(depths, clamp_to_target(pixel), 0), 1e-5);
    let near_plane = view.clip_from_eye[3].z;
    return (view.forward + view.right * clip.x - view.up * clip.y) * (near_plane / depth);
}

// Takes the difference to the nearer neighbour, so that a silhouette does not bend the normal.
fn tangent(pixel: vec2i, step: vec2i, center: vec3f) -> vec3f {
    let ahead = position_at(pixel + step) - center;
    let behind = center - position_at(pixel - step);
    return select(behind, ahead, dot(ahead, ahead) < dot(behind, behind));
}

@fragment
fn fragment(screen: FullscreenVaryings) -> @location(0) vec4f {
    let pixel = vec2i(screen.pixel.xy);
    let center = position_at(pixel);
    let normal = normalize(cross(tangent(pixel, vec2i(0, 1), center), tangent(pixel, vec2i(1, 0), center)));
    let view_depth = dot(center, view.forward);
    let pixel_radius = min(RADIUS / (view_depth * view.pixel_angle), MAX_SCREEN_RADIUS * f32(params.y));
    // Each pixel of a 3 × 3 block turns the spiral differently, and the blur averages the block.
    let turn = f32(pixel.x % 3 + 3 * (pixel.y % 3)) / 9.0;
    var sum = 0.0;
    for (var tap = 0; tap < TAPS; tap++) {
        let angle = f32(tap) * GOLDEN_ANGLE + turn * TAU;
        let offset = vec2f(cos(angle), sin(angle)) * (1.5 + pixel_radius * (f32(tap) + fract(turn * 4.0)) / f32(TAPS));
        let toward = position_at(pixel + vec2i(round(offset))) - center;
        let distance = length(toward) + 1e-4;
        sum += saturate(dot(normal, toward) / distance - ANGLE_BIAS) * ramp(RADIUS * 1.6, RADIUS * 0.5, distance);
    }
    let occlusion = min(sum / f32(TAPS) * STRENGTH, MAX_OCCLUSION) * ramp(FADE.y, FADE.x, length(center));
    return vec4f(occlusion, view_depth, 0.0, 1.0);
}

@fragment
fn blur(screen: FullscreenVaryings) -> @location(0) vec4f {
    let view_depth = textureLoad(source, vec2i(screen.pixel.xy), 0).g;
    var sum = vec2f(0.0);
    for (var tap = 0; tap < 9; tap++) {
        let neighbour = textureLoad(source, clamp_to_target(vec2i(screen.pixel.xy) + vec2i(tap % 3, tap / 3) - 1), 0);
        sum += vec2f(neighbour.r, 1.0) * saturate(1.0 - abs(neighbour.g / view_depth - 1.0) * 8.0);
    }
    return vec4f(sum.x / max(sum.y, 1e-4));
}
