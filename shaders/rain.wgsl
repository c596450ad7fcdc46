// Raindrops and their splashes. Each is a function of its index and the time, so nothing is stored.
#import atmosphere
#import lights
#import lit_output

// The drops fill a box of this size around the eye, and the splashes a square. All are in metres.
const BOX = vec3f(22.0, 14.0, 22.0);
const SPLASH_AREA = 18.0;
const MAP_EXTENTS = vec3f(20.0, 100.0, 20.0);
const MAP_SIZE = 256.0;
// Drops fall at this many metres a second, and a streak is this many seconds of that.
const FALL_SPEED = 9.8;
const STREAK_SECONDS = 0.06;
const DROP_WIDTH = 0.004;
const SPLASH_SECONDS = 0.25;
const SPLASH_RADIUS = 0.075;

struct RainParams {
    map_center: vec3f,
    @align(16) wind: vec2f,
}

var<uniform> params: RainParams;
var roofs: texture_depth_2d;

struct Varyings {
    @builtin(position) clip: vec4f,
    @location(0) point: vec2f,
    @location(1) @interpolate(flat) color: vec4f,
}

fn random_point(index: u32, turn: i32) -> vec3f {
    let key = vec3i(i32(index), turn, 0);
    return vec3f(hash(key), hash(key + vec3i(0, 0, 1)), hash(key + vec3i(0, 0, 2)));
}

// Returns the height of the highest solid over or under a point. Both are relative to the eye.
fn roof_height(position: vec3f) -> f32 {
    let center = params.map_center - view.eye;
    let uv = (position.xz - center.xz) / MAP_EXTENTS.xz * 0.5 + 0.5;
    return center.y + (textureLoad(roofs, vec2i(saturate(uv) * (MAP_SIZE - 0.01)), 0) * 2.0 - 1.0) * MAP_EXTENTS.y;
}

// A drop shows the sky, and sparkles near a lamp. What is hidden shrinks to a point, and is not drawn.
fn drop_vertex(center: vec3f, offset: vec3f, point: vec2f, opacity: f32) -> Varyings {
    let light = view.environment;
    let lamp = punctual_lighting(center, normalize(view.lights.nearest.position - center), vec4f(0.0)).diffuse;
    let color = select(light.sky_light * 1.3 + light.horizon * 0.6 + lamp * 0.9, light.horizon, light.shows_heat > 0.0);
    let position = center + offset * f32(opacity > 0.0);
    return Varyings(view.clip_from_eye * vec4f(position, 1.0), point, vec4f(color, 1.0) * opacity);
}

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> Varyings {
    let random = random_point(index / 3u, 0);
    let fallen = view.seconds * (FALL_SPEED / BOX.y) - random.y + view.eye.y / BOX.y;
    let height = (0.6 - fract(fallen)) * BOX.y;
    // The wind shears the box. Blowing it along would make the drops race whenever the wind changed.
    let slant = params.wind * (0.5 / FALL_SPEED);
    let start = random_point(index / 3u, i32(floor(fallen))).xz;
    let level = (fract(start - (view.eye.xz + slant * height) / BOX.xz) - 0.5) * BOX.xz;
    let center = vec3f(level.x, height, level.y);

    let distance = length(center);
    // A drop is drawn at least a pixel wide, and fainter to match.
    let width = max(DROP_WIDTH, distance * view.pixel_angle * 1.5);
    // A drop that is out of focus would cover a scope's whole view.
    let in_focus = saturate(distance * length(view.up) * 1.5 - 0.6);
    let opacity = 0.36 * sqrt(DROP_WIDTH / width) * in_focus * saturate(4.0 - distance * (8.0 / BOX.x));
    let trail = vec3f(-slant.x, 1.0, -slant.y) * (FALL_SPEED * STREAK_SECONDS * (0.6 + random.z));
    let corner = index % 3u;
    let point = vec2f(f32(corner) - 1.0, f32(corner == 1u));
    let offset = trail * point.y + normalize(cross(center, trail)) * (0.6 * width * point.x);
    let is_open = center.y > roof_height(center) && center.y + trail.y > roof_height(center + trail);
    return drop_vertex(center, offset, point, opacity * f32(is_open));
}

fn rain_output(color: vec4f) -> SceneOutput {
    return lit_output(color, vec4f(saturate(color.a * 5.0)));
}

@fragment
fn fragment(in: Varyings) -> SceneOutput {
    return rain_output(in.color * saturate(in.point.y * 6.0));
}

@vertex
fn splash_vertex(@builtin(vertex_index) index: u32) -> Varyings {
    let cycles = view.seconds / SPLASH_SECONDS + hash(vec3i(i32(index / 3u), 1, 1));
    let age = fract(cycles);
    let level = (fract(random_point(index / 3u, i32(cycles)).xz - view.eye.xz / SPLASH_AREA) - 0.5) * SPLASH_AREA;
    var center = vec3f(level.x, 0.0, level.y);
    center.y = roof_height(center) + 0.03;
    // The triangle lies flat, around the unit circle.
    let angle = f32(index % 3u) * (TAU / 3.0);
    let point = 2.0 * vec2f(cos(angle), sin(angle));
    let offset = vec3f(point.x, 0.0, point.y) * (SPLASH_RADIUS * (0.25 + age));
    return drop_vertex(center, offset, point, 0.3 * (1.0 - age) * f32(center.y < 0.0));
}

@fragment
fn splash(in: Varyings) -> SceneOutput {
    return rain_output(in.color * saturate(1.0 - abs(length(in.point) - 0.75) * 4.0));
}
