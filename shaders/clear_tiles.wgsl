// Clears one tile of a shadow map for each instance.

// `src/render/cascades/tiles.rs` has the same number.
const TILES_PER_SIDE = 64u;

@vertex
fn vertex(@builtin(vertex_index) index: u32, @builtin(instance_index) tile: u32) -> @builtin(position) vec4f {
    // The two bit masks hold the X and the Y of the six vertices of a quad.
    let corner = vec2u(tile % TILES_PER_SIDE + ((0x32u >> index) & 1u), tile / TILES_PER_SIDE + ((0x2cu >> index) & 1u));
    return vec4f((vec2f(corner) / f32(TILES_PER_SIDE) - 0.5) * vec2f(2.0, -2.0), 0.0, 1.0);
}
