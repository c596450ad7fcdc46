// The outline of goggles, which is two round tubes side by side. The unit is half of the screen's
// shorter side.
#import view

// Everything beyond this radius is black.
const TUBE_RADIUS = 1.17;

// Returns the distance from the screen's centre to each tube's centre.
fn tube_offset() -> f32 {
    return clamp(view.size.x / view.size.y - 1.2, 0.0, 0.62);
}
