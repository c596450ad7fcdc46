// Draws vertex-coloured meshes with the sun, the sky and fog evaluated at their vertices. A pixel adds
// only what changes within a face, and is handed only what it needs for that.
#import geometry
#import shading
#import lit_output

struct Varyings {
    @builtin(position) clip: vec4f,
    @location(0) ambient: vec3f,
#if SHADOWS || SSAO
    // W is the baked shade.
    @location(1) sunlit: vec4f,
#endif
#if SHADOWS
    // A `ShadowReceiver` is passed field by field, because a varying cannot be an array.
    @location(2) @interpolate(flat) inverse_ranges: vec4f,
    @location(3) receiver_point: vec3f,
    @location(4) first_place: vec4f,
    @location(5) second_place: vec4f,
#endif
#if THIRD_CASCADE
    @location(6) third_place: vec4f,
#endif
#if FOURTH_CASCADE
    @location(7) fourth_place: vec4f,
#endif
#if FOCUS_CASCADE
    @location(8) focus_place: vec4f,
#endif
#if PATCHES
    // Z is 1 on the ground.
    @location(9) patch_uv: vec3f,
#endif
#if NEAREST_LIGHT
    @location(10) position: vec3f,
    @location(11) @interpolate(flat) normal: vec3f,
    @location(12) @interpolate(flat) lamp_albedo: vec3f,
#endif
#if MOTION
    @location(13) previous: vec4f,
#endif
}

@vertex
fn vertex(vertex: Vertex, input: InstanceInput) -> Varyings {
    let instance = unpack_instance(input);
    let projected = project_vertex(vertex, instance);
    let traits = vec4f(f32(vertex.model_gloss_and_alpha.y) / 255.0, vertex.color_and_exposure.a, instance.half_tint_and_heat.a, cloud_shadow(projected.position));
    let normal = projected.normal;
    var shelter = OPEN_AIR;
#if INDOOR
    shelter = shelter_at(grid_point(instance.light_volume, projected.position + toward_face_middle(vertex, instance), normal), normal);
#endif
    let surface = painted_surface(projected.position, normal, vertex_albedo(vertex, instance).rgb, traits, vertex.model_gloss_and_alpha.x, shelter);
    let lit = light_surface(surface);

    var out: Varyings;
    out.clip = projected.clip;
#if SHADOWS || SSAO
    out.ambient = lit.ambient;
    out.sunlit = vec4f(lit.sunlit, lit.baked_shade);
#else
    out.ambient = occlude(lit, ShadowReceiver(), vec2f(0.0));
#endif
#if SHADOWS
    let receiver = shadow_receiver(surface.position, surface.normal);
    out.inverse_ranges = receiver.inverse_ranges;
    out.receiver_point = receiver.point;
    out.first_place = receiver.places[0];
    out.second_place = receiver.places[1];
#endif
#if THIRD_CASCADE
    out.third_place = receiver.places[2];
#endif
#if FOURTH_CASCADE
    out.fourth_place = receiver.places[3];
#endif
#if FOCUS_CASCADE
    out.focus_place = receiver.places[FOCUS_INDEX];
#endif
#if PATCHES
    out.patch_uv = vec3f(patch_uv(surface.position), f32(surface.model == GROUND));
#endif
#if NEAREST_LIGHT
    out.position = surface.position;
    out.normal = surface.normal;
    out.lamp_albedo = lit.lamp_albedo;
#endif
#if MOTION
    out.previous = projected.previous;
#endif
    return out;
}

fn interpolated_receiver(in: Varyings) -> ShadowReceiver {
    var receiver: ShadowReceiver;
#if SHADOWS
    receiver.inverse_ranges = in.inverse_ranges;
    receiver.point = in.receiver_point;
    receiver.places[0] = in.first_place;
    receiver.places[1] = in.second_place;
#endif
#if THIRD_CASCADE
    receiver.places[2] = in.third_place;
#endif
#if FOURTH_CASCADE
    receiver.places[3] = in.fourth_place;
#endif
#if FOCUS_CASCADE
    receiver.places[FOCUS_INDEX] = in.focus_place;
#endif
    return receiver;
}

@fragment
fn fragment(in: Varyings) -> SceneOutput {
    var light = in.ambient;
    var motion = vec4f(0.0);
#if SHADOWS || SSAO
    let lit = SurfaceLight(in.ambient, in.sunlit.rgb, in.sunlit.w, vec3f(0.0), 1.0);
    light = occlude(lit, interpolated_receiver(in), in.clip.xy);
#endif
#if NEAREST_LIGHT
    light += in.lamp_albedo * punctual_lighting(in.position, in.normal, in.clip).diffuse;
#endif
#if PATCHES
    light *= ground_patches(in.patch_uv.xy, in.clip, in.patch_uv.z);
#endif
#if MOTION
    motion = encode_motion(in.clip, in.previous);
#endif
    return lit_output(vec4f(light, 1.0), motion);
}
