// Applies night vision or a thermal sensor to a dual scope's texture. The main view gets it during tone mapping.
#import fullscreen
#import intensifier

var<uniform> params: Intensifier;
var<uniform> source_region: vec4f;
var source: texture_2d<f32>;
var glare: texture_2d<f32>;

@fragment
fn fragment(screen: FullscreenVaryings) -> @location(0) vec4f {
    let flare = sample_whole(glare, screen.uv).r;
    if THERMAL {
        let heat = sense_heat(params, source, source_region, screen.pixel.xy);
        return vec4f(thermal_palette(params, amplify(params, heat, flare)), 1.0);
    }
    let light = textureLoad(source, vec2i(screen.pixel.xy), 0).rgb;
    return vec4f(through_monocular(params, screen.pixel.xy, phosphor(params, amplify(params, light, flare)), light), 1.0);
}
