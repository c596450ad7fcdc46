// From the render scale to the screen's own size.
#import screen

@fragment
fn fragment(screen: Screen) -> @location(0) vec4f {
    return textureSampleLevel(picture, smooth_sampler, screen.uv, 0.0);
}
