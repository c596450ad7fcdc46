// Copies one light grid into its row of the atlas, with its layers side by side.
#import fullscreen

// This must match `MAX_LIGHT_GRID` in `src/render/light_volumes.rs`.
const LAYER_SIZE = 64u;

// XYZ is the grid's size, and W the index of its first voxel.
var<uniform> params: vec4u;
var<storage> voxels: array<u32>;

@fragment
fn fragment(screen: FullscreenVaryings) -> @location(0) vec4f {
    let pixel = vec2u(screen.pixel.xy);
    let voxel = min(vec3u(pixel.x % LAYER_SIZE, pixel.x / LAYER_SIZE, pixel.y % LAYER_SIZE), params.xyz - 1u);
    return unpack4x8unorm(voxels[params.w + voxel.x + params.x * (voxel.z + params.z * voxel.y)]);
}
