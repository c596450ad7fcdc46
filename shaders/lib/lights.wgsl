// Point and spot lights, with their shadows. `src/render/lights.rs` explains the clusters, and
// `src/render/lamp_shadows/atlas.rs` the maps.
#import view
#import sampling

const LAMP_NEAR_PLANE = 0.04;
// Each face of a map has a border of this many texels, and starts at a multiple of the second.
const FACE_BORDER = 1.5;
const ATLAS_UNIT = 64.0;
// A light's `map` has this bit if it is infrared.
const INFRARED = 1u << 24u;
// A point is tested this many texels off its surface, which prevents shadow acne.
const LAMP_NORMAL_OFFSET = 1.9;
// A wet highlight has fallen to a half where the half vector's cosine is one over this below 1.
const WET_SHARPNESS = 170.0;

var lamp_shadows: texture_depth_2d;
var nearest_shadow_sampler: sampler_comparison;

struct LampLight {
    diffuse: vec3f,
    // This is for a surface that is as glossy as water.
    specular: vec3f,
}

// `offset` leads from the light to the point.
fn lamp_visibility(map: u32, offset: vec3f, normal: vec3f) -> f32 {
    let place = vec3f(vec3i((vec3u(map) >> vec3u(0u, 8u, 16u)) & vec3u(255u))) * ATLAS_UNIT;
    let lifted = offset + normal * (max_component(abs(offset)) * (2.0 * LAMP_NORMAL_OFFSET) / place.z);
    let size = abs(lifted);
    var face = vec4f(lifted.zxy, 2.0);
    face = select(face, vec4f(lifted.yzx, 1.0), size.y > size.z);
    face = select(face, vec4f(lifted, 0.0), size.x > max(size.y, size.z));
    let inverse_depth = 1.0 / abs(face.x);
    let is_negative = face.x < 0.0;
    let across = vec2f(select(-face.y, face.y, is_negative), -face.z) * inverse_depth;
    let texel = place.xy + vec2f(face.w + 0.5, select(0.5, 1.5, is_negative)) * place.z + across * (0.5 * place.z - FACE_BORDER);
    let uv = texel * view.lights.atlas_texel;
#if FILTERED_LAMPS
    return textureSampleCompareLevel(lamp_shadows, shadow_sampler, uv, LAMP_NEAR_PLANE * inverse_depth);
#else
    return textureSampleCompareLevel(lamp_shadows, nearest_shadow_sampler, uv, LAMP_NEAR_PLANE * inverse_depth);
#endif
}

fn evaluate_light(light: Light, position: vec3f, normal: vec3f) -> LampLight {
    let offset = position - light.position;
    let distance_squared = dot(offset, offset);
    let from_light = offset * inverseSqrt(distance_squared + 1e-4);
    let reach = distance_squared * light.inverse_range_squared;
    let window = saturate(1.0 - reach);
    // A long throw comes from a wide reflector, so it does not blind at arm's length.
    let falloff = window * window / (reach + 0.03);
    let within = saturate(dot(from_light, light.cone_axis) + light.cone_offset);
    let cone = ramp(0.0, 0.55, within) * (0.55 + 0.45 * within * within * within);
    let ray = normalize(position);
    let is_seen = light.map < INFRARED || is_in_tube(ray);
    let arriving = light.color * (falloff * cone * f32(is_seen) * lamp_visibility(light.map, offset, normal));
    let off_mirror = 1.0 + dot(normal, normalize(from_light + ray));
    let lobe = 1.0 / (1.0 + WET_SHARPNESS * off_mirror);
    return LampLight(arriving * saturate(0.25 - 0.75 * dot(normal, from_light)), arriving * lobe * lobe);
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
fn punctual_lighting(position: vec3f, normal: vec3f, pixel: vec4f) -> LampLight {
    let slice = max(-log2(pixel.w), 0.0) * SLICES_PER_OCTAVE;
    let cluster = min(vec3u(vec3f(pixel.xy * view.texel * f32(BANDS), slice)), vec3u(BANDS - 1u));
    var sum = LampLight();
    // Both loops test at their ends. A software adapter runs the rest of a body even after its last lane has left.
    var block = 0u;
    loop {
        var mask = band_mask(block, cluster.x) & band_mask(block, BANDS + cluster.y) & band_mask(block, 2u * BANDS + cluster.z);
        if mask != 0u {
            loop {
                let light = evaluate_light(clusters[block].lights[firstTrailingBit(mask)], position, normal);
                sum = LampLight(sum.diffuse + light.diffuse, sum.specular + light.specular);
                mask &= mask - 1u;
                if mask == 0u {
                    break;
                }
            }
        }
        block++;
        if block >= view.lights.block_count {
            break;
        }
    }
    return sum;
}
#else
fn punctual_lighting(position: vec3f, normal: vec3f, pixel: vec4f) -> LampLight {
    if NEAREST_LIGHT {
        return evaluate_light(view.lights.nearest, position, normal);
    }
    return LampLight();
}
#endif
