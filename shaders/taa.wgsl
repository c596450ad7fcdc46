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
#import fullscreen
#import tone_curve
#import quadrants

// The history weighs at most as much as this many frames.
const MAX_WEIGHT = 7.0;
// The standard deviation of a sample's weight with its distance, in output pixels.
const SAMPLE_SPREAD = 0.16;
// A wider filter fills the gaps where there is no history, with this weight.
const GAP_WEIGHT = 0.02;
const SHARPNESS = 0.65;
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
// The tone curve stays under this.
const WHITE = 1.012;

struct TaaParams {
    input_size: vec2f,
    output_size: vec2f,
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

// What the 3 × 3 input pixels around an output pixel hold.
struct Neighbourhood {
    low: vec3f,
    high: vec3f,
    weighted_sum: Quadrants,
    weights: vec4f,
    // XY is the surface's motion, and Z one over its depth.
    nearest: vec3f,
    farthest: vec3f,
    is_reactive: bool,
    is_silhouette: bool,
}

// `position` is in input pixels.
fn gather(position: vec2f) -> Neighbourhood {
    const FALLOFF = 0.5 / (SAMPLE_SPREAD * SAMPLE_SPREAD);
    let upscaling = params.output_size / params.input_size;
    let last = vec2i(params.input_size) - 1;
    let middle = floor(position + params.jitter);
    let center = textureLoad(source_motion, clamp(vec2i(middle), vec2i(0), last), 0).xyz;
    var around = Neighbourhood(vec3f(1.0), vec3f(0.0), Quadrants(), vec4f(0.0), center, center, false, false);
    var closeness = 0.0;
    var best_claim = 0.0;
    for (var index = 0; index < 9; index++) {
        let step = vec2i(index % 3, index / 3) - 1;
        let pixel = clamp(vec2i(middle) + step, vec2i(0), last);
        let color = compress(textureLoad(source, pixel, 0).rgb);
        let motion = textureLoad(source_motion, pixel, 0);
        let offset = middle + vec2f(step) + 0.5 - params.jitter - position;
        let x = offset.x * upscaling.x - QUADRANT_X;
        let y = offset.y * upscaling.y - QUADRANT_Y;
        let kernel = exp(-FALLOFF * (x * x + y * y)) * (2.0 * FALLOFF / TAU) + GAP_WEIGHT * exp(-3.0 * dot(offset, offset));
        // A reactive sample stays in its own pixel, so it is kept out of the history.
        let weights = kernel * max(1.0 - motion.w * motion.w, 1e-3);
        around.low = min(around.low, color);
        around.high = max(around.high, color);
        around.weighted_sum += spread(color, weights);
        around.weights += weights;
        // A nearer surface has the better claim to the pixel, unless its sample lies much further off.
        let claim = motion.z * exp(-0.5 * dot(offset, offset));
        around.nearest = select(around.nearest, motion.xyz, claim > best_claim);
        best_claim = max(best_claim, claim);
        around.farthest = select(around.farthest, motion.xyz, motion.z < around.farthest.z);
        around.is_reactive |= motion.w > 0.0;
        closeness += motion.z / 9.0;
    }
    // One over the depth is linear across a plane, so there the centre has the mean.
    around.is_silhouette = abs(closeness - center.z) > SILHOUETTE_DEPTH * closeness;
    return around;
}

// Brings each colour to within `slack` of the box, without changing the hue of what is left outside it.
fn rectify(colors: Quadrants, low: vec3f, high: vec3f, slack: f32) -> Quadrants {
    let clamped = clamp_quadrants(colors, low, high);
    let excess = colors - clamped;
    return clamped + scale_quadrants(excess, saturate(slack / (quadrant_magnitudes(excess) + 1e-5)));
}

@fragment
fn fragment(screen: FullscreenVaryings) -> TaaOutput {
    let position = screen.pixel.xy * params.input_size / params.output_size;
    let around = gather(position);
    let contrast = max_component(around.high - around.low);
    let plain = textureLoad(source, vec2i(position), 0);
    let reactivity = textureLoad(source_motion, vec2i(position), 0).w;

    let here = load_state(screen.pixel.xy);
    let is_missed = contrast < here.contrast * MISSED_CONTRAST;
    let parallax = select((around.nearest.xy - around.farthest.xy) * params.output_size, here.parallax, is_missed);
    let previous = screen.pixel.xy + around.farthest.xy * params.output_size + parallax;
    let inside = clamp(previous, vec2f(0.0), params.output_size - 0.01);
    let there = load_state(inside);
    let departure = distance(there.parallax, parallax);
    let trust = select(0.0, 1.0 - reactivity, all(previous == inside));
    let old_weight = there.weight * trust * trust / (1.0 + departure / HALF_WEIGHT_PARALLAX);

    let forgets = around.is_reactive || there.backdrop > around.farthest.z * UNCOVERING_RATIO;
    let remembered = select(there.contrast * CONTRAST_MEMORY * trust, 0.0, forgets) * ramp(FORGETTING_PARALLAX, 0.0, departure);
    let slack = max(remembered - contrast, 0.0);
    let old = rectify(resample_quadrants(history, inside, SHARPNESS), around.low, around.high, slack);
    let blended = scale_quadrants(old * old_weight + around.weighted_sum, 1.0 / (old_weight + around.weights));
    // A reactive pixel is left as it was drawn.
    let color = mix(mean_color(blended), compress(plain.rgb), reactivity);

    let weight = (old_weight + dot(around.weights, vec4f(0.25))) * (1.0 - reactivity);
    let seen = select(0.0, contrast, around.is_silhouette && !around.is_reactive);
    let state = HistoryState(parallax, around.farthest.z, weight, max(seen, remembered));
    return TaaOutput(vec4f(expand(color), plain.a), pack_quadrants(blended), pack_state(state));
}
