// Draws an icon or the character preview, in gamma space. It has a light of its own, so that it looks
// the same at any hour and on every tier.
#import geometry
#import tone_curve
#if TEXTURED
#import material
#endif

const KEY_DIRECTION = vec3f(-0.38, 0.62, 0.69);
const KEY_LIGHT = 1.05;
const AMBIENT = 0.42;
// This is added to every colour, so that black steel still shows on a dark panel.
const SHEEN = 0.022;

struct Varyings {
    @builtin(position) clip: vec4f,
    @location(0) albedo: vec4f,
    @location(1) light: f32,
#if TEXTURED
    @location(2) uvs: vec4f,
#endif
}

@vertex
fn vertex(vertex: Vertex, input: InstanceInput) -> Varyings {
    let instance = unpack_instance(input);
    let projected = project_vertex(vertex, instance);
    var out: Varyings;
    out.clip = projected.clip;
    out.albedo = vertex_albedo(vertex, instance);
    out.light = (AMBIENT + KEY_LIGHT * saturate(dot(projected.normal, KEY_DIRECTION))) * vertex.color_and_exposure.a;
#if TEXTURED
    out.uvs = vertex.uvs;
#endif
    return out;
}

@fragment
fn fragment(in: Varyings) -> @location(0) vec4f {
    var albedo = in.albedo;
#if TEXTURED
    albedo *= sample_base(in.uvs, 0.0);
    if MASKED && albedo.a < material.cutoff {
        discard;
    }
#endif
    return vec4f(linear_to_srgb(saturate((albedo.rgb + SHEEN) * in.light)), 1.0);
}
