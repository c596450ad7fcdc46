// Draws the sky wherever no mesh was drawn: a dome whose vertices have the air's colours, and on it the
// sun, the moon, the stars and the clouds.
#import atmosphere
#import clouds
#import sampling
#import lit_output

const RINGS = 20u;
const SEGMENTS = 24u;
// The angular radii are in radians. The sun and the moon are drawn larger than life, as they seem to the eye.
const SUN_RADIUS = 0.02;
const MOON_RADIUS = 0.03;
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
    // W is the fog's transmittance, which all of these colours already include.
    @location(1) air: vec4f,
    @location(2) airlight: vec3f,
    // A software adapter reads the sky's constants faster as varyings than from `view`.
    @location(3) sun_disc: vec3f,
    @location(4) @interpolate(flat) sun_direction_and_pixel_angle: vec4f,
#if !MARCHED_CLOUDS
    // W is how much of a cloud the distance leaves.
    @location(5) cloud_light: vec4f,
    @location(6) cloud_ambient: vec3f,
    // XY is the UV overhead, Z the layer's height in UV units, and W the threshold.
    @location(7) @interpolate(flat) cloud_layer: vec4f,
    // A slope that falls this way is the brightest.
    @location(8) lit_side: vec2f,
#endif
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
    let scattered = ring.constant + (ring.linear + ring.quadratic * cos(bearing)) * cos(bearing) + ring.aureole * (AUREOLE_PEAK * glow_lobe(ray));
    let clarity = sky_transmittance(ray.y);

    var out: Varyings;
    let clip = view.clip_from_eye * vec4f(ray, 0.0);
    out.clip = vec4f(clip.xy, 0.0, clip.w);
    out.ray = ray;
    out.air = vec4f(scattered * light.sky_scale + light.sky_floor, 1.0) * clarity;
    out.airlight = fog_color(ray) * (1.0 - clarity);
    out.sun_disc = light.sun_disc * sqrt(clarity);
    out.sun_direction_and_pixel_angle = vec4f(light.sun_direction, view.pixel_angle);
#if !MARCHED_CLOUDS
    let height = CLOUD_BASE + 0.2 * CLOUD_DEPTH;
    let left = cloud_presence(distance_to_layer(max(ray.y, 0.0), height));
    out.cloud_light = vec4f(light.clouds.light * cloud_phase(ray) * clarity, left);
    out.cloud_ambient = light.clouds.ambient * clarity;
    out.cloud_layer = vec4f(cloud_uv(vec2f(0.0)), max(height - view.eye.y, 150.0) / CLOUD_PERIOD, cloud_threshold());
    // From below, the near side of a heap shows as its top.
    out.lit_side = 1.1 * ray.xz - 0.9 * light.clouds.light_direction.xz;
#endif
    return out;
}

fn angle_squared(direction: vec3f, center: vec3f) -> f32 {
    return dot(direction - center, direction - center);
}

fn disc(direction: vec3f, center: vec3f, radius: f32, pixel_angle: f32) -> f32 {
    return saturate((radius * radius - angle_squared(direction, center)) * (0.5 / (radius * pixel_angle)) + 0.5);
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

// The moon is a ball that the sun lights, which gives it its phases.
fn moon(direction: vec3f, pixel_angle: f32) -> vec3f {
    let center = view.environment.moon_direction;
    let across = (direction - center) / MOON_RADIUS;
    let normal = across - center * sqrt(saturate(1.0 - dot(across, across)));
    let seas = 0.84 + 0.16 * sin(normal.x * 7.0 + 3.0 * sin(normal.y * 5.0)) * sin(normal.z * 6.0 + normal.y * 4.0);
    let lit = saturate(dot(normal, view.environment.sun_direction) * 7.0) * seas + 0.008;
    let lit_fraction = 0.5 - 0.5 * dot(center, view.environment.sun_direction);
    let halo = 0.035 * lit_fraction / (1.0 + 120.0 * angle_squared(direction, center));
    return vec3f(0.85, 0.92, 1.0) * (disc(direction, center, MOON_RADIUS, pixel_angle) * lit * 1.5 + halo);
}

// Returns the clouds, premultiplied, as they look through the fog.
fn clouds_at(in: Varyings, direction: vec3f) -> vec4f {
#if MARCHED_CLOUDS
    let clouds = sample_region(marched_clouds, in.clip.xy * view.texel, clouds_region);
    return vec4f(clouds.rgb * in.air.w, clouds.a);
#else
    let map = sample_cloud_map(in.cloud_layer.xy + direction.xz * (in.cloud_layer.z / (abs(direction.y) + 0.05)));
    let thickness = map.r - in.cloud_layer.w;
    let thin = 1.0 / (1.0 + 9.0 * max(thickness, 0.0));
    let lit = saturate(0.62 + dot(map.gb - 0.5, in.lit_side)) * thin;
    let opacity = smoothstep(-0.01, 0.06, thickness) * in.cloud_light.w;
    return vec4f(in.cloud_light.rgb * lit + in.cloud_ambient * underside_light(map.r), 1.0) * opacity;
#endif
}

@fragment
fn fragment(in: Varyings) -> SceneOutput {
    let direction = in.ray * inverseSqrt(dot(in.ray, in.ray));
    let sun_direction = in.sun_direction_and_pixel_angle.xyz;
    let pixel_angle = in.sun_direction_and_pixel_angle.w;
    let clouds = clouds_at(in, direction);
    let halo = 0.9 / (1.0 + 700.0 * angle_squared(direction, sun_direction));
    // The stars and the discs are so bright that a cloud must hide them twice.
    let hidden = saturate(1.0 - 1.3 * clouds.a);
    var behind = in.air.rgb + in.sun_disc * (disc(direction, sun_direction, SUN_RADIUS, pixel_angle) * 16.0 * hidden + halo);
    if NIGHT {
        let night = view.environment.night * view.environment.night * view.environment.sky_scale;
        behind += (moon(direction, pixel_angle) + stars(direction) * 0.55 * hidden) * night * in.air.w;
    }
    let color = behind * (1.0 - clouds.a) + clouds.rgb + in.airlight;
    // The sky is infinitely far, so only the view's turning moves it.
    let previous = view.previous_clip_from_eye * vec4f(in.ray, 0.0);
    let motion = encode_motion(vec4f(in.clip.xy, 0.0, 0.0), vec4f(previous.xy + view.jitter * previous.w, previous.w, 0.0));
    return lit_output(vec4f(color, 1.0), motion);
}
