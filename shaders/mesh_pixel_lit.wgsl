// Draws meshes that are lit at each pixel: all of them from the `high` tier up, and on any tier those
// that have a material.
#import geometry
#import shading
#import lit_output

struct Varyings {
    @builtin(position) clip: vec4f,
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    // W is the alpha.
    @location(2) albedo: vec4f,
    @location(3) exposure_and_sunshine: vec2f,
    @location(4) @interpolate(flat) gloss_heat_and_model: vec3f,
#if MOTION
    @location(5) previous: vec4f,
#endif
#if TEXTURED
    @location(6) uvs: vec4f,
#endif
#if INDOOR_PER_PIXEL
    // Indoor light gets a `GridPoint` to look up for each pixel, or else the vertex's `Shelter`.
    @location(7) voxel: vec3f,
    @location(8) @interpolate(flat) row: f32,
    @location(9) @interpolate(flat) turn: vec2f,
#else
#if INDOOR
    @location(7) shelter: vec4f,
#endif
#endif
}

@vertex
fn vertex(vertex: Vertex, input: InstanceInput) -> Varyings {
    let instance = unpack_instance(input);
    let projected = project_vertex(vertex, instance);
    var out: Varyings;
    out.clip = projected.clip;
    out.position = projected.position;
    out.normal = projected.normal;
    out.albedo = vertex_albedo(vertex, instance);
    out.exposure_and_sunshine = vec2f(vertex.color_and_exposure.a, cloud_shadow(projected.position));
    out.gloss_heat_and_model = vec3f(f32(vertex.model_gloss_and_alpha.y) / 255.0, instance.half_tint_and_heat.a, f32(vertex.model_gloss_and_alpha.x));
#if MOTION
    out.previous = projected.previous;
#endif
#if TEXTURED
    out.uvs = vertex.uvs;
#endif
#if INDOOR_PER_PIXEL
    let point = grid_point(instance.light_volume, out.position, out.normal);
    out.voxel = point.voxel;
    out.row = point.row;
    out.turn = point.turn;
#else
#if INDOOR
    let shelter = shelter_at(grid_point(instance.light_volume, out.position + toward_face_middle(vertex, instance), out.normal), out.normal);
    out.shelter = vec4f(shelter.sky, shelter.sun, shelter.sun_bounce, shelter.rain);
#endif
#endif
    return out;
}

fn shelter_of(in: Varyings) -> Shelter {
#if INDOOR_PER_PIXEL
    return shelter_at(GridPoint(in.voxel, in.row, in.turn), in.normal);
#else
#if INDOOR
    return Shelter(in.shelter.x, in.shelter.y, in.shelter.z, in.shelter.w);
#else
    return OPEN_AIR;
#endif
#endif
}

#if TEXTURED
#import material

const GLOW_BRIGHTNESS = 1.7;
// A smoother surface than this would have a highlight too small to sample.
const MIN_ROUGHNESS = 0.12;

// Bends the surface's normal by its texture. The tangents come from how the UVs change across the
// screen, so a mesh needs none of its own.
fn mapped_normal(surface: Surface, uvs: vec4f) -> vec3f {
    let uv = map_uv(uvs, material.mappings[NORMAL]);
    let texel = textureSampleBias(normal_texture, normal_sampler, uv, view.mip_bias).xyz * 2.0 - 1.0;
    let along_x = cross(dpdy(surface.position), surface.normal);
    let along_y = cross(surface.normal, dpdx(surface.position));
    // The screen's Y runs down, so these are the gradients of −U and −V.
    let against_u = along_x * dpdx(uv).x + along_y * dpdy(uv).x;
    let against_v = along_x * dpdx(uv).y + along_y * dpdy(uv).y;
    let tangent = -against_u * inverseSqrt(dot(against_u, against_u) + 1e-30);
    // In glTF, green points up the image, against V.
    let bitangent = against_v * inverseSqrt(dot(against_v, against_v) + 1e-30);
    let tilt = (tangent * texel.x + bitangent * texel.y) * material.normal_scale;
    return normalize(tilt + surface.normal * max(texel.z, 1e-2));
}

fn apply_material(painted: Surface, base: vec3f, uvs: vec4f) -> Surface {
    let emissive = textureSampleBias(emissive_texture, emissive_sampler, map_uv(uvs, material.mappings[EMISSIVE]), view.mip_bias).rgb;
    let metal_roughness = textureSampleBias(metal_roughness_texture, metal_roughness_sampler, map_uv(uvs, material.mappings[METAL_ROUGHNESS]), view.mip_bias);
    let occlusion = textureSampleBias(occlusion_texture, occlusion_sampler, map_uv(uvs, material.mappings[OCCLUSION]), view.mip_bias).r;
    let color = painted.albedo * base;
    let metallic = select(material.metallic * metal_roughness.b, 0.0, painted.model == UNLIT);

    var surface = painted;
    surface.normal = mapped_normal(painted, uvs);
    surface.albedo = color * (1.0 - metallic);
    surface.emission = emissive * material.emissive * GLOW_BRIGHTNESS;
    surface.reflectance = mix(vec3f(DIELECTRIC_REFLECTANCE), color, metallic);
    surface.grazing_reflectance = 1.0;
    surface.roughness = max(material.roughness * metal_roughness.g, MIN_ROUGHNESS);
    surface.cavity = mix(1.0, occlusion, material.occlusion_strength);
    return surface;
}
#endif

@fragment
fn fragment(in: Varyings) -> SceneOutput {
    let traits = vec4f(in.gloss_heat_and_model.x, in.exposure_and_sunshine.x, in.gloss_heat_and_model.y, in.exposure_and_sunshine.y);
    var surface = painted_surface(in.position, normalize(in.normal), in.albedo.rgb, traits, u32(in.gloss_heat_and_model.z), shelter_of(in));
    var alpha = in.albedo.a;
#if TEXTURED
    let base = sample_base(in.uvs, view.mip_bias);
    surface = apply_material(surface, base.rgb, in.uvs);
    alpha *= base.a;
    if MASKED && alpha < material.cutoff {
        discard;
    }
#endif
    var motion = vec4f(0.0);
#if MOTION
    motion = encode_motion(in.clip, in.previous);
#endif
    let light = shade(surface, in.clip);
    if BLENDED {
        // Glass is opaque to heat.
        alpha = select(alpha, saturate(alpha * 50.0), SPECIAL && is_thermal_view(alpha));
        // What lies behind keeps its motion vectors, which are only right for glass that stays still.
        return lit_output(vec4f(light, 1.0) * alpha, vec4f(select(0.0, 0.5 * alpha, motion.w > 0.0)));
    }
    return lit_output(vec4f(light, 1.0), motion);
}
