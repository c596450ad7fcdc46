// Draws depth only, for shadow maps and for SSAO's prepass.
#import geometry

@vertex
fn vertex(vertex: Vertex, instance: Instance) -> @builtin(position) vec4f {
    return to_clip(eye_position(vertex, instance));
}
