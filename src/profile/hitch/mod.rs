//! Finds the frames that took much longer than their neighbours, and says why.

mod cause;
mod frame_parts;
mod neighbours;

use std::collections::VecDeque;

pub use cause::HitchCause;
pub use neighbours::{NEIGHBOURS, Neighbours};
use serde::Serialize;

use super::FrameSample;

/// A hitch takes at least this many times as long as its neighbours' median, and this much longer.
const MIN_RATIO: f32 = 1.25;
const MIN_EXCESS_MS: f32 = 1.0;
/// A hitch that did no more work also exceeds the median by this many times the neighbours' median
/// deviation, so frames that are all uneven are not all hitches.
const MIN_DEVIATIONS: f32 = 5.0;
/// A pass or a span is listed if it grew by this share of the hitch's excess.
const MIN_LISTED_SHARE: f32 = 0.05;

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Hitch {
    pub frame: usize,
    pub frame_ms: f32,
    /// The median of the neighbouring frames.
    pub usual_ms: f32,
    pub cause: HitchCause,
    /// The evidence for the cause, as a sentence.
    pub detail: String,
    /// Both lists start with what grew most.
    pub passes: Vec<TimeGrowth>,
    pub spans: Vec<TimeGrowth>,
    /// The file beside the summary that puts the frame's view back.
    pub script: Option<String>,
}

/// A part of a frame, with its median over the neighbours.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct TimeGrowth {
    pub name: &'static str,
    pub ms: f32,
    pub usual_ms: f32,
}

impl TimeGrowth {
    pub fn excess_ms(&self) -> f32 {
        self.ms - self.usual_ms
    }
}

impl Hitch {
    pub fn find_all(frames: &VecDeque<FrameSample>) -> Vec<Self> {
        (0..frames.len()).filter_map(|index| Self::at(frames, index)).collect()
    }

    /// Returns `None` unless the frame at `index` is a hitch.
    pub fn at(frames: &VecDeque<FrameSample>, index: usize) -> Option<Self> {
        let neighbours = Neighbours::of(frames, index)?;
        let frame_ms = frames[index].frame_ms;
        let usual_ms = neighbours.median(|frame| frame.frame_ms);
        let excess_ms = frame_ms - usual_ms;
        if frame_ms < MIN_RATIO * usual_ms || excess_ms < MIN_EXCESS_MS {
            return None;
        }

        let evidence = cause::HitchEvidence::gather(frames, index, &neighbours);
        let (cause, detail) = evidence.verdict();
        let deviation = neighbours.median(|frame| (frame.frame_ms - usual_ms).abs());
        if cause.could_be_noise() && excess_ms < MIN_DEVIATIONS * deviation {
            return None;
        }
        let listed = |mut parts: Vec<TimeGrowth>| {
            parts.retain(|part| part.excess_ms() >= MIN_LISTED_SHARE * excess_ms);
            parts.sort_by(|a, b| b.excess_ms().total_cmp(&a.excess_ms()));
            parts
        };
        Some(Self {
            frame: index,
            frame_ms,
            usual_ms,
            cause,
            detail,
            spans: listed(evidence.cpu_parts()),
            passes: listed(evidence.passes),
            script: None,
        })
    }

    pub fn excess_ms(&self) -> f32 {
        self.frame_ms - self.usual_ms
    }

    /// Lists the indices of the `count` worst of `hitches`, in the order in which they came.
    pub fn worst(hitches: &[Self], count: usize) -> Vec<usize> {
        let mut indices: Vec<usize> = (0..hitches.len()).collect();
        indices.sort_by(|a, b| hitches[*b].excess_ms().total_cmp(&hitches[*a].excess_ms()));
        indices.truncate(count);
        indices.sort_unstable();
        indices
    }

    /// Names what grew most, with its excess in milliseconds.
    pub fn growth_summary(&self) -> String {
        const NAMED: usize = 3;
        let mut parts: Vec<&TimeGrowth> = self.passes.iter().chain(&self.spans).collect();
        parts.sort_by(|a, b| b.excess_ms().total_cmp(&a.excess_ms()));
        let words =
            parts.iter().take(NAMED).map(|it| format!("{} +{:.1}", it.name, it.excess_ms()));
        words.collect::<Vec<_>>().join(", ")
    }
}

#[cfg(test)]
mod tests;
