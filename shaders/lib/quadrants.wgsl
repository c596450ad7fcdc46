// The colours of a pixel's four quadrants, as temporal anti-aliasing keeps them.
//
// A vector of four runs top left, top right, bottom left, bottom right. The matrix has a column for
// each of red, green and blue, from 0 to 1.

alias Quadrants = mat3x4f;

// The centres of a pixel's two halves lie this far from its own.
const HALF_CENTERS = vec2f(-0.25, 0.25);

// A packed colour has 11 bits of red, 11 of green and 10 of blue.
fn pack_quadrants(colors: Quadrants) -> vec4u {
    let red = vec4u(saturate(colors[0]) * 2047.0 + 0.5);
    let green = vec4u(saturate(colors[1]) * 2047.0 + 0.5);
    let blue = vec4u(saturate(colors[2]) * 1023.0 + 0.5);
    return red | green << vec4u(11u) | blue << vec4u(22u);
}

// Each channel comes back as 1 + its value / 2048, or / 1024 for blue. A GPU places bits in a
// float's mantissa faster than it converts an integer.
fn unpack_mantissas(bits: vec4u) -> Quadrants {
    const ONE = vec4u(0x3f800000u);
    let red = (bits << vec4u(12u)) & vec4u(0x7ff000u);
    let green = (bits << vec4u(1u)) & vec4u(0x7ff000u);
    let blue = (bits >> vec4u(9u)) & vec4u(0x7fe000u);
    return Quadrants(bitcast<vec4f>(red | ONE), bitcast<vec4f>(green | ONE), bitcast<vec4f>(blue | ONE));
}

fn from_mantissas(colors: Quadrants) -> Quadrants {
    return Quadrants((colors[0] - 1.0) * (2048.0 / 2047.0), (colors[1] - 1.0) * (2048.0 / 2047.0), (colors[2] - 1.0) * (1024.0 / 1023.0));
}

// Returns `color` in each quadrant, times that quadrant's weight.
fn spread(color: vec3f, weights: vec4f) -> Quadrants {
    return Quadrants(color.r * weights, color.g * weights, color.b * weights);
}

fn scale_quadrants(colors: Quadrants, factors: vec4f) -> Quadrants {
    return Quadrants(colors[0] * factors, colors[1] * factors, colors[2] * factors);
}

fn clamp_quadrants(colors: Quadrants, low: vec3f, high: vec3f) -> Quadrants {
    return Quadrants(clamp(colors[0], low.rrrr, high.rrrr), clamp(colors[1], low.gggg, high.gggg), clamp(colors[2], low.bbbb, high.bbbb));
}

// Returns the largest magnitude among each quadrant's channels.
fn quadrant_magnitudes(colors: Quadrants) -> vec4f {
    return max(abs(colors[0]), max(abs(colors[1]), abs(colors[2])));
}

fn mean_color(colors: Quadrants) -> vec3f {
    return vec4f(0.25) * colors;
}

// Keys' cubic. With a sharpness of 0.5 it is the Catmull-Rom spline.
fn cubic(distance: vec4f, sharpness: f32) -> vec4f {
    let x = min(abs(distance), vec4f(2.0));
    let near = ((2.0 - sharpness) * x + sharpness - 3.0) * x * x + 1.0;
    let far = -sharpness * (x - 1.0) * (x - 2.0) * (x - 2.0);
    return select(far, near, x < vec4f(1.0));
}

// Returns the weights of the four halves of two texels, for a point that is `place` halves past the first.
// The weight of a fifth half, beyond either end, goes to the one at that end.
fn half_weights(place: f32, sharpness: f32) -> vec4f {
    let weights = cubic(place - vec4f(0.0, 1.0, 2.0, 3.0), sharpness);
    let rest = 1.0 - dot(weights, vec4f(1.0));
    return weights + rest * select(vec4f(0.0, 0.0, 0.0, 1.0), vec4f(1.0, 0.0, 0.0, 0.0), place < 1.5);
}

// Returns a column for each of two texels, as `filter_across` and `filter_down` take it.
fn texel_weights(place: f32, sharpness: f32) -> mat2x4f {
    let first = half_weights(place, sharpness);
    let second = half_weights(place + 1.0, sharpness);
    return mat2x4f(vec4f(first.x, second.x, first.y, second.y), vec4f(first.z, second.z, first.w, second.w));
}

fn filter_row(texture: texture_2d<u32>, x: vec2i, y: i32, weights: mat2x4f) -> Quadrants {
    let left = unpack_mantissas(textureLoad(texture, vec2i(x[0], y), 0));
    let right = unpack_mantissas(textureLoad(texture, vec2i(x[1], y), 0));
    return filter_across(left, weights[0]) + filter_across(right, weights[1]);
}

// Resamples a pixel whose centre is at `position`, from 2 × 2 texels. The filter works on the grid of
// quadrants, so it blurs half as far as it would on that of pixels.
fn resample_quadrants(texture: texture_2d<u32>, position: vec2f, size: vec2f, sharpness: f32) -> Quadrants {
    let corner = floor(position - 0.5);
    let place = 2.0 * (position - 0.5 - corner);
    let first = vec2i(max(corner, vec2f(0.0)));
    let second = vec2i(min(corner + 1.0, size - 1.0));
    let across = texel_weights(place.x, sharpness);
    let down = texel_weights(place.y, sharpness);
    let upper = filter_row(texture, vec2i(first.x, second.x), first.y, across);
    let lower = filter_row(texture, vec2i(first.x, second.x), second.y, across);
    // The weights add up to 1, so the mantissas can be filtered as they are.
    return from_mantissas(filter_down(upper, down[0]) + filter_down(lower, down[1]));
}

// XY weigh the left half into the left and the right, and ZW the right half.
fn filter_across(colors: Quadrants, weights: vec4f) -> Quadrants {
    let left = Quadrants(colors[0].xxzz, colors[1].xxzz, colors[2].xxzz);
    let right = Quadrants(colors[0].yyww, colors[1].yyww, colors[2].yyww);
    return scale_quadrants(left, weights.xyxy) + scale_quadrants(right, weights.zwzw);
}

// XY weigh the top half into the top and the bottom, and ZW the bottom half.
fn filter_down(colors: Quadrants, weights: vec4f) -> Quadrants {
    let top = Quadrants(colors[0].xyxy, colors[1].xyxy, colors[2].xyxy);
    let bottom = Quadrants(colors[0].zwzw, colors[1].zwzw, colors[2].zwzw);
    return scale_quadrants(top, weights.xxyy) + scale_quadrants(bottom, weights.zzww);
}
