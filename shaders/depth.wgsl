// Depth alone, for shadow maps, occlusion and the gun's outline.
#import geometry

@vertex
fn vertex(vertex: Vertex, instance: Instance) -> @builtin(position) @invariant vec4f {
    return to_clip(place(vertex, instance));
}
