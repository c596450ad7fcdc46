use std::collections::VecDeque;

use glam::FloatExt;

use crate::base::PlayerId;
use crate::net::Snapshot;
use crate::sim::{Actor, ActorId, Figure, LooseId, Strewn};

const KEPT_SNAPSHOTS: usize = 8;
/// Further than this between two snapshots, in metres, is a teleport.
const LONGEST_SLIDE: f32 = 4.0;

/// The last few snapshots, oldest first. Never empty.
pub struct Timeline(VecDeque<Snapshot>);

impl Timeline {
    pub fn new(first: Snapshot) -> Self {
        Self(VecDeque::from([first]))
    }

    pub fn push(&mut self, snapshot: Snapshot) {
        if self.0.len() == KEPT_SNAPSHOTS {
            self.0.pop_front();
        }
        self.0.push_back(snapshot);
    }

    pub fn newest(&self) -> &Snapshot {
        &self.0[self.0.len() - 1]
    }

    pub fn actors(&self, tick: f64) -> impl Iterator<Item = (ActorId, Actor)> {
        self.sample(
            tick,
            |snapshot| &snapshot.actors,
            |from, mut to, blend| {
                to.position = from.position.lerp(to.position, blend);
                to.gait = from.gait.lerp(to.gait, blend);
                to.tilt = from.tilt.lerp(to.tilt, blend);
                to
            },
        )
    }

    pub fn bystanders(&self, tick: f64) -> impl Iterator<Item = (PlayerId, Figure)> {
        self.sample(
            tick,
            |snapshot| &snapshot.bystanders,
            |from, to, blend| {
                if from.position.distance(to.position) > LONGEST_SLIDE {
                    to
                } else {
                    from.lerp(to, blend)
                }
            },
        )
    }

    pub fn loose(&self, tick: f64) -> impl Iterator<Item = (LooseId, Strewn)> {
        self.sample(
            tick,
            |snapshot| &snapshot.loose,
            |from, to, blend| Strewn {
                position: from.position.lerp(to.position, blend),
                rotation: from.rotation.slerp(to.rotation, blend),
                ..to
            },
        )
    }

    /// All that the newest snapshot lists, as it was at `tick`. What is newer than that shows at once.
    fn sample<Id: Copy + Ord + 'static, T: Copy + 'static>(
        &self,
        tick: f64,
        list: fn(&Snapshot) -> &Vec<(Id, T)>,
        mix: fn(T, T, f32) -> T,
    ) -> impl Iterator<Item = (Id, T)> {
        let time = |snapshot: &Snapshot| f64::from(snapshot.tick.0);
        let later = self.0.partition_point(|snapshot| time(snapshot) < tick).min(self.0.len() - 1);
        let (from, to) = (&self.0[later.saturating_sub(1)], &self.0[later]);
        let blend = ((tick - time(from)) / (time(to) - time(from)).max(1.0)).clamp(0.0, 1.0) as f32;
        // Snapshots list things in the order of their ids.
        let find = move |snapshot: &Snapshot, id: Id| {
            let place = list(snapshot).binary_search_by_key(&id, |(id, _)| *id).ok()?;
            Some(list(snapshot)[place].1)
        };
        list(self.newest()).iter().map(move |&(id, newest)| match (find(from, id), find(to, id)) {
            (Some(from), Some(to)) => (id, mix(from, to, blend)),
            _ => (id, newest),
        })
    }
}
