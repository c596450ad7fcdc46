// Light shafts. Every tier's fog glows as if the sun reached all of it. This finds how much of each ray is in
// shadow, and takes that glow back, so an open view stays the same as on any other tier.
#import fullscreen
#import atmosphere
#import shadows

const STEPS = 22;
// Shadows further than this many metres along a ray are left out.
const MAX_DISTANCE = 110.0;
// A shadow takes at most this share of the fog's light. The rest is the sky's.
const MAX_SHADE = 0.8;
// The other tiers take the sun to reach this share of the dust among trees.
const USUAL_SUNLIT_MOTES = 0.11;

#if MULTISAMPLED
var depths: texture_depth_multisampled_2d;
#else
var depths: texture_depth_2d;
#endif

// Returns the unit ray through `uv`, and in W the distance to what is seen there, up to `MAX_DISTANCE`.
fn ray_at(uv: vec2f) -> vec4f {
    let clip = uv * 2.0 - 1.0;
    let ray = view.forward + view.right * clip.x - view.up * clip.y;
    let depth = textureLoad(depths, vec2i(uv / view.texel - 0.25), 0);
    let near_plane = view.clip_from_eye[3].z;
    return vec4f(normalize(ray), min(length(ray) * near_plane / max(depth, 1e-9), MAX_DISTANCE));
}

// A receiver is linear in its position, so a ray needs only those of its two ends.
fn receiver_between(start: ShadowReceiver, end: ShadowReceiver, blend: f32) -> ShadowReceiver {
    let places = array(
        mix(start.places[0], end.places[0], blend),
        mix(start.places[1], end.places[1], blend),
        mix(start.places[2], end.places[2], blend),
        mix(start.places[3], end.places[3], blend),
        start.places[FOCUS_INDEX],
    );
    return ShadowReceiver(end.point * blend, places, start.inverse_ranges);
}

// Red is the share of the ray that the sun reaches, and green that share among the motes. Blue is the ray's length.
@fragment
fn fragment(screen: FullscreenVaryings) -> @location(0) vec4f {
    let ray = ray_at(screen.uv);
    let block = vec2u(screen.pixel.xy) & vec2u(1u);
    // Under TAA, the jitter moves the steps too.
    let turn = (f32(2u * (block.x ^ block.y) + block.y) + 0.5 + 0.5 * view.jitter.x / view.texel.x) / 4.0;
    let at_eye = shadow_receiver(vec3f(0.0), vec3f(0.0));
    let at_end = shadow_receiver(ray.xyz * ray.w, vec3f(0.0));
    // X is the lit length, and Y the whole. The steps are shortest near the eye.
    var air = vec2f(0.0, 1e-4);
    var motes = vec2f(0.0, 1e-4);
    for (var index = 0; index < STEPS; index++) {
        let fraction = (f32(index) + turn) / f32(STEPS);
        let along = ray.w * fraction * (0.12 + 0.88 * fraction);
        let lit = sun_visibility(find_cascade(receiver_between(at_eye, at_end, along / ray.w)), 1.0);
        let stretch = vec2f(lit, 1.0) * (0.12 + 1.76 * fraction);
        air += stretch;
        motes += stretch * ramp(1.5 * MOTE_RANGE, 0.5 * MOTE_RANGE, along);
    }
    return vec4f(air.x / air.y, motes.x / motes.y, ray.w, 1.0);
}

var source: texture_2d<f32>;
var<uniform> source_region: vec4f;

// Returns a texel times its weight, and the weight. It counts for less the more its ray differs in length.
fn weighted(texel: vec2i, distance: f32) -> vec3f {
    let last = vec2i(source_region.zw * vec2f(textureDimensions(source)));
    let marched = textureLoad(source, clamp(texel, vec2i(0), last), 0);
    let difference = max(abs(marched.b - distance) / distance - 0.1, 0.0);
    return vec3f(marched.rg, 1.0) / (0.04 + difference * difference);
}

@fragment
fn blend(screen: FullscreenVaryings) -> @location(0) vec4f {
    let ray = ray_at(screen.uv);
    // This is a box two texels wide that slides smoothly, so all four of the march's turns always count alike.
    let center = screen.pixel.xy * 0.5;
    var sum = vec3f(0.0);
    for (var index = 0; index < 9; index++) {
        let texel = floor(center) + vec2f(f32(index % 3), f32(index / 3)) - 1.0;
        let overlap = saturate(1.5 - abs(texel + 0.5 - center));
        sum += weighted(vec2i(texel), ray.w) * overlap.x * overlap.y;
    }
    let lit = sum.xy / sum.z;

    let light = view.environment;
    let clarity = transmittance(ray.xyz * ray.w);
    let sunlit_fog = max(airlight(fog_palette(), ray.xyz, clarity) - 0.6 * light.horizon * (1.0 - clarity), vec3f(0.0));
    let shade = sunlit_fog * (MAX_SHADE * light.clouds.shadow * (1.0 - lit.r));
    // The root keeps a thin shaft visible, and a wide clearing from turning white.
    let motes = mote_glow(ray.xyz, ray.w) * (lit.g / sqrt(USUAL_SUNLIT_MOTES * (lit.g + 0.02)) - 0.9);
    return vec4f(motes - shade, 0.0);
}
