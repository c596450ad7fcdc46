//! The cries and groans of zombies and animals. They follow from changes in the replicated state, so no event is sent for them.

use std::collections::HashMap;

use glam::Vec3;

use super::sound_cue::SoundCue;
use crate::base::{Rng, TICKS_PER_SECOND};
use crate::client::Client;
use crate::sim::{Actor, ActorId};

/// Zombies are heard within the first of these many metres, and animals within the second.
const MAX_DISTANCE: f32 = 40.0;
const MAX_ANIMAL_DISTANCE: f32 = 150.0;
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
    pub fn tick<'a>(
        &mut self,
        client: &'a Client,
        listener: Vec3,
        mut emit: impl FnMut(SoundCue<'a>),
    ) {
        let Self { previous, current } = self;
        std::mem::swap(previous, current);
        current.clear();
        let mut rng = Rng::keyed(&[client.tick.0.into()]);
        let chance = (MAX_GROANING_ZOMBIES as f32
            / previous.len().max(MAX_GROANING_ZOMBIES) as f32)
            / (GROAN_SECONDS * TICKS_PER_SECOND as f32);
        for (id, zombie) in client.actors(1.0).filter(|(_, actor)| is_in_earshot(actor, listener)) {
            current.insert(id, zombie);
            let Some(zombie_kind) = zombie.zombie_kind() else {
                if let Some(cue) =
                    previous.get(&id).and_then(|was| animal_cue(was, &zombie, client))
                {
                    emit(cue);
                }
                continue;
            };
            let def = client.content.zombies.of(zombie_kind);
            let (cry, pitch) = (&def.cry, def.pitch);
            let cue = |sound: &'a str| SoundCue::new(sound, Some(zombie.center()));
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

fn is_in_earshot(actor: &Actor, listener: Vec3) -> bool {
    let max_distance =
        if actor.zombie_kind().is_some() { MAX_DISTANCE } else { MAX_ANIMAL_DISTANCE };
    actor.roams() && actor.position.distance(listener) < max_distance
}

fn animal_cue<'a>(was: &Actor, animal: &Actor, client: &'a Client) -> Option<SoundCue<'a>> {
    let settings = &animal.creature_def(&client.content)?.settings;
    let sound = if animal.is_down() && !was.is_down() {
        &settings.death_sound
    } else if animal.is_alerted && !was.is_alerted {
        &settings.alarm_sound
    } else {
        return None;
    };
    Some(SoundCue::new(sound.as_ref()?, Some(animal.center())))
}
