// False colours for the debug views. They must match `src/render/debug_view.rs`.

// The colours are gamma-encoded.
fn false_color(index: i32) -> vec3f {
    var colors = array(vec3f(64, 110, 217), vec3f(77, 191, 102), vec3f(242, 217, 64), vec3f(242, 115, 38), vec3f(217, 51, 166));
    return colors[clamp(index, 0, 4)] / 255.0;
}

fn linear_false_color(index: i32) -> vec3f {
    return pow(false_color(index), vec3f(2.2));
}
