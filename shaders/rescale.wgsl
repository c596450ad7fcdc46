// Resamples an image to its target's size.
#import fullscreen

// This is the source's region.
var<uniform> params: vec4f;
var source: texture_2d<f32>;

@fragment
fn fragment(screen: FullscreenVaryings) -> @location(0) vec4f {
    return sample_region(source, screen.uv, params);
}
