// The single-render scope. The view is already zoomed. It stays sharp inside the lens, and is
// blurred and dimmed outside, where it should not look magnified.
#import fullscreen
#import optics

// The blur is complete at this many lens radii.
const FULL_BLUR = 1.12;
const SURROUND_BRIGHTNESS = 0.4;

// Averages four taps that together cover the output pixel.
@fragment
fn downsample(screen: FullscreenVaryings) -> @location(0) vec4f {
    let size = fwidth(screen.uv);
    return (sample_quadrant(screen, size, 0) + sample_quadrant(screen, size, 1) + sample_quadrant(screen, size, 2) + sample_quadrant(screen, size, 3)) * 0.25;
}

@fragment
fn blur(screen: FullscreenVaryings) -> @location(0) vec4f {
    let texel = 1.0 / vec2f(textureDimensions(input_texture));
    var sum = vec4f(0.0);
    for (var tap = 0; tap < 9; tap++) {
        let steps = vec2f(vec2i(tap % 3, tap / 3) - 1);
        let weights = 0.375 - 0.0625 * abs(steps);
        sum += textureSampleLevel(input_texture, linear_sampler, screen.uv + steps * 1.3 * texel, 0.0) * weights.x * weights.y;
    }
    return sum;
}

fn surround_color(screen: FullscreenVaryings) -> vec3f {
    return textureSampleLevel(second_input_texture, linear_sampler, screen.uv, 0.0).rgb * SURROUND_BRIGHTNESS;
}

// This is drawn behind the gun, after `lens.wgsl` has drawn the lens.
@fragment
fn surround(screen: FullscreenVaryings) -> @location(0) vec4f {
    return vec4f(surround_color(screen), 1.0);
}

// This is drawn under the gun and its glass while the scope comes up.
@fragment
fn rising(screen: FullscreenVaryings) -> @location(0) vec4f {
    let point = to_lens_space(screen.pixel.xy);
    let outside = smoothstep(1.0, FULL_BLUR, length(point));
    let sharp = sample_through_lens(point, view.scope_radius * view.texel, view.scope_strength * (1.0 - outside), vec2f(0.0));
    return vec4f(mix(sharp, surround_color(screen), view.scope_strength * outside), 1.0);
}
