// The output of the shaders that draw the world.
#import view
#import motion

// In the overdraw view, each fragment adds one to red.
fn lit_output(color: vec4f, motion: vec4f) -> SceneOutput {
    return scene_output(select(color, vec4f(1.0, 0.0, 0.0, 0.0), SHOWS_OVERDRAW), motion);
}

// `previous` holds the X, Y and W of the surface's last clip position, with this frame's jitter. Its
// own W is the reactivity.
fn encode_motion(pixel: vec4f, previous: vec4f) -> vec4f {
    let previous_uv = previous.xy / max(previous.z, 1e-4) * vec2f(0.5, -0.5) + 0.5;
    let motion = clamp(previous_uv - pixel.xy * view.texel, vec2f(-2.0), vec2f(2.0));
    return vec4f(motion, pixel.w, previous.w);
}
