// Tone maps HDR colour to the screen's gamma-encoded colour.
#import intensifier
#import tone_curve

// `second_input_texture` holds the bloom.
override HAS_BLOOM: bool = false;

// Nothing gets darker than this linear colour.
const BLACK_LEVEL = vec3f(0.0012, 0.0015, 0.0022);

fn tonemap(radiance: vec3f, pixel: vec2f) -> vec4f {
    let color = linear_to_srgb(filmic(radiance * view.brightness) + BLACK_LEVEL);
    // Less than one step of dither hides the banding in the sky.
    let dither = (fract(dot(pixel, vec2f(0.75, 0.5))) - 0.5) / 255.0;
    return vec4f(color + dither, 1.0);
}

@fragment
fn fragment(screen: FullscreenVaryings) -> @location(0) vec4f {
    var radiance = load_input(screen).rgb;
    if DEBUG_VIEW == DEBUG_OVERDRAW {
        return vec4f(false_color(i32(round(radiance.r)) - 1), 1.0);
    }
    if HAS_BLOOM {
        radiance += textureSampleLevel(second_input_texture, linear_sampler, screen.uv, 0.0).rgb;
    }
    return tonemap(radiance, screen.pixel.xy);
}

@fragment
fn intensified(screen: FullscreenVaryings) -> @location(0) vec4f {
    return tonemap(intensify(screen), screen.pixel.xy);
}
