// The vertex stage of fullscreen passes: one triangle that covers the target, at the far plane.
#import math
#import sampling

struct FullscreenVaryings {
    @builtin(position) pixel: vec4f,
    // This runs from 0 at the top left to 1 at the bottom right.
    @location(0) @interpolate(linear) uv: vec2f,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> FullscreenVaryings {
    let uv = fullscreen_uv(index);
    return FullscreenVaryings(clip_from_uv(uv), uv);
}
