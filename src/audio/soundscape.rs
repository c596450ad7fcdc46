//! What the players at one machine hear of the world.
//!
//! They share two speakers, so each sound is played once, as whoever is nearest to it would hear it.

use std::collections::HashMap;

use glam::Vec3;
use strum::VariantArray;

use super::ambience::{self, AmbienceLayer};
use super::cues::{self, SoundCue};
use super::mixer::AudioMixer;
use super::playback::AudioCommand;
use super::steps::FootstepSounds;
use super::voice::{AudioBus, AudioListenerPose, SoundEmitter, VoiceDesc};
use super::zombie_sounds::ZombieSounds;
use crate::base::Rng;
use crate::camera::{CameraMode, CameraView, CameraViewpoint};
use crate::client::Client;
use crate::content::{AudioClip, Content};
use crate::sim::{CourseRun, GameEvent, Vehicle};

/// A sound lies on what made it, so what is within this many metres of it is not a wall between.
const WALL_CLEARANCE: f32 = 0.6;

/// What a listener heard a tick ago.
#[derive(Default)]
struct AudioListenerState {
    footsteps: FootstepSounds,
    zombie_sounds: ZombieSounds,
    last_run: CourseRun,
    was_near_the_edge: bool,
}

pub struct Soundscape {
    /// What the device has yet to be sent.
    pub commands: Vec<AudioCommand>,
    ticks: u64,
    bank: SoundBank,
    /// For each listener.
    listener_states: Vec<AudioListenerState>,
    was_match_over: bool,
}

pub struct AudioListener<'a> {
    pub events: &'a [GameEvent],
    pub client: &'a Client,
    pub view: CameraView,
}

impl AudioListener<'_> {
    fn position(&self) -> Vec3 {
        self.view.viewpoint.position
    }

    fn emit_cues(&self, memory: &mut AudioListenerState, mut play: impl FnMut(SoundCue)) {
        let Self { events, client, view } = *self;
        let AudioListenerState {
            footsteps,
            zombie_sounds: throats,
            last_run: run,
            was_near_the_edge,
        } = memory;
        // A free camera hears the player's body from where it is, like anyone else's.
        let body = (view.mode == CameraMode::Free).then(|| client.pawn().motion.eye());
        let mut hear = |cue: SoundCue| {
            play(SoundCue {
                position: cue.position.or(body.filter(|_| cue.bus == AudioBus::Effects)),
                ..cue
            })
        };
        for event in events {
            let confirmation = cues::confirmation(event, client.id());
            cues::for_event(event, client).into_iter().chain(confirmation).for_each(&mut hear);
        }
        cues::for_course(client, view.side.quake, run).into_iter().for_each(&mut hear);
        let is_near_the_edge = client.pawn().is_near_map_edge(&client.space);
        if !std::mem::replace(was_near_the_edge, is_near_the_edge) && is_near_the_edge {
            hear(SoundCue::ui("whistle").with_pitch(0.7));
        }
        throats.tick(client, self.position(), &mut hear);
        footsteps.tick(client, self.position(), hear);
    }
}

/// Every sound, ready to play.
#[derive(Clone)]
pub struct SoundBank {
    clips: HashMap<String, AudioClip>,
    rng: Rng,
}

impl Soundscape {
    pub fn new(bank: SoundBank) -> Self {
        Self {
            commands: Vec::new(),
            ticks: 0,
            bank,
            listener_states: Vec::new(),
            was_match_over: false,
        }
    }

    /// Once a tick.
    pub fn tick(&mut self, listeners: &[AudioListener]) {
        let Self { commands, ticks, bank, listener_states: footsteps, was_match_over: was_over } =
            self;
        let [first, ..] = listeners else { return };
        let CameraViewpoint { position, rotation, .. } = first.view.viewpoint;
        let Client { space, content, .. } = first.client;
        *ticks += 1;
        commands.push(AudioCommand::Tick {
            number: *ticks,
            listener: AudioListenerPose {
                position,
                rotation,
                is_submerged: space.water_depth(position) > 0.0,
            },
            ambience_levels: ambience::levels(
                &space.layout,
                first.client.time(),
                position,
                first.view.wind,
            ),
        });
        for (id, vehicle) in first.client.vehicles(1.0) {
            commands.extend(
                bank.engine_voice(&vehicle, content).map(|voice| AudioCommand::Engine(id, voice)),
            );
        }
        footsteps.resize_with(listeners.len(), Default::default);
        for (listener, footsteps) in listeners.iter().zip(footsteps) {
            let ears = listener.position();
            let turn = rotation * listener.view.viewpoint.rotation.inverse();
            listener.emit_cues(footsteps, |cue| {
                let is_for_another = |at: Vec3| {
                    listeners.iter().any(|it| it.position().distance(at) < ears.distance(at))
                };
                if !cue.position.is_some_and(is_for_another) {
                    let is_hidden = |at: Vec3| {
                        !space.has_line_of_sight(ears, at.move_towards(ears, WALL_CLEARANCE))
                    };
                    let moved = SoundCue {
                        position: cue.position.map(|at| position + turn * (at - ears)),
                        ..cue
                    };
                    let voice =
                        bank.cue_voice(&moved, cue.position.is_some_and(is_hidden), content);
                    let play = if cue.is_tick_aligned {
                        AudioCommand::PlayOnTick
                    } else {
                        AudioCommand::Play
                    };
                    commands.extend(voice.map(play));
                }
            });
        }
        if let Some(sound) = cues::for_match(first.client, was_over) {
            self.play_ui_sound(sound, first.client);
        }
    }

    pub fn play_ui_sound(&mut self, sound: &str, client: &Client) {
        let voice = self.bank.cue_voice(&SoundCue::ui(sound), false, &client.content);
        self.commands.extend(voice.map(AudioCommand::Play));
    }
}

impl SoundBank {
    pub fn new(content: &Content) -> Self {
        let clips = content.sounds.iter().map(|(id, sound)| (id.clone(), sound.clip()));
        Self { clips: clips.collect(), rng: Rng::keyed(&[]) }
    }

    /// One that has this bank's ambience.
    pub fn create_mixer(&self, rate: u32) -> AudioMixer {
        AudioMixer::new(rate, |bed| {
            self.clips.get(<&str>::from(AmbienceLayer::VARIANTS[bed])).cloned()
        })
    }

    fn engine_voice(&self, vehicle: &Vehicle, content: &Content) -> Option<VoiceDesc> {
        let def =
            content.vehicle(vehicle.kind).filter(|_| vehicle.is_running || vehicle.power > 0.0)?;
        let [idle, full] = if def.engine.flies() { [0.55, 1.15] } else { [1.0, 2.6] };
        let place = SoundEmitter {
            position: vehicle.chassis.position + Vec3::Y,
            reference_distance: content.sounds.get(&def.sound)?.reach,
            is_occluded: false,
        };
        Some(VoiceDesc {
            clip: self.clips.get(&def.sound)?.clone(),
            bus: AudioBus::Effects,
            emitter: Some(place),
            gain: 0.55 * f32::from(vehicle.is_running) + 0.45 * vehicle.power,
            pitch: idle + (full - idle) * vehicle.power,
            choke_group: None,
        })
    }

    fn cue_voice(
        &mut self,
        cue: &SoundCue,
        is_behind_wall: bool,
        content: &Content,
    ) -> Option<VoiceDesc> {
        let (sound, clip) = content.sounds.get(cue.sound).zip(self.clips.get(cue.sound))?;
        let place = cue.position.map(|position| SoundEmitter {
            position,
            reference_distance: sound.reach,
            is_occluded: is_behind_wall,
        });
        let SoundCue { bus, gain, choke_group: hands, .. } = *cue;
        let pitch = cue.pitch * (1.0 + sound.variation * self.rng.signed());
        Some(VoiceDesc { clip: clip.clone(), bus, emitter: place, gain, pitch, choke_group: hands })
    }
}
