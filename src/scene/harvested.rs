//! Harvested trees and rocks: a tree's fall, and the stump or rubble that is left.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{Affine3A, Quat, Vec3};

use super::pool::EffectPool;
use super::{FrameContext, ModelCatalog};
use crate::base::smoothstep;
use crate::content::map::PropId;
use crate::render::{EntityId, StaticBatch, ViewportFrame};
use crate::sim::GameEvent;

/// A tree is down after the first time, and has sunk from sight after the second.
const FALL_SECONDS: f32 = 1.3;
const SUNK_SECONDS: f32 = 3.0;
const FALLEN_RADIANS: f32 = 1.5;
/// A fallen tree sinks by this many metres.
const SINK_DEPTH: f32 = 5.0;

pub struct HarvestedPropVisuals {
    /// Each harvested prop's position, and the batch that is drawn in its place.
    remains: BTreeMap<PropId, (Vec3, Option<Arc<StaticBatch>>)>,
    /// Each falling prop, with the axis that it rotates about.
    falling: EffectPool<(PropId, Vec3)>,
}

impl Default for HarvestedPropVisuals {
    fn default() -> Self {
        Self { remains: BTreeMap::new(), falling: EffectPool::new("trees", 8, SUNK_SECONDS) }
    }
}

impl HarvestedPropVisuals {
    pub fn on_event(&mut self, event: &GameEvent, context: &FrameContext) {
        if let GameEvent::Harvested { prop: id, at, is_felled: true, .. } = *event
            && let Some((_, prop)) = context.client.space.layout.prop(id)
        {
            let away = (prop.position - at).with_y(0.0);
            self.falling.add(context.seconds, (id, Vec3::Y.cross(away).normalize_or(Vec3::X)));
        }
    }

    pub fn add_to_frame(
        &mut self,
        context: &FrameContext,
        catalog: &ModelCatalog,
        frame: &mut ViewportFrame,
    ) {
        let space = &context.client.space;
        let content = &context.client.content;
        if !self.remains.keys().eq(space.felled()) {
            self.remains.retain(|id, _| space.felled().contains(id));
            for &id in space.felled() {
                let Some((model, prop)) = space.layout.prop(id) else { continue };
                let instances = |model: &str| catalog.instances(model, prop.transform()).collect();
                let remains = || {
                    StaticBatch::replacing(
                        instances(model),
                        instances(&content.resources.find_by_model(model)?.remains),
                    )
                };
                self.remains.entry(id).or_insert_with(|| (prop.position, remains().map(Arc::new)));
            }
        }
        frame.hidden_props.set(self.remains.values().map(|(position, _)| *position));
        frame.static_batches.extend(self.remains.values().filter_map(|(_, batch)| batch.clone()));
        for (age, &(id, axis)) in self.falling.alive(context.seconds) {
            let Some((model, prop)) = space.layout.prop(id) else { continue };
            let is_tree = catalog.model(model).is_some_and(|model| model.canopy_radius.is_some());
            if !is_tree {
                continue;
            }
            let rotation =
                Quat::from_axis_angle(axis, FALLEN_RADIANS * (age / FALL_SECONDS).min(1.0).powi(3));
            let sunk = Vec3::NEG_Y * SINK_DEPTH * smoothstep(FALL_SECONDS + 0.4, SUNK_SECONDS, age);
            let about_its_foot =
                Affine3A::from_rotation_translation(rotation, prop.position + sunk)
                    * Affine3A::from_translation(-prop.position);
            frame
                .entities
                .add(EntityId::new("falling tree", id))
                .extend(catalog.instances(model, about_its_foot * prop.transform()));
        }
    }
}
