// Haze, mist and fog. They hide people, so every tier takes them from here.
#import view

// Haze thins by this much along a ray straight up or down, so peaks and valleys stand clear of it.
const HAZE_FALLOFF = 7.0;
// The haze overhead is as thick as this many metres of it along the ground.
const HAZE_DEPTH = 60.0;
// Thin fog has taken this share of its colour from the upper sky, so near hills are bluer than far ones.
const NEAR_FOG_BLUE = 0.55;
const MOTE_RANGE = 22.0;

// All that the fog's colour depends on, besides a direction.
struct FogPalette {
    zenith: vec3f,
    horizon: vec3f,
    sunward_horizon: vec3f,
    sun_glow: vec3f,
    sun_direction: vec3f,
}

fn fog_palette() -> FogPalette {
    let light = view.environment;
    return FogPalette(light.zenith, light.horizon, light.sunward_horizon, light.sun_glow, light.sun_direction);
}

// The lobe peaks at 1 toward the sun.
fn glow_lobe(direction: vec3f, sun_direction: vec3f) -> f32 {
    return 0.08 / (1.08 - dot(direction, sun_direction));
}

// Returns the colour of fog that hides everything. The sky fades into it too, so the horizon has no seam.
fn fog_color(palette: FogPalette, direction: vec3f) -> vec3f {
    let toward_sun = dot(direction, palette.sun_direction) * 0.5 + 0.5;
    let squared = toward_sun * toward_sun;
    return mix(palette.horizon, palette.sunward_horizon, squared * squared) + palette.sun_glow * glow_lobe(direction, palette.sun_direction);
}

// Returns the light that fog adds in front of a surface whose transmittance is `clarity`.
fn airlight(palette: FogPalette, direction: vec3f, clarity: f32) -> vec3f {
    let blue = palette.zenith - palette.horizon;
    return (fog_color(palette, direction) + blue * (NEAR_FOG_BLUE * clarity)) * (1.0 - clarity);
}

// Returns the light of the dust among trees, in front of something that is `distance` metres away.
fn mote_glow(direction: vec3f, distance: f32) -> vec3f {
    return view.environment.mote_light * (min(distance, MOTE_RANGE) * (glow_lobe(direction, view.environment.sun_direction) + 0.04));
}

// Returns roughly what the sky looks like, for rough reflections.
fn sky_color(direction: vec3f) -> vec3f {
    let low = 1.0 - saturate(direction.y);
    return mix(view.environment.zenith, fog_color(fog_palette(), direction), low * low * low * low);
}

// Returns the mean density of mist along a ray that ends `rise` metres above the eye.
fn mean_mist(rise: f32) -> f32 {
    let eye = view.environment.eye_in_mist;
    let fog = view.environment.fog;
    // The offset keeps a level ray from dividing by zero.
    let climb = max(rise / fog.mist_height, -eye.x);
    let safe = climb + select(-1e-2, 1e-2, climb > 0.0);
    return eye.y * (1.0 - exp(-safe)) / safe;
}

// Returns the haze's density, the mist's mean density and the fog's start, for rays that end `rise` metres
// above the eye.
fn fog_toward(rise: f32) -> vec3f {
    return vec3f(view.environment.fog.density, mean_mist(rise), view.environment.fog_start);
}

// `fog` is from `fog_toward`.
fn transmittance_through(fog: vec3f, position: vec3f) -> f32 {
    let distance = length(position);
    let haze = fog.x / (1.0 + HAZE_FALLOFF * abs(position.y) / (distance + 1.0));
    return exp(-max(distance - fog.z, 0.0) * (haze + fog.y));
}

// Returns the fraction of a surface's light that comes through the fog.
fn transmittance(position: vec3f) -> f32 {
    return transmittance_through(fog_toward(position.y), position);
}

// `rise` is the Y of a unit ray.
fn sky_transmittance(rise: f32) -> f32 {
    let fog = view.environment.fog;
    let overhead = fog.density * HAZE_DEPTH + view.environment.eye_in_mist.y * fog.mist_height;
    return select(0.0, exp(-overhead / max(rise, 1e-4)), rise > 0.0);
}
