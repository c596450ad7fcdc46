// Mesh lighting. Sky light, sun light and fog are evaluated per vertex. Each pixel adds only what
// changes within a face: shadows, SSAO and punctual lights.
#import geometry
#import atmosphere
#import tone_curve
#import lights
#import shadows

override HAS_SSAO: bool = false;
// Enables the cloud and unlit shading models, and thermal views.
override IS_SPECIAL: bool = false;

// The shading models' numbers must match `ShadingModel` in `src/render/vertex.rs`.
const GROUND = 1u;
const SOFT = 2u;
const LAMP = 3u;
const UNLIT = 4u;
const CLOUD = 5u;

const LAMP_BRIGHTNESS = 9.0;
// An unlit white has this value after the tone curve. Any more would bloom.
const UNLIT_WHITE = 0.74;
// This fraction of the sun's light bounces into the shade.
const BOUNCE = 0.07;
// SSAO darkens sun light by this fraction of what it takes from sky light.
const SUN_OCCLUSION = 0.5;

struct SurfaceLight {
    ambient: vec3f,
    sunlit: vec3f,
}

fn power_28(value: f32) -> f32 {
    let fourth = (value * value) * (value * value);
    let eighth = fourth * fourth;
    return eighth * eighth * eighth * fourth;
}

fn daylight(albedo: vec3f, normal: vec3f, ray: vec3f, vertex: Vertex) -> SurfaceLight {
    let shading_model = vertex.model_gloss_and_alpha.x;
    let gloss = f32(vertex.model_gloss_and_alpha.y) / 255.0;
    let exposure = vertex.color_and_exposure.a;

    let n_dot_l = dot(normal, view.key_direction);
    if IS_SPECIAL && shading_model == CLOUD {
        // Light scatters right through, and shines out of the side toward the sun.
        let toward_sun = saturate(dot(ray, view.sun_direction));
        let through = toward_sun * toward_sun * toward_sun;
        let scattered = view.key_light * (0.6 + 0.42 * n_dot_l) + view.sun_glow * through * 0.5;
        return SurfaceLight(albedo * (view.sky_light * (0.9 + 0.2 * normal.y) + scattered), vec3f(0.0));
    }
    let diffuse = select(saturate(n_dot_l), saturate(n_dot_l * 0.62 + 0.38), shading_model == SOFT);
    let n_dot_v = -dot(normal, ray);
    let n_dot_h = saturate((n_dot_l + n_dot_v) * inverseSqrt(2.001 - 2.0 * dot(view.key_direction, ray)));
    let specular = gloss * 0.3 * power_28(n_dot_h) * saturate(n_dot_l * 4.0);
    // Leaves and blades are too fine to shade each other in a shadow map.
    let sun_exposure = (0.4 + 0.6 * exposure) * select(1.0, exposure, shading_model == SOFT);
    let sunlit = view.key_light * (albedo * diffuse * sun_exposure + specular);

    // The sky is brighter on the sun's side, which tells one shaded wall from the next.
    let sky = mix(view.ground_light, view.sky_light, normal.y * 0.5 + 0.5) * (1.0 + 0.22 * dot(normal.xz, view.key_direction.xz));
    let grazing = 1.0 - saturate(n_dot_v);
    let sheen = gloss * (0.04 + 0.16 * grazing * grazing * grazing);
    let glow = select(0.0, view.night * LAMP_BRIGHTNESS, shading_model == LAMP);
    return SurfaceLight((albedo + sheen) * (sky + view.key_light * BOUNCE) * exposure + albedo * glow, sunlit);
}

// Dark things hold the sun's warmth, and bodies outshine everything.
fn thermal_light(albedo: vec3f, normal: vec3f, ray: vec3f, vertex: Vertex, heat: f32) -> SurfaceLight {
    let burning = select(0.0, view.night, vertex.model_gloss_and_alpha.x == LAMP);
    let n_dot_v = saturate(dot(normal, -ray));
    let stored = (0.075 - 0.09 * sqrt(luminance(albedo)) + 0.03 * n_dot_v + 0.02 * normal.y) * vertex.color_and_exposure.a;
    return SurfaceLight(vec3f(max(stored, 0.012) + max(heat, burning) * (0.5 + 1.5 * n_dot_v)), vec3f(0.0));
}

// A vertex after lighting and before fog.
struct ShadedVertex {
    position: vec3f,
    // The unit direction from the eye.
    ray: vec3f,
    normal: vec3f,
    albedo: vec3f,
    lit: SurfaceLight,
    // The fraction of the light that comes through the fog.
    transmittance: f32,
    light_mask: u32,
}

fn shade_vertex(vertex: Vertex, instance: Instance) -> ShadedVertex {
    let position = eye_position(vertex, instance);
    let normal = normalize(rotate(instance.rotation, vertex.normal_and_sway.xyz * instance.scale.yzx * instance.scale.zxy));
    let vertex_color = select(vertex.color_and_exposure.rgb * vertex.color_and_exposure.rgb, vec3f(0.5), DEBUG_VIEW == DEBUG_LODS);
    let albedo = vertex_color * instance.half_tint_and_heat.rgb * 2.0;
    let heat = instance.half_tint_and_heat.a;
    let ray = normalize(position);

    var shaded = ShadedVertex(position, ray, normal, albedo, daylight(albedo, normal, ray, vertex), transmittance(position), instance.light_mask);
    shaded.lit.ambient += view.body_light * heat * (0.45 + 0.55 * saturate(dot(normal, -ray)));
    if IS_SPECIAL && is_thermal_view(heat) {
        shaded.lit = thermal_light(albedo, normal, ray, vertex, heat);
        shaded.light_mask = 0u;
    }
    if IS_SPECIAL && vertex.model_gloss_and_alpha.x == UNLIT {
        shaded = ShadedVertex(position, ray, normal, albedo, SurfaceLight(inverse_filmic(min(albedo, vec3f(1.0)) * UNLIT_WHITE), vec3f(0.0)), 1.0, 0u);
    }
    return shaded;
}

// Returns a pixel's light without punctual lights. `baked` is the sun's visibility where no shadow
// map reaches.
fn shade_pixel(pixel: vec2f, receiver: ShadowReceiver, baked: f32, lit: SurfaceLight) -> vec3f {
    var occlusion = 0.0;
    if HAS_SSAO {
        occlusion = textureSampleLevel(input_texture, linear_sampler, pixel * view.texel, 0.0).r * view.has_ssao;
    }
    let sun = sun_visibility(receiver, baked) * (1.0 - SUN_OCCLUSION * occlusion);
    let light = lit.ambient * (1.0 - occlusion) + lit.sunlit * sun;
    if DEBUG_VIEW == DEBUG_CASCADES {
        let cascade = cascade_at(receiver.point);
        let index = select(cascade.layer, 4, cascade.layer == CASCADES);
        let tint = mix(pow(false_color(index), vec3f(2.2)) * 2.0, vec3f(1.0), select(cascade.unmapped, 1.0, SHADOW_TAPS == 0u));
        return tint * luminance(light);
    }
    return light;
}
