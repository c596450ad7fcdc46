// A separable blur for small textures, in one horizontal pass and one vertical pass.
#import fullscreen

// Each tap has an offset in texels and a weight, and falls between two texels. The tail is longer
// than a Gaussian's, as real glare's is.
const TAPS = array(vec2f(0.6, 0.22), vec2f(2.4, 0.125), vec2f(4.45, 0.075), vec2f(6.45, 0.045), vec2f(8.45, 0.025), vec2f(10.4, 0.01));

var source: texture_2d<f32>;

fn blur(uv: vec2f, direction: vec2f) -> vec4f {
    let step = direction / vec2f(textureDimensions(source));
    var sum = vec4f(0.0);
    for (var tap = 0; tap < 6; tap++) {
        let offset = step * TAPS[tap].x;
        sum += (sample_whole(source, uv + offset) + sample_whole(source, uv - offset)) * TAPS[tap].y;
    }
    return sum;
}

@fragment
fn horizontal(screen: FullscreenVaryings) -> @location(0) vec4f {
    return blur(screen.uv, vec2f(1.0, 0.0));
}

@fragment
fn vertical(screen: FullscreenVaryings) -> @location(0) vec4f {
    return blur(screen.uv, vec2f(0.0, 1.0));
}
