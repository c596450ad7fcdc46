// The ground's pattern of lighter and darker triangles.
#import view

// A patch has sides of `PATCH_SIZE`, and has faded where a pixel spans `PATCHES_END`. Both are in
// metres.
const PATCH_SIZE = 0.8;
const PATCHES_END = 0.07;
const PATCH_STRENGTH = 0.2;

fn patch_uv(position: vec3f) -> vec2f {
    return mat2x2f(0.93, -0.15, 0.37, 0.99) * ((position.xz + view.eye.xz) / PATCH_SIZE);
}

// The pattern fades before it is fine enough to shimmer. The W of `pixel` is one over its depth.
fn patch_fade(pixel: vec4f) -> f32 {
    return saturate(1.0 - view.pixel_angle / (pixel.w * PATCHES_END));
}

// Returns a factor for the light.
fn ground_patches(uv: vec2f, pixel: vec4f, is_ground: f32) -> f32 {
    let half = i32(fract(uv.x) > fract(uv.y));

    return 1.0 + (hash(vec3i(vec2i(floor(uv)), half)) - 0.5) * PATCH_STRENGTH * is_ground * patch_fade(pixel);
}
