//! Dynamic resolution: trades pixels for time, to hold a frame rate.
//!
//! It steps down as soon as frames are late, but up only when the larger picture would be on time
//! even if all the cost were in its pixels. So it cannot step up into lateness and hunt.
//!
//! Without the GPU's own times, vsync hides how much room a frame has. It then tries a step up after
//! a while on time, and waits twice as long after each try that fails.

use crate::profile::Percentiles;

/// The steps, as fractions of the player's render scale.
const SCALE_STEPS: [f32; 6] = [1.0, 0.9, 0.8, 0.7, 0.6, 0.5];
/// Each decision goes by the median of a window of this many frames, so one hitch changes nothing.
const WINDOW_FRAMES: usize = 15;
/// The share of the budget that a step up is expected to leave used.
const HEADROOM: f32 = 0.9;

/// A paced frame is late only past this share of its budget, since pacing is never exact.
const PACING_SLACK: f32 = 1.1;
/// This many windows must be on time before the first probe, which is a step up without GPU times.
const FIRST_PROBE_WINDOWS: u32 = 8;
/// The wait for the next probe doubles at most this often.
const MAX_DOUBLINGS: u32 = 5;

#[derive(Clone, Copy)]
pub struct FrameDurations {
    /// The whole frame, including any wait for vsync or a cap.
    pub frame_ms: f32,
    pub gpu_ms: Option<f32>,
}

#[derive(Default)]
pub struct DynamicResolution {
    step: usize,
    /// The frames since the last decision.
    frames: Vec<FrameDurations>,
    /// The number of windows in a row that were on time, while there are no GPU times.
    windows_on_time: u32,
    /// The last decision was a probe.
    is_probing: bool,
    failed_probes: u32,
}

impl DynamicResolution {
    pub fn scale(&self) -> f32 {
        SCALE_STEPS[self.step]
    }

    /// A `target_fps` of 0 switches it off. No frame is shorter than `paced_ms`, whatever it costs.
    pub fn observe(&mut self, times: FrameDurations, target_fps: f32, paced_ms: f32) {
        if target_fps == 0.0 {
            self.step = 0;
            return;
        }
        self.frames.push(times);
        if self.frames.len() < WINDOW_FRAMES {
            return;
        }
        let budget_ms = 1000.0 / target_fps;
        let gpu_ms = Percentiles::of(self.frames.iter().filter_map(|frame| frame.gpu_ms));
        let frame_ms = Percentiles::of(self.frames.drain(..).map(|frame| frame.frame_ms));
        match (gpu_ms, frame_ms) {
            (Some(gpu_ms), _) => self.adjust_by_cost(gpu_ms.p50, budget_ms),
            (None, Some(frame_ms)) if paced_ms == 0.0 => {
                self.adjust_by_cost(frame_ms.p50, budget_ms)
            }
            (None, Some(frame_ms)) => {
                self.adjust_by_lateness(frame_ms.p50 > budget_ms.max(paced_ms) * PACING_SLACK);
            }
            (None, None) => {}
        }
    }

    fn step_down(&mut self) {
        self.step = (self.step + 1).min(SCALE_STEPS.len() - 1);
    }

    fn adjust_by_cost(&mut self, busy_ms: f32, budget_ms: f32) {
        let finer = self.step.saturating_sub(1);
        if busy_ms > budget_ms {
            self.step_down();
        } else if busy_ms * (SCALE_STEPS[finer] / self.scale()).powi(2) < budget_ms * HEADROOM {
            self.step = finer;
        }
    }

    fn adjust_by_lateness(&mut self, is_late: bool) {
        if std::mem::take(&mut self.is_probing) {
            self.failed_probes =
                if is_late { MAX_DOUBLINGS.min(self.failed_probes + 1) } else { 0 };
        }
        self.windows_on_time = if is_late { 0 } else { self.windows_on_time + 1 };
        if is_late {
            self.step_down();
        } else if self.step > 0 && self.windows_on_time >= FIRST_PROBE_WINDOWS << self.failed_probes
        {
            self.step -= 1;
            self.windows_on_time = 0;
            self.is_probing = true;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::Rng;

    /// Returns the scale after each of 3,000 noisy frames, which take `full_ms` at full size, against 10 ms.
    fn scales(resolution: &mut DynamicResolution, full_ms: f32) -> Vec<f32> {
        let mut rng = Rng::keyed(&[1]);
        let frame = |index: u32| {
            let hitch = if index.is_multiple_of(50) { 80.0 } else { 0.0 };
            let cost = full_ms * (0.2 + 0.8 * resolution.scale().powi(2)) * rng.between(0.95, 1.05);
            resolution.observe(
                FrameDurations { frame_ms: 50.0, gpu_ms: Some(cost + hitch) },
                100.0,
                10.0,
            );
            resolution.scale()
        };
        (0..3000).map(frame).collect()
    }

    #[test]
    fn at_any_load_it_only_ever_steps_one_way_and_ends_on_time_if_it_can() {
        for full_ms in (10..60).map(|halves| halves as f32 / 2.0) {
            let scales = scales(&mut DynamicResolution::default(), full_ms);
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
        let mut resolution = DynamicResolution::default();
        assert_eq!(scales(&mut resolution, 40.0).last(), Some(&0.5));
        assert_eq!(scales(&mut resolution, 6.0).last(), Some(&1.0));
        scales(&mut resolution, 40.0);
        resolution.observe(FrameDurations { frame_ms: 40.0, gpu_ms: None }, 0.0, 0.0);
        assert_eq!(resolution.scale(), 1.0);
    }

    #[test]
    fn with_vsync_and_no_gpu_times_it_climbs_back_and_is_seldom_late() {
        const REFRESH_MS: f32 = 1000.0 / 60.0;
        // The share of 12,000 frames that missed their refresh.
        let late_share = |resolution: &mut DynamicResolution, full_ms: f32, target_fps: f32| {
            let mut late = 0;
            for _ in 0..12_000 {
                let refreshes = (full_ms * resolution.scale().powi(2) / REFRESH_MS).ceil();
                late += u32::from(refreshes > 1.0);
                let times = FrameDurations { frame_ms: refreshes * REFRESH_MS, gpu_ms: None };
                resolution.observe(times, target_fps, REFRESH_MS);
            }
            late as f32 / 12_000.0
        };
        for target_fps in [60.0, 120.0] {
            let mut resolution = DynamicResolution::default();
            assert!(late_share(&mut resolution, 40.0, target_fps) < 0.02);
            assert_eq!(resolution.scale(), 0.6);
            late_share(&mut resolution, 8.0, target_fps);
            assert_eq!(resolution.scale(), 1.0);
        }
    }
}
