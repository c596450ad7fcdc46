// Draws the sky wherever no mesh was drawn: a dome whose vertices have the air's colours, with the stars and
// the clouds on it. The sun and the moon are then added as quads, so that the dome's pixels stay cheap.
#import atmosphere
#import clouds
#import sampling
#import lit_output

const RINGS = 20u;
const SEGMENTS = 24u;
// The angular radii are in radians. The sun and the moon are drawn larger than life, as they seem to the eye.
const SUN_RADIUS = 0.02;
const MOON_RADIUS = 0.03;
// Their quads reach this many radians, where their halos end.
const HALO_RADIUS = 0.2;
// Stars lie in a grid with this many cells to the sky's radius, and this fraction of the cells
// holds one.
const STAR_CELLS = 70.0;
const STAR_DENSITY = 0.07;
// The aureole's phase function has this peak.
const AUREOLE_PEAK = 0.4;

struct SkyRing {
    constant: vec3f,
    linear: vec3f,
    quadratic: vec3f,
    aureole: vec3f,
}

var<uniform> sky: array<SkyRing, RINGS>;
#if MARCHED_CLOUDS
var marched_clouds: texture_2d<f32>;
var<uniform> clouds_region: vec4f;
#endif

struct Varyings {
    @builtin(position) clip: vec4f,
    @location(0) ray: vec3f,
    // The colours are as they look through the fog, whose transmittance is W.
    @location(1) air: vec4f,
    @location(2) cloud_ambient: vec3f,
#if !MARCHED_CLOUDS
    // W is how much of a cloud the distance leaves.
    @location(3) cloud_light: vec4f,
    // XY is the UV overhead, Z the layer's height in UV units, and W the threshold. A software adapter reads
    // them faster as varyings than from `view`.
    @location(4) @interpolate(flat) cloud_layer: vec4f,
    // A slope that falls this way is the brightest.
    @location(5) lit_side: vec2f,
#endif
}

// `scattered` is the sky behind the clouds and the fog.
fn sky_vertex(ray: vec3f, scattered: vec3f) -> Varyings {
    let clouds = view.environment.clouds;
    let clarity = sky_transmittance(ray.y);
    let fog = fog_color(fog_palette(), ray) * (1.0 - clarity) + mote_glow(ray, MOTE_RANGE);
    var out: Varyings;
    let clip = view.clip_from_eye * vec4f(ray, 0.0);
    out.clip = vec4f(clip.xy, 0.0, clip.w);
    out.ray = ray;
    out.air = vec4f(scattered * clarity + fog, clarity);
    out.cloud_ambient = fog;
#if !MARCHED_CLOUDS
    let height = CLOUD_BASE + 0.2 * CLOUD_DEPTH;
    // Low clouds are mostly fog, so fading them there stands in for adding its light.
    let presence = cloud_presence(distance_to_layer(max(ray.y, 0.0), height)) * clarity;
    out.cloud_ambient = clouds.ambient;
    out.cloud_light = vec4f(clouds.light * cloud_phase(ray), presence);
    out.cloud_layer = vec4f(cloud_uv(vec2f(0.0)), max(height - view.eye.y, 150.0) / CLOUD_PERIOD, cloud_threshold());
    // From below, the near side of a heap shows as its top.
    out.lit_side = 1.1 * ray.xz - 0.9 * clouds.light_direction.xz;
#endif
    return out;
}

// Each instance is the band below one ring. The first reaches down to the nadir.
@vertex
fn vertex(@builtin(vertex_index) index: u32, @builtin(instance_index) band: u32) -> Varyings {
    let corner = quad_corner(index % 6u);
    let ring_index = i32(band + corner.y) - 1;
    let fraction = f32(ring_index) / f32(RINGS - 1u);
    let elevation = select(fraction * fraction, -1.0, ring_index < 0) * (TAU / 4.0);
    // The segments crowd toward the sun, where the sky changes fastest.
    let around = f32((index / 6u + corner.x) % SEGMENTS) * (2.0 / f32(SEGMENTS)) - 1.0;
    let bearing = around * (0.4 + 0.6 * abs(around)) * (TAU / 2.0);
    let light = view.environment;
    let sunward = normalize(light.sun_direction.xz + vec2f(1e-5, 0.0));
    let level = (sunward * cos(bearing) + vec2f(-sunward.y, sunward.x) * sin(bearing)) * cos(elevation);
    let ray = vec3f(level.x, sin(elevation), level.y);

    let ring = sky[max(ring_index, 0)];
    let aureole = ring.aureole * (AUREOLE_PEAK * glow_lobe(ray, light.sun_direction));
    let scattered = ring.constant + (ring.linear + ring.quadratic * cos(bearing)) * cos(bearing) + aureole;
    return sky_vertex(ray, scattered * light.sky_scale + light.sky_floor);
}

fn stars(direction: vec3f) -> f32 {
    let cell = floor(direction * STAR_CELLS);
    let random = hash(vec3i(cell)) / STAR_DENSITY;
    let center = normalize(cell + 0.5 + (fract(random * vec3f(97.0, 571.0, 3181.0)) - 0.5) * 0.4);
    // The distance is measured on the screen, so that a wide view does not stretch stars in its
    // corners.
    let apart = direction / dot(direction, view.forward) - center / dot(center, view.forward);
    let spot = saturate(1.3 - length(apart) / clamp(view.pixel_angle, 0.0005, 0.004));
    let brightness = saturate(1.0 - random);
    return spot * brightness * brightness * brightness * saturate(direction.y * 5.0);
}

// Returns the clouds, premultiplied, as they look through the fog.
fn clouds_at(in: Varyings) -> vec4f {
#if MARCHED_CLOUDS
    let clouds = sample_region(marched_clouds, in.clip.xy * view.texel, clouds_region);
    return vec4f(clouds.rgb * in.air.w + in.cloud_ambient * clouds.a, clouds.a);
#else
    let map = sample_cloud_map(in.cloud_layer.xy + in.ray.xz * (in.cloud_layer.z / (abs(in.ray.y) + 0.05)));
    let thickness = map.r - in.cloud_layer.w;
    let lit = saturate(0.62 + dot(map.gb - 0.5, in.lit_side)) * saturate(1.0 - 3.5 * thickness);
    let opacity = saturate(thickness * 16.0 + 0.1) * in.cloud_light.w;
    return vec4f(in.cloud_light.rgb * lit + in.cloud_ambient * underside_light(map.r), 1.0) * opacity;
#endif
}

// What is very bright would show through a cloud that hides the sky, so it is hidden sooner.
fn past_clouds(in: Varyings, opacity: f32) -> f32 {
    return saturate(1.0 - 1.3 * opacity / select(max(in.air.w, 0.05), 1.0, MARCHED_CLOUDS));
}

// The sky is infinitely far, so only the view's turning moves it.
fn sky_motion(in: Varyings) -> vec4f {
    let previous = view.previous_clip_from_eye * vec4f(in.ray, 0.0);
    return encode_motion(vec4f(in.clip.xy, 0.0, 0.0), vec4f(previous.xy + view.jitter * previous.w, previous.w, 0.0));
}

@fragment
fn fragment(in: Varyings) -> SceneOutput {
    let clouds = clouds_at(in);
    var color = in.air.rgb * (1.0 - clouds.a) + clouds.rgb;
    if NIGHT {
        let night = view.environment.night * view.environment.night * view.environment.sky_scale.y;
        color += stars(normalize(in.ray)) * 0.55 * night * in.air.w * past_clouds(in, clouds.a);
    }
    return lit_output(vec4f(color, 1.0), sky_motion(in));
}

// There is only fog below the horizon. It is drawn behind all of the deep sea, so it is kept cheap.
@fragment
fn below_horizon(in: Varyings) -> SceneOutput {
    return lit_output(vec4f(in.air.rgb, 1.0), sky_motion(in));
}

// This is the moon's quad with `NIGHT`, and otherwise the sun's.
@vertex
fn body_vertex(@builtin(vertex_index) index: u32) -> Varyings {
    let center = select(view.environment.sun_direction, view.environment.moon_direction, NIGHT);
    let across = normalize(cross(center, vec3f(0.0, 1.0, 0.0)));
    let corner = (vec2f(quad_corner(index)) * 2.0 - 1.0) * HALO_RADIUS;
    return sky_vertex(center + across * corner.x + cross(across, center) * corner.y, vec3f(0.0));
}

// The moon is a ball that the sun lights, which gives it its phases. `across` runs to 1 at its limb.
fn moon_face(center: vec3f, across: vec3f) -> f32 {
    let normal = across - center * sqrt(saturate(1.0 - dot(across, across)));
    let seas = 0.8 + 0.2 * sin(normal.x * 7.0 + 3.0 * sin(normal.y * 5.0)) * sin(normal.z * 6.0 + normal.y * 4.0);
    return saturate(dot(normal, view.environment.sun_direction) * 7.0) * seas + 0.008;
}

@fragment
fn body(quad: Varyings) -> SceneOutput {
    let light = view.environment;
    let center = select(light.sun_direction, light.moon_direction, NIGHT);
    let radius = select(SUN_RADIUS, MOON_RADIUS, NIGHT);
    // The quad is too large for its corners' fog to do.
    var in = sky_vertex(normalize(quad.ray), vec3f(0.0));
    in.clip = quad.clip;
    let angle = distance(in.ray, center);
    let disc = saturate((radius - angle) / view.pixel_angle + 0.5);
    let edge = saturate(1.0 - angle / (0.9 * HALO_RADIUS));
    let opacity = clouds_at(in).a;
    let shown = past_clouds(in, opacity);
    var color = light.sun_disc * (disc * 16.0 * shown + 0.9 * edge * (1.0 - 0.7 * opacity) / (1.0 + 600.0 * angle * angle));
    if NIGHT {
        let halo = (0.5 - 0.5 * dot(center, light.sun_direction)) * 0.04 * edge / (1.0 + 110.0 * angle * angle);
        let face = disc * shown * moon_face(center, (in.ray - center) / radius) * 1.2;
        color = vec3f(0.85, 0.92, 1.0) * light.sky_scale * (light.night * (face + halo));
    }
    return lit_output(vec4f(color * sqrt(in.air.w), 0.0), vec4f(0.0));
}
