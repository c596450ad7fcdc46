// Shades a surface. `shade` does all of it for one pixel. Vertex lighting calls `light_surface` at the
// vertices, and `occlude` and `punctual_lighting` at each pixel, which comes to nearly the same.
#import surface
#import lights
#import ground
#import debug_view

#if SHADOWS
#import shadows
#else
struct ShadowReceiver {
    point: vec3f,
    places: array<vec4f, 5>,
    inverse_ranges: vec4f,
}

fn shadow_receiver(position: vec3f, normal: vec3f) -> ShadowReceiver {
    return ShadowReceiver();
}
#endif

#if SSAO
#import sampling

var occlusion: texture_2d<f32>;
var<uniform> occlusion_region: vec4f;
#endif

// SSAO darkens sun light by this fraction of what it takes from sky light.
const SUN_OCCLUSION = 0.5;
// A wet surface has this share of a puddle's highlight. The puddles' pattern repeats after these metres.
const WET_GLOSS = 0.3;
const PUDDLE_PERIOD = 38.0;
const PUDDLE_RANGE = 28.0;

// Returns the light of the sun and the sky that gets past shadows and SSAO.
fn occlude(lit: SurfaceLight, receiver: ShadowReceiver, pixel: vec2f) -> vec3f {
    var sun = lit.baked_shade;
    var occluded = 0.0;
    var cascade_tint = vec3f(1.0);
#if SSAO
    occluded = sample_region(occlusion, pixel * view.texel, occlusion_region).r;
#endif
#if SHADOWS
    let lookup = find_cascade(receiver);
    if lookup.unmapped < 1.0 && max_component(lit.sunlit) > 0.0 {
        sun = sun_visibility(lookup, lit.baked_shade);
    }
    if SHOWS_CASCADES {
        cascade_tint = mix(linear_false_color(lookup.index) * 2.0, cascade_tint, lookup.unmapped);
    }
#endif
    let light = lit.ambient * (1.0 - occluded) + lit.sunlit * sun * (1.0 - SUN_OCCLUSION * occluded);
    return select(light, cascade_tint * luminance(light), SHOWS_CASCADES);
}

// Puddles lie on level ground that is not grass. Only pixel lighting has them, so they end before they could
// change how well somebody shows against the ground.
fn puddle_at(surface: Surface, pixel: vec4f) -> f32 {
    let hollow = sample_cloud_map((surface.position.xz + view.eye.xz) / PUDDLE_PERIOD).r;
    let is_bare = bareness(surface.albedo * 4.0) * saturate(surface.normal.y * 200.0 - 198.6);
    let depth = hollow - 0.85 + 0.34 * surface.wetness;
    return saturate(depth * 30.0) * is_bare * patch_fade(pixel) * ramp(PUDDLE_RANGE, 0.5 * PUDDLE_RANGE, length(surface.position)) * (1.0 - view.environment.shows_heat);
}

// Returns the light that leaves `surface` for the eye. `pixel` is the fragment's position.
fn shade(surface: Surface, pixel: vec4f) -> vec3f {
    let lit = light_surface(surface);
    var light = occlude(lit, shadow_receiver(surface.position, surface.normal), pixel.xy);
    let lamps = punctual_lighting(surface.position, surface.normal, pixel);
    light += lit.lamp_albedo * lamps.diffuse;
    var gloss = WET_GLOSS * surface.wetness;
    if PATCHES && surface.model == GROUND {
        light *= ground_patches(patch_uv(surface.position), pixel, 1.0);
        let ray = normalize(surface.position);
        let grazing = 1.0 + ray.y;
        let puddle = puddle_at(surface, pixel);
        let sky = sky_color(ray * vec3f(1.0, -1.0, 1.0));
        light = mix(light, mix(light * 0.6, sky, 0.1 + 0.9 * grazing * grazing * grazing), puddle);
        gloss += puddle;
    }
    return light + lamps.specular * (gloss * lit.clarity);
}
