//! The sounds of getting about. They follow the gait that the legs do, so nothing is sent for those in sight.

use std::collections::HashMap;

use glam::{Vec3, Vec3Swizzles};

use super::cues::Cue;
use crate::base::PlayerId;
use crate::client::Client;
use crate::content::Surface;
use crate::content::map::Terrain;
use crate::sim::{ActorKind, Gait, Medium, Ray, Stance, Target};

/// Nobody further off than this, in metres, is listened to.
const EARSHOT: f32 = 45.0;
/// Metres a second. At this pace steps are at their full volume.
const FULL_PACE: f32 = 5.5;
/// Coming up with less breath than this is a gasp.
const SHORT_BREATH: f32 = 0.6;

#[derive(Default)]
pub struct Footsteps {
    /// Of everyone in earshot, a tick ago, and room for this tick's.
    gaits: [HashMap<Target, Gait>; 2],
    was_submerged: bool,
}

struct Walker {
    feet: Vec3,
    gait: Gait,
    /// How many feet come down in the legs' longest stride.
    steps: f32,
}

fn player(id: PlayerId, feet: Vec3, gait: Gait, stance: Stance) -> (Target, Walker) {
    let steps = match stance {
        Stance::Swim => 1.0,
        Stance::Stand | Stance::Sprint => 2.0,
        Stance::Crouch | Stance::Climb | Stance::Drive | Stance::Sit => 4.0,
        Stance::Prone => 3.0,
    };
    (Target::Player(id), Walker { feet, gait, steps })
}

impl Footsteps {
    pub fn tick(&mut self, client: &Client, ears: Vec3, mut hear: impl FnMut(Cue<'static>)) {
        let pawn = client.pawn();
        let me = Target::Player(client.id());
        let own = player(pawn.id, pawn.motion.position, pawn.motion.gait(), pawn.motion.stance);
        let others =
            client.bystanders(1.0).map(|(id, it)| player(id, it.position, it.gait, it.stance));
        let zombies =
            client.actors(1.0).filter(|(_, it)| matches!(it.kind, ActorKind::Zombie { .. }));
        let zombies = zombies.map(|(id, it)| {
            (
                Target::Actor(id),
                Walker {
                    feet: it.position,
                    gait: it.gait,
                    steps: if it.gait.speed > 2.0 { 2.0 } else { 6.0 },
                },
            )
        });

        let [before, now] = &mut self.gaits;
        std::mem::swap(before, now);
        now.clear();
        for (who, walker) in others.chain(zombies).chain([own]) {
            if walker.feet.distance(ears) < EARSHOT {
                now.insert(who, walker.gait);
                let cue = before.get(&who).and_then(|before| walker.cue(*before, client));
                let position = (who != me).then_some(walker.feet + Vec3::Y * 0.3);
                if let Some(cue) = cue {
                    hear(Cue { position, ..cue });
                }
            }
        }
        let is_submerged = client.space.water_depth(pawn.motion.eye()) > 0.0;
        let surfaced = std::mem::replace(&mut self.was_submerged, is_submerged) && !is_submerged;
        if surfaced && pawn.vitals.breath < SHORT_BREATH {
            hear(Cue::new("gasp", None));
        }
    }
}

impl Walker {
    fn cue(&self, before: Gait, client: &Client) -> Option<Cue<'static>> {
        let steps = self.gait.footfalls(self.steps) != before.footfalls(self.steps);
        let cue = |sound: &'static str| Cue::new(sound, None);
        Some(match (before.medium, self.gait.medium) {
            (Medium::Air, Medium::Ground) => cue(underfoot(self.feet, client)).pitched(0.8),
            (Medium::Ground, Medium::Air) => cue("jump"),
            (_, Medium::Ground) if steps => step(self.feet, self.gait.speed, client),
            (_, Medium::Ladder) if steps => cue("rung"),
            (_, Medium::Water) if steps => cue("stroke"),
            _ => return None,
        })
    }
}

fn step(feet: Vec3, speed: f32, client: &Client) -> Cue<'static> {
    Cue::new(underfoot(feet, client), None).at_gain(0.2 + 0.8 * speed / FULL_PACE)
}

/// A step of somebody out of sight, on whatever is under the coarse place `at`.
pub fn unseen(at: Vec3, speed: f32, client: &Client) -> Cue<'static> {
    let ground = client.space.cast_ray(Ray { origin: at, direction: Vec3::NEG_Y }, 3.0);
    Cue { position: Some(at), ..step(ground.map_or(at, |it| it.point), speed, client) }
}

fn underfoot(feet: Vec3, client: &Client) -> &'static str {
    let space = &client.space;
    let layout = &client.space.layout;
    if space.water_depth(feet) > 0.0 {
        return "splash";
    }
    let floor = space.cast_ray(Ray { origin: feet + Vec3::Y * 0.2, direction: Vec3::NEG_Y }, 1.0);
    let on_prop = floor.map(|floor| floor.surface).filter(|surface| *surface != Surface::Earth);
    let paving = || {
        let patch = layout.paving.iter().rfind(|patch| patch.contains(feet.xz()))?;
        Some(client.content.palette.0.get(&patch.color)?.surface)
    };
    let is_beach = layout.terrain.above_shore(feet.xz(), feet.y) < Terrain::BEACH_HEIGHT;
    match on_prop.or_else(paving) {
        Some(Surface::Stone) => "step_stone",
        Some(Surface::Wood) => "step_wood",
        Some(Surface::Metal) => "step_metal",
        Some(Surface::Earth) => "step_gravel",
        None if is_beach => "step_gravel",
        Some(Surface::Cloth | Surface::Water) | None => "step_grass",
    }
}
