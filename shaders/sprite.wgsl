// Soft quads: glows, dust, muzzle flashes, tracers, bullet holes and blob shadows.
#import atmosphere
#import lit_output

// The shapes' numbers must match those that `src/render/instances.rs` gives each `SpriteShape`.
const GLOW = 0u;
const PUFF = 1u;
const FLASH = 2u;
const STREAK = 3u;
const DECAL = 4u;

struct Sprite {
    @location(0) position_and_radius: vec4f,
    // XYZ is a flash's angle, a streak's end, or a decal's normal. W is the heat.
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
}

fn vertex_position(sprite: Sprite, point: vec2f) -> vec3f {
    let center = sprite.position_and_radius.xyz - view.anchor;
    let radius = sprite.position_and_radius.w;
    let detail = sprite.detail_and_heat.xyz;
    if sprite.shape == STREAK {
        let tail = detail - view.anchor;
        let end = select(tail, center, point.x > 0.0);
        // A streak is never thinner than a pixel, or it would break up with distance.
        let width = max(radius, length(end) * view.pixel_angle * 1.2);
        return end + normalize(cross(tail, center) + view.right * 1e-6) * width * point.y;
    }
    if sprite.shape == DECAL {
        let across = normalize(cross(detail, select(vec3f(0.0, 1.0, 0.0), vec3f(1.0, 0.0, 0.0), abs(detail.y) > 0.9)));
        return center + (across * point.x + cross(detail, across) * point.y) * radius;
    }
    let turn = vec2f(cos(detail.x), sin(detail.x));
    let turned = vec2f(dot(point, turn * vec2f(1.0, -1.0)), dot(point, turn.yx));
    let corner = center + (normalize(view.right) * turned.x + normalize(view.up) * turned.y) * radius;
    // A glow slides toward the eye, at the same size on screen, so that its lamp does not cut it.
    return corner * select(1.0, max(0.5, 1.0 - radius * 0.5 / length(center)), sprite.shape == GLOW);
}

@vertex
fn vertex(@builtin(vertex_index) index: u32, sprite: Sprite) -> Varyings {
    let point = vec2f(quad_corner(index)) * 2.0 - 1.0;
    let position = vertex_position(sprite, point);
    var color = sprite.color;
    if is_thermal_view(sprite.detail_and_heat.w) {
        color = vec4f(vec3f(sprite.detail_and_heat.w * 2.0), 0.0);
    }
    // Smoke and dust take the fog's colour, and what only adds light fades.
    let clarity = transmittance(position);
    color = vec4f(color.rgb * clarity + airlight(fog_palette(), normalize(position), clarity) * color.a, color.a);
    return Varyings(view.clip_from_eye * vec4f(position, 1.0), point, color, sprite.shape);
}

fn coverage(shape: u32, point: vec2f) -> f32 {
    let inward = saturate(1.0 - length(point));
    switch shape {
        case GLOW: {
            return inward * inward * (0.25 + 2.0 * inward * inward * inward * inward);
        }
        case FLASH: {
            let spokes = abs(cos(atan2(point.y, point.x) * 2.5));
            let falloff = saturate(1.0 - length(point) / (0.42 + 0.58 * (1.0 - sqrt(spokes))));
            return falloff * falloff * 2.0;
        }
        case STREAK: {
            let along = point.x * 0.5 + 0.5;
            return along * along * (1.0 - point.y * point.y);
        }
        case DECAL: {
            return smoothstep(0.0, 0.6, inward);
        }
        case PUFF, default: {
            return smoothstep(0.0, 0.8, inward);
        }
    }
}

@fragment
fn fragment(in: Varyings) -> SceneOutput {
    let color = in.color * coverage(in.shape, in.point);
    // A sprite has no motion vectors, so what is brief or fast must not be averaged over frames.
    let is_brief = in.shape == FLASH || in.shape == STREAK;
    let strength = max(color.a, max_component(color.rgb));
    let reactivity = select(min(0.5 * strength, 0.3), saturate(8.0 * strength), is_brief);
    return lit_output(color, vec4f(select(reactivity, 0.0, in.shape == DECAL)));
}
