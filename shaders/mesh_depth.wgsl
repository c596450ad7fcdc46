// Draws depth only, for shadow maps and for SSAO's prepass. Only a masked material has a fragment stage.
#import geometry

struct Varyings {
    @builtin(position) clip: vec4f,
#if MASKED
    @location(0) uvs: vec4f,
    @location(1) alpha: f32,
#endif
}

@vertex
fn vertex(vertex: Vertex, input: InstanceInput) -> Varyings {
    let instance = unpack_instance(input);
    var out: Varyings;
    out.clip = project_vertex(vertex, instance).clip;
    if FOR_LAMP && vertex.model_gloss_and_alpha.x == LAMP {
        // A flame or a bulb must not stand in its own light, so it is moved out of the frustum.
        out.clip = vec4f(2.0, 2.0, 2.0, 1.0);
    }
#if MASKED
    out.uvs = vertex.uvs;
    out.alpha = vertex_albedo(vertex, instance).a;
#endif
    return out;
}

#if MASKED
#import material

@fragment
fn fragment(in: Varyings) {
    if sample_base(in.uvs, 0.0).a * in.alpha < material.cutoff {
        discard;
    }
}
#endif
