//! The map's own doors, which swing on their hinges and lie flat once they are broken.

use std::collections::BTreeMap;

use glam::Affine3A;

use super::{FrameContext, ModelCatalog};
use crate::base::{move_toward, smoothstep};
use crate::content::map::FixtureId;
use crate::render::{EntityId, ViewportFrame};
use crate::sim::DoorState;

const SWING_SECONDS: f32 = 0.35;
/// A broken door has fallen by this many radians.
const FALLEN: f32 = 1.48;

#[derive(Default)]
pub struct DoorVisuals {
    /// Each door that has ever moved is this far from shut, from 0 to 1.
    openness: BTreeMap<FixtureId, f32>,
}

impl DoorVisuals {
    pub fn update(&mut self, seconds: f32, context: &FrameContext) {
        for (id, state) in context.client.space.doors() {
            let openness = self.openness.entry(id).or_default();
            *openness = move_toward(*openness, f32::from(state.is_open()), seconds / SWING_SECONDS);
        }
    }

    pub fn add_to_frame(
        &self,
        context: &FrameContext,
        catalog: &ModelCatalog,
        frame: &mut ViewportFrame,
    ) {
        let space = &context.client.space;
        for (id, door) in
            space.layout.fixtures_with_ids().filter(|(_, fixture)| fixture.prop.is_some())
        {
            let openness = smoothstep(0.0, 1.0, self.openness.get(&id).copied().unwrap_or(0.0));
            let transform = match space.door(id) {
                DoorState::Broken => door.transform * Affine3A::from_rotation_x(-FALLEN * openness),
                DoorState::Untouched | DoorState::Shut | DoorState::Open => door.swung(openness),
            };
            frame
                .entities
                .add(EntityId::new("map door", id))
                .extend(catalog.instances(&door.model, transform));
        }
    }
}
