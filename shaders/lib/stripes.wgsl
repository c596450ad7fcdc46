// Round a single scope that is fully up, the world is drawn only in stripes, for the blur to read.
#import view

// In pixels. Adapters shade blocks of up to this size together.
const STRIPE = 4.0;

// The pixels from the top of one stripe to the top of the next. There are 64 to 128 in all.
fn stripe_period() -> f32 {
    return max(floor(view.size.y / (64.0 * STRIPE)), 1.0) * STRIPE;
}
