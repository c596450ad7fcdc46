//! What the players at one machine hear of the world.
//!
//! They share two speakers, so each sound is played once, as whoever is nearest to it would hear it.

use std::collections::HashMap;

use glam::Vec3;
use strum::VariantArray;

use super::ambience::{self, Bed};
use super::cues::{self, Cue};
use super::mixer::Mixer;
use super::playback::Command;
use super::steps::Footsteps;
use super::throats::Throats;
use super::voice::{Bus, Ears, Place, Voice};
use crate::base::Rng;
use crate::camera::{CameraMode, Perspective, Viewpoint};
use crate::client::Client;
use crate::content::{Clip, Content};
use crate::sim::{Event, Run, Vehicle};

/// A sound lies on what made it, so what is within this many metres of it is not a wall between.
const WALL_CLEARANCE: f32 = 0.6;

/// What a listener heard a tick ago.
#[derive(Default)]
struct Memory {
    footsteps: Footsteps,
    throats: Throats,
    run: Run,
    was_near_the_edge: bool,
}

pub struct Soundscape {
    /// What the device has yet to be sent.
    pub commands: Vec<Command>,
    ticks: u64,
    bank: Bank,
    /// For each listener.
    footsteps: Vec<Memory>,
    was_over: bool,
}

pub struct Listener<'a> {
    pub events: &'a [Event],
    pub client: &'a Client,
    pub view: Perspective,
}

impl Listener<'_> {
    fn ears(&self) -> Vec3 {
        self.view.viewpoint.position
    }

    fn hear(&self, memory: &mut Memory, mut play: impl FnMut(Cue)) {
        let Self { events, client, view } = *self;
        let Memory { footsteps, throats, run, was_near_the_edge } = memory;
        // A free camera hears the player's body from where it is, like anyone else's.
        let body = (view.mode == CameraMode::Free).then(|| client.pawn().motion.eye());
        let mut hear = |cue: Cue| {
            play(Cue { position: cue.position.or(body.filter(|_| cue.bus == Bus::Effects)), ..cue })
        };
        for event in events {
            let confirmation = cues::confirmation(event, client.id());
            cues::of(event, client).into_iter().chain(confirmation).for_each(&mut hear);
        }
        cues::of_a_course(client, view.side.quake, run).into_iter().for_each(&mut hear);
        let is_near_the_edge = client.pawn().is_near_the_edge(&client.space);
        if !std::mem::replace(was_near_the_edge, is_near_the_edge) && is_near_the_edge {
            hear(Cue::chime("whistle").pitched(0.7));
        }
        throats.tick(client, self.ears(), &mut hear);
        footsteps.tick(client, self.ears(), hear);
    }
}

/// Every sound, ready to play.
#[derive(Clone)]
pub struct Bank {
    clips: HashMap<String, Clip>,
    rng: Rng,
}

impl Soundscape {
    pub fn new(bank: Bank) -> Self {
        Self { commands: Vec::new(), ticks: 0, bank, footsteps: Vec::new(), was_over: false }
    }

    /// Once a tick.
    pub fn witness(&mut self, listeners: &[Listener]) {
        let Self { commands, ticks, bank, footsteps, was_over } = self;
        let [first, ..] = listeners else { return };
        let Viewpoint { position, rotation, .. } = first.view.viewpoint;
        let Client { space, content, .. } = first.client;
        *ticks += 1;
        commands.push(Command::Tick {
            number: *ticks,
            ears: Ears { position, rotation, are_submerged: space.water_depth(position) > 0.0 },
            levels: ambience::levels(&space.layout, first.client.time(), position, first.view.wind),
        });
        for (id, vehicle) in first.client.vehicles(1.0) {
            commands.extend(bank.engine(&vehicle, content).map(|voice| Command::Engine(id, voice)));
        }
        footsteps.resize_with(listeners.len(), Default::default);
        for (listener, footsteps) in listeners.iter().zip(footsteps) {
            let ears = listener.ears();
            let turn = rotation * listener.view.viewpoint.rotation.inverse();
            listener.hear(footsteps, |cue| {
                let is_for_another = |at: Vec3| {
                    listeners.iter().any(|it| it.ears().distance(at) < ears.distance(at))
                };
                if !cue.position.is_some_and(is_for_another) {
                    let is_hidden =
                        |at: Vec3| !space.is_clear(ears, at.move_towards(ears, WALL_CLEARANCE));
                    let moved = Cue {
                        position: cue.position.map(|at| position + turn * (at - ears)),
                        ..cue
                    };
                    let voice = bank.voice(&moved, cue.position.is_some_and(is_hidden), content);
                    let play = if cue.keeps_time { Command::PlayOnTick } else { Command::Play };
                    commands.extend(voice.map(play));
                }
            });
        }
        if let Some(sound) = cues::of_the_match(first.client, was_over) {
            self.chime(sound, first.client);
        }
    }

    pub fn chime(&mut self, sound: &str, client: &Client) {
        let voice = self.bank.voice(&Cue::chime(sound), false, &client.content);
        self.commands.extend(voice.map(Command::Play));
    }
}

impl Bank {
    pub fn new(content: &Content) -> Self {
        let clips = content.sounds.iter().map(|(id, sound)| (id.clone(), sound.clip()));
        Self { clips: clips.collect(), rng: Rng::keyed(&[]) }
    }

    /// One that has this bank's ambience.
    pub fn mixer(&self, rate: u32) -> Mixer {
        Mixer::new(rate, |bed| self.clips.get(<&str>::from(Bed::VARIANTS[bed])).cloned())
    }

    fn engine(&self, vehicle: &Vehicle, content: &Content) -> Option<Voice> {
        let def =
            content.vehicle(vehicle.kind).filter(|_| vehicle.is_running || vehicle.power > 0.0)?;
        let [idle, full] = if def.engine.flies() { [0.55, 1.15] } else { [1.0, 2.6] };
        let place = Place {
            position: vehicle.chassis.position + Vec3::Y,
            reach: content.sounds.get(&def.sound)?.reach,
            is_behind_wall: false,
        };
        Some(Voice {
            clip: self.clips.get(&def.sound)?.clone(),
            bus: Bus::Effects,
            place: Some(place),
            gain: 0.55 * f32::from(vehicle.is_running) + 0.45 * vehicle.power,
            pitch: idle + (full - idle) * vehicle.power,
            hands: None,
        })
    }

    fn voice(&mut self, cue: &Cue, is_behind_wall: bool, content: &Content) -> Option<Voice> {
        let (sound, clip) = content.sounds.get(cue.sound).zip(self.clips.get(cue.sound))?;
        let place =
            cue.position.map(|position| Place { position, reach: sound.reach, is_behind_wall });
        let Cue { bus, gain, hands, .. } = *cue;
        let pitch = cue.pitch * (1.0 + sound.variation * self.rng.signed());
        Some(Voice { clip: clip.clone(), bus, place, gain, pitch, hands })
    }
}
