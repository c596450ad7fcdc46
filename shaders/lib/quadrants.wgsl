// The colours of a pixel's four quadrants, as temporal anti-aliasing keeps them.
//
// A vector of four runs top left, top right, bottom left, bottom right. The matrix has a column for
// each of red, green and blue, from 0 to 1.

alias Quadrants = mat3x4f;

const QUADRANT_X = vec4f(-0.25, 0.25, -0.25, 0.25);
const QUADRANT_Y = vec4f(-0.25, -0.25, 0.25, 0.25);

// A packed colour has 11 bits of red, 11 of green and 10 of blue.
fn pack_quadrants(colors: Quadrants) -> vec4u {
    let red = vec4u(saturate(colors[0]) * 2047.0 + 0.5);
    let green = vec4u(saturate(colors[1]) * 2047.0 + 0.5);
    let blue = vec4u(saturate(colors[2]) * 1023.0 + 0.5);
    return red | green << vec4u(11u) | blue << vec4u(22u);
}

fn unpack_quadrants(bits: vec4u) -> Quadrants {
    let red = vec4i(bits & vec4u(2047u));
    let green = vec4i(bits >> vec4u(11u) & vec4u(2047u));
    let blue = vec4i(bits >> vec4u(22u));
    return Quadrants(vec4f(red) * (1.0 / 2047.0), vec4f(green) * (1.0 / 2047.0), vec4f(blue) * (1.0 / 1023.0));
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

// Resamples a pixel whose centre is at `position`. The filter works on the grid of quadrants, so it blurs
// half as far as it would on that of pixels.
fn resample_quadrants(texture: texture_2d<u32>, position: vec2f, sharpness: f32) -> Quadrants {
    // The offsets from each half of a texel to each half of a pixel with the same centre, in quadrant widths.
    const HALVES = vec4f(0.0, 1.0, -1.0, 0.0);
    let last = vec2i(textureDimensions(texture)) - 1;
    let nearest = floor(position);
    let shift = 2.0 * (position - nearest - 0.5);
    let left = cubic(HALVES + shift.x + 2.0, sharpness);
    let middle = cubic(HALVES + shift.x, sharpness);
    let right = cubic(HALVES + shift.x - 2.0, sharpness);
    var sum = Quadrants();
    for (var step = -1; step <= 1; step++) {
        let x = clamp(i32(nearest.x) + vec3i(-1, 0, 1), vec3i(0), last.xxx);
        let y = clamp(i32(nearest.y) + step, 0, last.y);
        var row = filter_across(unpack_quadrants(textureLoad(texture, vec2i(x[0], y), 0)), left);
        row += filter_across(unpack_quadrants(textureLoad(texture, vec2i(x[1], y), 0)), middle);
        row += filter_across(unpack_quadrants(textureLoad(texture, vec2i(x[2], y), 0)), right);
        sum += filter_down(row, cubic(HALVES + shift.y - 2.0 * f32(step), sharpness));
    }
    return sum;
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
