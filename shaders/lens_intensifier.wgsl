// Applies night vision to a dual scope's texture. The main view gets it during tone mapping.
#import fullscreen
#import intensifier

var<uniform> params: Intensifier;
var source: texture_2d<f32>;
var glare: texture_2d<f32>;

@fragment
fn fragment(screen: FullscreenVaryings) -> @location(0) vec4f {
    let light = textureLoad(source, vec2i(screen.pixel.xy), 0).rgb;
    return vec4f(phosphor(params, amplify(params, light, sample_whole(glare, screen.uv).r)), 1.0);
}
