// Point and spot lights. `src/render/lights.rs` explains the light masks.
#import view

// At most the view's first light reaches the surface. That is the nearest, such as a muzzle flash.
override HAS_ONE_LIGHT: bool = false;

fn light_mask_at(pixel: vec2f) -> u32 {
    let band = min(vec2u(pixel * view.texel * f32(LIGHT_BANDS)), vec2u(LIGHT_BANDS - 1u)) + vec2u(0u, LIGHT_BANDS);
    return view.light_bands[band.x / 4u][band.x % 4u] & view.light_bands[band.y / 4u][band.y % 4u];
}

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

fn evaluate_lights(light_mask: u32, position: vec3f, normal: vec3f) -> vec3f {
    var sum = vec3f(0.0);
    for (var remaining = light_mask; remaining != 0u; remaining &= remaining - 1u) {
        sum += evaluate_light(view.lights[firstTrailingBit(remaining)], position, normal);
    }
    return sum;
}

fn punctual_lighting(position: vec3f, normal: vec3f, pixel: vec2f, light_mask: u32) -> vec3f {
    if HAS_ONE_LIGHT {
        return select(vec3f(0.0), evaluate_light(view.lights[0], position, normal), light_mask != 0u);
    }
    return evaluate_lights(light_mask & light_mask_at(pixel), position, normal);
}
