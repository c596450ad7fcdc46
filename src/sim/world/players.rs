//! Everybody who is in the world, and the questions that take all of them to answer.

use std::collections::BTreeMap;
use std::ops::{Deref, DerefMut};

use glam::Vec3;

use super::{Player, Team};
use crate::base::{PlayerId, TICKS_PER_SECOND};
use crate::sim::{Ray, RequestRefusal, VehicleId};

/// A fight is over this long after its last blow or shot.
const FIGHT_TICKS: u32 = 20 * TICKS_PER_SECOND;
/// A bullet that passes within this many metres of a chest starts a fight.
const NEAR_MISS: f32 = 3.0;
const AGGRESSOR_TICKS: u32 = 30 * TICKS_PER_SECOND;

/// The map is ordered, so that every machine visits the players in the same order.
#[derive(Default)]
pub struct Players(BTreeMap<PlayerId, Player>);

impl Deref for Players {
    type Target = BTreeMap<PlayerId, Player>;

    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

impl DerefMut for Players {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.0
    }
}

fn unknown_player(id: PlayerId) -> RequestRefusal {
    RequestRefusal::UnknownPlayer(id.0.to_string())
}

impl Players {
    pub fn find(&self, id: PlayerId) -> Result<&Player, RequestRefusal> {
        self.get(&id).ok_or_else(|| unknown_player(id))
    }

    pub fn find_mut(&mut self, id: PlayerId) -> Result<&mut Player, RequestRefusal> {
        self.get_mut(&id).ok_or_else(|| unknown_player(id))
    }

    pub fn living(&self) -> impl Iterator<Item = &Player> {
        self.values().filter(|player| player.is_alive())
    }

    /// Everybody but the raiders.
    pub fn people(&self) -> impl Iterator<Item = &Player> {
        self.values().filter(|player| !player.is_raider)
    }

    pub fn living_people(&self) -> impl Iterator<Item = &Player> {
        self.people().filter(|player| player.is_alive())
    }

    /// Metres from `point` to the nearest person's feet, or `f32::MAX` in an empty world.
    pub fn distance_to(&self, point: Vec3) -> f32 {
        self.people().map(|player| player.feet().distance(point)).fold(f32::MAX, f32::min)
    }

    pub fn team_size(&self, team: Team) -> usize {
        self.values().filter(|player| player.team == Some(team)).count()
    }

    /// Who sits where is kept in the pawns alone, so no seat outlasts its occupant.
    fn seats_taken(&self, vehicle: VehicleId) -> impl Iterator<Item = (PlayerId, u8)> {
        self.iter().filter_map(move |(id, player)| {
            let seat = player.pawn.ride?.seat;
            (seat.vehicle == vehicle).then_some((*id, seat.index))
        })
    }

    pub fn seat_occupant(&self, vehicle: VehicleId, seat: u8) -> Option<PlayerId> {
        self.seats_taken(vehicle).find(|(_, index)| *index == seat).map(|(id, _)| id)
    }

    pub fn driver(&self, vehicle: VehicleId) -> Option<PlayerId> {
        self.seat_occupant(vehicle, 0)
    }

    /// Everybody in the vehicle, its driver included.
    pub fn aboard(&self, vehicle: VehicleId) -> Vec<PlayerId> {
        self.seats_taken(vehicle).map(|(id, _)| id).collect()
    }

    pub fn step_timers(&mut self) {
        for player in self.values_mut() {
            player.aggressor_ticks = player.aggressor_ticks.saturating_sub(1);
            player.danger_ticks = player.danger_ticks.saturating_sub(1);
        }
    }

    pub fn mark_in_danger(&mut self, id: PlayerId) {
        if let Some(player) = self.get_mut(&id) {
            player.danger_ticks = FIGHT_TICKS;
        }
    }

    pub fn mark_in_danger_near(&mut self, point: Vec3, radius: f32) {
        for player in self.values_mut() {
            if player.feet().distance(point) < radius {
                player.danger_ticks = FIGHT_TICKS;
            }
        }
    }

    /// A bullet that passes near somebody starts a fight, for them and for the shooter.
    pub fn on_bullet_passed(&mut self, shooter: PlayerId, ray: Ray, length: f32) {
        let mut is_a_fight = false;
        for player in self.values_mut().filter(|player| player.pawn.id != shooter) {
            let chest = player.feet() + Vec3::Y;
            let along = (chest - ray.origin).dot(ray.direction);
            if along > 0.0 && ray.at(along.min(length)).distance(chest) < NEAR_MISS {
                player.danger_ticks = FIGHT_TICKS;
                is_a_fight = true;
            }
        }
        if is_a_fight {
            self.mark_in_danger(shooter);
        }
    }

    /// Striking an aggressor is no aggression.
    pub fn mark_aggressor(&mut self, attacker: PlayerId, victim: PlayerId) {
        if self.get(&victim).is_some_and(|victim| victim.aggressor_ticks == 0 && !victim.is_raider)
            && let Some(attacker) = self.get_mut(&attacker)
        {
            attacker.aggressor_ticks = AGGRESSOR_TICKS;
        }
    }

    pub fn change_reputation(&mut self, id: PlayerId, amount: i32) {
        if let Some(player) = self.get_mut(&id) {
            player.career.reputation.add(amount);
        }
    }

    /// Killing a team mate scores nothing.
    pub fn score_death(&mut self, victim: PlayerId, killer: Option<PlayerId>) {
        let Some(victim) = self.get_mut(&victim) else { return };
        victim.score.deaths = victim.score.deaths.saturating_add(1);
        let victims_team = victim.team;
        if let Some(killer) = killer.and_then(|id| self.get_mut(&id))
            && (victims_team.is_none() || killer.team != victims_team)
        {
            killer.score.kills = killer.score.kills.saturating_add(1);
        }
    }
}
