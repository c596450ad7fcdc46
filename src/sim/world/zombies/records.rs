//! Saving and restoring living zombies, in the middle of a step or a swing.

use super::ZombieAi;
use super::attacks::SWING_TICKS;
use crate::base::TICKS_PER_SECOND;
use crate::content::Content;
use crate::sim::world::actors::Actors;
use crate::sim::zombie::ZombieBrain;
use crate::sim::{Actor, ActorKind, CollisionSpace, Gait, ZombieGoal, ZombieRecord};

impl ZombieAi {
    pub fn records(&self, actors: &Actors, content: &Content, age: u32) -> Vec<ZombieRecord> {
        let records = self.brains.iter().filter_map(|(id, brain)| {
            let zombie = actors.get(id)?;
            let Actor { kind, position, yaw, gait, tilt, tilt_speed, .. } = *zombie;
            let ActorKind::Zombie { zombie_kind, health, ticks_down: 0 } = kind else {
                return None;
            };
            Some(ZombieRecord {
                zombie_kind,
                creature: zombie.creature_def(content).map(|def| def.id.clone()),
                position,
                yaw,
                // The heading follows from the step.
                gait: Gait { heading: 0.0, ..gait },
                tilt,
                tilt_speed,
                health,
                origin: brain.origin,
                home: brain.home,
                goal: brain.goal,
                patience_ticks: brain.patience_ticks,
                swing_ticks: brain.swing_ticks,
                rush_ticks: brain.rush_ticks,
                windup_ticks: brain.windup_ticks,
                rest_ticks: brain.rest_ticks,
                phase: brain.phase,
                is_blocked: brain.locomotion.is_blocked,
                step_end: brain.locomotion.step_end.unwrap_or(position),
                ticks_to_think: brain.next_think_tick.saturating_sub(age),
            })
        });
        records.collect()
    }

    /// A zombie that no longer has a place on the map is left out.
    pub fn restore(
        &mut self,
        actors: &mut Actors,
        space: &CollisionSpace,
        content: &Content,
        age: u32,
        record: ZombieRecord,
    ) {
        let ZombieRecord { zombie_kind, position, origin, .. } = record;
        if position.y < space.terrain_under(position).0 - 0.1 {
            return;
        }
        let creature = record.creature.as_ref().and_then(|id| content.creature_named(id));
        let zombie = Actor::zombie(zombie_kind, creature, content, position);
        let ActorKind::Zombie { health: full_health, .. } = zombie.kind else { return };
        let Ok(id) = self.spawn(actors, space, zombie, origin) else { return };
        let health = record.health.clamp(f32::MIN_POSITIVE, full_health);
        let zombie = &mut actors[id];
        zombie.kind = ActorKind::Zombie { zombie_kind, health, ticks_down: 0 };
        zombie.yaw = record.yaw;
        zombie.is_alerted = record.goal != ZombieGoal::Wander;
        let heading = Gait::heading_of(record.step_end - position);
        zombie.gait = Gait { heading, ..record.gait };
        zombie.tilt = record.tilt;
        zombie.tilt_speed = record.tilt_speed;
        zombie.swing = (record.swing_ticks as f32 / SWING_TICKS as f32).min(1.0);

        let ticks = record.ticks_to_think.min(TICKS_PER_SECOND);
        let mut brain = ZombieBrain {
            goal: record.goal,
            patience_ticks: record.patience_ticks,
            swing_ticks: record.swing_ticks.min(SWING_TICKS),
            rush_ticks: record.rush_ticks.min(u16::MAX.into()),
            windup_ticks: record.windup_ticks.min(u16::MAX.into()),
            rest_ticks: record.rest_ticks,
            next_think_tick: age + ticks,
            ..ZombieBrain::new(origin, record.home, record.phase % u32::from(u16::MAX))
        };
        brain.locomotion.is_blocked = record.is_blocked;
        if ticks > 0 {
            brain.locomotion.step_per_tick = (record.step_end - position) / ticks as f32;
            brain.locomotion.step_end = Some(record.step_end);
        }
        self.brains.insert(id, brain);
    }
}
