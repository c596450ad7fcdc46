// The 3 × 3 texels around a point.
//
// Nothing here loops over them. wgpu guards each loop with a counter, which can stop a driver from unrolling it.

// Along each axis, the second texel is the nearest to the point, and the third is the next nearest.
struct Footprint {
    x: vec3i,
    y: vec3i,
    // The offsets lead from the point to the texels' centres.
    offset_x: vec3f,
    offset_y: vec3f,
}

// `point` and `size` are in texels.
fn footprint_at(point: vec2f, size: vec2f) -> Footprint {
    const STEPS = vec3f(-1.0, 0.0, 1.0);
    let toward = select(vec2f(1.0), vec2f(-1.0), fract(point) < vec2f(0.5));
    let x = floor(point.x) + STEPS * toward.x;
    let y = floor(point.y) + STEPS * toward.y;
    let last = size - 1.0;
    return Footprint(vec3i(clamp(x, vec3f(0.0), last.xxx)), vec3i(clamp(y, vec3f(0.0), last.yyy)), x + 0.5 - point.x, y + 0.5 - point.y);
}

// A row has a column of the matrix for each of its three texels.
alias Row = mat3x4f;
alias Texels = array<Row, 3>;

fn load_row(texture: texture_2d<f32>, x: vec3i, y: i32) -> Row {
    return Row(textureLoad(texture, vec2i(x[0], y), 0), textureLoad(texture, vec2i(x[1], y), 0), textureLoad(texture, vec2i(x[2], y), 0));
}

fn load_texels(texture: texture_2d<f32>, footprint: Footprint) -> Texels {
    let x = footprint.x;
    return Texels(load_row(texture, x, footprint.y[0]), load_row(texture, x, footprint.y[1]), load_row(texture, x, footprint.y[2]));
}

fn row_min(row: Row) -> vec4f {
    return min(row[0], min(row[1], row[2]));
}

fn row_max(row: Row) -> vec4f {
    return max(row[0], max(row[1], row[2]));
}

fn texels_min(texels: Texels) -> vec4f {
    return row_min(Row(row_min(texels[0]), row_min(texels[1]), row_min(texels[2])));
}

fn texels_max(texels: Texels) -> vec4f {
    return row_max(Row(row_max(texels[0]), row_max(texels[1]), row_max(texels[2])));
}
