// Light shafts. Every tier's fog glows as if the sun reached all of it. This finds how much of each ray is in
// shadow, and takes that glow back, so an open view stays the same as on any other tier.
#import fullscreen
#import atmosphere
#import shadows

const STEPS = 14;
// Shadows further than this many metres along a ray are left out.
const MAX_DISTANCE = 110.0;
// A shadow takes at most this share of the fog's light. The rest is the sky's.
const MAX_SHADE = 0.8;
// Among trees, dust scatters this much sunlight in each metre, toward the sun.
const MOTE_DENSITY = 0.0042;

#if MULTISAMPLED
var depths: texture_depth_multisampled_2d;
#else
var depths: texture_depth_2d;
#endif

// Returns the point that is seen at `uv`, or the one at `MAX_DISTANCE` if that is nearer.
fn marched_end(uv: vec2f) -> vec3f {
    let clip = uv * 2.0 - 1.0;
    let ray = view.forward + view.right * clip.x - view.up * clip.y;
    let depth = textureLoad(depths, vec2i(uv / view.texel - 0.25), 0);
    let near_plane = view.clip_from_eye[3].z;
    return ray * min(near_plane / max(depth, 1e-7), MAX_DISTANCE / length(ray));
}

// Red is the share of the ray that the sun reaches, with most weight on its near part. Green is its length.
@fragment
fn fragment(screen: FullscreenVaryings) -> @location(0) vec4f {
    let end = marched_end(screen.uv);
    let block = vec2u(screen.pixel.xy) & vec2u(1u);
    let turn = (f32(2u * (block.x ^ block.y) + block.y) + 0.5) / 4.0;
    var lit = 0.0;
    for (var index = 0; index < STEPS; index++) {
        let along = (f32(index) + turn) / f32(STEPS);
        let lookup = find_cascade(shadow_receiver(end * along * (0.35 + 0.65 * along), vec3f(0.0)));
        lit += sun_visibility(lookup, 1.0);
    }
    return vec4f(lit / f32(STEPS), length(end), 0.0, 1.0);
}

var source: texture_2d<f32>;
var<uniform> source_region: vec4f;

// Returns a weighted share, and its weight. A texel counts for less the more its ray differs in length.
fn weighted_share(texel: vec2i, distance: f32) -> vec2f {
    let last = vec2i(source_region.zw * vec2f(textureDimensions(source)));
    let marched = textureLoad(source, clamp(texel, vec2i(0), last), 0);
    let difference = abs(marched.g - distance) / distance;
    return vec2f(marched.r, 1.0) / (0.01 + difference * difference);
}

@fragment
fn blend(screen: FullscreenVaryings) -> @location(0) vec4f {
    let end = marched_end(screen.uv);
    let distance = length(end);
    let ray = end / distance;
    // Any 2 × 2 block of the march holds all four of its turns.
    let first = vec2i(floor(screen.pixel.xy * 0.5 - 0.5));
    let upper = weighted_share(first, distance) + weighted_share(first + vec2i(1, 0), distance);
    let sum = upper + weighted_share(first + vec2i(0, 1), distance) + weighted_share(first + vec2i(1, 1), distance);
    let lit = sum.x / sum.y;

    let light = view.environment;
    let clarity = transmittance(end);
    let sunlit_fog = max(airlight(ray, clarity) - 0.6 * light.horizon * (1.0 - clarity), vec3f(0.0));
    let motes = light.key_light * (light.motes * MOTE_DENSITY * min(distance, 45.0) * glow_lobe(ray) * light.clouds.shadow);
    let change = motes * lit - sunlit_fog * (MAX_SHADE * light.clouds.shadow * (1.0 - lit));
    return vec4f(change * (1.0 - light.shows_heat), 0.0);
}
