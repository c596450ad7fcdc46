#import view

struct SkyGradient {
    zenith: vec3f,
    horizon: vec3f,
    sun_glow: vec3f,
    sun_direction: vec3f,
}

fn sample_gradient(sky: SkyGradient, direction: vec3f) -> vec3f {
    let low = 1.0 - saturate(direction.y);
    let haze = low * low * low * low;
    let toward_sun = saturate(dot(direction, sky.sun_direction) * 0.5 + 0.5);
    let wide = toward_sun * toward_sun * toward_sun * toward_sun;
    let near = wide * wide * wide * wide;
    let glow = wide * haze * low + near * near * near * (0.15 + 0.85 * haze);
    return mix(sky.zenith, sky.horizon, haze) + sky.sun_glow * glow;
}

// Returns the sky's colour without sun, moon or stars. Fog fades into it, so the horizon has no
// seam.
fn sky_color(direction: vec3f) -> vec3f {
    let light = view.environment;
    return sample_gradient(SkyGradient(light.zenith, light.horizon, light.sun_glow, light.sun_direction), direction);
}

// The air thins by this much along a ray straight up or down, so peaks, clouds and valleys stand clear of the haze.
const FOG_HEIGHT_FALLOFF = 7.0;

// Returns the fraction of a surface's light that comes through the fog.
fn transmittance(position: vec3f) -> f32 {
    let distance = length(position);
    let density = view.environment.fog_density / (1.0 + FOG_HEIGHT_FALLOFF * abs(position.y) / (distance + 1.0));
    return exp(-max(distance - view.environment.fog_start, 0.0) * density);
}
