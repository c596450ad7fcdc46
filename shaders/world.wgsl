// Meshes that are painted by their vertices alone, which is nearly all of them.
#import shading

// The side of the ground's small triangles, and the distance by which they have faded, in metres.
const PATCH_SIZE = 0.8;
const PATCHES_END = 0.035;

struct Surface {
    @builtin(position) clip: vec4f,
    // Then the baked shade, for where no shadow map reaches.
    @location(0) position: vec4f,
    // All that shadows leave alone: sky light, glow and fog.
    @location(1) ambient: vec3f,
    @location(2) sunlit: vec3f,
    @location(3) @interpolate(flat) normal: vec3f,
    // Then how strong the ground's patches are.
    @location(4) @interpolate(flat) albedo: vec4f,
    @location(5) @interpolate(flat) lights: u32,
}

@vertex
fn vertex(vertex: Vertex, instance: Instance) -> Surface {
    let it = shade(vertex, instance);
    let clip = view.clip_from_eye * vec4f(it.position, 1.0);
    let ambient = mix(sky_color(normalize(it.position)), it.lit.ambient, it.clear);
    let albedo = vec4f(it.albedo, select(0.0, 0.2, vertex.material_gloss_and_alpha.x == GROUND));
    let baked = select(pow(vertex.color_and_exposure.a, 3.0), 1.0, vertex.material_gloss_and_alpha.x == SOFT);
    return Surface(clip, vec4f(it.position, baked), ambient, it.lit.sunlit * it.clear, it.normal, albedo, it.lights);
}

// Small triangles of lighter and darker, which fade before they are fine enough to shimmer.
fn patchwork(position: vec3f, strength: f32) -> f32 {
    let place = (position.xz + view.eye.xz) / PATCH_SIZE;
    let skewed = vec2f(dot(place, vec2f(0.93, 0.37)), dot(place, vec2f(-0.15, 0.99)));
    let half = i32(fract(skewed.x) > fract(skewed.y));
    let fade = saturate(1.0 - length(position) * view.pixel / (PATCHES_END * 2.0));
    return 1.0 + (hash(vec3i(vec2i(floor(skewed)), half)) - 0.5) * strength * fade;
}

@fragment
fn fragment(it: Surface) -> @location(0) vec4f {
    let color = shine(it.clip.xy, it.position, it.normal, it.albedo.rgb, Lit(it.ambient, it.sunlit), it.lights);
    return vec4f(color * patchwork(it.position.xyz, it.albedo.a), 1.0);
}
