// Flat rings, so that each part of a lens runs only the shader that it needs.
#import math

// `src/render/graph/builder.rs` has the same number.
const RING_SIDES = 48u;
// This many lens radii is past the corners of any screen.
const OFF_SCREEN_RADIUS = 64.0;

// `radii` holds the inner radius and the outer radius.
fn ring_vertex(index: u32, radii: vec2f) -> vec2f {
    // Each side is a quad. The bit masks say which of its six vertices are at its end, and which are outer.
    let corner = index % 6u;
    let angle = f32((index / 6u + ((0x2cu >> corner) & 1u)) % RING_SIDES) * TAU / f32(RING_SIDES);
    return vec2f(cos(angle), sin(angle)) * select(radii.x, radii.y, ((0x32u >> corner) & 1u) == 1u);
}
