// Resamples the image from the render scale to the screen's size.
#import fullscreen

@fragment
fn fragment(screen: FullscreenVaryings) -> @location(0) vec4f {
    return textureSampleLevel(input_texture, linear_sampler, screen.uv, 0.0);
}
