// What is bright enough to flare in an intensifier tube, blurred into a small picture.
#import screen

const TAPS = 40;
// As a share of the view's height.
const REACH = 0.06;
const GOLDEN_ANGLE = 2.39996;
// Light, after the tube's gain, between which a source starts to flare and flares no more.
const THRESHOLD = 1.0;
const CEILING = 12.0;

@fragment
fn fragment(screen: Screen) -> @location(0) vec4f {
    let reach = REACH * vec2f(view.size.y * view.texel.x, 1.0);
    var sum = 0.0;
    for (var tap = 0; tap < TAPS; tap++) {
        // The taps crowd toward the centre, which weights it without any weights.
        let angle = f32(tap) * GOLDEN_ANGLE;
        let offset = vec2f(cos(angle), sin(angle)) * (f32(tap) + 0.5) / f32(TAPS);
        let seen = textureSampleLevel(picture, smooth_sampler, screen.uv + offset * reach, 0.0);
        sum += clamp(luminance(seen.rgb) * view.gain - THRESHOLD, 0.0, CEILING) * seen.a;
    }
    return vec4f(sum / f32(TAPS));
}
