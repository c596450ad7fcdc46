// Draws depth only, for alpha-tested materials.
#import geometry
#import material

struct Varyings {
    @builtin(position) clip: vec4f,
    @location(0) uv_and_alpha: vec3f,
}

@vertex
fn vertex(vertex: Vertex, instance: Instance, @location(9) uvs: vec4f) -> Varyings {
    let alpha = f32(vertex.model_gloss_and_alpha.z) / 255.0;
    return Varyings(to_clip(eye_position(vertex, instance)), vec3f(uvs.xy, alpha));
}

@fragment
fn fragment(in: Varyings) {
    if textureSample(base_texture, base_sampler, in.uv_and_alpha.xy).a * in.uv_and_alpha.z < material.cutoff {
        discard;
    }
}
