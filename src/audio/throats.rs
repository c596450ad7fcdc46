//! What zombies are heard to do. It all follows from how they are seen, so nothing is sent for it.

use std::collections::HashMap;

use glam::Vec3;

use super::cues::Cue;
use crate::base::{Rng, TICKS_PER_SECOND};
use crate::client::Client;
use crate::sim::{Actor, ActorId, Breed};

/// Metres.
const EARSHOT: f32 = 40.0;
/// Between one's groans, on average. In a crowd each groans less, so that there are no more than from `CHORUS`.
const GROAN_SECONDS: f32 = 7.0;
const CHORUS: usize = 8;

#[derive(Default)]
pub struct Throats {
    /// Those in earshot a tick ago, and room for this tick's.
    heard: [HashMap<ActorId, Actor>; 2],
}

impl Throats {
    pub fn tick(&mut self, client: &Client, ears: Vec3, mut hear: impl FnMut(Cue<'static>)) {
        let [before, now] = &mut self.heard;
        std::mem::swap(before, now);
        now.clear();
        let mut rng = Rng::keyed(&[client.tick.0.into()]);
        let chance = (CHORUS as f32 / before.len().max(CHORUS) as f32)
            / (GROAN_SECONDS * TICKS_PER_SECOND as f32);
        for (id, zombie) in
            client.actors(1.0).filter(|(_, it)| it.position.distance(ears) < EARSHOT)
        {
            let Some(breed) = zombie.breed() else { continue };
            now.insert(id, zombie);
            let (cry, pitch) = match breed {
                Breed::Walker => ("snarl", 1.0),
                Breed::Runner => ("shriek", 1.25),
                Breed::Brute => ("bellow", 0.7),
            };
            let cue = |sound: &'static str| Cue::new(sound, Some(zombie.center()));
            hear(match before.get(&id).filter(|was| !was.is_down()) {
                Some(_) if zombie.is_down() => cue("zombie_death").pitched(pitch),
                Some(was) if zombie.is_roused && !was.is_roused => cue(cry),
                Some(was) if zombie.swing >= 0.3 && was.swing < 0.3 => cue("claw").pitched(pitch),
                Some(_) if rng.unit() < chance => cue("groan").pitched(pitch),
                _ => continue,
            });
        }
    }
}
