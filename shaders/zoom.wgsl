// The single-render scope. The view is already narrow; it stays sharp, pixel for pixel, in the
// lens, and is blurred and dimmed round it, where it should not be magnified at all.
#import screen
#import optics

// In lens radii.
const FULL_BLUR = 1.12;
const SURROUND_LIGHT = 0.4;

// Into a small picture, from four places that together cover its pixel.
@fragment
fn shrink(screen: Screen) -> @location(0) vec4f {
    let size = fwidth(screen.uv);
    return (quarter(screen, size, 0) + quarter(screen, size, 1) + quarter(screen, size, 2) + quarter(screen, size, 3)) * 0.25;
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
