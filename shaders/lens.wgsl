// The glass of the eyepiece, on the gun.
#import optics

const SIDES = 48u;
// The disc's edge hides under the eyepiece's rim.
const OVERLAP = 1.06;
const COATING = vec3f(0.3, 0.55, 0.7);

struct Glass {
    @builtin(position) @invariant pixel: vec4f,
    // From −1 to 1 across the disc, with Y up.
    @location(0) point: vec2f,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> Glass {
    let corner = index % 3u;
    let angle = f32((index / 3u + corner) % SIDES) * TAU / f32(SIDES);
    let point = select(vec2f(cos(angle), sin(angle)) * OVERLAP, vec2f(0.0), corner == 2u);
    let position = view.lens_center + view.lens_right * point.x + view.lens_up * point.y;
    return Glass(view.clip_from_eye * vec4f(position, 1.0), point);
}

// With the eye off its axis, a scope shows only the sky in its coating.
fn reflection(point: vec2f) -> vec3f {
    let crescent = ramp(0.92, 1.05, length(point - vec2f(0.22, -0.26))) * ramp(0.88, 0.78, length(point));
    let sheen = 0.05 + 0.1 * ramp(-0.6, 1.0, point.y - point.x * 0.5) + 0.55 * crescent;
    return view.sky_light * COATING * sheen * (1.0 - view.lens_clarity);
}

// Dual render. The alpha of 0 tells the main view's night vision that the lens has had its own.
@fragment
fn picture_in_lens(glass: Glass) -> @location(0) vec4f {
    let point = to_lens_space(glass.pixel.xy);
    // The texture may be much finer than the screen, so each pixel averages two places in it.
    let seen = through_glass(point, vec2f(0.5), 1.0, vec2f(0.3, 0.2) / view.scope_radius);
    return vec4f(seen * lens_light(point) * view.lens_clarity + reflection(glass.point), 0.0);
}

// Every other case: the world is already there, and the glass only darkens it.
@fragment
fn glass(glass: Glass) -> @location(0) vec4f {
    return vec4f(reflection(glass.point), 1.0 - lens_light(to_lens_space(glass.pixel.xy)) * view.lens_clarity);
}
