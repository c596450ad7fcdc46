// From light to the screen's gamma-encoded colour.
#import tube
#import film

// Whether `second_picture` is the bloom.
override HAS_BLOOM: bool = false;

// No pure black: the darkest that anything gets, as light.
const FLOOR = vec3f(0.0012, 0.0015, 0.0022);

fn shown(light: vec3f, pixel: vec2f) -> vec4f {
    let color = encode(filmic(light * view.brightness) + FLOOR);
    // Under one step of dither hides the bands in the sky.
    let dither = (fract(dot(pixel, vec2f(0.75, 0.5))) - 0.5) / 255.0;
    return vec4f(color + dither, 1.0);
}

@fragment
fn fragment(screen: Screen) -> @location(0) vec4f {
    var light = pixel_at(screen).rgb;
    if DIAGNOSIS == OVERDRAW {
        return vec4f(false_color(i32(round(light.r)) - 1), 1.0);
    }
    if HAS_BLOOM {
        light += textureSampleLevel(second_picture, smooth_sampler, screen.uv, 0.0).rgb;
    }
    return shown(light, screen.pixel.xy);
}

@fragment
fn through_tube(screen: Screen) -> @location(0) vec4f {
    return shown(intensified(screen), screen.pixel.xy);
}
