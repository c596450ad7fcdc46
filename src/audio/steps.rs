//! Footsteps, jumps and swimming strokes. They follow the replicated gait, so no event is sent for a body in view.

use std::collections::HashMap;

use glam::{Vec3, Vec3Swizzles};

use super::sound_cue::SoundCue;
use crate::base::PlayerId;
use crate::client::Client;
use crate::content::SurfaceKind;
use crate::content::map::Terrain;
use crate::sim::{ActorKind, DamageTarget, Gait, MovementMedium, Ray};

/// Footsteps are heard within this many metres.
const MAX_DISTANCE: f32 = 45.0;
/// At this speed, in metres a second, steps are at their full volume.
const FULL_VOLUME_SPEED: f32 = 5.5;
/// A player who surfaces with less breath than this gasps.
const GASP_BREATH: f32 = 0.6;

#[derive(Default)]
pub struct FootstepSounds {
    /// The gaits in earshot, on the last tick and on this one. The maps are swapped, to reuse their memory.
    previous_gaits: HashMap<DamageTarget, Gait>,
    gaits: HashMap<DamageTarget, Gait>,
    was_submerged: bool,
}

struct FootstepSource {
    feet: Vec3,
    gait: Gait,
}

fn player_source(id: PlayerId, feet: Vec3, gait: Gait) -> (DamageTarget, FootstepSource) {
    (DamageTarget::Player(id), FootstepSource { feet, gait })
}

impl FootstepSounds {
    pub fn tick(
        &mut self,
        client: &Client,
        listener: Vec3,
        mut emit: impl FnMut(SoundCue<'static>),
    ) {
        let pawn = client.pawn();
        let me = DamageTarget::Player(client.id());
        let own = player_source(pawn.id, pawn.motion.position, pawn.motion.gait());
        let others = client
            .remote_players(1.0)
            .map(|(id, player)| player_source(id, player.position, player.gait));
        let zombies =
            client.actors(1.0).filter(|(_, actor)| matches!(actor.kind, ActorKind::Zombie { .. }));
        let zombies = zombies.map(|(id, actor)| {
            (DamageTarget::Actor(id), FootstepSource { feet: actor.position, gait: actor.gait })
        });

        std::mem::swap(&mut self.previous_gaits, &mut self.gaits);
        self.gaits.clear();
        for (who, source) in others.chain(zombies).chain([own]) {
            if source.feet.distance(listener) < MAX_DISTANCE {
                self.gaits.insert(who, source.gait);
                let cue =
                    self.previous_gaits.get(&who).and_then(|before| source.cue(*before, client));
                let position = (who != me).then_some(source.feet + Vec3::Y * 0.3);
                if let Some(cue) = cue {
                    emit(SoundCue { position, ..cue });
                }
            }
        }
        let is_submerged = client.space.water_depth(pawn.motion.eye()) > 0.0;
        let surfaced = self.was_submerged && !is_submerged;
        self.was_submerged = is_submerged;
        if surfaced && pawn.vitals.breath < GASP_BREATH {
            emit(SoundCue::new("gasp", None));
        }
    }
}

impl FootstepSource {
    fn cue(&self, before: Gait, client: &Client) -> Option<SoundCue<'static>> {
        // Feet that only shuffle into place make no sound.
        let has_stepped = self.gait.footfalls() != before.footfalls() && self.gait.speed > 0.0;
        let cue = |sound: &'static str| SoundCue::new(sound, None);
        Some(match (before.medium, self.gait.medium) {
            (MovementMedium::Air, MovementMedium::Ground) => {
                cue(surface_sound(self.feet, client)).with_pitch(0.8)
            }
            (MovementMedium::Ground, MovementMedium::Air) => cue("jump"),
            (_, MovementMedium::Ground) if has_stepped => {
                step_cue(self.feet, self.gait.speed, client)
            }
            (_, MovementMedium::Ladder) if has_stepped => cue("rung"),
            (_, MovementMedium::Water) if has_stepped => cue("stroke"),
            _ => return None,
        })
    }
}

fn step_cue(feet: Vec3, speed: f32, client: &Client) -> SoundCue<'static> {
    SoundCue::new(surface_sound(feet, client), None)
        .with_gain(0.2 + 0.8 * speed / FULL_VOLUME_SPEED)
}

/// The step of a player who is out of sight, on whatever is under the coarse position `at`.
pub fn unseen_step_cue(at: Vec3, speed: f32, client: &Client) -> SoundCue<'static> {
    let ground = client.space.cast_ray(Ray { origin: at, direction: Vec3::NEG_Y }, 3.0);
    SoundCue { position: Some(at), ..step_cue(ground.map_or(at, |hit| hit.point), speed, client) }
}

fn surface_sound(feet: Vec3, client: &Client) -> &'static str {
    let space = &client.space;
    let layout = &client.space.layout;
    if space.water_depth(feet) > 0.0 {
        return "splash";
    }
    let floor = space.cast_ray(Ray { origin: feet + Vec3::Y * 0.2, direction: Vec3::NEG_Y }, 1.0);
    let on_prop = floor.map(|floor| floor.surface).filter(|surface| *surface != SurfaceKind::Earth);
    let paving = || {
        let patch = layout.paving.iter().rfind(|patch| patch.contains(feet.xz()))?;
        Some(client.content.palette.0.get(&patch.color)?.surface)
    };
    let is_beach = layout.terrain.height_above_shore(feet.xz(), feet.y) < Terrain::BEACH_HEIGHT;
    match on_prop.or_else(paving) {
        Some(SurfaceKind::Stone | SurfaceKind::Glass) => "step_stone",
        Some(SurfaceKind::Wood) => "step_wood",
        Some(SurfaceKind::Metal) => "step_metal",
        Some(SurfaceKind::Earth) => "step_gravel",
        None if is_beach => "step_gravel",
        Some(SurfaceKind::Cloth | SurfaceKind::Water) | None => "step_grass",
    }
}
