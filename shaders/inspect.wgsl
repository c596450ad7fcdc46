// Shows any pass's target on the screen, at its own aspect ratio.
#import math
#import tone_curve
#import sampling

// Depth is normalised to the range found in a grid with this many samples along each side.
const PROBES = 24;

struct InspectParams {
    source_extent: vec2f,
    target_size: vec2f,
}

var<uniform> params: InspectParams;

#if DEPTH
var source: texture_depth_2d;

fn depth_at(uv: vec2f) -> f32 {
    return textureLoad(source, vec2i(min(saturate(uv), vec2f(0.9999)) * params.source_extent), 0);
}
#else
var source: texture_2d<f32>;
#endif

struct Varyings {
    @builtin(position) clip: vec4f,
    @location(0) uv: vec2f,
    @location(1) @interpolate(flat) depth_range: vec2f,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> Varyings {
    var depth_range = vec2f(1.0, 0.0);
#if DEPTH
    for (var probe = 0; probe < PROBES * PROBES; probe++) {
        let depth = depth_at((vec2f(vec2i(probe % PROBES, probe / PROBES)) + 0.5) / f32(PROBES));
        depth_range = select(depth_range, vec2f(min(depth_range.x, depth), max(depth_range.y, depth)), depth > 0.0);
    }
#endif
    let corner = fullscreen_uv(index) * 2.0 - 1.0;
    let scale = params.target_size / params.source_extent;
    let uv = corner * vec2f(0.5, -0.5) * scale / min(scale.x, scale.y) + 0.5;
    return Varyings(vec4f(corner, 0.0, 1.0), uv, depth_range);
}

@fragment
fn fragment(in: Varyings) -> @location(0) vec4f {
#if DEPTH
    let depth = depth_at(in.uv);
    let nearness = saturate((depth - in.depth_range.x) / max(in.depth_range.y - in.depth_range.x, 1e-6));
    let color = vec3f(select(0.0, 0.12 + 0.88 * sqrt(nearness), depth > 0.0));
#else
    let texel = sample_whole(source, in.uv * params.source_extent / vec2f(textureDimensions(source))).rgb;
    let color = select(texel, linear_to_srgb(saturate(filmic(texel))), HDR);
#endif
    return vec4f(select(vec3f(0.07, 0.09, 0.11), color, all(in.uv == saturate(in.uv))), 1.0);
}
