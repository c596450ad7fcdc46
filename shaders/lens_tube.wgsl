// The vision of a dual scope's lens. The main view's is part of tone mapping.
#import tube

@fragment
fn fragment(screen: Screen) -> @location(0) vec4f {
    return vec4f(intensified(screen), 1.0);
}
