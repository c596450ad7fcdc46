// Draws the noise that clouds are made of. All of it tiles.
#import fullscreen

// The volume has this many texels along each side. Its slices have a border, and lie eight to a row.
const DETAIL_SIZE = 32;

fn random_point(cell: vec3i, period: i32) -> vec3f {
    let random = hash((cell + period) % period + period);
    return fract(random * vec3f(1.0, 251.0, 65521.0));
}

// Value noise, with `period` cells to a side.
fn smooth_noise(uv: vec2f, period: i32) -> f32 {
    let cell = vec3i(vec2i(floor(uv * f32(period))), 0);
    let within = smoothstep(vec2f(0.0), vec2f(1.0), fract(uv * f32(period)));
    let low = mix(random_point(cell, period).x, random_point(cell + vec3i(1, 0, 0), period).x, within.x);
    let high = mix(random_point(cell + vec3i(0, 1, 0), period).x, random_point(cell + vec3i(1, 1, 0), period).x, within.x);
    return mix(low, high, within.y);
}

// Returns 1 at the nearest of some scattered points, and less in a dome around it. YZ is the slope.
fn domes(uv: vec2f, period: i32) -> vec3f {
    let point = uv * f32(period);
    var nearest = vec2f(2.0);
    for (var index = 0; index < 9; index++) {
        let cell = vec2i(floor(point)) + vec2i(index % 3, index / 3) - 1;
        let offset = vec2f(cell) + random_point(vec3i(cell, 1), period).xy - point;
        nearest = select(nearest, offset, dot(offset, offset) < dot(nearest, nearest));
    }
    return vec3f(1.0 - 1.5 * dot(nearest, nearest), nearest);
}

// Red is the clouds' thickness. Green and blue are the slope of that, along X and Z, about a half.
@fragment
fn map(screen: FullscreenVaryings) -> @location(0) vec4f {
    let uv = screen.uv;
    let banks = 0.6 * smooth_noise(uv, 5) + 0.4 * smooth_noise(uv, 11);
    let heaps = domes(uv, 10);
    let puffs = domes(uv, 27);
    let tufts = domes(uv, 67);
    let wisps = smooth_noise(uv, 160);
    let thickness = 0.36 * banks + 0.24 * heaps.x + 0.12 * puffs.x + 0.05 * tufts.x + 0.03 * wisps - 0.02;
    let slope = 0.4 * heaps.yz + 0.25 * puffs.yz + 0.12 * tufts.yz;
    return vec4f(thickness, slope + 0.5, 1.0);
}

fn balls(point: vec3f, period: i32) -> f32 {
    let scaled = point * f32(period);
    var nearest = 1.0;
    for (var index = 0; index < 27; index++) {
        let cell = vec3i(floor(scaled)) + vec3i(index % 3, index / 3 % 3, index / 9) - 1;
        let offset = vec3f(cell) + random_point(cell, period) - scaled;
        nearest = min(nearest, dot(offset, offset));
    }
    return nearest;
}

// Returns 0 in the middle of a billow, and nearly 1 in the creases between them.
fn creases(texel: vec3i) -> f32 {
    let point = vec3f(texel % DETAIL_SIZE) / f32(DETAIL_SIZE);
    return balls(point, 4) + 0.45 * balls(point, 9);
}

// Red is one slice and green the next, so one tap can filter all three axes.
@fragment
fn detail(screen: FullscreenVaryings) -> @location(0) vec4f {
    let tile = vec2i(screen.pixel.xy) / (DETAIL_SIZE + 1);
    let texel = vec3i(vec2i(screen.pixel.xy) % (DETAIL_SIZE + 1), tile.x + 8 * tile.y);
    return vec4f(creases(texel), creases(texel + vec3i(0, 0, 1)), 0.0, 1.0);
}
