//! Dynamic resolution: trades pixels for time, to hold a frame rate.
//!
//! It steps down as soon as frames are late, but up only when the larger picture would be on time
//! even if all the cost were in its pixels. So it cannot step up into lateness and hunt.

use crate::profile::Spread;

/// Shares of the player's render scale.
const STEPS: [f32; 6] = [1.0, 0.9, 0.8, 0.7, 0.6, 0.5];
/// It judges the median of this many frames, so one hitch changes nothing.
const FRAMES: usize = 15;
/// The share of the budget that a step up is expected to leave used.
const HEADROOM: f32 = 0.9;

#[derive(Default)]
pub struct Governor {
    step: usize,
    /// Since it last judged.
    frame_ms: Vec<f32>,
}

impl Governor {
    pub fn scale(&self) -> f32 {
        STEPS[self.step]
    }

    /// A `target_fps` of 0 switches it off.
    pub fn observe(&mut self, frame_ms: f32, target_fps: f32) {
        if target_fps == 0.0 {
            self.step = 0;
            return;
        }
        self.frame_ms.push(frame_ms);
        let Some(spread) =
            (self.frame_ms.len() == FRAMES).then(|| Spread::of(self.frame_ms.drain(..))).flatten()
        else {
            return;
        };
        let (budget_ms, finer) = (1000.0 / target_fps, self.step.saturating_sub(1));
        if spread.p50 > budget_ms {
            self.step = (self.step + 1).min(STEPS.len() - 1);
        } else if spread.p50 * (STEPS[finer] / self.scale()).powi(2) < budget_ms * HEADROOM {
            self.step = finer;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::Rng;

    /// The scale after each of 3,000 noisy frames, which take `full_ms` at full size, against 10 ms.
    fn scales(governor: &mut Governor, full_ms: f32) -> Vec<f32> {
        let mut rng = Rng::keyed(&[1]);
        let frame = |index: u32| {
            let hitch = if index.is_multiple_of(50) { 80.0 } else { 0.0 };
            let cost = full_ms * (0.2 + 0.8 * governor.scale().powi(2)) * rng.between(0.95, 1.05);
            governor.observe(cost + hitch, 100.0);
            governor.scale()
        };
        (0..3000).map(frame).collect()
    }

    #[test]
    fn at_any_load_it_only_ever_steps_one_way_and_ends_on_time_if_it_can() {
        for full_ms in (10..60).map(|it| it as f32 / 2.0) {
            let scales = scales(&mut Governor::default(), full_ms);
            let last = scales[scales.len() - 1];
            assert!(scales.is_sorted_by(|a, b| a >= b), "it hunts at {full_ms} ms");
            assert!(
                last == 0.5 || full_ms * (0.2 + 0.8 * last * last) <= 10.0,
                "{last} at {full_ms} ms"
            );
            assert!(last == 1.0 || full_ms > 9.5);
        }
    }

    #[test]
    fn it_returns_to_full_size_when_the_load_lifts_or_it_is_switched_off() {
        let mut governor = Governor::default();
        assert_eq!(scales(&mut governor, 40.0).last(), Some(&0.5));
        assert_eq!(scales(&mut governor, 6.0).last(), Some(&1.0));
        scales(&mut governor, 40.0);
        governor.observe(40.0, 0.0);
        assert_eq!(governor.scale(), 1.0);
    }
}
