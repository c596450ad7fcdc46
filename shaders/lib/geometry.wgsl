// The vertex transform of instanced meshes. The world and its shadow maps share it, so that they
// agree.
#import view
#import shading_models

const MAX_SWAY = 0.5;
// Lush grass and leaves sink by their heights, in metres.
const LUSH_HEIGHT = 0.2;
const LEAF_HEIGHT = 0.3;
// Leaves are drawn this many times as far away as lush grass.
const LEAF_REACH = 4.0;
// The ways to sink are numbered as `VertexSinking` is in `src/render/vertex.rs`.
const INTO_GROUND = 1u;
const INTO_SURFACE = 2u;
// Gusts travel along the prevailing wind. If they followed the real one, they would race as it turned.
const GUST_DIRECTION = vec2f(0.9, 0.44);

struct Vertex {
    @location(0) position: vec3f,
    @location(1) normal_and_sway: vec4f,
    @location(2) color_and_exposure: vec4f,
    @location(3) model_gloss_and_alpha: vec4u,
#if TEXTURED
    @location(9) uvs: vec4f,
#endif
#if SKINNED
    @location(11) joints: vec4u,
    @location(12) weights: vec4f,
#endif
}

struct Instance {
    position: vec3f,
    half_tint_and_heat: vec4f,
    scale: vec3f,
    // The index of its previous transform, which is 0 if it has not moved.
    previous: u32,
    rotation: vec4f,
    light_volume: u32,
    first_joint: u32,
}

#if INDIRECT
#import instance
#import debug_view

struct InstanceInput {
    @location(4) word: u32,
}

fn unpack_instance(input: InstanceInput) -> Instance {
    let stored = instances[input.word & ((1u << INSTANCE_INDEX_BITS) - 1u)];
    let byte = input.word >> INSTANCE_INDEX_BITS;
    var instance = Instance(stored.position, unpack4x8unorm(stored.tint_and_heat), stored.scale, stored.previous, stored.rotation, stored.light_volume, stored.first_joint);
    if SHOWS_LODS {
        instance.half_tint_and_heat = vec4f(linear_false_color(i32(byte)) * 0.5, instance.half_tint_and_heat.a);
    } else {
        instance.scale.y *= f32(byte) / 255.0;
    }
    return instance;
}
#else
struct InstanceInput {
    @location(4) position: vec3f,
    @location(5) half_tint_and_heat: vec4f,
    @location(6) scale: vec3f,
    @location(7) previous: u32,
    @location(8) rotation: vec4f,
    @location(10) mesh_flags_light_volume_and_first_joint: vec4u,
}

fn unpack_instance(input: InstanceInput) -> Instance {
    let indices = input.mesh_flags_light_volume_and_first_joint;
    return Instance(input.position, input.half_tint_and_heat, input.scale, input.previous, input.rotation, indices.z, indices.w);
}
#endif

struct PlacedVertex {
    position: vec3f,
    normal: vec3f,
}

#if SKINNED
#import skinning

// Returns the vertex's position relative to the eye. The wind does not move it.
fn place_vertex(vertex: Vertex, instance: Instance, gusts: f32) -> PlacedVertex {
    let pose = blend_joints(instance.first_joint, vertex.joints, vertex.weights);
    let position = instance.position - view.anchor + vec4f(vertex.position, 1.0) * pose;
    return PlacedVertex(position, normalize(vec4f(vertex.normal_and_sway.xyz, 0.0) * pose));
}
#else
// Returns the vertex's position relative to the eye, as the wind bends it after `gusts` have passed.
fn place_vertex(vertex: Vertex, instance: Instance, gusts: f32) -> PlacedVertex {
    // Lush grass and leaves sink out of sight before their LODs end, so they never pop.
    let reach = (instance.position - view.anchor) * view.inverse_lush_distance;
    let sinking = select(0u, vertex.model_gloss_and_alpha.w >> 6u, LUSH);
    let depth = LEAF_HEIGHT * saturate(dot(reach, reach) * (2.0 / (LEAF_REACH * LEAF_REACH)) - 1.0);
    let local = vertex.position - vertex.normal_and_sway.xyz * select(0.0, depth, sinking == INTO_SURFACE);
    var offset = rotate(instance.rotation, local * instance.scale);
    offset.y -= select(0.0, LUSH_HEIGHT * saturate(1.4 * dot(reach, reach) - 0.4), sinking == INTO_GROUND);
    // Neighbours bend one after another. This must match `src/render/vertex.rs`.
    let turns = gusts - dot((instance.position + offset).xz, GUST_DIRECTION) * 0.056 + vertex.position.y * 0.064;
    let phase = fract(turns) * 2.0 - 1.0;
    let gust = 0.3 + 2.8 * phase * (abs(phase) - 1.0);
    let position = instance.position - view.anchor + offset + vec3f(view.sway.x, 0.0, view.sway.y) * (gust * vertex.normal_and_sway.w * MAX_SWAY);
    let normal = rotate(instance.rotation, vertex.normal_and_sway.xyz * instance.scale.yzx * instance.scale.zxy);
    return PlacedVertex(position, normalize(normal));
}
#endif

// Returns a short step from the vertex toward the middle of its face, out of any wall that its corner is in.
fn toward_face_middle(vertex: Vertex, instance: Instance) -> vec3f {
    const STEP = 0.62;
    let codes = (vec3u(vertex.model_gloss_and_alpha.w) >> vec3u(0u, 2u, 4u)) & vec3u(3u);
    return rotate(instance.rotation, (vec3f(codes) - 1.0) * STEP);
}

// W is the alpha.
fn vertex_albedo(vertex: Vertex, instance: Instance) -> vec4f {
    let color = select(vertex.color_and_exposure.rgb * vertex.color_and_exposure.rgb, vec3f(0.5), SHOWS_LODS);
    return vec4f(color * instance.half_tint_and_heat.rgb * 2.0, f32(vertex.model_gloss_and_alpha.z) / 255.0);
}

struct ProjectedVertex {
    position: vec3f,
    normal: vec3f,
    clip: vec4f,
    // This is for `encode_motion`.
    previous: vec4f,
}

#if MOTION
struct PreviousTransform {
    position: vec3f,
    first_joint: u32,
    rotation: vec4f,
}

var<storage> previous_transforms: array<PreviousTransform>;

// A body becomes fully reactive as its width falls from the first of these numbers of pixels to the second.
const SMALL_BODY_PIXELS = vec2f(4.0, 2.0);
const BODY_WIDTH = 0.5;
// Whatever moves by itself is at least this reactive, which keeps it from leaving a trail.
const MOVER_REACTIVITY = 0.01;
#endif

fn project_vertex(vertex: Vertex, instance: Instance) -> ProjectedVertex {
    let placed = place_vertex(vertex, instance, view.sway.z);
    var out = ProjectedVertex(placed.position, placed.normal, view.clip_from_eye * vec4f(placed.position, 1.0), vec4f(0.0));
#if MOTION
    let has_moved = instance.previous != 0u;
    var before = instance;
    before.position = select(instance.position, previous_transforms[instance.previous].position, has_moved);
    before.rotation = select(instance.rotation, previous_transforms[instance.previous].rotation, has_moved);
    before.first_joint = select(instance.first_joint, previous_transforms[instance.previous].first_joint, has_moved);
    let previous = view.previous_clip_from_eye * vec4f(place_vertex(vertex, before, view.previous_gust).position, 1.0);

    // Averaging frames would fade a body that is only a pixel or two wide, and jitter would make it
    // twinkle. It gets neither, so that it is as easy to see as on any other tier.
    let is_body = instance.half_tint_and_heat.a > 0.0;
    let pixels = BODY_WIDTH / (max(out.clip.w, 1e-3) * view.pixel_angle);
    let reactivity = select(0.0, ramp(SMALL_BODY_PIXELS.x, SMALL_BODY_PIXELS.y, pixels), is_body);
    out.clip -= vec4f(view.jitter * reactivity * out.clip.w, 0.0, 0.0);
    let jittered = previous.xy + view.jitter * (1.0 - reactivity) * previous.w;
    let is_mover = is_body || view.is_viewmodel > 0.0 || has_moved;
    out.previous = vec4f(jittered, previous.w, select(0.0, max(reactivity, MOVER_REACTIVITY), is_mover));
#endif
    return out;
}
