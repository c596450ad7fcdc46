//! Skirmish: a series of matches, with loadouts, safe spawns and, if the rules say so, two teams.

use std::cmp::Ordering;

use glam::Vec3;
use serde::{Deserialize, Serialize};
use strum::VariantArray;

use super::{DeathDrop, ModeController, ModeRules, ModeState};
use crate::base::{PlayerId, Rng, TICKS_PER_SECOND, seconds_to_ticks};
use crate::content::map::SpawnPoint;
use crate::sim::systems::{items, spawning};
use crate::sim::{GameRules, Player, PlayerScore, Stance, Team, World};

/// The next match starts this long after the last has ended.
const INTERMISSION_TICKS: u32 = 12 * TICKS_PER_SECOND;
/// A new life cannot be hurt for this long.
const SHIELD_TICKS: u8 = 3 * TICKS_PER_SECOND as u8;
/// An enemy further off than this many metres is no more of a danger than one at this distance.
const FAR_ENOUGH: f32 = 40.0;
/// In a spawn's rating, a team mate near by and chance are worth these many metres from enemies.
const TEAM_MATE_BONUS: f32 = 8.0;
const CHANCE_BONUS: f32 = 6.0;
/// A team mate within this many metres counts as near by.
const TEAM_MATE_RADIUS: f32 = 20.0;
/// Only this many of the best spawns are checked for who can see them, since rays cost time.
const CHECKED_SPAWNS: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum MatchResult {
    Player(PlayerId),
    Team(Team),
    Draw,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct MatchState {
    /// Ticks since the match began, or since it ended.
    ticks: u32,
    /// A team keeps the kills of those who have left.
    pub team_kills: [u16; 2],
    pub result: Option<MatchResult>,
}

impl MatchState {
    pub fn is_over(self) -> bool {
        self.result.is_some()
    }

    /// Ticks until the match ends or the next begins. A match with no time limit has none.
    pub fn ticks_left(self, rules: &GameRules) -> Option<u32> {
        let length = if self.is_over() {
            INTERMISSION_TICKS
        } else {
            seconds_to_ticks(rules.match_minutes * 60.0)
        };
        (length > 0).then(|| length.saturating_sub(self.ticks))
    }
}

pub struct SkirmishMode;

impl ModeController for SkirmishMode {
    fn rules(&self) -> ModeRules {
        ModeRules {
            default_map: "depot",
            changing_weather: true,
            site_zombies: false,
            matches: true,
            experience: false,
            bounties: false,
            groups: false,
            loadouts: true,
            is_persistent: false,
            death_drop: DeathDrop::HeldItem,
            dropped_item_ticks: 30 * TICKS_PER_SECOND,
            ..ModeRules::SANDBOX
        }
    }

    fn on_start(&self, world: &mut World) {
        world.mode_state = ModeState::Match(MatchState::default());
    }

    /// Begins a match. Players keep the teams that they have.
    fn restart(&self, world: &mut World) {
        world.mode_state = ModeState::Match(MatchState::default());
        items::clear_ground(world);
        let ids: Vec<PlayerId> = world.players.keys().copied().collect();
        for id in &ids {
            let vacancy = self.choose_team(world);
            if let Some(player) = world.players.get_mut(id) {
                player.score = PlayerScore::default();
                player.team = vacancy.map(|vacancy| player.team.unwrap_or(vacancy));
            }
        }
        for id in ids {
            spawning::respawn(world, id);
        }
    }

    /// The smaller team, or of two alike the one that is behind.
    fn choose_team(&self, world: &World) -> Option<Team> {
        if !world.rules.teams {
            return None;
        }
        let kills = world.mode_state.as_match()?.team_kills;
        let strength = |team: &Team| (world.players.team_size(*team), kills[*team as usize]);
        Team::VARIANTS.iter().copied().min_by_key(strength)
    }

    /// A spawn far from enemies and, if possible, out of their sight.
    fn choose_spawn(&self, world: &World, id: PlayerId, team: Option<Team>) -> Option<SpawnPoint> {
        let layout = &world.space.layout;
        let others = world.players.living().filter(|other| other.pawn.id != id);
        let (mates, enemies): (Vec<_>, Vec<_>) =
            others.partition(|other| team.is_some() && other.team == team);
        let keys = match world.players.get(&id) {
            Some(player) => [player.pawn.spread_seed, player.pawn.teleports],
            None => [0, world.players.len() as u8],
        };
        let mut rng = Rng::keyed(&keys.map(u64::from));
        let eye_at = |spawn: &SpawnPoint| {
            layout.terrain.on_ground(spawn.at) + Vec3::Y * Stance::Stand.eye_height()
        };

        let mut rated = Vec::new();
        for spawn in &layout.map.spawns {
            let is_near_mate = distance_to_nearest(&mates, eye_at(spawn)) < TEAM_MATE_RADIUS;
            let mate_bonus = if is_near_mate { TEAM_MATE_BONUS } else { 0.0 };
            let safety = distance_to_nearest(&enemies, eye_at(spawn));
            rated.push((safety + mate_bonus + rng.unit() * CHANCE_BONUS, *spawn));
        }
        rated.sort_by(|a, b| b.0.total_cmp(&a.0));

        let is_hidden = |spawn: &SpawnPoint| {
            let sees = |enemy: &&Player| {
                world.space.has_line_of_sight(enemy.pawn.motion.eye(), eye_at(spawn))
            };
            !enemies.iter().any(sees)
        };
        let hidden = rated.iter().map(|(_, spawn)| *spawn).take(CHECKED_SPAWNS).find(is_hidden);
        Some(spawning::free_spot_beside(world, hidden.unwrap_or(rated[0].1)))
    }

    fn on_spawn(&self, world: &mut World, id: PlayerId) {
        if let Some(player) = world.players.get_mut(&id) {
            player.pawn.shield_ticks = SHIELD_TICKS;
        }
    }

    fn on_death(&self, world: &mut World, victim: PlayerId, killer: Option<PlayerId>) {
        let team_of = |id: PlayerId| world.players.get(&id)?.team;
        if let Some(team) = killer.and_then(team_of)
            && team_of(victim) != Some(team)
            && let ModeState::Match(state) = &mut world.mode_state
        {
            let kills = &mut state.team_kills[team as usize];
            *kills = kills.saturating_add(1);
        }
    }

    fn step(&self, world: &mut World) {
        let Some(mut state) = world.mode_state.as_match() else { return };
        state.ticks += 1;
        let is_time_up = state.ticks_left(&world.rules) == Some(0);
        if state.is_over() && is_time_up {
            return self.restart(world);
        }
        let (leader, kills) = leader(world, state);
        let limit = world.rules.kill_limit;
        if !state.is_over() && (is_time_up || (limit > 0 && kills >= limit)) {
            state.result = Some(leader);
            state.ticks = 0;
        }
        world.mode_state = ModeState::Match(state);
    }
}

fn distance_to_nearest(players: &[&Player], eye: Vec3) -> f32 {
    players.iter().map(|player| player.pawn.motion.eye().distance(eye)).fold(FAR_ENOUGH, f32::min)
}

/// Who would win if the match ended now, and their kills.
fn leader(world: &World, state: MatchState) -> (MatchResult, u16) {
    if world.rules.teams {
        most_kills(Team::VARIANTS.iter().map(|team| MatchResult::Team(*team)).zip(state.team_kills))
    } else {
        let players = world.players.iter();
        most_kills(players.map(|(id, player)| (MatchResult::Player(*id), player.score.kills)))
    }
}

fn most_kills(rivals: impl Iterator<Item = (MatchResult, u16)>) -> (MatchResult, u16) {
    let mut best = (MatchResult::Draw, 0);
    for (rival, kills) in rivals {
        match kills.cmp(&best.1) {
            Ordering::Greater => best = (rival, kills),
            Ordering::Equal => best.0 = MatchResult::Draw,
            Ordering::Less => {}
        }
    }
    best
}
