//! The flight recorder, which always holds the last 30 seconds of frames.

use std::collections::VecDeque;

use super::hitch::NEIGHBOURS;
use super::{FrameSample, Hitch, HitchCause};
use crate::base::trace::FRAME_THREAD;

const RECORDED_SECONDS: f32 = 30.0;
/// Above 1,000 frames a second, the recorder holds less than its 30 seconds.
const MAX_RECORDED_FRAMES: usize = 30_000;

/// Whether the recorder takes new frames.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum RecorderState {
    #[default]
    Running,
    /// The recorder freezes itself at the next hitch, once it holds the frames that follow it.
    Armed,
    Frozen,
}

pub struct FlightRecorder {
    state: RecorderState,
    /// The newest frame is last.
    frames: VecDeque<FrameSample>,
    held_ms: f64,
    /// Every thread that has had a span, in the order first seen.
    threads: Vec<&'static str>,
    /// The number of frames that have been dropped. The hitches' frames count from the first ever.
    dropped: usize,
    hitches: VecDeque<Hitch>,
    /// The first frame that has not been examined for a hitch, counted from the first ever.
    examined: usize,
    /// The index of the frame that is being looked at, while the recorder is frozen.
    picked: Option<usize>,
}

impl Default for FlightRecorder {
    fn default() -> Self {
        Self {
            state: RecorderState::Running,
            // Growing the ring would copy it, and so cause a hitch of its own.
            frames: VecDeque::with_capacity(MAX_RECORDED_FRAMES + 1),
            held_ms: 0.0,
            threads: vec![FRAME_THREAD],
            dropped: 0,
            hitches: VecDeque::new(),
            examined: 0,
            picked: None,
        }
    }
}

impl FlightRecorder {
    /// Hands each sample that there is now no room for to `recycle`.
    pub fn record(&mut self, sample: FrameSample, mut recycle: impl FnMut(FrameSample)) {
        if self.state == RecorderState::Frozen {
            return recycle(sample);
        }
        self.held_ms += f64::from(sample.frame_ms);
        for span in &sample.spans {
            if !self.threads.contains(&span.thread) {
                self.threads.push(span.thread);
            }
        }
        self.frames.push_back(sample);
        while let Some(oldest) = self.pop_surplus() {
            recycle(oldest);
        }
        if self.state == RecorderState::Armed {
            let known = self.hitches.len();
            self.find_hitches();
            let is_wanted =
                |hitch: &&Hitch| !matches!(hitch.cause, HitchCause::Loading | HitchCause::Readback);
            if let Some(hitch) = self.hitches.range(known..).find(is_wanted) {
                self.pick(hitch.frame - self.dropped);
            }
        }
    }

    fn pop_surplus(&mut self) -> Option<FrameSample> {
        let is_full = self.frames.len() > MAX_RECORDED_FRAMES;
        let spare_ms = self.held_ms - f64::from(RECORDED_SECONDS) * 1000.0;
        let oldest =
            self.frames.pop_front_if(|it| is_full || f64::from(it.frame_ms) <= spare_ms)?;
        self.held_ms -= f64::from(oldest.frame_ms);
        self.hitches.pop_front_if(|hitch| hitch.frame == self.dropped);
        self.dropped += 1;
        Some(oldest)
    }

    /// Examines the frames that have all their neighbours, or every frame once no more will come.
    /// Recording does not do this, so it costs nothing until somebody looks.
    pub fn find_hitches(&mut self) {
        let waiting = if self.state == RecorderState::Frozen { 0 } else { NEIGHBOURS };
        let first = self.examined.saturating_sub(self.dropped);
        for index in first..self.frames.len().saturating_sub(waiting) {
            let frame = self.dropped + index;
            self.hitches.extend(Hitch::at(&self.frames, index).map(|it| Hitch { frame, ..it }));
            self.examined = frame + 1;
        }
    }

    pub fn frames(&self) -> &VecDeque<FrameSample> {
        &self.frames
    }

    pub fn threads(&self) -> &[&'static str] {
        &self.threads
    }

    /// Lists the hitches that have been found, each with the index of its frame.
    pub fn hitches(&self) -> impl DoubleEndedIterator<Item = (usize, &Hitch)> {
        self.hitches.iter().map(|hitch| (hitch.frame - self.dropped, hitch))
    }

    pub fn hitch_at(&self, index: usize) -> Option<&Hitch> {
        let found = self.hitches.binary_search_by_key(&(self.dropped + index), |hitch| hitch.frame);
        self.hitches.get(found.ok()?)
    }

    pub fn state(&self) -> RecorderState {
        self.state
    }

    pub fn set_state(&mut self, state: RecorderState) {
        // The hitches so far must not spring a recorder that is being armed.
        self.state = if state == RecorderState::Running { state } else { RecorderState::Frozen };
        self.find_hitches();
        self.state = state;
        self.picked = self.picked.filter(|_| state == RecorderState::Frozen);
    }

    /// Freezes the recorder on the frame at `index`, or on the newest if there are fewer.
    pub fn pick(&mut self, index: usize) {
        self.set_state(RecorderState::Frozen);
        self.picked = self.frames.len().checked_sub(1).map(|newest| newest.min(index));
    }

    pub fn picked(&self) -> Option<usize> {
        self.picked
    }

    /// Returns the index of the picked frame, or else of the newest.
    pub fn shown(&self) -> Option<usize> {
        self.picked.or(self.frames.len().checked_sub(1))
    }

    /// Returns how long before the recording's end the frame at `index` began.
    pub fn age_seconds(&self, index: usize) -> f32 {
        self.frames.range(index..).map(|frame| frame.frame_ms).sum::<f32>() / 1000.0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Returns how many samples were recycled.
    fn record(recorder: &mut FlightRecorder, count: usize, frame_ms: f32) -> usize {
        let mut recycled = 0;
        for _ in 0..count {
            recorder.record(FrameSample { frame_ms, ..Default::default() }, |_| recycled += 1);
        }
        recycled
    }

    #[test]
    fn it_holds_thirty_seconds_at_any_rate_and_hands_back_the_rest() {
        for (frame_ms, held) in [(250.0, 120), (16.0, 1875), (4.0, 7500), (0.5, 30_000)] {
            let mut recorder = FlightRecorder::default();
            assert_eq!(record(&mut recorder, 40_000, frame_ms), 40_000 - held);
            assert_eq!(recorder.frames().len(), held);
        }
    }

    #[test]
    fn once_armed_it_freezes_on_the_next_spike_with_the_frames_that_follow() {
        let mut recorder = FlightRecorder::default();
        record(&mut recorder, 4000, 10.0);
        record(&mut recorder, 1, 90.0);
        record(&mut recorder, 5, 10.0);
        recorder.set_state(RecorderState::Armed);
        record(&mut recorder, 100, 10.0);
        assert_eq!(recorder.state(), RecorderState::Armed);

        record(&mut recorder, 1, 50.0);
        record(&mut recorder, 1000, 10.0);
        assert_eq!(recorder.state(), RecorderState::Frozen);
        let picked = recorder.picked().unwrap();
        assert_eq!(recorder.frames().len() - picked, 1 + NEIGHBOURS);
        assert_eq!(recorder.hitch_at(picked).unwrap().frame_ms, 50.0);
        assert_eq!(recorder.hitches().count(), 2);

        recorder.set_state(RecorderState::Running);
        record(&mut recorder, 3100, 10.0);
        assert_eq!((recorder.picked(), recorder.hitches().count()), (None, 0));
    }
}
