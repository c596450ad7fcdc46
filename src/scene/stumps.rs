//! Trees and rocks that have been harvested: their fall, and what is left.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{Affine3A, Quat, Vec3};

use super::pool::Pool;
use super::{Catalog, Moment};
use crate::base::smoothstep;
use crate::content::map::PropId;
use crate::render::{Fixture, Frame};
use crate::sim::Event;

/// Until a tree is down, and until it has sunk from sight.
const FALL_SECONDS: [f32; 2] = [1.3, 3.0];
const FALLEN_RADIANS: f32 = 1.5;
/// Metres.
const SINKING: f32 = 5.0;

pub struct Stumps {
    drawn: BTreeMap<PropId, (Vec3, Option<Arc<Fixture>>)>,
    /// Each with the axis that it turns about.
    falling: Pool<(PropId, Vec3)>,
}

impl Default for Stumps {
    fn default() -> Self {
        Self { drawn: BTreeMap::new(), falling: Pool::new("trees", 8, FALL_SECONDS[1]) }
    }
}

impl Stumps {
    pub fn witness(&mut self, event: &Event, moment: &Moment) -> Option<()> {
        let Event::Harvested { prop, at, is_felled: true, .. } = *event else { return None };
        let away = (moment.client.space.layout.prop(prop)?.1.position - at).with_y(0.0);
        self.falling.add(moment.seconds, (prop, Vec3::Y.cross(away).normalize_or(Vec3::X)));
        Some(())
    }

    pub fn add(&mut self, moment: &Moment, catalog: &Catalog, frame: &mut Frame) {
        let space = &moment.client.space;
        let content = &moment.client.content;
        if !self.drawn.keys().eq(space.felled()) {
            self.drawn.retain(|id, _| space.felled().contains(id));
            for (id, (model, prop)) in
                space.felled().iter().filter_map(|id| Some((*id, space.layout.prop(*id)?)))
            {
                let placed = |model: &str| catalog.place(model, prop.transform()).collect();
                let remains = || {
                    Fixture::in_place_of(
                        placed(model),
                        placed(&content.resources.of(model)?.remains),
                    )
                };
                self.drawn.entry(id).or_insert_with(|| (prop.position, remains().map(Arc::new)));
            }
        }
        frame.absent.set(self.drawn.values().map(|(at, _)| *at));
        frame.fixtures.extend(self.drawn.values().filter_map(|(_, it)| it.clone()));
        for (age, &(id, axis)) in self.falling.alive(moment.seconds) {
            let is_a_tree =
                |(model, _): &(&str, _)| catalog.model(model).is_some_and(|it| it.canopy.is_some());
            let Some((model, prop)) = space.layout.prop(id).filter(is_a_tree) else { continue };
            let turn = Quat::from_axis_angle(
                axis,
                FALLEN_RADIANS * (age / FALL_SECONDS[0]).min(1.0).powi(3),
            );
            let sunk =
                Vec3::NEG_Y * SINKING * smoothstep(FALL_SECONDS[0] + 0.4, FALL_SECONDS[1], age);
            let about_its_foot = Affine3A::from_rotation_translation(turn, prop.position + sunk)
                * Affine3A::from_translation(-prop.position);
            frame.bodies.extend(catalog.place(model, about_its_foot * prop.transform()));
        }
    }
}
