//! Zombies' cries and groans. They follow from changes in the replicated state, so no event is sent for them.

use std::collections::HashMap;

use glam::Vec3;

use super::sound_cue::SoundCue;
use crate::base::{Rng, TICKS_PER_SECOND};
use crate::client::Client;
use crate::sim::{Actor, ActorId, ZombieKind};

/// Zombies are heard within this many metres.
const MAX_DISTANCE: f32 = 40.0;
/// The mean time between one zombie's groans.
const GROAN_SECONDS: f32 = 7.0;
/// In a larger crowd each zombie groans less, so that the crowd groans as often as this many would.
const MAX_GROANING_ZOMBIES: usize = 8;

#[derive(Default)]
pub struct ZombieSounds {
    /// The zombies in earshot, on the last tick and on this one. The maps are swapped, to reuse their memory.
    previous: HashMap<ActorId, Actor>,
    current: HashMap<ActorId, Actor>,
}

impl ZombieSounds {
    pub fn tick(
        &mut self,
        client: &Client,
        listener: Vec3,
        mut emit: impl FnMut(SoundCue<'static>),
    ) {
        let Self { previous, current } = self;
        std::mem::swap(previous, current);
        current.clear();
        let mut rng = Rng::keyed(&[client.tick.0.into()]);
        let chance = (MAX_GROANING_ZOMBIES as f32
            / previous.len().max(MAX_GROANING_ZOMBIES) as f32)
            / (GROAN_SECONDS * TICKS_PER_SECOND as f32);
        for (id, zombie) in
            client.actors(1.0).filter(|(_, actor)| actor.position.distance(listener) < MAX_DISTANCE)
        {
            let Some(zombie_kind) = zombie.zombie_kind() else { continue };
            current.insert(id, zombie);
            let (cry, pitch) = match zombie_kind {
                ZombieKind::Walker => ("snarl", 1.0),
                ZombieKind::Runner => ("shriek", 1.25),
                ZombieKind::Brute => ("bellow", 0.7),
            };
            let cue = |sound: &'static str| SoundCue::new(sound, Some(zombie.center()));
            emit(match previous.get(&id).filter(|was| !was.is_down()) {
                Some(_) if zombie.is_down() => cue("zombie_death").with_pitch(pitch),
                Some(was) if zombie.is_alerted && !was.is_alerted => cue(cry),
                Some(was) if zombie.swing >= 0.3 && was.swing < 0.3 => {
                    cue("claw").with_pitch(pitch)
                }
                Some(_) if rng.unit() < chance => cue("groan").with_pitch(pitch),
                _ => continue,
            });
        }
    }
}
