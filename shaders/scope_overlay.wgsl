// The overlay scope: black round the lens, blended over the finished picture.
#import fullscreen
#import optics

@fragment
fn fragment(screen: FullscreenVaryings) -> @location(0) vec4f {
    // The picture is gamma-encoded by now, and the root keeps the shading like the other modes'.
    let light = sqrt(lens_transmission(to_lens_space(screen.pixel.xy)));
    return vec4f(0.0, 0.0, 0.0, (1.0 - light) * view.scope_strength);
}
