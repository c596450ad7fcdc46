// Draws the sea and lakes. Their meshes are flat, and the waves exist only in the fragment shader.
#import geometry
#import atmosphere
#import clouds
#import lights
#import material
#import sampling
#import lit_output

// The red of the base texture runs from the first of these depths to the second, in metres.
// `src/scene/water/` has the same numbers. Its green is 1 for the sea, and 0 for calmer waters.
const DEPTHS = vec2f(-1.0, 11.0);
// Deeper than this the bed does not show, and is not drawn.
const OPAQUE_DEPTH = 4.0;
// Water looks the same at any depth past this.
const DARKEST_DEPTH = 7.0;
// Past the map's edge the sea reaches its full depth within one over this of the map's width.
const SHELF_STEEPNESS = 100.0;
const SHALLOW = vec3f(0.05, 0.29, 0.28);
const DEEP = vec3f(0.008, 0.05, 0.115);
const FOAM = vec3f(0.8, 0.84, 0.84);
// The waves' steepness is scaled by these, in still air and from this many metres a second.
const CALM_WAVES = 0.3;
const GALE_WAVES = 1.9;
const GALE_SPEED = 18.0;
// However far off, the sea keeps this share of the clarity that it has at this many metres.
const HORIZON = 0.55;
const HORIZON_DISTANCE = 600.0;
const GLINT_SHARPNESS = 110.0;
// The water's brightness in a thermal sight.
const HEAT = 0.03;

// Each wave has its radians per metre along X and Z, its radians per second, and its steepness.
const WAVES = array(
    vec4f(0.19, 0.11, 0.9, 0.028),
    vec4f(-0.43, 0.37, 1.5, 0.034),
    vec4f(1.13, 0.71, 2.2, 0.04),
    vec4f(-1.1, 2.3, 3.1, 0.045),
    vec4f(6.3, -3.7, 4.4, 0.05),
);

#if REFLECTION
var reflection: texture_2d<f32>;
var<uniform> reflection_region: vec4f;
#endif

struct Varyings {
    @builtin(position) clip: vec4f,
    @location(0) position: vec3f,
    @location(1) uv: vec2f,
#if MOTION
    @location(2) previous: vec4f,
#endif
    // The rest is the same over a whole surface. A software adapter reads it faster from varyings than from `view`.
    @location(3) @interpolate(flat) zenith: vec3f,
    @location(4) @interpolate(flat) horizon: vec3f,
    @location(5) @interpolate(flat) sunward_horizon: vec3f,
    @location(6) @interpolate(flat) sun_glow: vec3f,
    @location(7) @interpolate(flat) sun_direction: vec3f,
    // XYZ is from `fog_toward`. W is the least clarity, by which fair weather leaves the sea a horizon.
    @location(8) @interpolate(flat) fog: vec4f,
    // W is 1 in a thermal view.
    @location(9) @interpolate(flat) sky_light: vec4f,
    // W is the sine of the key light's elevation.
    @location(10) @interpolate(flat) key_light: vec4f,
    // XYZ points to the sun or the moon, and W is the strength of its glint.
    @location(11) @interpolate(flat) glint: vec4f,
    // XY is the eye's X and Z, Z is the time, and W is the wind as a share of a gale.
    @location(12) @interpolate(flat) waves: vec4f,
}

@vertex
fn vertex(vertex: Vertex, input: InstanceInput) -> Varyings {
    let projected = project_vertex(vertex, unpack_instance(input));
    var out: Varyings;
    out.clip = projected.clip;
    out.position = projected.position;
    out.uv = vertex.uvs.xy;
#if MOTION
    out.previous = projected.previous;
#endif
    let light = view.environment;
    out.zenith = light.zenith;
    out.horizon = light.horizon;
    out.sunward_horizon = light.sunward_horizon;
    out.sun_glow = light.sun_glow;
    out.sun_direction = light.sun_direction;
    let least_clarity = HORIZON * light.clouds.shadow * transmittance(vec3f(HORIZON_DISTANCE, out.position.y, 0.0));
    out.fog = vec4f(fog_toward(out.position.y), least_clarity);
    out.sky_light = vec4f(light.sky_light, light.shows_heat);
    out.key_light = vec4f(light.key_light, light.key_direction.y);
    out.glint = vec4f(view.glint_direction, 5.0 * view.glint_visibility * light.clouds.shadow);
    out.waves = vec4f(view.eye.xz, view.seconds, saturate(view.wind_speed / GALE_SPEED));
    return out;
}

struct Basin {
    depth: f32,
    // This is 0 for calmer waters.
    is_sea: f32,
}

fn basin_at(uv: vec2f) -> Basin {
#if DEEP_SEA
    return Basin(DARKEST_DEPTH, 1.0);
#else
    let beyond_map = saturate(distance(uv, saturate(uv)) * SHELF_STEEPNESS);
    let water_map = sample_whole(base_texture, uv);
    return Basin(mix(DEPTHS.x, DEPTHS.y, max(water_map.r, beyond_map)), water_map.g);
#endif
}

fn cube(value: f32) -> f32 {
    return value * value * value;
}

// This is within 0.02 of a cosine, for a third of the work.
fn fast_cos(radians: f32) -> f32 {
    let ramp = abs(fract(radians * (1.0 / TAU)) * 2.0 - 1.0);
    return ramp * ramp * (6.0 - 4.0 * ramp) - 1.0;
}

// A wave fades before it is fine enough to shimmer. `footprint` is the metres that a pixel spans.
fn slope_of(wave: vec4f, point: vec2f, seconds: f32, footprint: f32) -> vec2f {
    let frequency = length(wave.xy);
    let strength = wave.w * saturate(1.0 - footprint * frequency * 0.45) / frequency;
    return wave.xy * (strength * fast_cos(dot(wave.xy, point) + seconds * wave.z));
}

// Each wave bends those after it, which hides that there are only five.
fn slope_at(point: vec2f, seconds: f32, footprint: f32) -> vec2f {
    var slope = slope_of(WAVES[0], point, seconds, footprint);
    slope += slope_of(WAVES[1], point + slope.yx * 150.0, seconds, footprint);
    slope += slope_of(WAVES[2], point + slope.yx * vec2f(70.0, -70.0), seconds, footprint);
    slope += slope_of(WAVES[3], point + slope.yx * 34.0, seconds, footprint);
    return slope + slope_of(WAVES[4], point + slope.yx * vec2f(-13.0, 13.0), seconds, footprint);
}

// What the finer tiers add to the waves. The clouds' map serves as noise.
struct Ripples {
    slope: vec2f,
    // This is about a half, and breaks foam up into lace.
    lace: f32,
    // The net of light that ripples focus on the bed.
    caustics: f32,
}

fn ripples_at(point: vec2f, seconds: f32, footprint: f32) -> Ripples {
    if !REFLECTION {
        return Ripples(vec2f(0.0), 0.5, 0.0);
    }
    // The speeds carry each layer a whole number of periods before the clock wraps.
    let first = sample_cloud_map(point / 17.0 + seconds * vec2f(0.02, 0.01));
    let second = sample_cloud_map(point.yx / 11.0 - seconds * vec2f(0.01, 0.025));
    let near = saturate(1.0 - footprint * 3.0);
    let net = saturate(1.0 - abs(first.r - second.r) * 16.0);
    return Ripples((first.gb + second.bg - 1.0) * 0.11 * near, 0.5 + (first.r + second.r - 0.9) * 2.0 * near, cube(net) * near);
}

// Foam is a white edge at the shore, lines of surf that run in toward it, and whitecaps in a wind.
fn foam_at(depth: f32, swell: vec2f, lace: f32, seconds: f32, wind: f32) -> f32 {
    let wobble = swell.x + swell.y;
    let phase = fract(depth * 0.9 + seconds * 0.15 + wobble * 0.9);
    let surf = saturate(phase * 12.0) * cube(1.0 - phase) * saturate(1.3 + wind - depth) * saturate(depth * 8.0);
    let edge = saturate(1.0 - (depth + wobble * 0.15) * 8.0);
    let whitecaps = (swell.x * 9.0 - 0.45) * wind * 1.3;
    return saturate((max(max(surf * 0.9, edge), whitecaps) - max(lace, 0.15)) * 3.5 + 0.4);
}

fn mirrored_light(in: Varyings, palette: FogPalette, ray: vec3f, reflected: vec3f, slope: vec2f) -> vec3f {
    // The fog's colour along the ray is needed anyway, and is nearly that of the sky beyond.
    let low = saturate(0.9 - abs(reflected.y));
    let sky = mix(palette.zenith, fog_color(palette, ray), low * cube(low));
#if REFLECTION
    let ahead = normalize(in.position.xz);
    let bend = vec2f(0.35 * dot(slope, vec2f(ahead.y, -ahead.x)), 0.9 * dot(slope, ahead));
    let uv = in.clip.xy * view.texel + bend * min(0.5 / length(view.up), 1.5);
    let image = sample_region(reflection, vec2f(uv.x, 1.0 - uv.y), reflection_region).rgb;
    // Only the water at one level has an image.
    return select(sky, image, abs(in.position.y + view.eye.y - view.mirror_height) < 0.25);
#else
    return sky;
#endif
}

@fragment
fn fragment(in: Varyings) -> SceneOutput {
    let palette = FogPalette(in.zenith, in.horizon, in.sunward_horizon, in.sun_glow, in.sun_direction);
    let seconds = in.waves.z;
    let wind = in.waves.w;
    let key_height = in.key_light.w;
    let basin = basin_at(in.uv);
    let depth = basin.depth;
    let view_distance = length(in.position);
    let ray = in.position / view_distance;
    let point = in.position.xz + in.waves.xy;
    let footprint = view_distance * view.pixel_angle / sqrt(abs(ray.y) + 0.004);
    let swell = slope_at(point, seconds, footprint);
    let ripples = ripples_at(point, seconds, footprint);
    let is_sea = basin.is_sea;
    let slope = swell * mix(CALM_WAVES, GALE_WAVES, wind) * (0.35 + 0.65 * is_sea) + ripples.slope * (0.2 + 0.3 * is_sea + wind + view.environment.rain);
    let normal = normalize(vec3f(-slope.x, 1.0, -slope.y));

    let sunshine = in.key_light.rgb * select(1.0, cloud_shadow(in.position), REFLECTION);
    let lamps = punctual_lighting(in.position, normal, in.clip);
    let irradiance = in.sky_light.rgb + sunshine * key_height + lamps.diffuse;
    let grazing = saturate(1.0 + dot(normal, ray));
    let fresnel = 0.03 + 0.82 * cube(grazing) * grazing;
    let reflected = reflect(ray, normal);
    let aim = saturate(1.0 - (1.0 - dot(reflected, in.glint.xyz)) * GLINT_SHARPNESS);
    let glint = sunshine * in.glint.w * cube(cube(aim)) + select(vec3f(0.0), lamps.specular * 2.0, REFLECTION);

    // A lake is peaty, which gives its shore an edge.
    let clearness = cube(saturate(1.0 - depth / OPAQUE_DEPTH)) * (0.62 + 0.38 * is_sea);
    // A low sun glances off the surface, and lights little of the water under it.
    let entering = irradiance - sunshine * key_height * saturate(1.2 - 1.8 * key_height);
    let body = mix(SHALLOW * (0.55 + 0.45 * is_sea), DEEP, smoothstep(0.5, DARKEST_DEPTH, depth)) * entering * (1.0 + (slope.x + slope.y) * 1.3);
    let caustics = sunshine * (ripples.caustics * clearness * saturate(depth * 2.0) * key_height * 0.22);
    var color = vec4f(body * (1.0 - clearness) + caustics, 1.0 - clearness);
    color = mix(color, vec4f(mirrored_light(in, palette, ray, reflected, slope), 1.0), fresnel) + vec4f(glint, 0.0);
    color = mix(color, vec4f(FOAM * irradiance, 1.0), foam_at(depth, swell, ripples.lace, seconds, wind) * is_sea * 0.8);
    // From below, the sky shows through a rippling window overhead, and the rest mirrors the deep.
    let window = ramp(0.45, 0.8, dot(normal, ray) + (swell.x + swell.y) * 1.5);
    let underside = mix(vec4f(palette.horizon * (1.7 + (swell.x - swell.y) * 6.0), 1.0), vec4f(irradiance * 0.45, 0.7), window);
    color = select(color, underside, ray.y > 0.0);
    color = select(color, vec4f(vec3f(HEAT), 1.0), in.sky_light.w > 0.0) * smoothstep(-0.03, 0.04, depth);
    let clarity = max(transmittance_through(in.fog.xyz, in.position), in.fog.w);
    var motion = vec4f(0.0);
#if MOTION
    motion = encode_motion(in.clip, in.previous);
#endif
    return lit_output(vec4f(color.rgb * clarity + airlight(palette, ray, clarity) * color.a, color.a), motion);
}
