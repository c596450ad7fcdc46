// Draws the sky's gradient, sun, moon and stars wherever no mesh was drawn.
#import atmosphere
#import lit_output

// The angular radii are in radians. The sun and the moon are drawn larger than life, as they seem to the eye.
const SUN_RADIUS = 0.022;
const MOON_RADIUS = 0.03;
// Stars lie in a grid with this many cells to the sky's radius, and this fraction of the cells
// holds one.
const STAR_CELLS = 70.0;
const STAR_DENSITY = 0.07;

struct Varyings {
    @builtin(position) clip: vec4f,
    @location(0) @interpolate(linear) ray: vec3f,
    // A software adapter reads the sky's constants faster as varyings than from `view`.
    @location(1) @interpolate(flat) zenith: vec3f,
    @location(2) @interpolate(flat) horizon: vec3f,
    @location(3) @interpolate(flat) sun_glow: vec3f,
    @location(4) @interpolate(flat) sun_direction: vec3f,
    @location(5) @interpolate(flat) pixel_angle: f32,
}

// Emits a fullscreen triangle at the far plane.
@vertex
fn vertex(@builtin(vertex_index) index: u32) -> Varyings {
    let corner = fullscreen_uv(index) * 2.0 - 1.0;
    let steady = corner - view.jitter;
    let ray = view.forward + view.right * steady.x + view.up * steady.y;
    let light = view.environment;
    return Varyings(vec4f(corner, 0.0, 1.0), ray, light.zenith, light.horizon, light.sun_glow, light.sun_direction, view.pixel_angle);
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

fn moon(direction: vec3f) -> vec3f {
    let bite = normalize(view.environment.moon_direction + vec3f(0.02, 0.011, 0.0));
    let shade = 0.985 * disc(direction, bite, MOON_RADIUS, view.pixel_angle);
    let face = disc(direction, view.environment.moon_direction, MOON_RADIUS, view.pixel_angle) * (1.0 - shade);
    return vec3f(0.85, 0.92, 1.0) * (face * 1.8 + 0.02 / (1.0 + 90.0 * angle_squared(direction, view.environment.moon_direction)));
}

@fragment
fn fragment(in: Varyings) -> SceneOutput {
    let direction = in.ray * inverseSqrt(dot(in.ray, in.ray));
    let halo = 1.6 / (1.0 + 500.0 * angle_squared(direction, in.sun_direction));
    let sun = disc(direction, in.sun_direction, SUN_RADIUS, in.pixel_angle) * 24.0 + halo;
    var color = sample_gradient(SkyGradient(in.zenith, in.horizon, in.sun_glow, in.sun_direction), direction) + in.sun_glow * sun;
    if NIGHT {
        color += (moon(direction) + stars(direction) * 0.55) * view.environment.night * view.environment.night;
    }
    // The sky is infinitely far, so only the view's turning moves it.
    let previous = view.previous_clip_from_eye * vec4f(in.ray, 0.0);
    let motion = encode_motion(vec4f(in.clip.xy, 0.0, 0.0), vec4f(previous.xy + view.jitter * previous.w, previous.w, 0.0));
    return lit_output(vec4f(color, 1.0), motion);
}
