// Sampling of the sun's cascaded shadow maps. `src/render/cascades/mod.rs` explains their layout.
#import view

// 0 disables shadows, 1 is one hardware PCF tap, and 4 gives a soft edge.
override SHADOW_TAPS: u32 = 4u;
// The number of cascades around the eye. A scope's focus cascade has the layer after theirs.
override CASCADES: i32 = 4;
override HAS_FOCUS: bool = false;
override HAS_HARD_SHADOWS: bool = false;

const DEPTH_SPAN = 4096.0;
// A point is tested this many texels off its surface, which prevents shadow acne.
const NORMAL_OFFSET = 1.8;
// Shadows fade out over this fraction of their range.
const FADE = 0.13;

// A point on a surface, in light space.
struct ShadowReceiver {
    point: vec3f,
    // The offset is in UV units.
    normal_offset: vec3f,
}

fn shadow_receiver(position: vec3f, normal: vec3f) -> ShadowReceiver {
    let axes = mat3x3f(view.light_from_eye[0].xyz, view.light_from_eye[1].xyz, view.light_from_eye[2].xyz);
    return ShadowReceiver(axes * position, axes * normal * (view.shadow_texel * NORMAL_OFFSET));
}

struct Cascade {
    // This is an element of `view.cascades`.
    mapping: vec4f,
    layer: i32,
    // This runs from 0 where the map is used to 1 where no map reaches.
    unmapped: f32,
}

fn max_component(vector: vec3f) -> f32 {
    return max(vector.x, max(vector.y, vector.z));
}

fn edge_fade(extent: f32, range: f32) -> f32 {
    return saturate(1.0 + (extent / range - 1.0) / FADE);
}

fn next_if_outside(cascade: Cascade, extent: f32, next: vec4f, layer: i32) -> Cascade {
    let is_outside = layer < CASCADES && extent > cascade.mapping.w;
    return Cascade(select(cascade.mapping, next, is_outside), select(cascade.layer, layer, is_outside), 0.0);
}

// Returns the finest cascade that holds `point`.
fn cascade_at(point: vec3f) -> Cascade {
    let extent = max_component(abs(point));
    var cascade = Cascade(view.cascades[0], 0, 0.0);
    cascade = next_if_outside(cascade, extent, view.cascades[1], 1);
    cascade = next_if_outside(cascade, extent, view.cascades[2], 2);
    cascade = next_if_outside(cascade, extent, view.cascades[3], 3);
    cascade.unmapped = edge_fade(extent, view.cascades[max(CASCADES - 1, 0)].w);
    if HAS_FOCUS {
        let focus = view.cascades[4];
        let off_focus = edge_fade(max_component(abs(point - view.focus_cube.xyz)), view.focus_cube.w * 0.98 + 1e-6);
        let is_better = off_focus < cascade.unmapped || (off_focus == 0.0 && focus.z > cascade.mapping.z);
        cascade.mapping = select(cascade.mapping, focus, is_better);
        cascade.layer = select(cascade.layer, CASCADES, is_better);
        cascade.unmapped = min(cascade.unmapped, off_focus);
    }
    return cascade;
}

fn shadow_tap(uv: vec2f, layer: i32, depth: f32) -> f32 {
    return textureSampleCompareLevel(depth_texture, shadow_sampler, uv, layer, depth);
}

// Returns the fraction of the key light that reaches a point, which is `baked` where no map covers
// it.
fn sun_visibility(receiver: ShadowReceiver, baked: f32) -> f32 {
    if SHADOW_TAPS == 0u {
        return baked;
    }
    let cascade = cascade_at(receiver.point);
    let layer = cascade.layer;
    let uv = cascade.mapping.xy + receiver.point.xy * cascade.mapping.z + receiver.normal_offset.xy;
    let depth = view.shadow_depth + (receiver.point.z + receiver.normal_offset.z / cascade.mapping.z) * (1.0 / DEPTH_SPAN);
    var lit: f32;
    if SHADOW_TAPS == 1u || HAS_HARD_SHADOWS {
        lit = shadow_tap(uv, layer, depth);
    } else {
        let step = vec2f(0.5, -0.5) * view.shadow_texel;
        lit = shadow_tap(uv + step.xx, layer, depth) + shadow_tap(uv + step.xy, layer, depth);
        lit = (lit + shadow_tap(uv + step.yx, layer, depth) + shadow_tap(uv + step.yy, layer, depth)) * 0.25;
    }
    return mix(lit, baked, cascade.unmapped);
}
