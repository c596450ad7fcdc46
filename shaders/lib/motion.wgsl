// What a pass of the scene writes: its colour, and with temporal anti-aliasing its motion.
//
// In a motion target, XY leads from a pixel's UV to where its surface was in the last frame. Z is one
// over its depth. W says how reactive the pixel is: at 1, it takes nothing from earlier frames.

struct SceneOutput {
    @location(0) color: vec4f,
#if MOTION
    @location(1) motion: vec4f,
#endif
}

fn scene_output(color: vec4f, motion: vec4f) -> SceneOutput {
    var out: SceneOutput;
    out.color = color;
#if MOTION
    out.motion = motion;
#endif
    return out;
}
