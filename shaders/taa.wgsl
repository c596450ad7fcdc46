// Temporal anti-aliasing and upscaling.
//
// The history is a running mean of jittered samples. It follows the nearest surface's motion, and is
// clamped to the colours that are around the pixel now, so that what has gone leaves no trail. Colours
// are compared and blended after a reversible tone curve, or one bright sample would outweigh the rest.
#import fullscreen
#import tone_curve

// The history weighs at most as much as this many samples: when still, and when moving fast.
const MAX_WEIGHT = vec2f(7.0, 2.5);
// A sample's weight falls off by this with the square of its distance, in output pixels.
const SAMPLE_FALLOFF = 7.0;
const SHARPNESS = 0.7;
const MOTION_MEMORY = 0.5;
// A thin thing misses every sample in some frames. The contrast that it showed therefore widens the
// clamp in later ones, and fades by this factor in each.
const CONTRAST_MEMORY = 0.8;
const CONTRAST_SLACK = 0.5;
// A surface nearer than a metre is in the player's hands, and counts as moving.
const HELD_CLOSENESS = 1.0;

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
var history: texture_2d<f32>;
// X is the history's weight, Y is 1 where it shows something that moves, and Z is its recent contrast.
var history_state: texture_2d<f32>;

struct TaaOutput {
    @location(0) color: vec4f,
    @location(1) state: vec4f,
}

fn compress(color: vec3f) -> vec3f {
    return filmic(color);
}

fn expand(color: vec3f) -> vec3f {
    return inverse_filmic(min(color, vec3f(1.008)));
}

// What the 3 × 3 input pixels around an output pixel hold.
struct Neighbourhood {
    low: vec3f,
    high: vec3f,
    // XYZ is the weighted sum of the colours, and W that of the weights.
    sum: vec4f,
    // The motion of the nearest surface, and the highest reactivity.
    motion: vec4f,
    has_mover: bool,
}

// `offset` leads from the output pixel's centre to the sample, in output pixels.
fn add_sample(around: Neighbourhood, pixel: vec2i, offset: vec2f) -> Neighbourhood {
    let clamped = clamp(pixel, vec2i(0), vec2i(params.input_size) - 1);
    let color = compress(textureLoad(source, clamped, 0).rgb);
    let motion = textureLoad(source_motion, clamped, 0);
    let nearest = select(around.motion.xyz, motion.xyz, abs(motion.z) > abs(around.motion.z));
    return Neighbourhood(
        min(around.low, color),
        max(around.high, color),
        around.sum + vec4f(color, 1.0) * (exp2(-SAMPLE_FALLOFF * 1.4427 * dot(offset, offset)) + 1e-6),
        vec4f(nearest, max(around.motion.w, motion.w)),
        around.has_mover || motion.z < 0.0 || motion.z > HELD_CLOSENESS,
    );
}

// Samples the history with a Catmull-Rom filter, in five bilinear taps. A bilinear one alone would blur
// it a little more in every frame.
fn sample_history(uv: vec2f) -> vec3f {
    let position = uv * params.output_size - 0.5;
    let t = fract(position);
    let first = -SHARPNESS * t * (1.0 - t) * (1.0 - t);
    let last = -SHARPNESS * t * t * (1.0 - t);
    let third = t * t * (3.0 - 2.0 * t) - first;
    let middle = 1.0 - first - last;
    let texel = 1.0 / params.output_size;
    let base = (floor(position) + 0.5) * texel;
    let center = base + third / middle * texel;
    let weights = vec4f(first.x * middle.y, last.x * middle.y, middle.x * first.y, middle.x * last.y);
    var sum = compress(sample_whole(history, center).rgb) * (middle.x * middle.y);
    sum += compress(sample_whole(history, vec2f(base.x - texel.x, center.y)).rgb) * weights.x;
    sum += compress(sample_whole(history, vec2f(base.x + 2.0 * texel.x, center.y)).rgb) * weights.y;
    sum += compress(sample_whole(history, vec2f(center.x, base.y - texel.y)).rgb) * weights.z;
    sum += compress(sample_whole(history, vec2f(center.x, base.y + 2.0 * texel.y)).rgb) * weights.w;
    return max(sum / (middle.x * middle.y + dot(weights, vec4f(1.0))), vec3f(0.0));
}

@fragment
fn fragment(screen: FullscreenVaryings) -> TaaOutput {
    let upscaling = params.output_size / params.input_size;
    let position = screen.pixel.xy / upscaling;
    let nearest = floor(position + params.jitter);
    let offset = (nearest + 0.5 - params.jitter - position) * upscaling;
    var around = Neighbourhood(vec3f(1.0), vec3f(0.0), vec4f(0.0), vec4f(0.0, 0.0, 0.0, 0.0), false);
    let pixel = vec2i(nearest);
    around = add_sample(around, pixel, offset);
    around.motion = vec4f(textureLoad(source_motion, clamp(pixel, vec2i(0), vec2i(params.input_size) - 1), 0));
    for (var index = 0; index < 9; index++) {
        let step = vec2i(index % 3, index / 3) - 1;
        if index != 4 {
            around = add_sample(around, pixel + step, offset + vec2f(step) * upscaling);
        }
    }

    let here = textureLoad(history_state, vec2i(screen.pixel.xy), 0);
    let contrast = max_component(around.high - around.low);
    let is_missed = here.w * MOTION_MEMORY > contrast && here.z > 0.0;
    let motion = select(around.motion.xy, here.xy, is_missed);
    let previous_uv = screen.uv + motion;
    let there = textureLoad(history_state, vec2i(saturate(previous_uv) * (params.output_size - 0.01)), 0);
    let state = vec3f(abs(there.z), f32(there.z < 0.0), there.w);
    let speed = 4.0 * length(motion * params.output_size);
    let is_known = params.has_history > 0.0 && all(previous_uv == saturate(previous_uv));
    // Where something that moved has gone, the history shows it and not what it has uncovered.
    let is_uncovered = state.y > 0.25 && !around.has_mover;
    let trust = select(0.0, 1.0 - around.motion.w, is_known && !is_uncovered);
    let old_weight = min(state.x, mix(MAX_WEIGHT.x, MAX_WEIGHT.y, saturate(speed))) * trust * trust;

    let remembered = state.z * CONTRAST_MEMORY * trust;
    let slack = select(max(remembered - contrast, 0.0) * CONTRAST_SLACK, 0.0, around.has_mover);
    let old = clamp(sample_history(previous_uv), around.low - slack, around.high + slack);

    // A reactive pixel is left as it was drawn.
    let plain = textureLoad(source, vec2i(position), 0);
    let fresh = mix(around.sum.rgb / around.sum.w, compress(plain.rgb), around.motion.w);
    let fresh_weight = max(around.sum.w, 1e-3);
    let color = mix(fresh, old, old_weight / (old_weight + fresh_weight));
    let weight = (old_weight + fresh_weight) * (1.0 - around.motion.w);
    return TaaOutput(vec4f(expand(color), plain.a), vec4f(motion, select(1.0, -1.0, around.has_mover) * max(weight, 1e-3), max(contrast, remembered)));
}
