// Applies night vision to a dual scope's texture. The main view gets it during tone mapping.
#import intensifier

@fragment
fn fragment(screen: FullscreenVaryings) -> @location(0) vec4f {
    return vec4f(intensify(screen), 1.0);
}
