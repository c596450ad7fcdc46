// Rings about the lens, so that each part of the screen runs only the shader that it needs.
#import screen

// `src/render/graph/execute.rs` has the same number.
const RING_SIDES = 32u;
// In lens radii. It is past the corners of any screen.
const OUTSIDE = 64.0;

// `radii` are the inner and the outer, in lens radii. The ring is at the nearest depth.
fn ring_corner(index: u32, radii: vec2f) -> Screen {
    let corner = index % 6u;
    let angle = f32((index / 6u + ((0x2cu >> corner) & 1u)) % RING_SIDES) * TAU / f32(RING_SIDES);
    let radius = select(radii.x, radii.y, ((0x32u >> corner) & 1u) == 1u) * view.scope_radius;
    let uv = 0.5 + vec2f(cos(angle), sin(angle)) * radius * view.texel;
    return Screen(vec4f(uv.x * 2.0 - 1.0, 1.0 - uv.y * 2.0, 1.0, 1.0), uv);
}
