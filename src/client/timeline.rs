use std::collections::{BTreeMap, VecDeque};

use crate::base::Tick;
use crate::net::{Sighting, TICKS_A_SNAPSHOT, Tag};

/// Longer than anything is ever shown behind.
const KEPT_SAMPLES: usize = 16;
/// In ticks.
const LONGEST_GUESS: f64 = 3.0;

/// The last few things heard of each thing, oldest first. None is empty.
#[derive(Default)]
pub struct Timeline(BTreeMap<Tag, VecDeque<(Tick, Sighting)>>);

impl Timeline {
    pub fn forget(&mut self, tag: Tag) {
        self.0.remove(&tag);
    }

    pub fn add(&mut self, tag: Tag, tick: Tick, sighting: Sighting, stood_still: bool) {
        let samples = self.0.entry(tag).or_default();
        match samples.back().copied() {
            Some((_, last)) if !sighting.follows(&last) => samples.clear(),
            Some((at, last)) if stood_still && tick.since(at) > TICKS_A_SNAPSHOT => {
                samples.push_back((Tick(tick.0 - TICKS_A_SNAPSHOT), last));
            }
            _ => {}
        }
        samples.drain(..(samples.len() + 1).saturating_sub(KEPT_SAMPLES));
        samples.push_back((tick, sighting));
    }

    pub fn newest(&self, tag: Tag) -> Option<Sighting> {
        Some(self.0.get(&tag)?.back()?.1)
    }

    /// Those of the `kind`, as they were at `tick`. What is newer than that shows at once.
    /// Past the `newest` snapshot, what was moving in it goes on a little way.
    pub fn at(
        &self,
        tick: f64,
        newest: Tick,
        kind: impl Fn(Tag) -> bool,
    ) -> impl Iterator<Item = Sighting> {
        self.0.iter().filter(move |(tag, _)| kind(**tag)).map(move |(_, samples)| {
            let time = |sample: &(Tick, Sighting)| f64::from(sample.0.0);
            let later = samples.partition_point(|it| time(it) < tick).min(samples.len() - 1);
            let (from, to) = (&samples[later.saturating_sub(1)], &samples[later]);
            let furthest = time(to) + if to.0 == newest { LONGEST_GUESS } else { 0.0 };
            match (tick.min(furthest) - time(from)) / (time(to) - time(from)) {
                share if later == 0 || share == 1.0 || !share.is_finite() => to.1,
                share => from.1.lerp(to.1, share as f32),
            }
        })
    }
}
