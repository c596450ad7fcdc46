// Shows any pass's target on the screen, at its own aspect ratio. The instance index gives the
// target's format, and must match `src/render/passes/inspect.rs`.
#import view
#import tone_curve

const FORMAT_HDR = 0u;
const FIRST_DEPTH_LAYER = 2u;
// Depth is normalised to the range found in a grid with this many samples along each side.
const PROBES = 24;

struct Varyings {
    @builtin(position) clip: vec4f,
    @location(0) uv: vec2f,
    @location(1) @interpolate(flat) format: u32,
    @location(2) @interpolate(flat) depth_range: vec2f,
}

fn depth_at(uv: vec2f, format: u32) -> f32 {
    return textureLoad(depth_texture, vec2i(uv * vec2f(textureDimensions(depth_texture))), format - FIRST_DEPTH_LAYER, 0);
}

@vertex
fn vertex(@builtin(vertex_index) index: u32, @builtin(instance_index) format: u32) -> Varyings {
    var size = vec2f(textureDimensions(input_texture));
    var depth_range = vec2f(1.0, 0.0);
    if format >= FIRST_DEPTH_LAYER {
        size = vec2f(textureDimensions(depth_texture));
        for (var probe = 0; probe < PROBES * PROBES; probe++) {
            let depth = depth_at((vec2f(vec2i(probe % PROBES, probe / PROBES)) + 0.5) / f32(PROBES), format);
            depth_range = select(depth_range, vec2f(min(depth_range.x, depth), max(depth_range.y, depth)), depth > 0.0);
        }
    }
    let corner = vec2f(f32(index & 2u), f32((index << 1u) & 2u)) * 2.0 - 1.0;
    let scale = view.size / size;
    let uv = corner * vec2f(0.5, -0.5) * scale / min(scale.x, scale.y) + 0.5;
    return Varyings(vec4f(corner, 0.0, 1.0), uv, format, depth_range);
}

@fragment
fn fragment(in: Varyings) -> @location(0) vec4f {
    var color = textureSampleLevel(input_texture, linear_sampler, in.uv, 0.0).rgb;
    if in.format == FORMAT_HDR {
        color = linear_to_srgb(saturate(filmic(color)));
    } else if in.format >= FIRST_DEPTH_LAYER {
        let depth = depth_at(min(saturate(in.uv), vec2f(0.9999)), in.format);
        let nearness = saturate((depth - in.depth_range.x) / max(in.depth_range.y - in.depth_range.x, 1e-6));
        color = vec3f(select(0.0, 0.12 + 0.88 * sqrt(nearness), depth > 0.0));
    }
    return vec4f(select(vec3f(0.07, 0.09, 0.11), color, all(in.uv == saturate(in.uv))), 1.0);
}
