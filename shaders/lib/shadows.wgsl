// Sampling of the sun's cascaded shadow maps. `src/render/cascades/mod.rs` explains their layout.
#import math
#import sampling

// A point is tested this many texels off its surface, which prevents shadow acne.
const NORMAL_OFFSET = 1.8;
// Shadows fade out over this fraction of their range.
const FADE = 0.13;
const FOCUS_INDEX = 4;

struct Cascade {
    // These rows take a point in light space to the map's UV and depth. Each map keeps the sun that it
    // was drawn by, so they also turn it a little.
    u: vec4f,
    v: vec4f,
    depth: vec4f,
    // The range is how far from the eye or the focus the cascade is used, along each axis of light space.
    inverse_range: f32,
    // The side of one texel, in metres.
    texel_size: f32,
    layer: f32,
}

struct Shadows {
    // Rotates world axes into light space.
    light_from_eye: mat4x4f,
    // The point that a scope is aimed at, in light space.
    focus: vec3f,
    // The side of one texel, in UV units.
    texel: f32,
    // The last is the focus cascade.
    cascades: array<Cascade, 5>,
}

var<uniform> shadows: Shadows;
var shadow_maps: texture_depth_2d_array;


// A point on a surface. All of this is linear across a face, so it can be worked out at the vertices.
struct ShadowReceiver {
    // This is in light space.
    point: vec3f,
    // Where the point lies in each cascade. XY is the UV, Z the depth and W the layer, plus a half.
    places: array<vec4f, 5>,
    // The inverse ranges of the four cascades around the eye are copied here, because a software
    // adapter reads a varying faster than a uniform.
    inverse_ranges: vec4f,
}

fn place_in(cascade: Cascade, point: vec3f, normal: vec3f) -> vec4f {
    let lifted = vec4f(point + normal * (cascade.texel_size * NORMAL_OFFSET), 1.0);
    return vec4f(dot(cascade.u, lifted), dot(cascade.v, lifted), dot(cascade.depth, lifted), cascade.layer + 0.5);
}

fn shadow_receiver(position: vec3f, normal: vec3f) -> ShadowReceiver {
    let axes = mat3x3f(shadows.light_from_eye[0].xyz, shadows.light_from_eye[1].xyz, shadows.light_from_eye[2].xyz);
    let point = axes * position;
    let turned = axes * normal;
    let places = array(
        place_in(shadows.cascades[0], point, turned),
        place_in(shadows.cascades[1], point, turned),
        place_in(shadows.cascades[2], point, turned),
        place_in(shadows.cascades[3], point, turned),
        place_in(shadows.cascades[FOCUS_INDEX], point, turned),
    );
    let inverse_ranges = vec4f(
        shadows.cascades[0].inverse_range,
        shadows.cascades[1].inverse_range,
        shadows.cascades[2].inverse_range,
        shadows.cascades[3].inverse_range,
    );
    return ShadowReceiver(point, places, inverse_ranges);
}

// Where a receiver lies in the finest cascade that holds it.
struct ShadowLookup {
    place: vec4f,
    index: i32,
    texel_size: f32,
    // This runs from 0 where the map is used to 1 where no map reaches.
    unmapped: f32,
}

// `extent` is a fraction of a cascade's range.
fn edge_fade(extent: f32) -> f32 {
    return saturate(1.0 + (extent - 1.0) * (1.0 / FADE));
}

fn switch_cascade(lookup: ShadowLookup, place: vec4f, index: i32, is_better: bool) -> ShadowLookup {
    let texel_size = select(lookup.texel_size, shadows.cascades[index].texel_size, is_better);
    return ShadowLookup(select(lookup.place, place, is_better), select(lookup.index, index, is_better), texel_size, lookup.unmapped);
}

fn find_cascade(receiver: ShadowReceiver) -> ShadowLookup {
    const LAST = 1 + i32(THIRD_CASCADE) + i32(FOURTH_CASCADE);
    let extents = max_component(abs(receiver.point)) * receiver.inverse_ranges;
    var lookup = ShadowLookup(receiver.places[0], 0, shadows.cascades[0].texel_size, edge_fade(extents[LAST]));
    lookup = switch_cascade(lookup, receiver.places[1], 1, extents[0] > 1.0);
    if THIRD_CASCADE {
        lookup = switch_cascade(lookup, receiver.places[2], 2, extents[1] > 1.0);
    }
    if FOURTH_CASCADE {
        lookup = switch_cascade(lookup, receiver.places[3], 3, extents[2] > 1.0);
    }
    if FOCUS_CASCADE {
        let focus = shadows.cascades[FOCUS_INDEX];
        let off_focus = edge_fade(max_component(abs(receiver.point - shadows.focus)) * focus.inverse_range);
        let is_better = off_focus < lookup.unmapped || (off_focus < 1.0 && focus.texel_size < lookup.texel_size);
        lookup = switch_cascade(lookup, receiver.places[FOCUS_INDEX], FOCUS_INDEX, is_better);
        lookup.unmapped = min(lookup.unmapped, off_focus);
    }
    return lookup;
}

fn shadow_tap(uv: vec2f, place: vec4f) -> f32 {
    return textureSampleCompareLevel(shadow_maps, shadow_sampler, uv, i32(place.w), place.z);
}

// Filters 4 × 4 texels with a cubic B-spline, in four bilinear taps. It has no corners, so an edge shows
// no saw teeth however far a scope magnifies it.
fn filter_shadow(place: vec4f) -> f32 {
    let position = place.xy / shadows.texel - 0.5;
    let t = fract(position);
    let cubed = t * t * t;
    let second_weight = 0.5 * cubed - t * t + 2.0 / 3.0;
    let low_weight = (1.0 - t) * (1.0 - t) * (1.0 - t) / 6.0 + second_weight;
    let low = (floor(position) - 0.5 + second_weight / low_weight) * shadows.texel;
    let high = (floor(position) + 1.5 + cubed / (6.0 - 6.0 * low_weight)) * shadows.texel;
    let top = mix(shadow_tap(vec2f(high.x, low.y), place), shadow_tap(low, place), low_weight.x);
    let bottom = mix(shadow_tap(high, place), shadow_tap(vec2f(low.x, high.y), place), low_weight.x);
    return mix(bottom, top, low_weight.y);
}

// Returns the fraction of the key light that reaches a point, which is `baked` where no map covers
// it.
fn sun_visibility(lookup: ShadowLookup, baked: f32) -> f32 {
    if SOFT_SHADOWS {
        return mix(filter_shadow(lookup.place), baked, lookup.unmapped);
    }
    return mix(shadow_tap(lookup.place.xy, lookup.place), baked, lookup.unmapped);
}
