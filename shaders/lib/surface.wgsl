// A surface, and the light of the sun and the sky on it. `shading.wgsl` adds what blocks that light.
#import atmosphere
#import clouds
#import indoor
#import tone_curve
#import shading_models

const LAMP_BRIGHTNESS = 9.0;
// An unlit white has this value after the tone curve. Any more would bloom.
const UNLIT_WHITE = 0.74;
// This fraction of the sun's light bounces into the shade.
const BOUNCE = 0.07;
// A surface that is not metal reflects this much light that hits it squarely.
const DIELECTRIC_REFLECTANCE = 0.04;
// A painted surface's gloss scales its reflection, whose roughness and grazing reflectance are these.
const PAINT_ROUGHNESS = 0.45;
const PAINT_GRAZING_REFLECTANCE = 0.2;
// A soaked surface loses this share of its albedo, and reflects this much edge on.
const WET_DARKENING = 0.38;
const WET_GRAZING_REFLECTANCE = 0.24;
// A day's sun adds this much to the thermal light of stone, which is whatever is grey, and of level ground.
const STONE_HEAT = 0.15;
const SOIL_HEAT = 0.05;
// The heaviest rain takes everything this share of the way to one thermal light.
const RAIN_FLATTENING = 0.8;
const SOAKED_HEAT = 0.045;

struct Surface {
    position: vec3f,
    normal: vec3f,
    albedo: vec3f,
    emission: vec3f,
    // These are the specular reflectances, head on and edge on.
    reflectance: vec3f,
    grazing_reflectance: f32,
    roughness: f32,
    // The fraction of the sky that the surface sees, as it was baked into its mesh.
    exposure: f32,
    // A material's own occlusion takes only from the sky's light.
    cavity: f32,
    // The fraction of the key light that the clouds let through.
    sunshine: f32,
    heat: f32,
    model: u32,
    shelter: Shelter,
    // How much of a film of water lies on it, from 0 to 1.
    wetness: f32,
}

// A surface's light after fog, before anything casts a shadow on it.
struct SurfaceLight {
    // This is all that shadows leave alone: sky light, emission and fog.
    ambient: vec3f,
    sunlit: vec3f,
    // The sun's visibility where no shadow map reaches.
    baked_shade: f32,
    // The light of lamps is multiplied by this.
    lamp_albedo: vec3f,
    // The fog's transmittance.
    clarity: f32,
}

// Returns 0 for the green of grass, which holds no film of water, and 1 for roads, stone and sand.
fn bareness(albedo: vec3f) -> f32 {
    return saturate((albedo.b - 0.4 * albedo.g) * 90.0);
}

// `traits` holds the gloss, the exposure, the heat and the sunshine.
fn painted_surface(position: vec3f, normal: vec3f, albedo: vec3f, traits: vec4f, model: u32, shelter: Shelter) -> Surface {
    let emission = albedo * select(0.0, view.environment.night * LAMP_BRIGHTNESS, model == LAMP);
    let reflectance = vec3f(traits.x * DIELECTRIC_REFLECTANCE);
    // Walls get half as wet as the ground, and leaves shed their water.
    let wetness = view.environment.wetness * shelter.rain * saturate(0.5 + 0.5 * normal.y) * select(1.0, 0.4, model >= SOFT);
    let grazing = mix(traits.x * PAINT_GRAZING_REFLECTANCE, WET_GRAZING_REFLECTANCE, wetness * bareness(albedo));
    let soaked = albedo * (1.0 - WET_DARKENING * wetness);
    return Surface(position, normal, soaked, emission, reflectance, grazing, PAINT_ROUGHNESS, traits.y, 1.0, traits.w, traits.z, model, shelter, wetness);
}

fn fresnel(surface: Surface, cosine: f32, power: f32) -> vec3f {
    let grazing = 1.0 - saturate(cosine);
    return mix(surface.reflectance, vec3f(surface.grazing_reflectance), grazing * grazing * grazing * power);
}

// Returns the GGX highlight of the key light, with Kelemen's visibility term.
fn highlight(surface: Surface, n_dot_l: f32, n_dot_v: f32, l_dot_v: f32) -> vec3f {
    let half_length_squared = 2.001 + 2.0 * l_dot_v;
    let inverse_length = inverseSqrt(half_length_squared);
    let n_dot_h = saturate((n_dot_l + n_dot_v) * inverse_length);
    let l_dot_h = 0.5 * half_length_squared * inverse_length;
    let alpha = surface.roughness * surface.roughness;
    let lobe = alpha / (n_dot_h * n_dot_h * (alpha * alpha - 1.0) + 1.0);
    let visibility = 1.0 / max(half_length_squared, 1.0);
    return fresnel(surface, l_dot_h, (1.0 - l_dot_h) * (1.0 - l_dot_h)) * (lobe * lobe * visibility * saturate(n_dot_l));
}

fn daylight(surface: Surface, ray: vec3f) -> SurfaceLight {
    let light = view.environment;
    let normal = surface.normal;
    let n_dot_l = dot(normal, light.key_direction);
    let n_dot_v = -dot(normal, ray);
    let is_soft = surface.model == SOFT;
    let diffuse = select(saturate(n_dot_l), saturate(n_dot_l * 0.62 + 0.38), is_soft);
    // Leaves and blades are too fine to shade each other in a shadow map.
    let sun_exposure = (0.4 + 0.6 * surface.exposure) * select(1.0, surface.exposure, is_soft);
    let specular = highlight(surface, n_dot_l, n_dot_v, -dot(light.key_direction, ray));
    let sunlit = light.key_light * surface.sunshine * (surface.albedo * diffuse * sun_exposure + specular);

    // The sky is brighter on the sun's side, which tells one shaded wall from the next.
    let sky = mix(light.ground_light, light.sky_light, normal.y * 0.5 + 0.5) * (1.0 + 0.22 * dot(normal.xz, light.key_direction.xz));
    let irradiance = (sky + light.key_light * BOUNCE) * surface.shelter.sky + light.key_light * (surface.sunshine * surface.shelter.sun_bounce);
    var reflected = irradiance;
    if TEXTURED {
        // A smooth material mirrors the sky and the ground.
        let mirrored = reflect(ray, normal);
        let surroundings = mix(light.ground_light, sky_color(mirrored), smoothstep(-0.02 - surface.roughness, 0.02 + surface.roughness, mirrored.y));
        reflected = mix(surroundings * surface.shelter.sky, irradiance, surface.roughness);
    }
    let sheen = fresnel(surface, n_dot_v, select(1.0, 1.0 - surface.roughness, TEXTURED));
    let body_light = light.body_light * surface.heat * surface.shelter.sky * (0.45 + 0.55 * saturate(n_dot_v));
    let ambient = (surface.albedo * irradiance + sheen * reflected) * (surface.exposure * surface.cavity) + surface.emission + body_light;
    let baked_shade = select(surface.exposure * surface.exposure * surface.exposure, 1.0, is_soft) * surface.shelter.sun;
    return SurfaceLight(ambient, sunlit, baked_shade, surface.albedo + surface.reflectance, 1.0);
}

// Light scatters right through a cloud, and shines out of the side toward the sun.
fn cloud_light(surface: Surface, ray: vec3f) -> vec3f {
    let light = view.environment;
    let scattered = light.key_light * (0.6 + 0.42 * dot(surface.normal, light.key_direction)) + light.sun_glow * glow_lobe(ray, light.sun_direction);
    return surface.albedo * (light.sky_light * (0.9 + 0.2 * surface.normal.y) + scattered);
}

// Dark things take the sun's warmth, stone keeps it into the night, and bodies outshine everything.
fn thermal_light(surface: Surface, ray: vec3f) -> vec3f {
    let burning = select(0.0, view.environment.night, surface.model == LAMP);
    let n_dot_v = saturate(dot(surface.normal, -ray));
    let stored = (0.075 - 0.09 * sqrt(luminance(surface.albedo)) + 0.03 * n_dot_v + 0.02 * surface.normal.y) * surface.exposure;
    let albedo = surface.albedo;
    let chroma = 1.0 - min(albedo.r, min(albedo.g, albedo.b)) / (max_component(albedo) + 1e-4);
    let stone = ramp(0.45, 0.3, chroma) * view.environment.stone_warmth * STONE_HEAT;
    let soil = view.environment.ground_warmth * SOIL_HEAT * saturate(surface.normal.y);
    let radiance = max(stored, 0.012) + (stone + soil) * surface.shelter.sun + max(surface.heat, burning) * (0.5 + 1.5 * n_dot_v);
    return vec3f(mix(radiance, SOAKED_HEAT, RAIN_FLATTENING * view.environment.rain));
}

fn self_lit(radiance: vec3f) -> SurfaceLight {
    return SurfaceLight(radiance, vec3f(0.0), 1.0, vec3f(0.0), 0.0);
}

fn light_surface(surface: Surface) -> SurfaceLight {
    let ray = normalize(surface.position);
    var lit = daylight(surface, ray);
    if SPECIAL && surface.model == CLOUD {
        lit = self_lit(cloud_light(surface, ray));
    }
    if SPECIAL && is_thermal_view(surface.heat) {
        lit = self_lit(thermal_light(surface, ray));
    }
    let clarity = transmittance(surface.position);
    // The air in a room is as dim as the room, so near walls get little of the fog's light.
    let lit_air = mix(surface.shelter.sky, 1.0, saturate(dot(surface.position, surface.position) * (1.0 / 900.0)));
    lit = SurfaceLight(lit.ambient * clarity + (airlight(fog_palette(), ray, clarity) + mote_glow(ray, length(surface.position))) * lit_air, lit.sunlit * clarity, lit.baked_shade, lit.lamp_albedo * clarity, lit.clarity * clarity);
    if SPECIAL && surface.model == UNLIT {
        lit = self_lit(inverse_filmic(min(surface.albedo, vec3f(1.0)) * UNLIT_WHITE) + surface.emission);
    }
    return lit;
}
