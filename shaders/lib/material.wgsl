// The material of the mesh that is being drawn. `src/render/materials.rs` fills it in.

// How one texture finds its UVs.
struct UvMapping {
    // These are the two columns of a 2 × 2 matrix.
    matrix: vec4f,
    // XY is added to the UVs. Z is 1 if they are the vertex's second set.
    offset_and_set: vec4f,
}

struct Material {
    emissive: vec3f,
    // A masked surface is discarded where its alpha is below this.
    cutoff: f32,
    metallic: f32,
    roughness: f32,
    // This is 0 with no normal texture.
    normal_scale: f32,
    occlusion_strength: f32,
    mappings: array<UvMapping, 5>,
}

const BASE = 0;
const EMISSIVE = 1;
const METAL_ROUGHNESS = 2;
const NORMAL = 3;
const OCCLUSION = 4;

@group(1) @binding(0) var<uniform> material: Material;
@group(1) @binding(1) var base_texture: texture_2d<f32>;
@group(1) @binding(2) var base_sampler: sampler;
@group(1) @binding(3) var emissive_texture: texture_2d<f32>;
@group(1) @binding(4) var emissive_sampler: sampler;
@group(1) @binding(5) var metal_roughness_texture: texture_2d<f32>;
@group(1) @binding(6) var metal_roughness_sampler: sampler;
@group(1) @binding(7) var normal_texture: texture_2d<f32>;
@group(1) @binding(8) var normal_sampler: sampler;
@group(1) @binding(9) var occlusion_texture: texture_2d<f32>;
@group(1) @binding(10) var occlusion_sampler: sampler;

// `uvs` holds a vertex's two sets.
fn map_uv(uvs: vec4f, mapping: UvMapping) -> vec2f {
    let uv = mix(uvs.xy, uvs.zw, mapping.offset_and_set.z);
    return mapping.matrix.xy * uv.x + mapping.matrix.zw * uv.y + mapping.offset_and_set.xy;
}

fn sample_base(uvs: vec4f, mip_bias: f32) -> vec4f {
    return textureSampleBias(base_texture, base_sampler, map_uv(uvs, material.mappings[BASE]), mip_bias);
}
