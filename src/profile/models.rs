//! Which models a run's triangles come from.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::sync::Arc;

use serde::Serialize;

/// One level of detail of one model, as a mean over a run's frames and a sum over their passes.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct ModelDrawStats {
    pub name: String,
    /// 0 is the finest.
    pub level: usize,
    /// A model with joints, or a large one, is several for each time that it is placed.
    pub instances: usize,
    pub triangles: usize,
}

/// Instances and triangles, by name and level.
#[derive(Default)]
pub struct ModelDrawCounter(BTreeMap<(Arc<str>, usize), [usize; 2]>);

impl ModelDrawCounter {
    pub fn add(&mut self, name: &Arc<str>, level: usize, instances: usize, triangles: usize) {
        let sums = self.0.entry((name.clone(), level)).or_default();
        *sums = [sums[0] + instances, sums[1] + triangles];
    }

    /// The heaviest first.
    pub fn means(self, frames: usize) -> Vec<ModelDrawStats> {
        let load = |((name, level), sums): ((Arc<str>, usize), [usize; 2])| {
            let [instances, triangles] = sums.map(|sum| sum.div_ceil(frames));
            ModelDrawStats { name: name.to_string(), level, instances, triangles }
        };
        let mut loads: Vec<ModelDrawStats> = self.0.into_iter().map(load).collect();
        loads.sort_by_key(|load| Reverse(load.triangles));
        loads
    }
}
