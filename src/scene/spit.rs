//! The globs that spitters have in the air.

use glam::{Affine3A, Quat, Vec3};

use super::pool::EffectPool;
use super::{FrameContext, ModelCatalog};
use crate::base::TICK_SECONDS;
use crate::render::{EntityId, ViewportFrame};
use crate::sim::{GameEvent, SpitGlob};

const MAX_SECONDS: f32 = 6.0;

/// Each glob as it left, with the seconds until it meets something solid.
pub struct SpitVisuals(EffectPool<(SpitGlob, f32)>);

impl Default for SpitVisuals {
    fn default() -> Self {
        Self(EffectPool::new("spit", 16, MAX_SECONDS))
    }
}

impl SpitVisuals {
    pub fn on_event(&mut self, event: &GameEvent, context: &FrameContext) {
        let GameEvent::Spat { glob } = *event else { return };
        let is_free = |tick: &u16| {
            let [from, to] =
                [*tick, tick + 1].map(|tick| glob.after(f32::from(tick) * TICK_SECONDS).position);
            context.client.space.has_line_of_sight(from, to)
        };
        if glob.position.is_finite() && glob.velocity.is_finite() {
            let ticks = (0..(MAX_SECONDS / TICK_SECONDS) as u16).take_while(is_free).count();
            self.0.add(context.seconds, (glob, ticks as f32 * TICK_SECONDS));
        }
    }

    pub fn add_to_frame(
        &self,
        context: &FrameContext,
        catalog: &ModelCatalog,
        frame: &mut ViewportFrame,
    ) {
        for (age, &(glob, seconds)) in
            self.0.alive(context.seconds).filter(|(age, (_, seconds))| age < seconds)
        {
            let SpitGlob { position, velocity } = glob.after(age);
            let rotation = Quat::from_rotation_arc(Vec3::NEG_Z, velocity.normalize_or(Vec3::NEG_Y));
            let transform = Affine3A::from_rotation_translation(rotation, position);
            let id = EntityId::new("spit", (seconds.to_bits(), glob.position.x.to_bits()));
            frame.entities.add(id).extend(catalog.instances("spit", transform));
        }
    }
}
