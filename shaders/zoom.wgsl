// The single-render scope. The view is already narrow; this keeps it sharp, pixel for pixel, in the
// lens, and blurs and dims the rest, which should not be magnified at all.
#import rings
#import optics

const BLUR_TAPS = 10;
// In lens radii.
const BLUR_RADIUS = 0.05;
const FULL_BLUR = 1.12;
const SURROUND_LIGHT = 0.4;

// The middle, the rim and the surround, by instance.
@vertex
fn rings(@builtin(vertex_index) index: u32, @builtin(instance_index) ring: u32) -> Screen {
    var radii = array(0.0, TRUE_RADIUS, FULL_BLUR * 1.01, OUTSIDE);
    return ring_corner(index, vec2f(radii[ring], radii[ring + 1u]));
}

// Into a small picture. What the gun covers was never drawn, and has no alpha.
@fragment
fn blur(screen: Screen) -> @location(0) vec4f {
    let reach = BLUR_RADIUS * view.scope_radius * view.texel;
    let step = mat2x2f(cos(GOLDEN_ANGLE), sin(GOLDEN_ANGLE), -sin(GOLDEN_ANGLE), cos(GOLDEN_ANGLE));
    var spoke = vec2f(1.0, 0.0);
    var sum = vec4f(0.0);
    for (var tap = 0; tap < BLUR_TAPS; tap++) {
        let offset = spoke * sqrt((f32(tap) + 0.5) / f32(BLUR_TAPS)) * reach;
        sum += textureSampleLevel(picture, smooth_sampler, screen.uv + offset, 0.0);
        spoke = step * spoke;
    }
    return vec4f(sum.rgb / max(sum.a, 0.01), 1.0);
}

fn dimmed(screen: Screen) -> vec3f {
    return textureSampleLevel(second_picture, smooth_sampler, screen.uv, 0.0).rgb * SURROUND_LIGHT;
}

@fragment
fn middle(screen: Screen) -> @location(0) vec4f {
    return pixel_at(screen);
}

@fragment
fn surround(screen: Screen) -> @location(0) vec4f {
    return vec4f(dimmed(screen), 1.0);
}

@fragment
fn anywhere(screen: Screen) -> @location(0) vec4f {
    let point = to_lens_space(screen.pixel.xy);
    let outside = smoothstep(1.0, FULL_BLUR, length(point));
    let sharp = through_glass(point, view.scope_radius * view.texel, view.scope_strength * (1.0 - outside), vec2f(0.0));
    return vec4f(mix(sharp, dimmed(screen), view.scope_strength * outside), 1.0);
}
