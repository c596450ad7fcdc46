// Flat-shaded meshes. A face has one normal, so sky light, sun light and fog are worked out at its
// corners. Each pixel adds only what changes within a face: shadows, lamps and the ground's patches.
#import geometry
#import atmosphere
#import shadows

const GROUND = 1u;
const SOFT = 2u;
const LAMP = 3u;
const UNLIT = 4u;
const CLOUD = 5u;

const LAMP_BRIGHTNESS = 9.0;
// Enough to reach full colour through the tone curve.
const UNLIT_BRIGHTNESS = 1.8;
// The side of the ground's small triangles, and the distance by which they have faded, in metres.
const PATCH_SIZE = 0.8;
const PATCHES_END = 0.035;

struct Surface {
    @builtin(position) clip: vec4f,
    @location(0) position: vec3f,
    // All that shadows leave alone: sky light, glow and fog.
    @location(1) ambient: vec3f,
    @location(2) sunlit: vec3f,
    @location(3) @interpolate(flat) normal: vec3f,
    // Then how strong the ground's patches are.
    @location(4) @interpolate(flat) albedo: vec4f,
    @location(5) @interpolate(flat) lights: u32,
}

struct Lit {
    ambient: vec3f,
    sunlit: vec3f,
}

fn daylight(albedo: vec3f, normal: vec3f, ray: vec3f, vertex: Vertex) -> Lit {
    let material = vertex.material_and_gloss.x;
    let gloss = f32(vertex.material_and_gloss.y) / 255.0;
    let exposure = vertex.color_and_exposure.a;

    let facing = dot(normal, view.key_direction);
    if material == CLOUD {
        // Light scatters right through, and shines out of the side toward the sun.
        let through = pow(saturate(dot(ray, view.sun_direction)), 3.0);
        let scattered = view.key_light * (0.6 + 0.42 * facing) + view.sun_glow * through * 0.5;
        return Lit(albedo * (view.sky_light * (0.9 + 0.2 * normal.y) + scattered), vec3f(0.0));
    }
    let diffuse = select(saturate(facing), saturate(facing * 0.62 + 0.38), material == SOFT);
    let halfway = normalize(view.key_direction - ray);
    let highlight = gloss * 0.3 * pow(saturate(dot(normal, halfway)), 28.0) * saturate(facing * 4.0);
    let sunlit = view.key_light * (albedo * diffuse * (0.4 + 0.6 * exposure) + highlight);

    let sky = mix(view.ground_light, view.sky_light, normal.y * 0.5 + 0.5);
    let grazing = 1.0 - saturate(dot(normal, -ray));
    let sheen = gloss * (0.04 + 0.16 * grazing * grazing * grazing);
    let glow = select(0.0, view.night * LAMP_BRIGHTNESS, material == LAMP);
    return Lit((albedo + sheen) * sky * exposure + albedo * glow, sunlit);
}

// Dark things hold the sun's warmth, and bodies outshine everything.
fn heat(albedo: vec3f, normal: vec3f, ray: vec3f, vertex: Vertex, warmth: f32) -> Lit {
    let burning = select(0.0, view.night, vertex.material_and_gloss.x == LAMP);
    let facing = saturate(dot(normal, -ray));
    let stored = (0.075 - 0.09 * sqrt(luminance(albedo)) + 0.03 * facing + 0.02 * normal.y) * vertex.color_and_exposure.a;
    return Lit(vec3f(max(stored, 0.012) + max(warmth, burning) * (0.5 + 1.5 * facing)), vec3f(0.0));
}

@vertex
fn vertex(vertex: Vertex, instance: Instance) -> Surface {
    let position = place(vertex, instance);
    let normal = normalize(rotate(instance.rotation, vertex.normal_and_sway.xyz));
    let albedo = pow(vertex.color_and_exposure.rgb, vec3f(2.2)) * instance.half_tint_and_heat.rgb * 2.0;
    let ray = normalize(position);
    let material = vertex.material_and_gloss.x;

    var lit = daylight(albedo, normal, ray, vertex);
    lit.ambient += view.body_light * instance.half_tint_and_heat.a * (0.45 + 0.55 * saturate(dot(normal, -ray)));
    var lights = instance.lights;
    if view.shows_heat > 0.0 {
        lit = heat(albedo, normal, ray, vertex, instance.half_tint_and_heat.a);
        lights = 0u;
    }
    let clear = transmittance(position);
    lit = Lit(mix(sky_color(ray), lit.ambient, clear), lit.sunlit * clear);
    if material == UNLIT {
        lit = Lit(albedo * UNLIT_BRIGHTNESS, vec3f(0.0));
        lights = 0u;
    }
    let patches = select(0.0, 0.2, material == GROUND);
    let clip = view.clip_from_eye * vec4f(position, 1.0);
    return Surface(clip, position, lit.ambient, lit.sunlit, normal, vec4f(albedo, patches), lights);
}

fn lamplight(position: vec3f, normal: vec3f, reaching: u32) -> vec3f {
    var sum = vec3f(0.0);
    for (var left = reaching; left != 0u; left &= left - 1u) {
        let light = view.lights[firstTrailingBit(left)];
        let offset = light.position - position;
        let squared = dot(offset, offset);
        let toward = offset * inverseSqrt(squared + 1e-4);
        let window = saturate(1.0 - squared / (light.range * light.range));
        // A long throw comes from a wide reflector, so it does not blind at arm's length.
        let falloff = window * window / (squared + light.range * light.range * 0.03);
        let within = saturate((dot(-toward, light.direction) - light.cone) / (1.0 - light.cone));
        let cone = select(smoothstep(0.0, 0.55, within) * (0.55 + 0.45 * within * within * within), 1.0, light.cone <= -1.0);
        sum += light.color * (falloff * cone * saturate(dot(normal, toward) * 0.75 + 0.25));
    }
    return sum;
}

// Small triangles of lighter and darker, which fade before they are fine enough to shimmer.
fn patchwork(position: vec3f, strength: f32) -> f32 {
    let place = (position.xz + view.eye.xz) / PATCH_SIZE;
    let skewed = vec2f(dot(place, vec2f(0.93, 0.37)), dot(place, vec2f(-0.15, 0.99)));
    let half = i32(fract(skewed.x) > fract(skewed.y));
    let fade = saturate(1.0 - length(position) * view.pixel / (PATCHES_END * 2.0));
    return 1.0 + (hash(vec3i(vec2i(floor(skewed)), half)) - 0.5) * strength * fade;
}

@fragment
fn fragment(surface: Surface) -> @location(0) vec4f {
    var color = surface.ambient + surface.sunlit * key_visibility(surface.position, surface.normal);
    color += surface.albedo.rgb * lamplight(surface.position, surface.normal, surface.lights);
    return vec4f(color * patchwork(surface.position, surface.albedo.a), 1.0);
}
