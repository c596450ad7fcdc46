//! What one listener hears of a client's world.

use std::collections::HashMap;

use strum::VariantArray;

use super::ambience::{self, Bed};
use super::cues::{self, Cue};
use super::mixer::Mixer;
use super::steps::Footsteps;
use super::voice::{Bus, Ears, Place, Voice};
use crate::base::Rng;
use crate::camera::{CameraMode, Perspective, Viewpoint};
use crate::client::Client;
use crate::content::{Clip, Content};
use crate::sim::Event;

/// A sound lies on what made it, so what is within this many metres of it is not a wall between.
const WALL_CLEARANCE: f32 = 0.6;

pub struct Soundscape {
    pub mixer: Mixer,
    bank: Bank,
    footsteps: Footsteps,
}

struct Bank {
    clips: HashMap<String, Clip>,
    rng: Rng,
}

impl Soundscape {
    pub fn new(content: &Content) -> Self {
        let clips = content.sounds.iter().map(|(id, sound)| (id.clone(), sound.clip()));
        let bank = Bank { clips: clips.collect(), rng: Rng::keyed(&[]) };
        let mixer = Mixer::new(|bed| bank.clips.get(<&str>::from(Bed::VARIANTS[bed])).cloned());
        Self { mixer, bank, footsteps: Footsteps::default() }
    }

    /// Once a tick.
    pub fn witness(&mut self, events: &[Event], client: &Client, view: &Perspective) {
        let Self { mixer, bank, footsteps } = self;
        let Viewpoint { position, rotation, .. } = view.viewpoint;
        mixer.ears =
            Ears { position, rotation, are_submerged: client.space.water_depth(position) > 0.0 };
        mixer.levels = ambience::levels(&client.space.layout, client.time(), position);
        // A free camera hears the player's body from where it is, like anyone else's.
        let body = (view.mode == CameraMode::Free).then(|| client.pawn().motion.eye());
        let mut hear = |cue: Cue| {
            let position = cue.position.or(body.filter(|_| cue.bus == Bus::Effects));
            bank.play(&Cue { position, ..cue }, client, mixer);
        };
        for event in events {
            let confirmation = cues::confirmation(event, client.id());
            cues::of(event, client).into_iter().chain(confirmation).for_each(&mut hear);
        }
        footsteps.tick(client, position, hear);
    }

    pub fn chime(&mut self, sound: &str, client: &Client) {
        self.bank.play(&Cue::chime(sound), client, &mut self.mixer);
    }
}

impl Bank {
    fn play(&mut self, cue: &Cue, client: &Client, mixer: &mut Mixer) {
        let Some((sound, clip)) =
            client.content.sounds.get(cue.sound).zip(self.clips.get(cue.sound))
        else {
            return;
        };
        let ears = mixer.ears.position;
        let place = cue.position.map(|position| Place {
            position,
            reach: sound.reach,
            is_behind_wall: !client
                .space
                .is_clear(ears, position.move_towards(ears, WALL_CLEARANCE)),
        });
        let Cue { bus, gain, hands, .. } = *cue;
        let pitch = cue.pitch * (1.0 + sound.variation * self.rng.signed());
        mixer.play(Voice { clip: clip.clone(), bus, place, gain, pitch, hands });
    }
}
