// A beam of light in the air. The far side of a cone is drawn, and each pixel integrates the beam along its
// ray, so it looks right from any side and from within.
#import atmosphere
#import lit_output

const SIDES = 12u;
// The cone is this many times as wide as the beam's spread.
const CONE_WIDTH = 2.6;
// The light in a ray falls off with its distance from the lamp, as if that were at least this many metres.
const NEAR_SOFTENING = 14.0;

struct Beam {
    position: vec3f,
    length: f32,
    direction: vec3f,
    spread: f32,
    color: vec4f,
}

var<uniform> beam: Beam;

struct Varyings {
    @builtin(position) clip: vec4f,
    @location(0) position: vec3f,
}

// The first triangles fan out from the apex, and the rest close the far end.
@vertex
fn vertex(@builtin(vertex_index) index: u32) -> Varyings {
    let is_cap = index >= 3u * SIDES;
    let corner = index % 3u;
    let angle = f32((index / 3u + select(corner, 3u - corner, is_cap)) % SIDES) * (TAU / f32(SIDES));
    let across = normalize(cross(beam.direction, vec3f(0.01, 1.0, 0.0)));
    let spoke = across * cos(angle) + cross(beam.direction, across) * sin(angle);
    let rim = beam.direction + spoke * (beam.spread * CONE_WIDTH);
    let position = beam.position - view.eye + select(rim, beam.direction * f32(is_cap), corner == 0u) * beam.length;
    return Varyings(view.clip_from_eye * vec4f(position, 1.0), position);
}

// This is close to the integral of a Gaussian, from 0 to 1.
fn gaussian_share(spreads: f32) -> f32 {
    return smoothstep(-1.8, 1.8, spreads);
}

// Seen from the lamp, a ray is an arc from the eye to its vanishing point. The beam is a Gaussian of the
// angle from its axis, and the inverse square makes every part of that arc count alike.
@fragment
fn fragment(in: Varyings, @builtin(front_facing) is_far_side: bool) -> SceneOutput {
    let ray = normalize(in.position);
    let to_eye = view.eye - beam.position;
    let sideways = to_eye - ray * dot(to_eye, ray);
    let miss = length(sideways) + 1e-3;
    let in_plane = vec2f(dot(beam.direction, ray), dot(beam.direction, sideways) / miss);
    let off_plane_squared = saturate(1.0 - dot(in_plane, in_plane));
    // The angles to the beam's axis and to the eye are measured from the ray's vanishing point.
    let axis_angle = atan2(abs(in_plane.y), in_plane.x) * select(1.0, -1.0, in_plane.y < 0.0 && in_plane.x > 0.0);
    let eye_angle = atan2(miss, dot(to_eye, ray));
    let arc = gaussian_share((eye_angle - axis_angle) / beam.spread) - gaussian_share(-axis_angle / beam.spread);

    let along = miss / max(in_plane.y, beam.spread);
    let fade = saturate(1.0 - along / beam.length);
    let clarity = transmittance(beam.position - view.eye + beam.direction * min(along, beam.length));
    let haziness = 1.0 + 2.0 * max(view.environment.rain, saturate(view.environment.fog.mist_density * 60.0));
    let strength = arc * exp(-off_plane_squared / (beam.spread * beam.spread)) * fade * fade * 7.0 / (miss + NEAR_SOFTENING);
    let is_shown = is_far_side && !is_thermal_view(strength);
    let color = beam.color.rgb * select(0.0, strength * haziness * sqrt(clarity), is_shown);
    return lit_output(vec4f(color, 0.0), vec4f(min(0.5 * max_component(color), 0.3)));
}
