//! Whether a player is in danger, so that leaving the game is no way out of it.

use glam::Vec3;

use super::{Player, World};
use crate::base::{PlayerId, TICKS_PER_SECOND};
use crate::sim::zombie::ZombieGoal;
use crate::sim::{MovementMedium, Ray};

/// A fight is over this long after its last blow or shot.
const FIGHT_TICKS: u32 = 20 * TICKS_PER_SECOND;
/// Metres within which a bullet, a blast or a live grenade, and a chasing zombie are a danger.
const NEAR_MISS: f32 = 3.0;
const BLAST_RANGE: f32 = 25.0;
const CHASE_RANGE: f32 = 40.0;
/// A drop of these metres, or a fall at these metres a second, ends safely.
const SAFE_DROP: f32 = 3.5;
const SAFE_SPEED: f32 = 8.0;

impl World {
    pub(super) fn mark_in_danger(&mut self, id: PlayerId) {
        if let Some(player) = self.players.get_mut(&id) {
            player.danger_ticks = FIGHT_TICKS;
        }
    }

    /// A bullet that passes near somebody starts a fight, for them and for the shooter.
    pub(super) fn on_bullet_passed(&mut self, by: PlayerId, ray: Ray, length: f32) {
        let mut is_a_fight = false;
        for player in self.players.values_mut().filter(|it| it.pawn.id != by) {
            let chest = player.pawn.motion.position + Vec3::Y;
            let along = (chest - ray.origin).dot(ray.direction);
            if along > 0.0 && ray.at(along.min(length)).distance(chest) < NEAR_MISS {
                player.danger_ticks = FIGHT_TICKS;
                is_a_fight = true;
            }
        }
        if is_a_fight {
            self.mark_in_danger(by);
        }
    }

    pub(super) fn on_blast(&mut self, at: Vec3) {
        let is_near = |it: &&mut Player| it.pawn.motion.position.distance(at) < BLAST_RANGE;
        for player in self.players.values_mut().filter(is_near) {
            player.danger_ticks = FIGHT_TICKS;
        }
    }

    pub fn is_in_danger(&self, id: PlayerId) -> bool {
        let Some(player) = self.players.get(&id).filter(|it| it.pawn.vitals.is_alive()) else {
            return false;
        };
        let feet = player.pawn.motion.position;
        let is_chased = self.zombie_ai.brains.iter().any(|(zombie, mind)| {
            let is_near =
                self.actors.get(zombie).is_some_and(|it| it.position.distance(feet) < CHASE_RANGE);
            mind.goal == ZombieGoal::Chase(id) && is_near
        });
        let is_by_a_grenade = self
            .dropped_item_states()
            .any(|(_, it)| it.is_live && it.position.distance(feet) < BLAST_RANGE);
        let is_exposed = !self.space.layout.map.is_in_safezone(feet);
        let is_threatened = is_exposed && (player.danger_ticks > 0 || is_chased || is_by_a_grenade);
        !self.is_course() && (is_threatened || self.is_off_safe_ground(id))
    }

    /// Whether they are falling, flying or under water, and so have yet to come through it.
    pub fn is_off_safe_ground(&self, id: PlayerId) -> bool {
        let Some(Player { pawn, .. }) = self.players.get(&id) else { return false };
        let motion = &pawn.motion;
        if pawn.ride.is_none() && motion.gait().medium != MovementMedium::Air {
            return self.space.water_depth(motion.eye()) > 0.0;
        }
        let down = Ray { origin: motion.position + Vec3::Y, direction: Vec3::NEG_Y };
        let is_high = self.space.cast_ray(down, SAFE_DROP).is_none()
            && self.space.water_depth(down.at(SAFE_DROP)) == 0.0;
        is_high || -motion.velocity.y > SAFE_SPEED
    }
}
