// Depth alone, over what lies outside the lens, where the world need not be shaded.
#import rings
#import stripes

// In lens radii. `src/render/passes/mask.rs` has the same number.
const SURROUND = 1.03;

@vertex
fn ring(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
    return vec4f(ring_corner(index, vec2f(SURROUND, OUTSIDE)) * 2.0 * view.scope_radius * view.texel, 1.0, 1.0);
}

// Each instance is the gap under one stripe, to the left of the lens and then to its right.
@vertex
fn stripes(@builtin(vertex_index) index: u32, @builtin(instance_index) stripe: u32) -> @builtin(position) vec4f {
    let rows = vec2f(f32(stripe), f32(stripe + 1u)) * stripe_period() + vec2f(STRIPE, 0.0) - view.size.y * 0.5;
    let nearest = clamp(0.0, rows.x, rows.y);
    let radius = SURROUND * view.scope_radius;
    let inner = sqrt(max(radius * radius - nearest * nearest, 0.0));
    let corner = vec2u(0x32u >> (index % 6u), 0x2cu >> (index % 6u)) % 2u == vec2u(1u);
    let pixel = vec2f(select(inner, view.size.x, corner.x) * select(1.0, -1.0, index < 6u), select(rows.x, rows.y, corner.y));
    return vec4f(pixel * view.texel * vec2f(2.0, -2.0), 1.0, 1.0);
}
