// Any pass's target as a picture, keeping its shape. `src/render/passes/inspect.rs` has the same numbers.
#import view
#import film

const LIGHT = 0u;
const FIRST_DEPTH_LAYER = 2u;
// Depth is stretched between the least and the most of this many samples along each side.
const PROBES = 24;

struct Inspected {
    @builtin(position) clip: vec4f,
    @location(0) uv: vec2f,
    @location(1) @interpolate(flat) texels: u32,
    @location(2) @interpolate(flat) depths: vec2f,
}

fn depth_at(uv: vec2f, texels: u32) -> f32 {
    return textureLoad(depth_map, vec2i(uv * vec2f(textureDimensions(depth_map))), texels - FIRST_DEPTH_LAYER, 0);
}

@vertex
fn vertex(@builtin(vertex_index) index: u32, @builtin(instance_index) texels: u32) -> Inspected {
    var size = vec2f(textureDimensions(picture));
    var depths = vec2f(1.0, 0.0);
    if texels >= FIRST_DEPTH_LAYER {
        size = vec2f(textureDimensions(depth_map));
        for (var probe = 0; probe < PROBES * PROBES; probe++) {
            let depth = depth_at((vec2f(vec2i(probe % PROBES, probe / PROBES)) + 0.5) / f32(PROBES), texels);
            depths = select(depths, vec2f(min(depths.x, depth), max(depths.y, depth)), depth > 0.0);
        }
    }
    let corner = vec2f(f32(index & 2u), f32((index << 1u) & 2u)) * 2.0 - 1.0;
    let room = view.size / size;
    let uv = corner * vec2f(0.5, -0.5) * room / min(room.x, room.y) + 0.5;
    return Inspected(vec4f(corner, 0.0, 1.0), uv, texels, depths);
}

@fragment
fn fragment(it: Inspected) -> @location(0) vec4f {
    var color = textureSampleLevel(picture, smooth_sampler, it.uv, 0.0).rgb;
    if it.texels == LIGHT {
        color = encode(saturate(filmic(color)));
    } else if it.texels >= FIRST_DEPTH_LAYER {
        let depth = depth_at(min(saturate(it.uv), vec2f(0.9999)), it.texels);
        let nearness = saturate((depth - it.depths.x) / max(it.depths.y - it.depths.x, 1e-6));
        color = vec3f(select(0.0, 0.12 + 0.88 * sqrt(nearness), depth > 0.0));
    }
    return vec4f(select(vec3f(0.07, 0.09, 0.11), color, all(it.uv == saturate(it.uv))), 1.0);
}
