// Depth alone, with the holes of a masked skin.
#import geometry
#import skin

struct Cutout {
    @builtin(position) clip: vec4f,
    @location(0) uv_and_alpha: vec3f,
}

@vertex
fn vertex(vertex: Vertex, instance: Instance, @location(9) uvs: vec4f) -> Cutout {
    let alpha = f32(vertex.material_gloss_and_alpha.z) / 255.0;
    return Cutout(to_clip(place(vertex, instance)), vec3f(uvs.xy, alpha));
}

@fragment
fn fragment(it: Cutout) {
    if textureSample(base_texture, base_sampler, it.uv_and_alpha.xy).a * it.uv_and_alpha.z < skin.cutoff {
        discard;
    }
}
