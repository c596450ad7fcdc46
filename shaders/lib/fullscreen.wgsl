// The vertex stage of fullscreen passes: one triangle that covers the target, at the far plane.
#import view

struct FullscreenVaryings {
    @builtin(position) pixel: vec4f,
    // This runs from 0 at the top left to 1 at the bottom right.
    @location(0) @interpolate(linear) uv: vec2f,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> FullscreenVaryings {
    let uv = vec2f(f32(index & 2u), f32((index << 1u) & 2u));
    return FullscreenVaryings(vec4f(uv.x * 2.0 - 1.0, 1.0 - uv.y * 2.0, 0.0, 1.0), uv);
}

fn load_input(screen: FullscreenVaryings) -> vec4f {
    return textureLoad(input_texture, vec2i(screen.pixel.xy), 0);
}

// Samples the input in one quadrant of an output pixel, whose `size` is in UV units.
fn sample_quadrant(screen: FullscreenVaryings, size: vec2f, index: i32) -> vec4f {
    let offset = vec2f(f32(index & 1), f32(index >> 1)) * 0.5 - 0.25;
    return textureSampleLevel(input_texture, linear_sampler, screen.uv + offset * size, 0.0);
}
