// Filtered reads of the frame's own textures.

var linear_sampler: sampler;
var shadow_sampler: sampler_comparison;

fn sample_whole(texture: texture_2d<f32>, uv: vec2f) -> vec4f {
    return textureSampleLevel(texture, linear_sampler, uv, 0.0);
}

// Samples the part of a texture that was drawn into. `region` is from `TextureDesc::uv_region`.
fn sample_region(texture: texture_2d<f32>, uv: vec2f, region: vec4f) -> vec4f {
    return sample_whole(texture, min(uv * region.xy, region.zw));
}

// Returns the UV of one quadrant of a pixel, whose `size` is in UV units.
fn quadrant_uv(uv: vec2f, size: vec2f, index: i32) -> vec2f {
    return uv + (vec2f(f32(index & 1), f32(index >> 1)) * 0.5 - 0.25) * size;
}
