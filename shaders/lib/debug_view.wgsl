// False colours for the debug views. The numbers must match `src/render/debug_view.rs`.

override DEBUG_VIEW: u32 = 0u;

const DEBUG_OVERDRAW = 1u;
const DEBUG_CASCADES = 2u;
const DEBUG_LODS = 3u;

// The colours are gamma-encoded.
fn false_color(index: i32) -> vec3f {
    var colors = array(vec3f(64, 110, 217), vec3f(77, 191, 102), vec3f(242, 217, 64), vec3f(242, 115, 38), vec3f(217, 51, 166));
    return colors[clamp(index, 0, 4)] / 255.0;
}

// Replaces a pipeline's fragment shader in the overdraw view, which blends additively.
@fragment
fn count_overdraw() -> @location(0) vec4f {
    return vec4f(1.0, 0.0, 0.0, 0.0);
}
