// Depth alone, over what lies outside a lens or goggles, where the world need not be shaded.
#import rings
#import goggles

// In lens radii. `src/render/passes/mask.rs` has the same number.
const SURROUND = 1.03;

@vertex
fn ring(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
    return vec4f(ring_corner(index, vec2f(SURROUND, OUTSIDE)) * 2.0 * view.scope_radius * view.texel, 1.0, 1.0);
}

@vertex
fn goggles(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
    // A little wider, so that the ring's straight sides stay outside the tubes.
    let corner = ring_corner(index, vec2f(TUBE_RADIUS * 1.01, OUTSIDE));
    let point = corner + vec2f(sign(corner.x) * tubes_apart(), 0.0);
    return vec4f(point * min(view.size.x, view.size.y) * view.texel, 1.0, 1.0);
}
