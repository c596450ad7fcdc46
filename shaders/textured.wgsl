// Imported meshes that need more than vertex colours: textures, glow, holes or blending.
#import shading
#import skin

const GLOW_BRIGHTNESS = 1.7;

struct Surface {
    @builtin(position) clip: vec4f,
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    // Then the alpha.
    @location(2) albedo: vec4f,
    @location(3) ambient: vec3f,
    @location(4) sunlit: vec3f,
    // The fog's colour, and then the share of the surface that shows through it.
    @location(5) fog: vec4f,
    // In the base texture, and then in the emissive one.
    @location(6) uvs: vec4f,
    @location(7) @interpolate(flat) lights: u32,
}

@vertex
fn vertex(vertex: Vertex, instance: Instance, @location(9) uvs: vec4f) -> Surface {
    let it = shade(vertex, instance);
    let albedo = vec4f(it.albedo, f32(vertex.material_gloss_and_alpha.z) / 255.0);
    let fog = vec4f(sky_color(it.ray), it.clear);
    return Surface(to_clip(it.position), it.position, it.normal, albedo, it.lit.ambient, it.lit.sunlit, fog, uvs, it.lights);
}

fn color(it: Surface) -> vec4f {
    let base = textureSample(base_texture, base_sampler, it.uvs.xy);
    let glow = textureSample(emissive_texture, emissive_sampler, it.uvs.zw).rgb * skin.glow;
    let normal = normalize(it.normal);
    let lamps = it.albedo.rgb * lamplight(it.position, normal, it.clip.xy, it.lights);
    let light = shine(it.clip.xy, receiver(it.position, normal), 1.0, Lit(it.ambient, it.sunlit)) + lamps;
    // Heat has no colour.
    let seen = select(light * base.rgb + glow * GLOW_BRIGHTNESS, light, view.shows_heat > 0.0);
    return vec4f(mix(it.fog.rgb, seen, it.fog.a), base.a * it.albedo.a);
}

@fragment
fn fragment(it: Surface) -> @location(0) vec4f {
    return vec4f(color(it).rgb, 1.0);
}

@fragment
fn masked(it: Surface) -> @location(0) vec4f {
    let seen = color(it);
    if seen.a < skin.cutoff {
        discard;
    }
    return vec4f(seen.rgb, 1.0);
}

@fragment
fn blended(it: Surface) -> @location(0) vec4f {
    let seen = color(it);
    return vec4f(seen.rgb * seen.a, seen.a);
}
