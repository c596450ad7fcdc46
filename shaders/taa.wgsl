// Temporal anti-aliasing and upscaling.
//
// The history is a running mean of jittered samples, with a colour for each quadrant of a pixel, so that
// following the motion does not blur it. It is clamped to the colours that are around the pixel now, so
// that what has gone leaves no trail. Colours are kept much as the screen will show them, or one bright
// sample would outweigh the rest.
//
// A thing thinner than a pixel misses every sample in some frames. Each pixel therefore remembers the
// contrast of the silhouettes that it has shown, and their parallax: how they move over what is behind
// them. While that memory lasts, the history keeps moving with them, and may stray that far outside the
// clamp. Unlike motion, parallax does not change when the mouse jerks.
//
// Most pixels have no edge near them and remember none. The clamp would leave nothing of their history,
// so they skip it.
#import fullscreen
#import tone_curve
#import footprint
#import quadrants

// The history weighs at most as much as this many frames.
const MAX_WEIGHT = 7.0;
// The standard deviation of a sample's weight with its distance, in output pixels.
const SAMPLE_SPREAD = 0.16;
// A wider filter fills the gaps where there is no history, with this weight.
const GAP_WEIGHT = 0.02;
const SHARPNESS = 0.85;
// The remembered contrast fades by this factor in each frame.
const CONTRAST_MEMORY = 0.9;
// A thin thing counts as missed while the contrast is under this fraction of that remembered.
const MISSED_CONTRAST = 0.5;
// Depths that depart from a plane by this fraction make a silhouette.
const SILHOUETTE_DEPTH = 0.004;
// A history that had another parallax showed another surface. Its weight is halved at this difference,
// in pixels, and its memory is gone at the next.
const HALF_WEIGHT_PARALLAX = 0.125;
const FORGETTING_PARALLAX = 1.0;
// A backdrop that was this many times nearer has moved aside, and what it showed is forgotten.
const UNCOVERING_RATIO = 1.1;
// Light that varies by less than this fraction shows no edge, at any exposure.
const FLAT_CONTRAST = 0.06;
// A remembered contrast under this counts as none. In eight bits it never fades quite to 0.
const FORGOTTEN_CONTRAST = 0.03;
// The tone curve stays under this.
const WHITE = 1.012;

struct TaaParams {
    input_size: vec2f,
    output_size: vec2f,
    // Along each side, one input pixel becomes this many.
    upscaling: vec2f,
    // The input is shifted by this many of its own pixels.
    jitter: vec2f,
    has_history: f32,
}

var<uniform> params: TaaParams;
var source: texture_2d<f32>;
// `lib/motion.wgsl` says what this holds.
var source_motion: texture_2d<f32>;
var history: texture_2d<u32>;
var history_state: texture_2d<u32>;

struct HistoryState {
    // This is in pixels.
    parallax: vec2f,
    // One over the depth of the farthest surface.
    backdrop: f32,
    weight: f32,
    contrast: f32,
}

// The backdrop keeps the upper half of its bits.
const BACKDROP_BITS = 0xffff0000u;
const MAX_PARALLAX = 256.0;

fn pack_state(state: HistoryState) -> vec2u {
    let bytes = pack4x8unorm(vec4f(state.weight / MAX_WEIGHT, state.contrast, 0.0, 0.0));
    return vec2u(pack2x16snorm(state.parallax / MAX_PARALLAX), (bitcast<u32>(state.backdrop) & BACKDROP_BITS) | bytes);
}

fn load_state(pixel: vec2f) -> HistoryState {
    let bits = textureLoad(history_state, vec2i(pixel), 0).xy * u32(params.has_history);
    let bytes = unpack4x8unorm(bits.y);
    return HistoryState(unpack2x16snorm(bits.x) * MAX_PARALLAX, bitcast<f32>(bits.y & BACKDROP_BITS), bytes.x * MAX_WEIGHT, bytes.y);
}

struct TaaOutput {
    @location(0) color: vec4f,
    @location(1) history: vec4u,
    @location(2) state: vec2u,
}

fn compress(light: vec3f) -> vec3f {
    return sqrt(saturate(filmic(light) / WHITE));
}

fn expand(color: vec3f) -> vec3f {
    return inverse_filmic(min(color * color, vec3f(1.0)) * WHITE);
}

// The surfaces in a footprint. XY is a surface's motion, and Z one over its depth.
struct Surfaces {
    nearest: vec3f,
    farthest: vec3f,
    is_reactive: bool,
    is_silhouette: bool,
}

// Returns the one of three with the greatest W.
fn strongest(a: vec4f, b: vec4f, c: vec4f) -> vec4f {
    let first = select(a, b, b.w >= a.w);
    return select(first, c, c.w > first.w);
}

// W is the surface's claim to the pixel. A nearer one has the better claim, unless its sample lies much further off.
fn nearest_in_row(row: Row, proximity: vec3f) -> vec4f {
    return strongest(vec4f(row[0].xyz, row[0].z * proximity[0]), vec4f(row[1].xyz, row[1].z * proximity[1]), vec4f(row[2].xyz, row[2].z * proximity[2]));
}

fn farthest_in_row(row: Row) -> vec4f {
    return strongest(vec4f(row[0].xyz, -row[0].z), vec4f(row[1].xyz, -row[1].z), vec4f(row[2].xyz, -row[2].z));
}

fn find_surfaces(motions: Texels, footprint: Footprint) -> Surfaces {
    let across = exp(-0.5 * footprint.offset_x * footprint.offset_x);
    let down = exp(-0.5 * footprint.offset_y * footprint.offset_y);
    let nearest = strongest(nearest_in_row(motions[0], across * down[0]), nearest_in_row(motions[1], across * down[1]), nearest_in_row(motions[2], across * down[2]));
    let farthest = strongest(farthest_in_row(motions[0]), farthest_in_row(motions[1]), farthest_in_row(motions[2]));
    let mean = (motions[0] + motions[1] + motions[2]) * vec3f(1.0 / 9.0);
    // One over the depth is linear across a plane, so there the centre has the mean.
    let is_silhouette = abs(mean.z - motions[1][1].z) > SILHOUETTE_DEPTH * mean.z;
    return Surfaces(nearest.xyz, farthest.xyz, mean.w > 0.0, is_silhouette);
}

// This frame's samples, as each quadrant of the pixel weighs them.
struct WeightedSamples {
    sum: Quadrants,
    weights: vec4f,
}

fn add_sample(samples: WeightedSamples, light: vec4f, motion: vec4f, kernel: vec4f) -> WeightedSamples {
    // A reactive sample stays in its own pixel, so it is kept out of the history.
    let weights = kernel * max(1.0 - motion.w * motion.w, 1e-3);
    return WeightedSamples(samples.sum + spread(compress(light.rgb), weights), samples.weights + weights);
}

// Only the nearest four samples have any weight.
fn weigh_samples(lights: Texels, motions: Texels, footprint: Footprint) -> WeightedSamples {
    const FALLOFF = 0.5 / (SAMPLE_SPREAD * SAMPLE_SPREAD);
    // Each vector holds the nearest sample for the pixel's two halves, and then the next.
    let x = footprint.offset_x.yyzz * params.upscaling.x - HALF_CENTERS.xyxy;
    let y = footprint.offset_y.yyzz * params.upscaling.y - HALF_CENTERS.xyxy;
    let across = exp(-FALLOFF * x * x) * (2.0 * FALLOFF / TAU);
    let down = exp(-FALLOFF * y * y);
    let squared_x = footprint.offset_x * footprint.offset_x;
    let squared_y = footprint.offset_y * footprint.offset_y;
    let gap = GAP_WEIGHT * exp(-3.0 * (squared_x.yzyz + squared_y.yyzz));
    var samples = add_sample(WeightedSamples(), lights[1][1], motions[1][1], across.xyxy * down.xxyy + gap[0]);
    samples = add_sample(samples, lights[1][2], motions[1][2], across.zwzw * down.xxyy + gap[1]);
    samples = add_sample(samples, lights[2][1], motions[2][1], across.xyxy * down.zzww + gap[2]);
    return add_sample(samples, lights[2][2], motions[2][2], across.zwzw * down.zzww + gap[3]);
}

// Brings each colour to within `slack` of the box, without changing the hue of what is left outside it.
fn rectify(colors: Quadrants, low: vec3f, high: vec3f, slack: f32) -> Quadrants {
    let clamped = clamp_quadrants(colors, low, high);
    let excess = colors - clamped;
    return clamped + scale_quadrants(excess, saturate(slack / (quadrant_magnitudes(excess) + 1e-5)));
}

fn keep_inside(pixel: vec2f) -> vec2f {
    return clamp(pixel, vec2f(0.0), params.output_size - 0.01);
}

fn accumulate(pixel: vec2f, footprint: Footprint, lights: Texels, here: HistoryState) -> TaaOutput {
    let motions = load_texels(source_motion, footprint);
    let around = find_surfaces(motions, footprint);
    let samples = weigh_samples(lights, motions, footprint);
    let low = compress(texels_min(lights).rgb);
    let high = compress(texels_max(lights).rgb);
    let contrast = max_component(high - low);
    var plain = lights[1][1];
    var reactivity = 0.0;
    if around.is_reactive {
        let unjittered = vec2i(pixel / params.upscaling);
        plain = textureLoad(source, unjittered, 0);
        reactivity = textureLoad(source_motion, unjittered, 0).w;
    }

    let is_missed = contrast < here.contrast * MISSED_CONTRAST;
    let parallax = select((around.nearest.xy - around.farthest.xy) * params.output_size, here.parallax, is_missed);
    let previous = pixel + around.farthest.xy * params.output_size + parallax;
    let inside = keep_inside(previous);
    let there = load_state(inside);
    let departure = distance(there.parallax, parallax);
    let trust = select(0.0, 1.0 - reactivity, all(previous == inside));
    let old_weight = there.weight * trust * trust / (1.0 + departure / HALF_WEIGHT_PARALLAX);

    let forgets = around.is_reactive || there.backdrop > around.farthest.z * UNCOVERING_RATIO;
    let remembered = select(there.contrast * CONTRAST_MEMORY * trust, 0.0, forgets) * ramp(FORGETTING_PARALLAX, 0.0, departure);
    let slack = max(remembered - contrast, 0.0);
    let old = rectify(resample_quadrants(history, inside, params.output_size, SHARPNESS), low, high, slack);
    let blended = scale_quadrants(old * old_weight + samples.sum, 1.0 / (old_weight + samples.weights));
    var color = mean_color(blended);
    if around.is_reactive {
        // A reactive pixel is left as it was drawn.
        color = mix(color, compress(plain.rgb), reactivity);
    }

    let weight = (old_weight + dot(samples.weights, vec4f(0.25))) * (1.0 - reactivity);
    let seen = select(0.0, contrast, around.is_silhouette && !around.is_reactive);
    let state = HistoryState(parallax, around.farthest.z, weight, max(seen, remembered));
    return TaaOutput(vec4f(expand(color), plain.a), pack_quadrants(blended), pack_state(state));
}

@fragment
fn fragment(screen: FullscreenVaryings) -> TaaOutput {
    let pixel = screen.pixel.xy;
    let footprint = footprint_at(pixel / params.upscaling + params.jitter, params.input_size);
    let lights = load_texels(source, footprint);
    let motion = textureLoad(source_motion, vec2i(footprint.x[1], footprint.y[1]), 0);
    let here = load_state(pixel);
    let there = load_state(keep_inside(pixel + motion.xy * params.output_size));
    let is_flat = all(texels_max(lights).rgb <= texels_min(lights).rgb * (1.0 + FLAT_CONTRAST));
    if is_flat && max(here.contrast, there.contrast) < FORGOTTEN_CONTRAST {
        let light = lights[1][1];
        let state = HistoryState(vec2f(0.0), motion.z, (there.weight + 1.0) * (1.0 - motion.w), 0.0);
        return TaaOutput(light, pack_quadrants(spread(compress(light.rgb), vec4f(1.0))), pack_state(state));
    }
    return accumulate(pixel, footprint, lights, here);
}
