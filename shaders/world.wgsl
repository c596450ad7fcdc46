// Draws vertex-coloured meshes, which is nearly all of them. There are three pairs of entry points,
// from the cheapest per pixel to the dearest. `src/render/shader_variant.rs` chooses among them.
#import shading

override HAS_PATCHES: bool = false;
// Shadows and punctual lights are also evaluated per vertex.
override IS_FULLY_VERTEX_LIT: bool = false;

// A ground patch has sides of `PATCH_SIZE`, and has faded where a pixel spans `PATCHES_END`. Both
// are in metres.
const PATCH_SIZE = 0.8;
const PATCHES_END = 0.07;
const PATCH_STRENGTH = 0.2;

struct VertexLitVaryings {
    @builtin(position) clip: vec4f,
    @location(0) light: vec3f,
}

struct ShadowedVaryings {
    @builtin(position) clip: vec4f,
    // `ambient` is all that shadows leave alone: sky light, emission and fog. The W of it and of
    // `sunlit` hold the patch UV.
    @location(0) ambient: vec4f,
    @location(1) sunlit: vec4f,
    // The XYZ of `point` and `normal_offset` are a `ShadowReceiver`. `point.w` is the baked shade,
    // and `normal_offset.w` the strength of the ground's patches.
    @location(2) point: vec4f,
    @location(3) @interpolate(flat) normal_offset: vec4f,
}

struct PunctualVaryings {
    @builtin(position) clip: vec4f,
    @location(0) ambient: vec4f,
    @location(1) sunlit: vec4f,
    @location(2) point: vec4f,
    @location(3) @interpolate(flat) normal_offset: vec4f,
    @location(4) position: vec3f,
    @location(5) @interpolate(flat) normal: vec3f,
    @location(6) @interpolate(flat) albedo: vec3f,
    @location(7) @interpolate(flat) light_mask: u32,
}

fn shadowed_varyings(shaded: ShadedVertex, vertex: Vertex) -> ShadowedVaryings {
    let shading_model = vertex.model_gloss_and_alpha.x;
    let exposure = vertex.color_and_exposure.a;
    let baked = select(exposure * exposure * exposure, 1.0, shading_model == SOFT);
    let ground = (shaded.position.xz + view.eye.xz) / PATCH_SIZE;
    let patch_uv = select(vec2f(0.0), mat2x2f(0.93, -0.15, 0.37, 0.99) * ground, HAS_PATCHES);
    let receiver = shadow_receiver(shaded.position, shaded.normal);
    return ShadowedVaryings(
        to_clip(shaded.position),
        vec4f(mix(sky_color(shaded.ray), shaded.lit.ambient, shaded.transmittance), patch_uv.x),
        vec4f(shaded.lit.sunlit * shaded.transmittance, patch_uv.y),
        vec4f(receiver.point, baked),
        vec4f(receiver.normal_offset, select(0.0, PATCH_STRENGTH, shading_model == GROUND)),
    );
}

// Returns a pattern of lighter and darker triangles, which fades before it is fine enough to
// shimmer.
fn ground_patches(in: ShadowedVaryings) -> f32 {
    if !HAS_PATCHES {
        return 1.0;
    }
    let patch_uv = vec2f(in.ambient.w, in.sunlit.w);
    let half = i32(fract(patch_uv.x) > fract(patch_uv.y));
    let fade = saturate(1.0 - view.pixel_angle / (in.clip.w * PATCHES_END));
    return 1.0 + (hash(vec3i(vec2i(floor(patch_uv)), half)) - 0.5) * in.normal_offset.w * fade;
}

fn sun_and_sky(in: ShadowedVaryings) -> vec3f {
    return shade_pixel(in.clip.xy, ShadowReceiver(in.point.xyz, in.normal_offset.xyz), in.point.w, SurfaceLight(in.ambient.rgb, in.sunlit.rgb));
}

@vertex
fn vertex_lit_vertex(vertex: Vertex, instance: Instance) -> VertexLitVaryings {
    let shaded = shade_vertex(vertex, instance);
    let out = shadowed_varyings(shaded, vertex);
    if IS_FULLY_VERTEX_LIT {
        let sun = sun_visibility(ShadowReceiver(out.point.xyz, out.normal_offset.xyz), out.point.w);
        let punctual = shaded.albedo * evaluate_lights(shaded.light_mask, shaded.position, shaded.normal);
        return VertexLitVaryings(out.clip, out.ambient.rgb + out.sunlit.rgb * sun + punctual);
    }
    return VertexLitVaryings(out.clip, out.ambient.rgb + out.sunlit.rgb * out.point.w);
}

@fragment
fn vertex_lit_fragment(in: VertexLitVaryings) -> @location(0) vec4f {
    return vec4f(in.light, 1.0);
}

@vertex
fn shadowed_vertex(vertex: Vertex, instance: Instance) -> ShadowedVaryings {
    return shadowed_varyings(shade_vertex(vertex, instance), vertex);
}

@fragment
fn shadowed_fragment(in: ShadowedVaryings) -> @location(0) vec4f {
    return vec4f(sun_and_sky(in) * ground_patches(in), 1.0);
}

@vertex
fn punctual_vertex(vertex: Vertex, instance: Instance) -> PunctualVaryings {
    let shaded = shade_vertex(vertex, instance);
    let out = shadowed_varyings(shaded, vertex);
    return PunctualVaryings(out.clip, out.ambient, out.sunlit, out.point, out.normal_offset, shaded.position, shaded.normal, shaded.albedo, shaded.light_mask);
}

@fragment
fn punctual_fragment(in: PunctualVaryings) -> @location(0) vec4f {
    let face = ShadowedVaryings(in.clip, in.ambient, in.sunlit, in.point, in.normal_offset);
    let light = sun_and_sky(face) + in.albedo * punctual_lighting(in.position, in.normal, in.clip.xy, in.light_mask);
    return vec4f(light * ground_patches(face), 1.0);
}
