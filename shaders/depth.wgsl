// Depth alone, for shadow maps and occlusion.
#import geometry

@vertex
fn vertex(vertex: Vertex, instance: Instance) -> @builtin(position) vec4f {
    return view.clip_from_eye * vec4f(place(vertex, instance), 1.0);
}
