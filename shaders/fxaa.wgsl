// FXAA: finds the edge through a pixel, searches along it both ways for its ends, and blends across
// it by the distance to the nearer end.
#import fullscreen
#import rings

// Contrast below the larger of these two thresholds is not an edge.
const MIN_CONTRAST = 0.035;
const MIN_RELATIVE_CONTRAST = 0.11;
const GRAIN_CONTRAST = 0.5;
// Each stride along the edge is this much longer than the last.
const STRIDE_GROWTH = 1.6;
const STRIDES = 5;
// How far the gun extends from the centre while a scope is raised, in lens radii.
const GUN_RADIUS = 1.5;

struct FxaaParams {
    // The part of the source that was drawn into, in pixels, and the size of one texel of all of it.
    extent: vec2f,
    texel: vec2f,
    // The lens's radius over the screen's width, and over its height.
    lens_radii: vec2f,
    grain: f32,
}

var<uniform> params: FxaaParams;
var source: texture_2d<f32>;

fn sample_at(pixel: vec2f) -> vec3f {
    return sample_whole(source, min(pixel, params.extent - 0.5) * params.texel).rgb;
}

fn luma(color: vec3f) -> f32 {
    return dot(color, vec3f(0.3, 0.59, 0.11));
}

fn neighbour_luma(screen: FullscreenVaryings, x: i32, y: i32) -> f32 {
    let pixel = clamp(vec2i(screen.pixel.xy) + vec2i(x, y), vec2i(0), vec2i(params.extent) - 1);
    return luma(textureLoad(source, pixel, 0).rgb);
}

// Returns how many pixels the edge runs from `start`, and the change in luma where it ends.
fn search_edge(start: vec2f, along: vec2f, edge_luma: f32, tolerance: f32) -> vec2f {
    var run = 0.0;
    var stride = 1.0;
    var change = 0.0;
    for (var step = 0; step < STRIDES && abs(change) < tolerance; step++) {
        run += stride;
        stride *= STRIDE_GROWTH;
        change = luma(sample_at(start + along * run)) - edge_luma;
    }
    return vec2f(run, change);
}

// `across` is one pixel across the edge, and `sides` holds the luma on either side of the middle.
fn blend_edge(pixel: vec2f, middle: f32, sides: vec2f, across: vec2f, subpixel_blend: f32) -> vec3f {
    let is_after = abs(sides.y - middle) > abs(sides.x - middle);
    let other = select(sides.x, sides.y, is_after);
    let toward = select(-across, across, is_after);
    let along = across.yx;
    let edge_luma = (middle + other) * 0.5;
    let tolerance = abs(other - middle) * 0.25;

    let ahead = search_edge(pixel + toward * 0.5, along, edge_luma, tolerance);
    let behind = search_edge(pixel + toward * 0.5, -along, edge_luma, tolerance);
    let nearer = select(behind, ahead, ahead.x < behind.x);
    // Only the side of a step that sticks out is blended.
    let sticks_out = (nearer.y < 0.0) != (middle < edge_luma);
    let blend = select(0.0, 0.5 - nearer.x / (ahead.x + behind.x), sticks_out);
    return sample_at(pixel + toward * max(blend, subpixel_blend));
}

@fragment
fn fragment(screen: FullscreenVaryings) -> @location(0) vec4f {
    var color = textureLoad(source, vec2i(screen.pixel.xy), 0).rgb;
    let middle = luma(color);
    let row = vec2f(neighbour_luma(screen, -1, 0), neighbour_luma(screen, 1, 0));
    let column = vec2f(neighbour_luma(screen, 0, -1), neighbour_luma(screen, 0, 1));
    let brightest = max(middle, max(max(row.x, row.y), max(column.x, column.y)));
    let contrast = brightest - min(middle, min(min(row.x, row.y), min(column.x, column.y)));
    // Night vision's grain raises the threshold, so that it is not taken for edges.
    if contrast > max(MIN_CONTRAST, brightest * MIN_RELATIVE_CONTRAST) + params.grain * GRAIN_CONTRAST {
        let corners = vec4f(neighbour_luma(screen, -1, -1), neighbour_luma(screen, 1, -1), neighbour_luma(screen, -1, 1), neighbour_luma(screen, 1, 1));
        let vertical_change = abs(corners.x + corners.z - 2.0 * row.x) + abs(corners.y + corners.w - 2.0 * row.y)
            + 2.0 * abs(column.x + column.y - 2.0 * middle);
        let horizontal_change = abs(corners.x + corners.y - 2.0 * column.x) + abs(corners.z + corners.w - 2.0 * column.y)
            + 2.0 * abs(row.x + row.y - 2.0 * middle);
        let is_horizontal = vertical_change >= horizontal_change;
        // A pixel unlike all its neighbours has no edge to follow, and is simply softened.
        let isolation = saturate(abs((row.x + row.y + column.x + column.y) * 0.25 - middle) / contrast);
        let across = select(vec2f(1.0, 0.0), vec2f(0.0, 1.0), is_horizontal);
        color = blend_edge(screen.pixel.xy, middle, select(row, column, is_horizontal), across, isolation * isolation * 0.5);
    }
    return vec4f(color, 1.0);
}

// Instance 0 is the disc that holds the gun, and instance 1 is the rest of the screen.
@vertex
fn ring(@builtin(vertex_index) index: u32, @builtin(instance_index) ring: u32) -> FullscreenVaryings {
    let point = ring_vertex(index, select(vec2f(GUN_RADIUS, OFF_SCREEN_RADIUS), vec2f(0.0, GUN_RADIUS), ring == 0u)) * params.lens_radii;
    return FullscreenVaryings(vec4f(point * vec2f(2.0, -2.0), 0.0, 1.0), point + 0.5);
}

@fragment
fn copy(screen: FullscreenVaryings) -> @location(0) vec4f {
    return textureLoad(source, vec2i(screen.pixel.xy), 0);
}
