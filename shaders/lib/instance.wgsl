// An instance as the GPU's scene stores it. `src/render/instances.rs` packs it.

struct StoredInstance {
    position: vec3f,
    // The bytes are half the tint, and the heat.
    tint_and_heat: u32,
    scale: vec3f,
    previous: u32,
    rotation: vec4f,
    mesh: u32,
    flags: u32,
    light_volume: u32,
    first_joint: u32,
}

var<storage> instances: array<StoredInstance>;

// A visible instance is one word. These low bits are its index, and the byte above them scales its
// height, or in the view of LODs is its level.
const INSTANCE_INDEX_BITS = 24u;
