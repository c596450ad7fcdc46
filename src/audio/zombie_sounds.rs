//! What zombies are heard to do. It all follows from how they are seen, so nothing is sent for it.

use std::collections::HashMap;

use glam::Vec3;

use super::cues::SoundCue;
use crate::base::{Rng, TICKS_PER_SECOND};
use crate::client::Client;
use crate::sim::{Actor, ActorId, ZombieKind};

/// Metres.
const MAX_DISTANCE: f32 = 40.0;
/// Between one's groans, on average. In a crowd each groans less, so that there are no more than from `MAX_GROANING_ZOMBIES`.
const GROAN_SECONDS: f32 = 7.0;
const MAX_GROANING_ZOMBIES: usize = 8;

#[derive(Default)]
pub struct ZombieSounds {
    /// Those in earshot a tick ago, and room for this tick's.
    heard: [HashMap<ActorId, Actor>; 2],
}

impl ZombieSounds {
    pub fn tick(&mut self, client: &Client, ears: Vec3, mut hear: impl FnMut(SoundCue<'static>)) {
        let [before, now] = &mut self.heard;
        std::mem::swap(before, now);
        now.clear();
        let mut rng = Rng::keyed(&[client.tick.0.into()]);
        let chance = (MAX_GROANING_ZOMBIES as f32 / before.len().max(MAX_GROANING_ZOMBIES) as f32)
            / (GROAN_SECONDS * TICKS_PER_SECOND as f32);
        for (id, zombie) in
            client.actors(1.0).filter(|(_, it)| it.position.distance(ears) < MAX_DISTANCE)
        {
            let Some(breed) = zombie.breed() else { continue };
            now.insert(id, zombie);
            let (cry, pitch) = match breed {
                ZombieKind::Walker => ("snarl", 1.0),
                ZombieKind::Runner => ("shriek", 1.25),
                ZombieKind::Brute => ("bellow", 0.7),
            };
            let cue = |sound: &'static str| SoundCue::new(sound, Some(zombie.center()));
            hear(match before.get(&id).filter(|was| !was.is_down()) {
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
