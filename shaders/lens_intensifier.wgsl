// The vision of a dual scope's lens. The main view's is part of tone mapping.
#import intensifier

@fragment
fn fragment(screen: FullscreenVaryings) -> @location(0) vec4f {
    return vec4f(intensify(screen), 1.0);
}
