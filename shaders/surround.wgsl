// Depth alone, over all outside the lens, where the world need not be shaded.
#import rings

// In lens radii. `src/render/passes/mask.rs` has the same number.
const SURROUND = 1.03;

@vertex
fn ring(@builtin(vertex_index) index: u32) -> Screen {
    return ring_corner(index, vec2f(SURROUND, OUTSIDE));
}
