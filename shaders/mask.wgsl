// Writes the nearest depth outside a lens or goggles, so that early-Z rejects the world there.
#import rings
#import goggles

struct MaskParams {
    // The target's size, in pixels.
    size: vec2f,
    // The radius of the hole, over the target's width and over its height.
    radii: vec2f,
}

var<uniform> params: MaskParams;

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
    return vec4f(ring_vertex(index, vec2f(1.0, OFF_SCREEN_RADIUS)) * 2.0 * params.radii, 1.0, 1.0);
}

@vertex
fn goggles(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
    // The ring is a little wider than the tubes, so that its straight sides stay outside them.
    let corner = ring_vertex(index, vec2f(TUBE_RADIUS * 1.01, OFF_SCREEN_RADIUS));
    let point = corner + vec2f(sign(corner.x) * tube_offset(params.size), 0.0);
    return vec4f(point * min(params.size.x, params.size.y) / params.size, 1.0, 1.0);
}

@fragment
fn fragment() {}
