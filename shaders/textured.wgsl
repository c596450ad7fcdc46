// Draws imported meshes that need more than vertex colours: textures, emission, alpha testing or
// blending.
#import shading
#import material

const GLOW_BRIGHTNESS = 1.7;

struct Varyings {
    @builtin(position) clip: vec4f,
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    // W is the alpha.
    @location(2) albedo: vec4f,
    @location(3) ambient: vec3f,
    @location(4) sunlit: vec3f,
    // RGB is the fog's colour, and A is the transmittance.
    @location(5) fog: vec4f,
    // XY is the base texture's UV, and ZW is the emissive texture's.
    @location(6) uvs: vec4f,
    @location(7) @interpolate(flat) light_mask: u32,
}

@vertex
fn vertex(vertex: Vertex, instance: Instance, @location(9) uvs: vec4f) -> Varyings {
    let shaded = shade_vertex(vertex, instance);
    let albedo = vec4f(shaded.albedo, f32(vertex.model_gloss_and_alpha.z) / 255.0);
    let fog = vec4f(sky_color(shaded.ray), shaded.transmittance);
    return Varyings(to_clip(shaded.position), shaded.position, shaded.normal, albedo, shaded.lit.ambient, shaded.lit.sunlit, fog, uvs, shaded.light_mask);
}

fn surface_color(in: Varyings) -> vec4f {
    let base = textureSample(base_texture, base_sampler, in.uvs.xy);
    let glow = textureSample(emissive_texture, emissive_sampler, in.uvs.zw).rgb * material.glow;
    let normal = normalize(in.normal);
    let punctual = in.albedo.rgb * punctual_lighting(in.position, normal, in.clip.xy, in.light_mask);
    let light = shade_pixel(in.clip.xy, shadow_receiver(in.position, normal), 1.0, SurfaceLight(in.ambient, in.sunlit)) + punctual;
    // Heat has no colour.
    let radiance = select(light * base.rgb + glow * GLOW_BRIGHTNESS, light, view.shows_heat > 0.0);
    return vec4f(mix(in.fog.rgb, radiance, in.fog.a), base.a * in.albedo.a);
}

@fragment
fn fragment(in: Varyings) -> @location(0) vec4f {
    return vec4f(surface_color(in).rgb, 1.0);
}

@fragment
fn masked(in: Varyings) -> @location(0) vec4f {
    let radiance = surface_color(in);
    if radiance.a < material.cutoff {
        discard;
    }
    return vec4f(radiance.rgb, 1.0);
}

@fragment
fn blended(in: Varyings) -> @location(0) vec4f {
    let radiance = surface_color(in);
    return vec4f(radiance.rgb * radiance.a, radiance.a);
}
