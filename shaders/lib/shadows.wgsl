// Reading the sun's shadow maps. `src/render/cascades.rs` explains their layout.
#import view

// 0 leaves shadows out of the shader, 1 is one filtered tap, and 4 is a soft edge.
override SHADOW_TAPS: u32 = 4u;

const CASTER_REACH = 500.0;
// A cascade is used only this far out, which leaves room for the filter.
const CASCADE_EDGE = 0.97;
// A point is tested this many texels off its surface, so that the surface cannot shade itself.
const NORMAL_OFFSET = 1.8;

fn largest(vector: vec3f) -> f32 {
    return max(vector.x, max(vector.y, vector.z));
}

fn shadow_tap(uv: vec2f, layer: i32, depth: f32) -> f32 {
    return textureSampleCompareLevel(depth_map, shadow_sampler, uv, layer, depth);
}

// From 0 well inside a cascade to 1 at its edge.
fn fading(point: vec3f, cube: vec4f) -> f32 {
    return smoothstep(0.85, CASCADE_EDGE, largest(abs(point - cube.xyz)) / max(cube.w, 1e-6));
}

struct Cascade {
    cube: vec4f,
    layer: i32,
    // From 0 where the map is used to 1 where none reaches.
    unmapped: f32,
}

// The finest that holds a point, which is along the light's axes.
fn cascade_at(point: vec3f) -> Cascade {
    var cube = view.cascades[0];
    var layer = 0;
    for (var next = 1; next < 4; next++) {
        let moves_on = f32(next) < view.cascade_count && largest(abs(point - cube.xyz)) > cube.w * CASCADE_EDGE;
        cube = select(cube, view.cascades[next], moves_on);
        layer = select(layer, next, moves_on);
    }
    var unmapped = select(0.0, fading(point, cube), f32(layer + 1) == view.cascade_count);

    let focus = view.cascades[4];
    let off_focus = fading(point, focus);
    if off_focus < unmapped || (off_focus == 0.0 && focus.w < cube.w) {
        cube = focus;
        layer = i32(view.cascade_count);
        unmapped = off_focus;
    }
    return Cascade(cube, layer, unmapped);
}

// The share of the key light that reaches a point. It is `baked` where no map covers it.
fn key_visibility(position: vec3f, normal: vec3f, baked: f32) -> f32 {
    if SHADOW_TAPS == 0u {
        return baked;
    }
    let point = (view.light_from_eye * vec4f(position, 0.0)).xyz;
    let cascade = cascade_at(point);
    let cube = cascade.cube;
    let layer = cascade.layer;
    let lift = (view.light_from_eye * vec4f(normal, 0.0)).xyz * (2.0 * cube.w * view.shadow_texel * NORMAL_OFFSET);
    let within = point + lift - cube.xyz;
    let uv = vec2f(0.5, -0.5) * within.xy / cube.w + 0.5;
    let depth = (within.z + cube.w) / (cube.w + CASTER_REACH);
    var lit: f32;
    if SHADOW_TAPS == 1u {
        lit = shadow_tap(uv, layer, depth);
    } else {
        let step = vec2f(0.5, -0.5) * view.shadow_texel;
        lit = shadow_tap(uv + step.xx, layer, depth) + shadow_tap(uv + step.xy, layer, depth);
        lit = (lit + shadow_tap(uv + step.yx, layer, depth) + shadow_tap(uv + step.yy, layer, depth)) * 0.25;
    }
    return mix(lit, baked, cascade.unmapped);
}
