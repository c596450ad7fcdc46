// The outline of goggles, which is two round tubes side by side. The unit is half of the screen's
// shorter side.

// Everything beyond this radius is black.
const TUBE_RADIUS = 1.17;

// Returns the distance from the centre of a screen of `size` to each tube's centre.
fn tube_offset(size: vec2f) -> f32 {
    return clamp(size.x / size.y - 1.2, 0.0, 0.62);
}
