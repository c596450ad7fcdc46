// Draws egui's triangles over the finished image. Their colours are premultiplied, and in gamma
// space like the image.
#import sampling

#if THUMBNAIL
var sheet: texture_2d<f32>;
#else
@group(1) @binding(0) var sheet: texture_2d<f32>;
#endif

struct Varyings {
    @builtin(position) position: vec4f,
    @location(0) @interpolate(linear) uv: vec2f,
    @location(1) @interpolate(linear) color: vec4f,
}

// `position` is in clip space already.
@vertex
fn vertex(@location(0) position: vec2f, @location(1) uv: vec2f, @location(2) color: vec4f) -> Varyings {
    return Varyings(vec4f(position, 0.0, 1.0), uv, color);
}

@fragment
fn fragment(in: Varyings) -> @location(0) vec4f {
    return in.color * sample_whole(sheet, in.uv);
}
