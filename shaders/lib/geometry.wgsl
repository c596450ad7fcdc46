// The vertex transform of instanced meshes. The world and its shadow maps share it, so that they
// agree.
#import view

const MAX_SWAY = 0.5;
const WIND = vec3f(0.9, 0.0, 0.44);

struct Vertex {
    @location(0) position: vec3f,
    @location(1) normal_and_sway: vec4f,
    @location(2) color_and_exposure: vec4f,
    @location(3) model_gloss_and_alpha: vec4u,
}

struct Instance {
    @location(4) position: vec3f,
    @location(5) scale: vec3f,
    @location(6) rotation: vec4f,
    @location(7) half_tint_and_heat: vec4f,
    @location(8) light_mask: u32,
}

fn rotate(quaternion: vec4f, vector: vec3f) -> vec3f {
    return vector + 2.0 * cross(quaternion.xyz, cross(quaternion.xyz, vector) + quaternion.w * vector);
}

// Returns the vertex's position relative to the eye, with the wind's sway.
fn eye_position(vertex: Vertex, instance: Instance) -> vec3f {
    let origin = instance.position;
    let offset = rotate(instance.rotation, vertex.position * instance.scale);
    // Gusts travel downwind, so neighbours bend one after another. This must match
    // `src/render/vertex.rs`.
    let turns = view.seconds * 0.27 - dot((origin + offset).xz, WIND.xz) * 0.056 + vertex.position.y * 0.064;
    let phase = fract(turns) * 2.0 - 1.0;
    let gust = 4.0 * phase * (abs(phase) - 1.0);
    return origin - view.anchor + offset + WIND * (gust * vertex.normal_and_sway.w * MAX_SWAY);
}

fn to_clip(position: vec3f) -> vec4f {
    return view.clip_from_eye * vec4f(position, 1.0);
}
