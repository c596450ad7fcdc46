// Depth alone, over what lies outside the lens, where the world need not be shaded.
#import rings

// In lens radii. `src/render/passes/mask.rs` has the same number.
const SURROUND = 1.03;

@vertex
fn ring(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
    return vec4f(ring_corner(index, vec2f(SURROUND, OUTSIDE)) * 2.0 * view.scope_radius * view.texel, 1.0, 1.0);
}
