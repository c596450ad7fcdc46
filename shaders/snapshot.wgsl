// Copies a texture's texels into a buffer unchanged, for the profiler to read back.

struct SnapshotParams {
    size: vec2u,
    stride: u32,
    // The index in the buffer of the first texel.
    first: u32,
}

var<uniform> params: SnapshotParams;
var<storage, read_write> snapshot_texels: array<vec4u>;

#if DEPTH
var source: texture_depth_2d;

fn texel_bits(at: vec2u) -> vec4u {
    return vec4u(bitcast<u32>(textureLoad(source, at, 0)), 0u, 0u, 0u);
}
#endif
#if INTEGER
var source: texture_2d<u32>;

fn texel_bits(at: vec2u) -> vec4u {
    return textureLoad(source, at, 0);
}
#endif
#if FLOAT
var source: texture_2d<f32>;

fn texel_bits(at: vec2u) -> vec4u {
    return bitcast<vec4u>(textureLoad(source, at, 0));
}
#endif

@compute @workgroup_size(8, 8)
fn copy_texels(@builtin(global_invocation_id) id: vec3u) {
    if all(id.xy < params.size) {
        snapshot_texels[params.first + id.y * params.size.x + id.x] = texel_bits(id.xy * params.stride);
    }
}
