// The single-render scope. The view is already zoomed. It stays sharp inside the lens, and is
// blurred and dimmed outside, where it should not look magnified.
#import fullscreen
#import optics
#import motion

// The blur is complete at this many lens radii.
const FULL_BLUR = 1.12;
const SURROUND_BRIGHTNESS = 0.4;

// This is the source's region.
var<uniform> params: vec4f;
var source: texture_2d<f32>;
var blurred: texture_2d<f32>;

// Averages four taps that together cover the output pixel.
@fragment
fn downsample(screen: FullscreenVaryings) -> @location(0) vec4f {
    let size = fwidth(screen.uv);
    var sum = vec4f(0.0);
    for (var index = 0; index < 4; index++) {
        sum += sample_region(source, quadrant_uv(screen.uv, size, index), params);
    }
    return sum * 0.25;
}

@fragment
fn blur(screen: FullscreenVaryings) -> @location(0) vec4f {
    let texel = 1.0 / vec2f(textureDimensions(source));
    var sum = vec4f(0.0);
    for (var tap = 0; tap < 9; tap++) {
        let steps = vec2f(vec2i(tap % 3, tap / 3) - 1);
        let weights = 0.375 - 0.0625 * abs(steps);
        sum += sample_whole(source, screen.uv + steps * 1.3 * texel) * weights.x * weights.y;
    }
    return sum;
}

fn surround_color(screen: FullscreenVaryings) -> vec3f {
    return sample_whole(blurred, screen.uv).rgb * SURROUND_BRIGHTNESS;
}

// This is drawn behind the gun, after `lens.wgsl` has drawn the lens. A blur needs no history.
@fragment
fn surround(screen: FullscreenVaryings) -> SceneOutput {
    return scene_output(vec4f(surround_color(screen), 1.0), vec4f(0.0, 0.0, 0.0, 0.5));
}

// This is drawn under the gun and its glass while the scope comes up.
@fragment
fn rising(screen: FullscreenVaryings) -> @location(0) vec4f {
    let point = to_lens_space(screen.uv);
    let outside = smoothstep(1.0, FULL_BLUR, length(point));
    let sharp = sample_through_lens(point, lens.strength * (1.0 - outside), vec2f(0.0));
    return vec4f(mix(sharp, surround_color(screen), lens.strength * outside), 1.0);
}
