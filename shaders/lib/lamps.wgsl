// Local lights. `src/render/lights.rs` explains their masks.
#import view

// At most the view's first light reaches the surface. That is the nearest, such as a muzzle flash.
override HAS_ONE_LAMP: bool = false;

fn lights_at(pixel: vec2f) -> u32 {
    let band = min(vec2u(pixel * view.texel * f32(BANDS)), vec2u(BANDS - 1u)) + vec2u(0u, BANDS);
    return view.light_bands[band.x / 4u][band.x % 4u] & view.light_bands[band.y / 4u][band.y % 4u];
}

fn lit_by(light: Light, position: vec3f, normal: vec3f) -> vec3f {
    let offset = light.position - position;
    let squared = dot(offset, offset);
    let toward = offset * inverseSqrt(squared + 1e-4);
    let window = saturate(1.0 - squared / (light.range * light.range));
    // A long throw comes from a wide reflector, so it does not blind at arm's length.
    let falloff = window * window / (squared + light.range * light.range * 0.03);
    let within = saturate((dot(-toward, light.direction) - light.cone) / (1.0 - light.cone));
    let cone = select(smoothstep(0.0, 0.55, within) * (0.55 + 0.45 * within * within * within), 1.0, light.cone <= -1.0);
    return light.color * (falloff * cone * saturate(dot(normal, toward) * 0.75 + 0.25));
}

fn lit_by_all(lights: u32, position: vec3f, normal: vec3f) -> vec3f {
    var sum = vec3f(0.0);
    for (var left = lights; left != 0u; left &= left - 1u) {
        sum += lit_by(view.lights[firstTrailingBit(left)], position, normal);
    }
    return sum;
}

fn lamplight(position: vec3f, normal: vec3f, pixel: vec2f, reaching: u32) -> vec3f {
    if HAS_ONE_LAMP {
        return select(vec3f(0.0), lit_by(view.lights[0], position, normal), reaching != 0u);
    }
    return lit_by_all(reaching & lights_at(pixel), position, normal);
}
