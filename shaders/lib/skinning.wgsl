// Linear blend skinning. `src/render/skinning.rs` fills the buffer.

struct JointMatrix {
    x: vec4f,
    y: vec4f,
    z: vec4f,
}

var<storage> joints: array<JointMatrix>;

// Returns a matrix whose columns are the rows of the blended transform, so a vector multiplies it from the left.
fn blend_joints(first_joint: u32, vertex_joints: vec4u, vertex_weights: vec4f) -> mat3x4f {
    var blended = mat3x4f();
    var indices = vertex_joints;
    var weights = vertex_weights;
    // The weights are sorted, and most vertices have only one.
    while weights.x > 0.0 {
        let joint = joints[first_joint + indices.x];
        blended += mat3x4f(joint.x, joint.y, joint.z) * weights.x;
        indices = indices.yzwx;
        weights = vec4f(weights.yzw, 0.0);
    }
    return blended;
}
