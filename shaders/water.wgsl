// Draws the sea and lakes. Their meshes are flat, and the waves exist only in the fragment shader.
#import geometry
#import atmosphere
#import lights
#import material
#import sampling
#import lit_output

// The red of the base texture runs from the first of these depths to the second, in metres.
// `src/scene/water.rs` has the same numbers.
const DEPTHS = vec2f(-1.0, 11.0);
// Deeper than this the bed does not show, and is not drawn.
const OPAQUE_DEPTH = 4.0;
// Past the map's edge the sea reaches its full depth within one over this of the map's width.
const SHELF_STEEPNESS = 100.0;
const SHALLOW = vec3f(0.075, 0.34, 0.3);
const DEEP = vec3f(0.012, 0.075, 0.135);
const FOAM = vec3f(0.8, 0.84, 0.84);
// Fog's transmittance never falls below this, so that the sea has a horizon.
const HORIZON = 0.4;
const GLINT_SHARPNESS = 70.0;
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

struct Varyings {
    @builtin(position) clip: vec4f,
    @location(0) position: vec3f,
    @location(1) uv: vec2f,
#if MOTION
    @location(2) previous: vec4f,
#endif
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
    return out;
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
fn slope_of(wave: vec4f, point: vec2f, footprint: f32) -> vec2f {
    let frequency = length(wave.xy);
    let strength = wave.w * saturate(1.0 - footprint * frequency * 0.45) / frequency;
    return wave.xy * (strength * fast_cos(dot(wave.xy, point) + view.seconds * wave.z));
}

// Each wave bends those after it, which hides that there are only five.
fn slope_at(point: vec2f, footprint: f32) -> vec2f {
    var slope = slope_of(WAVES[0], point, footprint);
    slope += slope_of(WAVES[1], point + slope.yx * 150.0, footprint);
    slope += slope_of(WAVES[2], point + slope.yx * vec2f(70.0, -70.0), footprint);
    slope += slope_of(WAVES[3], point + slope.yx * 34.0, footprint);
    return slope + slope_of(WAVES[4], point + slope.yx * vec2f(-13.0, 13.0), footprint);
}

// Foam is a white edge at the shore, and lines of surf that run in toward it.
fn foam_at(depth: f32, slope: vec2f) -> f32 {
    let wobble = slope.x + slope.y;
    let surf = smoothstep(0.86, 0.94, fast_cos(depth * 8.0 + view.seconds * 1.1 + wobble * 5.0)) * ramp(1.0, 0.2, depth);
    return max(ramp(0.075, 0.045, depth + wobble * 0.2), surf * 0.55);
}

@fragment
fn fragment(in: Varyings) -> SceneOutput {
    let beyond_map = saturate(distance(in.uv, saturate(in.uv)) * SHELF_STEEPNESS);
    let depth = mix(DEPTHS.x, DEPTHS.y, max(sample_whole(base_texture, in.uv).r, beyond_map));
    let view_distance = length(in.position);
    let ray = in.position / view_distance;
    let slope = slope_at(in.position.xz + view.eye.xz, view_distance * view.pixel_angle / sqrt(abs(ray.y) + 0.004));
    let normal = normalize(vec3f(-slope.x, 1.0, -slope.y));

    let daylight = view.environment.sky_light + view.environment.key_light * view.environment.key_direction.y;
    let light = daylight + punctual_lighting(in.position, normal, in.clip);
    let grazing = saturate(1.0 + dot(normal, ray));
    let fresnel = 0.03 + 0.5 * cube(grazing) * grazing * grazing;
    let reflected = reflect(ray, normal);
    let sky = sky_color(vec3f(reflected.x, abs(reflected.y) + 0.16, reflected.z));
    let light_direction = select(view.environment.moon_direction, view.environment.sun_direction, view.environment.sun_direction.y > -0.05);
    let glint = view.environment.key_light * 6.0 * cube(cube(saturate(1.0 - (1.0 - dot(reflected, light_direction)) * GLINT_SHARPNESS)));

    let opacity = 1.0 - cube(saturate(1.0 - depth / OPAQUE_DEPTH));
    let body = mix(SHALLOW, DEEP, smoothstep(0.5, 9.0, depth)) * light * (1.0 + (slope.x + slope.y) * 0.9);
    var color = mix(vec4f(body, 1.0) * opacity, vec4f(sky, 1.0), fresnel) + vec4f(glint, 0.0);
    color = mix(color, vec4f(FOAM * light, 1.0), foam_at(depth, slope) * 0.8);
    // From below, the sky shows through a rippling window overhead, and the rest mirrors the deep.
    let window = ramp(0.45, 0.8, dot(normal, ray) + (slope.x + slope.y) * 1.5);
    let underside = mix(vec4f(view.environment.horizon * (1.7 + (slope.x - slope.y) * 6.0), 1.0), vec4f(light * 0.45, 0.7), window);
    color = select(color, underside, ray.y > 0.0);
    color = select(color, vec4f(vec3f(HEAT), 1.0), view.environment.shows_heat > 0.0) * smoothstep(-0.03, 0.04, depth);
    let fogged = mix(fog_color(ray) * color.a, color.rgb, transmittance(in.position));
    var motion = vec4f(0.0);
#if MOTION
    motion = encode_motion(in.clip, in.previous);
#endif
    return lit_output(vec4f(fogged, color.a), motion);
}
