// Small helpers that bind nothing.

const TAU = 6.2831853;
const GOLDEN_ANGLE = 2.39996;

fn luminance(color: vec3f) -> f32 {
    return dot(color, vec3f(0.2126, 0.7152, 0.0722));
}

fn max_component(vector: vec3f) -> f32 {
    return max(vector.x, max(vector.y, vector.z));
}

// `smoothstep` for edges that may come in either order.
fn ramp(start: f32, end: f32, value: f32) -> f32 {
    let fraction = saturate((value - start) / (end - start));
    return fraction * fraction * (3.0 - 2.0 * fraction);
}

// Returns a value from 0 to 1. It uses only integers, so every driver gives the same pattern.
fn hash(cell: vec3i) -> f32 {
    let parts = bitcast<vec3u>(cell) * vec3u(0x8da6b343u, 0xd8163841u, 0xcb1ab31fu);
    var bits = parts.x + parts.y + parts.z;
    bits = (bits ^ (bits >> 15u)) * 0x2c1b3c6du;
    bits = (bits ^ (bits >> 12u)) * 0x297a2d39u;
    return f32(bits >> 8u) / 16777216.0;
}

fn rotate(quaternion: vec4f, vector: vec3f) -> vec3f {
    return vector + 2.0 * cross(quaternion.xyz, cross(quaternion.xyz, vector) + quaternion.w * vector);
}

// Returns a corner of the one triangle that covers a target.
fn fullscreen_uv(vertex_index: u32) -> vec2f {
    return vec2f(f32(vertex_index & 2u), f32((vertex_index << 1u) & 2u));
}

// Returns a position at the far plane.
fn clip_from_uv(uv: vec2f) -> vec4f {
    return vec4f(uv.x * 2.0 - 1.0, 1.0 - uv.y * 2.0, 0.0, 1.0);
}

// Returns a corner of the unit square, for each of the six vertices of its two triangles.
fn quad_corner(vertex_index: u32) -> vec2u {
    return vec2u((0x32u >> vertex_index) & 1u, (0x2cu >> vertex_index) & 1u);
}
