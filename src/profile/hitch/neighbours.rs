//! The frames that one frame is judged against.

use std::collections::VecDeque;
use std::ops::Range;

use smallvec::SmallVec;

use super::TimeGrowth;
use crate::profile::FrameSample;

/// A frame has up to this many neighbours on each side.
pub const NEIGHBOURS: usize = 15;
/// A side with fewer frames than this has no median worth trusting.
const MIN_NEIGHBOURS: usize = 3;

/// The frames on whichever side is slower. A lasting change, such as raising a scope, is then no hitch.
pub struct Neighbours<'a> {
    frames: &'a VecDeque<FrameSample>,
    range: Range<usize>,
}

impl<'a> Neighbours<'a> {
    pub fn of(frames: &'a VecDeque<FrameSample>, index: usize) -> Option<Self> {
        let before = index.saturating_sub(NEIGHBOURS)..index;
        let after = index + 1..frames.len().min(index + 1 + NEIGHBOURS);
        let sides = [before, after].into_iter().filter(|range| range.len() >= MIN_NEIGHBOURS);
        let pace = |side: &Self| side.median(|frame| frame.frame_ms);
        sides.map(|range| Self { frames, range }).max_by(|a, b| pace(a).total_cmp(&pace(b)))
    }

    pub fn median(&self, measure: impl Fn(&FrameSample) -> f32) -> f32 {
        let mut values: SmallVec<[f32; NEIGHBOURS]> =
            self.frames.range(self.range.clone()).map(measure).collect();
        let middle = values.len() / 2;
        *values.select_nth_unstable_by(middle, f32::total_cmp).1
    }

    pub fn growth(
        &self,
        name: &'static str,
        frame: &FrameSample,
        measure: impl Fn(&FrameSample) -> f32,
    ) -> TimeGrowth {
        TimeGrowth { name, ms: measure(frame), usual_ms: self.median(measure) }
    }

    /// A neighbour that did not run the pass counts as having spent no time on it.
    pub fn pass_growth(&self, name: &'static str, frame: &FrameSample) -> TimeGrowth {
        self.growth(name, frame, |frame| frame.pass(name).and_then(|it| it.gpu_ms).unwrap_or(0.0))
    }
}
