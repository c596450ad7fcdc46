// The outline of goggles: two round tubes side by side, in halves of the screen's shorter side.
#import view

// Beyond this, all is black.
const TUBE_RADIUS = 1.17;

// From the middle to each tube's centre.
fn tube_offset() -> f32 {
    return clamp(view.size.x / view.size.y - 1.2, 0.0, 0.62);
}
