//! Trees and rocks that have been harvested: their fall, and what is left.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{Affine3A, Quat, Vec3};

use super::pool::EffectPool;
use super::{FrameContext, ModelCatalog};
use crate::base::smoothstep;
use crate::content::map::PropId;
use crate::render::{Frame, StaticBatch};
use crate::sim::GameEvent;

/// Until a tree is down, and until it has sunk from sight.
const FALL_SECONDS: [f32; 2] = [1.3, 3.0];
const FALLEN_RADIANS: f32 = 1.5;
/// Metres.
const SINK_DEPTH: f32 = 5.0;

pub struct HarvestedPropVisuals {
    remains: BTreeMap<PropId, (Vec3, Option<Arc<StaticBatch>>)>,
    /// Each with the axis that it turns about.
    falling: EffectPool<(PropId, Vec3)>,
}

impl Default for HarvestedPropVisuals {
    fn default() -> Self {
        Self { remains: BTreeMap::new(), falling: EffectPool::new("trees", 8, FALL_SECONDS[1]) }
    }
}

impl HarvestedPropVisuals {
    pub fn on_event(&mut self, event: &GameEvent, context: &FrameContext) -> Option<()> {
        let GameEvent::Harvested { prop, at, is_felled: true, .. } = *event else { return None };
        let away = (context.client.space.layout.prop(prop)?.1.position - at).with_y(0.0);
        self.falling.add(context.seconds, (prop, Vec3::Y.cross(away).normalize_or(Vec3::X)));
        Some(())
    }

    pub fn add_to_frame(
        &mut self,
        context: &FrameContext,
        catalog: &ModelCatalog,
        frame: &mut Frame,
    ) {
        let space = &context.client.space;
        let content = &context.client.content;
        if !self.remains.keys().eq(space.felled()) {
            self.remains.retain(|id, _| space.felled().contains(id));
            for (id, (model, prop)) in
                space.felled().iter().filter_map(|id| Some((*id, space.layout.prop(*id)?)))
            {
                let placed = |model: &str| catalog.instances(model, prop.transform()).collect();
                let remains = || {
                    StaticBatch::replacing(
                        placed(model),
                        placed(&content.resources.find_by_model(model)?.remains),
                    )
                };
                self.remains.entry(id).or_insert_with(|| (prop.position, remains().map(Arc::new)));
            }
        }
        frame.hidden_props.set(self.remains.values().map(|(at, _)| *at));
        frame.static_batches.extend(self.remains.values().filter_map(|(_, it)| it.clone()));
        for (age, &(id, axis)) in self.falling.alive(context.seconds) {
            let is_a_tree = |(model, _): &(&str, _)| {
                catalog.model(model).is_some_and(|it| it.canopy_radius.is_some())
            };
            let Some((model, prop)) = space.layout.prop(id).filter(is_a_tree) else { continue };
            let turn = Quat::from_axis_angle(
                axis,
                FALLEN_RADIANS * (age / FALL_SECONDS[0]).min(1.0).powi(3),
            );
            let sunk =
                Vec3::NEG_Y * SINK_DEPTH * smoothstep(FALL_SECONDS[0] + 0.4, FALL_SECONDS[1], age);
            let about_its_foot = Affine3A::from_rotation_translation(turn, prop.position + sunk)
                * Affine3A::from_translation(-prop.position);
            frame
                .dynamic_instances
                .extend(catalog.instances(model, about_its_foot * prop.transform()));
        }
    }
}
