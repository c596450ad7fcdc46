// Temporal anti-aliasing and upscaling.
//
// The history is a running mean of jittered samples, with a colour for each quadrant of a pixel, so that
// following the motion does not blur it. It is clamped to the colours that are around the pixel now, so
// that what has gone leaves no trail. Colours are kept much as the screen will show them, or one bright
// sample would outweigh the rest.
//
// A thing thinner than a pixel misses every sample in some frames. Each pixel therefore remembers the
// contrast of the silhouettes that it has shown, and their motion. While that memory lasts, the history
// keeps moving with them, and may stray that far outside the clamp.
#import fullscreen
#import tone_curve
#import quadrants

// The history weighs at most as much as this many frames.
const MAX_WEIGHT = 10.0;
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
// The memory is dropped as the history's motion departs from the pixel's, over this range of pixels.
const MOTION_TOLERANCE = vec2f(0.5, 1.5);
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
// XY is the motion that the history followed, Z its weight, and W the contrast that it remembers.
var history_state: texture_2d<f32>;

struct TaaOutput {
    @location(0) color: vec4f,
    @location(1) history: vec4u,
    @location(2) state: vec4f,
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
    // The motion of the nearest surface, and the highest reactivity.
    motion: vec4f,
    is_silhouette: bool,
}

// `position` is in input pixels.
fn gather(position: vec2f) -> Neighbourhood {
    const FALLOFF = 0.5 / (SAMPLE_SPREAD * SAMPLE_SPREAD);
    let upscaling = params.output_size / params.input_size;
    let last = vec2i(params.input_size) - 1;
    let nearest = floor(position + params.jitter);
    let center = textureLoad(source_motion, clamp(vec2i(nearest), vec2i(0), last), 0);
    var around = Neighbourhood(vec3f(1.0), vec3f(0.0), Quadrants(), vec4f(0.0), center, false);
    var closeness = 0.0;
    for (var index = 0; index < 9; index++) {
        let step = vec2i(index % 3, index / 3) - 1;
        let pixel = clamp(vec2i(nearest) + step, vec2i(0), last);
        let color = compress(textureLoad(source, pixel, 0).rgb);
        let motion = textureLoad(source_motion, pixel, 0);
        let offset = nearest + vec2f(step) + 0.5 - params.jitter - position;
        let x = offset.x * upscaling.x - QUADRANT_X;
        let y = offset.y * upscaling.y - QUADRANT_Y;
        let weights = exp(-FALLOFF * (x * x + y * y)) * (FALLOFF / 3.1416) + GAP_WEIGHT * exp(-3.0 * dot(offset, offset));
        around.low = min(around.low, color);
        around.high = max(around.high, color);
        around.weighted_sum += spread(color, weights);
        around.weights += weights;
        let nearer = select(around.motion.xyz, motion.xyz, abs(motion.z) > abs(around.motion.z));
        around.motion = vec4f(nearer, max(around.motion.w, motion.w));
        closeness += abs(motion.z) / 9.0;
    }
    // One over the depth is linear across a plane, so there the centre has the mean.
    around.is_silhouette = abs(closeness - abs(center.z)) > SILHOUETTE_DEPTH * closeness;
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
    let reactivity = around.motion.w;

    let here = textureLoad(history_state, vec2i(screen.pixel.xy), 0) * params.has_history;
    let motion = select(around.motion.xy, here.xy, contrast < here.w * MISSED_CONTRAST);
    let previous = screen.pixel.xy + motion * params.output_size;
    let inside = clamp(previous, vec2f(0.0), params.output_size - 0.01);
    let there = textureLoad(history_state, vec2i(inside), 0);
    let trust = select(0.0, params.has_history * (1.0 - reactivity), all(previous == inside));
    let departure = length((there.xy - motion) * params.output_size);
    let remembered = there.w * CONTRAST_MEMORY * trust * ramp(MOTION_TOLERANCE.y, MOTION_TOLERANCE.x, departure);
    let old = rectify(resample_quadrants(history, inside, SHARPNESS), around.low, around.high, max(remembered - contrast, 0.0));

    let old_weight = min(there.z, MAX_WEIGHT) * trust * trust;
    let blended = scale_quadrants(old * old_weight + around.weighted_sum, 1.0 / (old_weight + around.weights));
    // A reactive pixel is left as it was drawn.
    let plain = textureLoad(source, vec2i(position), 0);
    let colors = blended * (1.0 - reactivity) + spread(compress(plain.rgb), vec4f(reactivity));
    let weight = (old_weight + dot(around.weights, vec4f(0.25))) * (1.0 - reactivity);
    let memory = max(select(0.0, contrast, around.is_silhouette), remembered) * (1.0 - reactivity);
    return TaaOutput(vec4f(expand(mean_color(colors)), plain.a), pack_quadrants(colors), vec4f(motion, weight, memory));
}
