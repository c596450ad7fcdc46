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

struct LightBlock {
    lights: array<Light, 32>,
    // The masks of the columns, of the rows, and of the depth slices are kept in fours.
    masks: array<vec4u, 24>,
}

var<uniform> clusters: array<LightBlock, 8>;

fn band_mask(block: u32, band: u32) -> u32 {
    return clusters[block].masks[band / 4u][band % 4u];
}

// The W of `pixel` is one over its depth.
fn punctual_lighting(position: vec3f, normal: vec3f, pixel: vec4f) -> vec3f {
    let slice = max(-log2(pixel.w), 0.0) * SLICES_PER_OCTAVE;
    let cluster = min(vec3u(vec3f(pixel.xy * view.texel * f32(BANDS), slice)), vec3u(BANDS - 1u));
    var sum = vec3f(0.0);
    for (var block = 0u; block < view.lights.block_count; block++) {
        let reaching = band_mask(block, cluster.x) & band_mask(block, BANDS + cluster.y) & band_mask(block, 2u * BANDS + cluster.z);
        for (var mask = reaching; mask != 0u; mask &= mask - 1u) {
            sum += evaluate_light(clusters[block].lights[firstTrailingBit(mask)], position, normal);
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
