// The overlay scope: a black surround, blended over the finished image.
#import fullscreen
#import optics

@fragment
fn fragment(screen: FullscreenVaryings) -> @location(0) vec4f {
    // The image is gamma-encoded by now. The square root makes the shading match the other scope
    // modes.
    let light = sqrt(lens_transmission(to_lens_space(screen.uv)));
    return vec4f(0.0, 0.0, 0.0, (1.0 - light) * lens.strength);
}
