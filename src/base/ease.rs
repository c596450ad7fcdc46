use std::ops::{Add, Mul, Sub};

/// Returns the fraction of the remaining distance that easing at `rate` covers in `seconds`.
pub fn ease_factor(rate: f32, seconds: f32) -> f32 {
    1.0 - libm::expf(-rate * seconds)
}

/// Moves `value` toward `target` along an exponential, so that the step size never matters.
pub fn ease<T>(value: T, target: T, rate: f32, seconds: f32) -> T
where
    T: Copy + Add<Output = T> + Sub<Output = T> + Mul<f32, Output = T>,
{
    value + (target - value) * ease_factor(rate, seconds)
}

/// Moves by `step` at most, and lands exactly on `target` despite rounding.
pub fn move_toward(value: f32, target: f32, step: f32) -> f32 {
    let gap = target - value;
    if gap.abs() <= step * 1.001 { target } else { value + step.copysign(gap) }
}

/// The result is 0 at `from` and 1 at `to`. `from` may be the larger, which glam's version leaves undefined.
pub fn smoothstep(from: f32, to: f32, value: f32) -> f32 {
    let share = ((value - from) / (to - from)).clamp(0.0, 1.0);
    share * share * (3.0 - 2.0 * share)
}

/// Samples a spline that passes through `points[n]` when `position` is `n`. `points` must not be empty.
pub fn catmull_rom<T>(points: &[T], position: f32) -> T
where
    T: Copy + Add<Output = T> + Sub<Output = T> + Mul<f32, Output = T>,
{
    let segment = position as usize;
    let t = position.fract();
    let [a, b, c, d] = [segment.saturating_sub(1), segment, segment + 1, segment + 2]
        .map(|index| points[index.min(points.len() - 1)]);
    let start = (c - a) * 0.5;
    let end = (d - b) * 0.5;
    let span = c - b;
    b + (start + (span * 3.0 - start * 2.0 - end + (start + end - span * 2.0) * t) * t) * t
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn easing_covers_the_same_way_at_any_frame_rate() {
        for fps in [30, 60, 144, 240] {
            let reached = (0..fps).fold(0.0, |x, _| ease(x, 1.0, 4.0, 1.0 / fps as f32));
            assert!((reached - (1.0 - (-4.0f32).exp())).abs() < 1e-4, "{fps}: {reached}");
        }
    }
}
