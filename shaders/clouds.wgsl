// Marches the layer of clouds at a low resolution.
//
// The four pixels of each 2 × 2 block take turns along the ray, and `smoothen` averages them. That
// gives four times the steps, with no history to ghost.
#import fullscreen
#import clouds

const STEPS = select(20, 36, FINE);
// A low ray gives up after this many metres in the layer.
const MAX_PATH = 3200.0;
// The heart of a cloud stops this much light in each metre.
const EXTINCTION = 0.04;
// At the layer's top, a cloud needs this much more of the map's thickness.
const TAPER = 0.2;
// Billows repeat after this many metres, and their creases cut this deep into the thickness.
const BILLOW_PERIOD = 800.0;
const EROSION = 0.085;

var cloud_detail: texture_2d<f32>;

fn creases(point: vec3f) -> f32 {
    let texel = fract(point) * 32.0;
    let slice = floor(texel.y);
    let tile = vec2f(slice % 8.0, floor(slice / 8.0));
    let pair = sample_whole(cloud_detail, (tile * 33.0 + texel.xz + 0.5) / vec2f(264.0, 132.0));
    return mix(pair.r, pair.g, texel.y - slice);
}

// Returns how far inside a smooth cloud a point is. `level` runs from 0 at the base to 1 at the top.
fn depth_inside(thickness: f32, level: f32) -> f32 {
    // Under a closed layer, thick places hang lower than thin ones.
    let cover = view.environment.clouds.cover;
    let base = cover * cover * (0.6 - thickness);
    let underside = 0.55 * (level - base) + 0.1 * min(thickness, 0.2);
    return min(thickness - TAPER * level * level, underside);
}

// Returns how much the billows take from a cloud's depth.
fn erosion(uv: vec2f, level: f32) -> f32 {
    let point = vec3f(uv.x * CLOUD_PERIOD, level * CLOUD_DEPTH, uv.y * CLOUD_PERIOD) / BILLOW_PERIOD;
    var cut = creases(point);
    if FINE {
        cut = 0.85 * cut + 0.4 * creases(point.zxy * 3.0) - 0.08;
    }
    return EROSION * (cut - 0.25);
}

// Returns the fraction of the light that has come through the cloud to a point.
fn self_shadow(uv: vec2f, level: f32, threshold: f32) -> f32 {
    let light = view.environment.clouds.light_direction;
    let along = light.xz / CLOUD_PERIOD;
    let up = light.y / CLOUD_DEPTH;
    let near_uv = uv + along * 55.0;
    let near_level = level + up * 55.0;
    let near = depth_inside(sample_cloud_map(near_uv).r - threshold, near_level) - erosion(near_uv, near_level);
    let far = depth_inside(sample_cloud_map(uv + along * 230.0).r - threshold, level + up * 230.0);
    let optical_depth = 48.0 * max(near + 0.006, 0.0) + 36.0 * max(far, 0.0);
    // The second term is light that was scattered on the way, which reaches deeper.
    return 0.84 * exp(-optical_depth) + 0.16 * exp(-0.2 * optical_depth);
}

@fragment
fn fragment(screen: FullscreenVaryings) -> @location(0) vec4f {
    // The rays are half a pixel off, which `smoothen` undoes.
    let clip = (screen.uv - 0.5 * fwidth(screen.uv)) * 2.0 - 1.0;
    let ray = normalize(view.forward + view.right * clip.x - view.up * clip.y);
    let clouds = view.environment.clouds;
    let threshold = cloud_threshold();
    let rise = max(ray.y, 0.0);
    let start = distance_to_layer(rise, CLOUD_BASE);
    let crossing = distance_to_layer(rise, CLOUD_BASE + CLOUD_DEPTH) - start;
    let stride = min(crossing, MAX_PATH) / f32(STEPS);
    let block = vec2u(screen.pixel.xy) & vec2u(1u);
    let turn = (f32(2u * (block.x ^ block.y) + block.y) + 0.5) / 4.0;
    let direct = clouds.light * cloud_phase(ray);

    var light = vec3f(0.0);
    var clarity = 1.0;
    let steps = select(0, STEPS, ray.y > -0.02);
    for (var index = 0; index < steps && clarity > 0.02; index++) {
        let along = (f32(index) + turn) * stride;
        let uv = cloud_uv(ray.xz * (start + along));
        let level = along / max(crossing, 1.0);
        let thickness = sample_cloud_map(uv).r;
        let smooth_depth = depth_inside(thickness - threshold, level);
        if smooth_depth > -0.3 * EROSION {
            let cut = erosion(uv, level);
            let density = saturate((smooth_depth - cut) * 60.0);
            let stopped = clarity * (1.0 - exp(-density * EXTINCTION * stride));
            let ambient = clouds.ambient * mix(underside_light(thickness - 1.2 * cut), 1.0, level);
            light += stopped * (direct * self_shadow(uv, level, threshold) + ambient);
            clarity -= stopped;
        }
    }
    // The march stops a little short of opaque.
    return vec4f(light, 1.0 - clarity) * (cloud_presence(start) / max(1.0 - clarity, 0.98));
}

var<uniform> params: vec4f;
var source: texture_2d<f32>;

// A bilinear tap on a corner averages four pixels.
@fragment
fn smoothen(screen: FullscreenVaryings) -> @location(0) vec4f {
    return sample_region(source, screen.uv + 0.5 * fwidth(screen.uv), params);
}
