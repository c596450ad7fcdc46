// Point and spot lights. `src/render/lights.rs` explains the clusters.
#import view

fn evaluate_light(light: Light, position: vec3f, normal: vec3f) -> vec3f {
    let offset = light.position - position;
    let distance_squared = dot(offset, offset);
    let to_light = offset * inverseSqrt(distance_squared + 1e-4);
    let window = saturate(1.0 - distance_squared / (light.range * light.range));
    // A long throw comes from a wide reflector, so it does not blind at arm's length.
    let falloff = window * window / (distance_squared + light.range * light.range * 0.03);
    let within = saturate((dot(-to_light, light.direction) - light.cos_half_angle) / (1.0 - light.cos_half_angle));
    let cone = select(smoothstep(0.0, 0.55, within) * (0.55 + 0.45 * within * within * within), 1.0, light.cos_half_angle <= -1.0);
    return light.color * (falloff * cone * saturate(dot(normal, to_light) * 0.75 + 0.25));
}

#if CLUSTERED_LIGHTS
const BANDS = 32u;
const SLICES_PER_OCTAVE = 3.0;

var<storage> lights: array<Light>;
// For each 32 lights, these are the masks of the columns, of the rows, and of the depth slices.
var<storage> light_masks: array<u32>;

// The W of `pixel` is one over its depth.
fn punctual_lighting(position: vec3f, normal: vec3f, pixel: vec4f) -> vec3f {
    let slice = max(-log2(pixel.w), 0.0) * SLICES_PER_OCTAVE;
    let cluster = min(vec3u(vec3f(pixel.xy * view.texel * f32(BANDS), slice)), vec3u(BANDS - 1u));
    var sum = vec3f(0.0);
    for (var word = 0u; word < view.lights.mask_words; word++) {
        let bands = view.lights.first_mask + word * 3u * BANDS + vec3u(0u, BANDS, 2u * BANDS) + cluster;
        let first = view.lights.first_light + word * 32u;
        for (var mask = light_masks[bands.x] & light_masks[bands.y] & light_masks[bands.z]; mask != 0u; mask &= mask - 1u) {
            sum += evaluate_light(lights[first + firstTrailingBit(mask)], position, normal);
        }
    }
    return sum;
}
#else
fn punctual_lighting(position: vec3f, normal: vec3f, pixel: vec4f) -> vec3f {
    if NEAREST_LIGHT {
        return evaluate_light(view.lights.nearest, position, normal);
    }
    return vec3f(0.0);
}
#endif
