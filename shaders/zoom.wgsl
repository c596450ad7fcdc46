// The single-render scope. The view is already narrow; this keeps it sharp, pixel for pixel, in the
// lens, and blurs and dims the rest, which should not be magnified at all.
#import screen
#import optics

const BLUR_TAPS = 6;
// In lens radii.
const BLUR_RADIUS = 0.05;
const SURROUND_LIGHT = 0.4;

fn blurred(screen: Screen) -> vec3f {
    let reach = BLUR_RADIUS * view.scope_strength * view.scope_radius * view.texel;
    // Each pixel turns the spiral by its own angle, which trades ghost images for fine grain.
    let turn = TAU * fract(dot(floor(screen.pixel.xy), vec2f(0.7548777, 0.5698403)));
    var spoke = vec2f(cos(turn), sin(turn));
    let step = mat2x2f(cos(GOLDEN_ANGLE), sin(GOLDEN_ANGLE), -sin(GOLDEN_ANGLE), cos(GOLDEN_ANGLE));
    var sum = vec3f(0.0);
    for (var tap = 0; tap < BLUR_TAPS; tap++) {
        let offset = spoke * sqrt((f32(tap) + 0.5) / f32(BLUR_TAPS)) * reach;
        sum += textureSampleLevel(picture, smooth_sampler, screen.uv + offset, 0.0).rgb;
        spoke = step * spoke;
    }
    return sum / f32(BLUR_TAPS);
}

@fragment
fn fragment(screen: Screen) -> @location(0) vec4f {
    let point = to_lens_space(screen.pixel.xy);
    let outside = smoothstep(1.0, 1.12, length(point));
    var color: vec3f;
    if outside > 0.0 {
        color = blurred(screen) * mix(1.0, SURROUND_LIGHT, view.scope_strength * outside);
    } else {
        color = mix(pixel_at(screen).rgb, through_glass(point, view.scope_radius * view.texel), view.scope_strength);
    }
    return vec4f(color, 1.0);
}
