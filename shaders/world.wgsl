// Meshes that are painted by their vertices alone, which is nearly all of them. There are three
// forms, each with less for a pixel to do than the next. `src/render/shader_variant.rs` chooses among them.
#import shading

override HAS_PATCHES: bool = false;
// Shadows and lamps too are worked out at the corners.
override IS_TUBE: bool = false;

// The side of the ground's small triangles, and the span of a pixel by which they have faded, in metres.
const PATCH_SIZE = 0.8;
const PATCHES_END = 0.07;
const PATCH_STRENGTH = 0.2;

struct Plain {
    @builtin(position) clip: vec4f,
    @location(0) light: vec3f,
}

struct Shadowed {
    @builtin(position) clip: vec4f,
    // All that shadows leave alone: sky light, glow and fog. These two end with the place among the patches.
    @location(0) ambient: vec4f,
    @location(1) sunlit: vec4f,
    // A `Receiver`, with the baked shade and the patches' strength.
    @location(2) point: vec4f,
    @location(3) @interpolate(flat) lift: vec4f,
}

struct Lamplit {
    @builtin(position) clip: vec4f,
    @location(0) ambient: vec4f,
    @location(1) sunlit: vec4f,
    @location(2) point: vec4f,
    @location(3) @interpolate(flat) lift: vec4f,
    @location(4) position: vec3f,
    @location(5) @interpolate(flat) normal: vec3f,
    @location(6) @interpolate(flat) albedo: vec3f,
    @location(7) @interpolate(flat) lights: u32,
}

fn surface(it: Shaded, vertex: Vertex) -> Shadowed {
    let material = vertex.material_gloss_and_alpha.x;
    let exposure = vertex.color_and_exposure.a;
    let baked = select(exposure * exposure * exposure, 1.0, material == SOFT);
    let ground = (it.position.xz + view.eye.xz) / PATCH_SIZE;
    let place = select(vec2f(0.0), mat2x2f(0.93, -0.15, 0.37, 0.99) * ground, HAS_PATCHES);
    let at = receiver(it.position, it.normal);
    return Shadowed(
        to_clip(it.position),
        vec4f(mix(sky_color(it.ray), it.lit.ambient, it.clear), place.x),
        vec4f(it.lit.sunlit * it.clear, place.y),
        vec4f(at.point, baked),
        vec4f(at.lift, select(0.0, PATCH_STRENGTH, material == GROUND)),
    );
}

// Small triangles of lighter and darker, which fade before they are fine enough to shimmer.
fn patchwork(it: Shadowed) -> f32 {
    if !HAS_PATCHES {
        return 1.0;
    }
    let place = vec2f(it.ambient.w, it.sunlit.w);
    let half = i32(fract(place.x) > fract(place.y));
    let fade = saturate(1.0 - view.pixel / (it.clip.w * PATCHES_END));
    return 1.0 + (hash(vec3i(vec2i(floor(place)), half)) - 0.5) * it.lift.w * fade;
}

fn daylit(it: Shadowed) -> vec3f {
    return shine(it.clip.xy, Receiver(it.point.xyz, it.lift.xyz), it.point.w, Lit(it.ambient.rgb, it.sunlit.rgb));
}

@vertex
fn plain_corner(vertex: Vertex, instance: Instance) -> Plain {
    let corner = shade(vertex, instance);
    let it = surface(corner, vertex);
    if IS_TUBE {
        let sun = key_visibility(Receiver(it.point.xyz, it.lift.xyz), it.point.w);
        let lamps = corner.albedo * lit_by_all(corner.lights, corner.position, corner.normal);
        return Plain(it.clip, it.ambient.rgb + it.sunlit.rgb * sun + lamps);
    }
    return Plain(it.clip, it.ambient.rgb + it.sunlit.rgb * it.point.w);
}

@fragment
fn plain(it: Plain) -> @location(0) vec4f {
    return vec4f(it.light, 1.0);
}

@vertex
fn shadowed_corner(vertex: Vertex, instance: Instance) -> Shadowed {
    return surface(shade(vertex, instance), vertex);
}

@fragment
fn shadowed(it: Shadowed) -> @location(0) vec4f {
    return vec4f(daylit(it) * patchwork(it), 1.0);
}

@vertex
fn lamplit_corner(vertex: Vertex, instance: Instance) -> Lamplit {
    let corner = shade(vertex, instance);
    let it = surface(corner, vertex);
    return Lamplit(it.clip, it.ambient, it.sunlit, it.point, it.lift, corner.position, corner.normal, corner.albedo, corner.lights);
}

@fragment
fn lamplit(it: Lamplit) -> @location(0) vec4f {
    let face = Shadowed(it.clip, it.ambient, it.sunlit, it.point, it.lift);
    let light = daylit(face) + it.albedo * lamplight(it.position, it.normal, it.clip.xy, it.lights);
    return vec4f(light * patchwork(face), 1.0);
}
