//! Which models a run's triangles come from.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::sync::Arc;

use serde::Serialize;

/// What one LOD of one model drew, summed over a frame's passes and averaged over a run's frames.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct ModelDrawStats {
    pub name: String,
    /// LOD 0 is the finest.
    pub level: usize,
    /// A model with joints, or a large one, takes several instances each time that it is placed.
    pub instances: usize,
    pub triangles: usize,
}

/// The model under a pixel, and what it cost the last frame.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct PickedModel {
    pub name: String,
    pub kind: &'static str,
    pub distance: f32,
    pub level: usize,
    /// The triangles of each LOD of the mesh, the finest first.
    pub level_triangles: Vec<usize>,
    /// The frame's counts cover every copy of the model, at any LOD and in all passes.
    pub frame_instances: usize,
    pub frame_triangles: usize,
    /// The model drew this percentage of all the mesh triangles in the frame.
    pub frame_percent: f32,
}

/// Sums instances and triangles over a run, for each model's name and LOD.
#[derive(Default)]
pub struct ModelDrawCounter(BTreeMap<(Arc<str>, usize), [usize; 2]>);

impl ModelDrawCounter {
    pub fn add(&mut self, name: &Arc<str>, level: usize, instances: usize, triangles: usize) {
        let [instance_sum, triangle_sum] = self.0.entry((name.clone(), level)).or_default();
        *instance_sum += instances;
        *triangle_sum += triangles;
    }

    /// Returns the means over `frames` frames, with the most triangles first.
    pub fn means(self, frames: usize) -> Vec<ModelDrawStats> {
        let stats = |((name, level), sums): ((Arc<str>, usize), [usize; 2])| {
            let [instances, triangles] = sums.map(|sum| sum.div_ceil(frames));
            ModelDrawStats { name: name.to_string(), level, instances, triangles }
        };
        let mut models: Vec<ModelDrawStats> = self.0.into_iter().map(stats).collect();
        models.sort_by_key(|stats| Reverse(stats.triangles));
        models
    }
}
