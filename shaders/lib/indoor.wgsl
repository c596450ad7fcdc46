// Daylight in and around buildings. `src/render/light_volumes.rs` explains the volumes.
#import view
#import sampling

// The atlas has rows of layers, and these are their counts and a layer's side in texels.
const GRID_ROWS = 64.0;
const GRID_LAYERS = 32.0;
const LAYER_SIZE = 64.0;
// Light is looked up this many voxels off a surface, clear of those that its wall has darkened.
const SURFACE_OFFSET = 1.5;
// An open wall gets at least one over this of the sky's light in its grid, and all of it in the picture.
const OPEN_GAIN = 1.3;
// A sealed room keeps this share of the sky's light, for the eye's comfort. A tube would amplify that, and so gets none.
const MIN_INDOOR_LIGHT = 0.012;
// Sunlight that comes in by an opening spreads this share of itself round the room.
const SUN_BOUNCE = 0.55;

// What a building leaves of the light and the rain at one point.
struct Shelter {
    sky: f32,
    // This stands in for a shadow map where there is none.
    sun: f32,
    sun_bounce: f32,
    rain: f32,
}

const OPEN_AIR = Shelter(1.0, 1.0, 0.0, 1.0);

// A point in a light volume.
struct GridPoint {
    voxel: vec3f,
    // The atlas's row is −1 in the open air.
    row: f32,
    // The cosine and the sine of the volume's yaw.
    turn: vec2f,
}

#if INDOOR
struct LightVolume {
    origin: vec3f,
    voxels_per_metre: f32,
    turn: vec2f,
    row: f32,
}

var<uniform> light_volumes: array<LightVolume, 2048>;
var light_grids: texture_2d<f32>;

fn into_grid(vector: vec3f, turn: vec2f) -> vec3f {
    return vec3f(vector.x * turn.x + vector.z * turn.y, vector.y, vector.z * turn.x - vector.x * turn.y);
}

// The gun may reach through a wall, so it is lit as the eye is.
fn grid_point(volume_id: u32, position: vec3f, normal: vec3f) -> GridPoint {
    let volume = light_volumes[volume_id];
    let from_eye = (position * volume.voxels_per_metre + normal * SURFACE_OFFSET) * (1.0 - view.is_viewmodel);
    let voxel = into_grid((view.eye - volume.origin) * volume.voxels_per_metre + from_eye, volume.turn);
    return GridPoint(voxel, select(-1.0, volume.row, volume.voxels_per_metre > 0.0), volume.turn);
}

fn shelter_at(point: GridPoint, normal: vec3f) -> Shelter {
    let voxel = clamp(point.voxel, vec3f(0.0), vec3f(LAYER_SIZE, GRID_LAYERS, LAYER_SIZE) - 1.001);
    let row = point.row;
    // A vertex makes do with the nearest layer.
    let layer = select(round(voxel.y), floor(voxel.y), INDOOR_PER_PIXEL);
    let uv = ((voxel.xz + 0.5) / LAYER_SIZE + vec2f(layer, row)) / vec2f(GRID_LAYERS, GRID_ROWS);
    var texel = sample_whole(light_grids, uv);
    if INDOOR_PER_PIXEL {
        texel = mix(texel, sample_whole(light_grids, uv + vec2f(1.0 / GRID_LAYERS, 0.0)), voxel.y - layer);
    }
    let mean = select(texel.a * texel.a, 1.0, row < 0.0);
    let toward_light = into_grid(texel.xyz * 2.0 - 1.0, point.turn * vec2f(1.0, -1.0)) * f32(row >= 0.0);

    let irradiance = saturate(mean * max(1.0 + 1.7 * dot(toward_light, normal), 0.3) * OPEN_GAIN);
    // Rooms are shown brighter than they are, as an eye that roams over them would see them.
    let sky = max(mix(sqrt(irradiance), saturate(irradiance * 2.5), 0.68), select(0.0, MIN_INDOOR_LIGHT, view.environment.halo_light == 0.0));
    let sunward = dot(toward_light.xz, view.environment.key_direction.xz);
    let openness = saturate(mean * 4.0 - 1.1);
    return Shelter(sky, openness, sky * (1.0 - openness) * SUN_BOUNCE * saturate(0.2 + 1.6 * sunward), openness);
}
#endif
