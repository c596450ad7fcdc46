// The material of the mesh that is being drawn.

struct Material {
    glow: vec3f,
    // A masked surface is discarded where its alpha is below this.
    cutoff: f32,
}

@group(2) @binding(0) var<uniform> material: Material;
@group(2) @binding(1) var base_texture: texture_2d<f32>;
@group(2) @binding(2) var base_sampler: sampler;
@group(2) @binding(3) var emissive_texture: texture_2d<f32>;
@group(2) @binding(4) var emissive_sampler: sampler;
