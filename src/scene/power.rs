//! Windows and lanterns that glow only once a story's station gives them power.

use std::sync::Arc;

use glam::{Vec3, Vec3Swizzles};

use super::{FrameContext, ModelCatalog};
use crate::content::map::MapLayout;
use crate::render::{MeshInstance, StaticBatch, ViewportFrame};

/// The glowing faces of one prop, with power and without.
pub struct SwitchedPart {
    pub lit: MeshInstance,
    pub unlit: MeshInstance,
}

/// Whether the map's story can leave `point` without power.
pub fn is_on_grid(point: Vec3, layout: &MapLayout) -> bool {
    let steps = layout.map.story.iter().flat_map(|story| &story.steps);
    steps.filter_map(|step| step.powers).any(|grid| grid.contains(point.xz()))
}

#[derive(Default)]
pub struct PowerVisuals {
    /// Whether each of the catalog's switched parts has power in `batch`.
    states: Vec<bool>,
    batch: Option<Arc<StaticBatch>>,
}

impl PowerVisuals {
    pub fn add_to_frame(
        &mut self,
        context: &FrameContext,
        catalog: &ModelCatalog,
        frame: &mut ViewportFrame,
    ) {
        let parts = &catalog.switched_parts;
        let states = parts.iter().map(|part| context.client.has_power(part.lit.position));
        if !states.clone().eq(self.states.iter().copied()) {
            self.states = states.collect();
            let instances = parts
                .iter()
                .zip(&self.states)
                .map(|(part, is_lit)| if *is_lit { part.lit } else { part.unlit });
            self.batch = StaticBatch::new(instances.collect()).map(Arc::new);
        }
        frame.static_batches.extend(self.batch.clone());
    }
}
