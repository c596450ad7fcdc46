// Depth alone, for shadow maps and occlusion.
#import geometry

@vertex
fn vertex(vertex: Vertex, instance: Instance) -> @builtin(position) vec4f {
    return to_clip(eye_position(vertex, instance));
}
