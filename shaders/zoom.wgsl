// The single-render scope. The view is already narrow; it stays sharp, pixel for pixel, in the
// lens, and is blurred and dimmed round it, where it should not be magnified at all.
#import screen
#import optics
#import stripes

// In lens radii.
const FULL_BLUR = 1.12;
const SURROUND_LIGHT = 0.4;

// Into a small picture: four places along each of the two nearest stripes.
@fragment
fn shrink(screen: Screen) -> @location(0) vec4f {
    let period = stripe_period();
    let last = floor((view.size.y - STRIPE) / period);
    let stripe = clamp((screen.uv.y * view.size.y - STRIPE * 0.5) / period, 0.0, last);
    let width = dpdx(screen.uv.x);
    var sum = vec4f(0.0);
    for (var tap = 0; tap < 8; tap++) {
        let is_lower = tap >= 4;
        let row = select(floor(stripe), ceil(stripe), is_lower) * period + STRIPE * (0.25 + 0.5 * f32(tap & 1));
        let uv = vec2f(screen.uv.x + (f32(tap & 3) - 1.5) * 0.3 * width, row * view.texel.y);
        sum += textureSampleLevel(picture, smooth_sampler, uv, 0.0) * select(1.0 - fract(stripe), fract(stripe), is_lower);
    }
    return sum * 0.25;
}

@fragment
fn blur(screen: Screen) -> @location(0) vec4f {
    let texel = 1.0 / vec2f(textureDimensions(picture));
    var sum = vec4f(0.0);
    for (var tap = 0; tap < 9; tap++) {
        let steps = vec2f(vec2i(tap % 3, tap / 3) - 1);
        let weights = 0.375 - 0.0625 * abs(steps);
        sum += textureSampleLevel(picture, smooth_sampler, screen.uv + steps * 1.3 * texel, 0.0) * weights.x * weights.y;
    }
    return sum;
}

fn dimmed(screen: Screen) -> vec3f {
    return textureSampleLevel(second_picture, smooth_sampler, screen.uv, 0.0).rgb * SURROUND_LIGHT;
}

// Behind the gun, once `lens.wgsl` has drawn the lens.
@fragment
fn surround(screen: Screen) -> @location(0) vec4f {
    return vec4f(dimmed(screen), 1.0);
}

// Under the gun and its glass, while the scope comes up.
@fragment
fn rising(screen: Screen) -> @location(0) vec4f {
    let point = to_lens_space(screen.pixel.xy);
    let outside = smoothstep(1.0, FULL_BLUR, length(point));
    let sharp = through_glass(point, view.scope_radius * view.texel, view.scope_strength * (1.0 - outside), vec2f(0.0));
    return vec4f(mix(sharp, dimmed(screen), view.scope_strength * outside), 1.0);
}
