// Quads with shapes of their own: glows, smoke, chips, muzzle flashes, tracers, marks and blob shadows.
#import atmosphere
#import lit_output

// The shapes' numbers must match those that `src/render/instances.rs` gives each `SpriteShape`.
const GLOW = 0u;
const SMOKE = 1u;
const FLASH = 2u;
const STREAK = 3u;
const DECAL = 4u;
const MARK = 5u;
const RING = 6u;
const DUST = 7u;
const CHIP = 8u;
const LAMP_GLOW = 9u;
const HALO = 10u;
const LASER = 11u;
const GLINT = 12u;

// Dust fades as its radius grows between these shares of the view's height.
const DUST_FADE = vec2f(0.06, 0.17);
// A mark slides this many metres toward the eye, over any boards and trim that stand proud of what it is on.
const MARK_BIAS = 0.07;
const FACETS = 7;
// This is the tangent of half of a halo's 1.8°. Its edge is this share of the way out on its quad.
const HALO_TANGENT = 0.015709;
const HALO_EDGE = 0.9;
// A halo forms in the tube and a glint's star in the eye, so they are drawn this few metres away.
const GLARE_DISTANCE = 0.1;

struct Sprite {
    @location(0) position_and_radius: vec4f,
    // XYZ is a streak's end, the normal of what lies on a surface, or else an angle and a seed or an aspect. W is the heat.
    @location(1) detail_and_heat: vec4f,
    @location(2) color: vec4f,
    @location(3) shape: u32,
}

struct Varyings {
    @builtin(position) clip: vec4f,
    // This runs from −1 to 1 across the quad.
    @location(0) point: vec2f,
    @location(1) @interpolate(flat) color: vec4f,
    @location(2) @interpolate(flat) shape: u32,
    // XY is the way up the screen, across the quad. Z is a seed.
    @location(3) @interpolate(flat) up_and_seed: vec3f,
}

fn lies_flat(shape: u32) -> bool {
    return shape >= DECAL && shape <= RING;
}

fn is_glare(shape: u32) -> bool {
    return shape == HALO || shape == GLINT;
}

fn vertex_position(sprite: Sprite, point: vec2f) -> vec3f {
    let center = sprite.position_and_radius.xyz - view.anchor;
    let radius = sprite.position_and_radius.w;
    let detail = sprite.detail_and_heat.xyz;
    if is_glare(sprite.shape) {
        let tangent = radius * select(1.0, HALO_TANGENT / HALO_EDGE, sprite.shape == HALO);
        let across = (normalize(view.right) * point.x + normalize(view.up) * point.y) * (tangent / view.magnification);
        return (center / max(dot(center, view.forward), 1e-3) + across) * GLARE_DISTANCE;
    }
    if sprite.shape == STREAK || sprite.shape == LASER {
        let tail = detail - view.anchor;
        let end = select(tail, center, point.x > 0.0);
        // A streak is never thinner than a pixel, or it would break up with distance.
        let width = max(radius, length(end) * view.pixel_angle * 1.2);
        return end + normalize(cross(tail, center) + view.right * 1e-6) * width * point.y;
    }
    if lies_flat(sprite.shape) {
        let across = normalize(cross(detail, select(vec3f(0.0, 1.0, 0.0), vec3f(1.0, 0.0, 0.0), abs(detail.y) > 0.9)));
        let corner = center + (across * point.x + cross(detail, across) * point.y) * radius;
        return corner * select(1.0, max(0.5, 1.0 - MARK_BIAS / length(corner)), sprite.shape == MARK);
    }
    let turn = vec2f(cos(detail.x), sin(detail.x));
    let stretched = point * vec2f(1.0, select(1.0, detail.y, sprite.shape == CHIP));
    let turned = vec2f(dot(stretched, turn * vec2f(1.0, -1.0)), dot(stretched, turn.yx));
    let corner = center + (normalize(view.right) * turned.x + normalize(view.up) * turned.y) * radius;
    // A glow slides toward the eye, at the same size on screen, so that its lamp does not cut it.
    let is_glow = sprite.shape == GLOW || sprite.shape == LAMP_GLOW;
    return corner * select(1.0, max(0.5, 1.0 - radius * 0.5 / length(center)), is_glow);
}

// Returns what a shape's colour is multiplied by, where it depends on whether a tube is looking.
fn tube_weight(shape: u32, center: vec3f) -> f32 {
    let is_intensified = is_in_tube(normalize(center));
    if shape == LAMP_GLOW {
        return f32(!is_intensified);
    }
    if shape == HALO {
        return view.environment.halo_light * f32(is_intensified);
    }
    return select(1.0, view.environment.halo_light, shape == LASER);
}

@vertex
fn vertex(@builtin(vertex_index) index: u32, sprite: Sprite) -> Varyings {
    let point = vec2f(quad_corner(index)) * 2.0 - 1.0;
    let position = vertex_position(sprite, point);
    let center = sprite.position_and_radius.xyz - view.anchor;
    var color = sprite.color * tube_weight(sprite.shape, center);
    color *= f32(!is_glare(sprite.shape) || dot(center, view.forward) > 0.0);
    if is_thermal_view(sprite.detail_and_heat.w) {
        color = vec4f(vec3f(sprite.detail_and_heat.w * 2.0), 0.0);
    }
    // Smoke and dust take the fog's colour, and what only adds light fades.
    let clarity = transmittance(select(position, center, is_glare(sprite.shape)));
    color = vec4f(color.rgb * clarity + airlight(fog_palette(), normalize(position), clarity) * color.a, color.a);
    let share_of_view = sprite.position_and_radius.w * view.texel.y / (length(center) * view.pixel_angle);
    color *= select(1.0, smoothstep(0.0, 1.0, ramp(DUST_FADE.y, DUST_FADE.x, share_of_view)), sprite.shape == DUST);
    let detail = sprite.detail_and_heat.xyz;
    let seed = select(detail.y, fract(dot(sprite.position_and_radius.xyz, vec3f(37.1, 59.3, 83.7))), lies_flat(sprite.shape));
    // A quad that would add nothing is made degenerate, which saves its pixels.
    let clip = select(view.clip_from_eye * vec4f(position, 1.0), vec4f(0.0, 0.0, 0.0, 1.0), all(color == vec4f(0.0)));
    return Varyings(clip, point, color, sprite.shape, vec3f(sin(detail.x), cos(detail.x), seed));
}

// An irregular polygon is cut into a facet for each side. Returns the outward direction of the facet that
// `point` is in, and in Z how far out it is, which is 1 on the outline.
fn facet_at(point: vec2f, seed: f32) -> vec3f {
    const TURN = vec2f(cos(6.2832 / f32(FACETS)), sin(6.2832 / f32(FACETS)));
    var outward = vec2f(1.0, 0.0);
    var facet = vec3f(0.0);
    for (var side = 1; side <= FACETS; side++) {
        let reach = dot(point, outward) * (1.12 + 0.3 * fract(seed * f32(side * side) * 7.31));
        facet = select(facet, vec3f(outward, reach), reach > facet.z);
        outward = vec2f(dot(outward, TURN * vec2f(1.0, -1.0)), dot(outward, TURN.yx));
    }
    return facet;
}

// X is the share of the pixel that the shape covers, and Y multiplies its brightness. `pixel` is the
// size of a pixel across the quad.
fn coverage_and_shade(in: Varyings, pixel: f32) -> vec2f {
    let point = in.point;
    let inward = saturate(1.0 - length(point));
    switch in.shape {
        case GLOW, LAMP_GLOW: {
            return vec2f(inward * inward * (0.25 + 2.0 * inward * inward * inward * inward), 1.0);
        }
        case HALO: {
            let edge = saturate((HALO_EDGE - length(point)) / pixel + 0.5);
            return vec2f(edge * edge * (0.4 + inward), 1.0);
        }
        case LASER: {
            let screen = (in.clip.xy * view.texel - 0.5) * vec2f(2.0, -2.0);
            let ray = normalize(view.forward + view.right * screen.x + view.up * screen.y);
            return vec2f((1.0 - point.y * point.y) * f32(is_in_tube(ray)), 1.0);
        }
        case GLINT: {
            let rays = saturate(1.0 - 9.0 * abs(point.x * point.y) - length(point));
            return vec2f(rays * rays, 1.0);
        }
        case FLASH: {
            let spokes = abs(cos(atan2(point.y, point.x) * 2.5));
            let falloff = saturate(1.0 - length(point) / (0.42 + 0.58 * (1.0 - sqrt(spokes))));
            return vec2f(falloff * falloff * 2.0, 1.0);
        }
        case STREAK: {
            let along = point.x * 0.5 + 0.5;
            return vec2f(along * along * (1.0 - point.y * point.y), 1.0);
        }
        case DECAL: {
            return vec2f(smoothstep(0.0, 0.6, inward), 1.0);
        }
        case RING: {
            return vec2f(saturate(1.0 - abs(inward - 0.07) / max(0.06, pixel)), 1.0);
        }
        case CHIP: {
            let edge = max(abs(point.y) * 1.1 + point.x * 0.6 + 0.4, abs(point.y + 0.3) * 0.55 - point.x);
            return vec2f(saturate((1.0 - edge) / pixel + 0.5), select(0.65, 1.2, point.y > 0.2 * point.x));
        }
        case MARK: {
            let core = facet_at(point, in.up_and_seed.z).z;
            let spikes = abs(fract(atan2(point.y, point.x) * (f32(FACETS) / 6.2832) + in.up_and_seed.z) - 0.5);
            let rim = saturate((1.0 - core * (1.0 + 1.3 * spikes)) / pixel + 0.5);
            return vec2f(0.45 * rim + 0.55 * saturate((0.42 - core) / pixel + 0.5), 1.0);
        }
        case SMOKE, DUST, default: {
            let facet = facet_at(point, in.up_and_seed.z);
            let shade = select(0.95 + 0.24 * dot(facet.xy, in.up_and_seed.xy), 1.02, facet.z < 0.55);
            return vec2f(saturate((1.0 - facet.z) / pixel), shade);
        }
    }
}

@fragment
fn fragment(in: Varyings) -> SceneOutput {
    let shape = coverage_and_shade(in, max(fwidth(in.point.x), fwidth(in.point.y)));
    let color = in.color * vec4f(vec3f(shape.y), 1.0) * shape.x;
    // A sprite has no motion vectors, so what is brief or fast must not be averaged over frames.
    let is_brief = in.shape == FLASH || in.shape == STREAK || in.shape == CHIP || in.shape >= HALO;
    let strength = max(color.a, max_component(color.rgb));
    let reactivity = select(min(0.5 * strength, 0.3), saturate(8.0 * strength), is_brief);
    return lit_output(color, vec4f(select(reactivity, 0.0, in.shape == DECAL || in.shape == MARK)));
}
