//! What the players at one machine hear of the world.
//!
//! They share two speakers, so each sound is played once, as whoever is nearest to it would hear it.

use glam::Vec3;

use super::playback::AudioCommand;
use super::sound_bank::SoundBank;
use super::sound_cue::SoundCue;
use super::steps::FootstepSounds;
use super::voice::{AudioBus, AudioListenerPose};
use super::zombie_sounds::ZombieSounds;
use super::{ambience, cues};
use crate::camera::{CameraMode, CameraView, CameraViewpoint};
use crate::client::Client;
use crate::sim::{CourseRun, GameEvent};

/// A sound lies on the surface that made it, so solids within this many metres of it do not occlude it.
const WALL_CLEARANCE: f32 = 0.6;

/// What a listener remembers from the last tick, for sounds that follow from a change.
#[derive(Default)]
struct SoundTriggerState {
    footsteps: FootstepSounds,
    zombie_sounds: ZombieSounds,
    last_run: CourseRun,
    was_near_the_edge: bool,
    progress: cues::AnnouncedProgress,
}

/// Decides on the game's thread what is heard, and queues the commands for it.
pub struct Soundscape {
    /// The commands that have not been sent to the device yet.
    pub commands: Vec<AudioCommand>,
    ticks: u64,
    bank: SoundBank,
    listener_states: Vec<SoundTriggerState>,
    was_match_over: bool,
    /// The number of the last lightning strike whose thunder was heard.
    last_thunder: Option<u32>,
}

/// One local player, with the events of their last tick.
pub struct SoundscapeListener<'a> {
    pub events: &'a [GameEvent],
    pub client: &'a Client,
    pub view: CameraView,
}

impl SoundscapeListener<'_> {
    fn position(&self) -> Vec3 {
        self.view.viewpoint.position
    }

    fn emit_cues(&self, state: &mut SoundTriggerState, mut play: impl FnMut(SoundCue)) {
        let Self { events, client, view } = *self;
        let SoundTriggerState { footsteps, zombie_sounds, last_run, was_near_the_edge, progress } =
            state;
        // A free camera hears the player's body from where it is, like anyone else's.
        let body = (view.mode == CameraMode::Free).then(|| client.pawn().motion.eye());
        let mut emit = |cue: SoundCue| {
            play(SoundCue {
                position: cue.position.or(body.filter(|_| cue.bus == AudioBus::Effects)),
                ..cue
            })
        };
        for event in events {
            let feedback = cues::own_action_feedback(event, client.id());
            let sounds = [cues::for_event(event, client), cues::for_bolt(event, client), feedback];
            for cue in sounds.into_iter().flatten() {
                emit(cue);
            }
        }
        if let Some(cue) = cues::for_progress(client, progress) {
            emit(cue);
        }
        if let Some(cue) = cues::for_stations(client, self.position()) {
            emit(cue);
        }
        if let Some(cue) = cues::for_course(client, view.side.quake, last_run) {
            emit(cue);
        }
        let is_near_the_edge = client.pawn().is_near_map_edge(&client.space);
        if is_near_the_edge && !*was_near_the_edge {
            emit(SoundCue::ui("whistle").with_pitch(0.7));
        }
        *was_near_the_edge = is_near_the_edge;
        zombie_sounds.tick(client, self.position(), &mut emit);
        footsteps.tick(client, self.position(), emit);
    }
}

impl Soundscape {
    pub fn new(bank: SoundBank) -> Self {
        Self {
            commands: Vec::new(),
            ticks: 0,
            bank,
            listener_states: Vec::new(),
            was_match_over: false,
            last_thunder: None,
        }
    }

    /// Queues one tick's sounds. The mixer hears from the first listener's pose, so each other
    /// listener's sounds are moved to the same place relative to that.
    pub fn tick(&mut self, listeners: &[SoundscapeListener]) {
        let Self { commands, ticks, bank, listener_states, was_match_over, last_thunder } = self;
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
                space,
                first.client.time(),
                &first.client.weather,
                position,
                first.view.wind,
            ),
        });
        for (id, vehicle) in first.client.vehicles(1.0) {
            if let Some(voice) = bank.engine_voice(&vehicle, content) {
                commands.push(AudioCommand::Engine(id, voice));
            }
        }
        if let Some(cue) = cues::for_thunder(&first.client.weather, last_thunder) {
            commands.extend(bank.cue_voice(&cue, false, content).map(AudioCommand::Play));
        }
        listener_states.resize_with(listeners.len(), Default::default);
        for (listener, state) in listeners.iter().zip(listener_states) {
            let listener_position = listener.position();
            let turn = rotation * listener.view.viewpoint.rotation.inverse();
            listener.emit_cues(state, |cue| {
                let is_for_another = |at: Vec3| {
                    listeners
                        .iter()
                        .any(|other| other.position().distance(at) < listener_position.distance(at))
                };
                if cue.position.is_some_and(is_for_another) {
                    return;
                }
                let is_occluded = |at: Vec3| {
                    !space.has_line_of_sight(
                        listener_position,
                        at.move_towards(listener_position, WALL_CLEARANCE),
                    )
                };
                let moved = SoundCue {
                    position: cue.position.map(|at| position + turn * (at - listener_position)),
                    ..cue
                };
                let voice = bank.cue_voice(&moved, cue.position.is_some_and(is_occluded), content);
                match voice {
                    Some(voice) if cue.is_tick_aligned => {
                        commands.push(AudioCommand::PlayOnTick(voice))
                    }
                    Some(voice) => commands.push(AudioCommand::Play(voice)),
                    None => {}
                }
            });
        }
        if let Some(sound) = cues::for_match(first.client, was_match_over) {
            self.play_ui_sound(sound, first.client);
        }
    }

    pub fn play_ui_sound(&mut self, sound: &str, client: &Client) {
        if let Some(voice) = self.bank.cue_voice(&SoundCue::ui(sound), false, &client.content) {
            self.commands.push(AudioCommand::Play(voice));
        }
    }
}
