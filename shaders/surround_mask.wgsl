// Writes the nearest depth outside a lens or goggles, so that early-Z rejects the world there.
#import rings
#import goggles

// This is in lens radii, and must match `src/render/passes/mask.rs`.
const SURROUND_RADIUS = 1.03;

@vertex
fn ring(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
    return vec4f(ring_vertex(index, vec2f(SURROUND_RADIUS, OFF_SCREEN_RADIUS)) * 2.0 * view.scope_radius * view.texel, 1.0, 1.0);
}

@vertex
fn goggles(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
    // The ring is a little wider than the tubes, so that its straight sides stay outside them.
    let corner = ring_vertex(index, vec2f(TUBE_RADIUS * 1.01, OFF_SCREEN_RADIUS));
    let point = corner + vec2f(sign(corner.x) * tube_offset(), 0.0);
    return vec4f(point * min(view.size.x, view.size.y) * view.texel, 1.0, 1.0);
}
