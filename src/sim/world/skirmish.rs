//! A match: its teams, its scores and its end.

use serde::{Deserialize, Serialize};
use strum::{FromRepr, IntoStaticStr, VariantArray};

use super::World;
use crate::base::{PlayerId, TICKS_PER_SECOND, seconds_to_ticks};
use crate::sim::GameRules;

/// From the end of one match to the start of the next.
const INTERMISSION_TICKS: u32 = 12 * TICKS_PER_SECOND;

#[derive(
    Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, FromRepr, IntoStaticStr, VariantArray,
)]
#[strum(serialize_all = "snake_case")]
pub enum Team {
    Red,
    Blue,
}

impl Team {
    #[must_use]
    pub fn rival(self) -> Self {
        if self == Self::Red { Self::Blue } else { Self::Red }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct PlayerScore {
    pub kills: u16,
    pub deaths: u16,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum MatchResult {
    Player(PlayerId),
    Team(Team),
    Draw,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct MatchState {
    /// Since the match began, or since it ended.
    ticks: u32,
    /// A team keeps the kills of those who have left.
    pub team_kills: [u16; 2],
    pub result: Option<MatchResult>,
}

impl MatchState {
    pub fn is_over(self) -> bool {
        self.result.is_some()
    }

    /// Until the match ends or the next begins, if there is a limit to that.
    pub fn ticks_left(self, rules: &GameRules) -> Option<u32> {
        let length = if self.is_over() {
            INTERMISSION_TICKS
        } else {
            seconds_to_ticks(rules.match_minutes * 60.0)
        };
        (length > 0).then(|| length.saturating_sub(self.ticks))
    }
}

impl World {
    pub fn team_size(&self, team: Team) -> usize {
        self.players.values().filter(|player| player.team == Some(team)).count()
    }

    /// The team for a newcomer, where there are teams.
    pub fn smaller_team(&self) -> Option<Team> {
        let kills = self.match_state.filter(|_| self.rules.teams)?.team_kills;
        Team::VARIANTS.iter().copied().min_by_key(|&it| (self.team_size(it), kills[it as usize]))
    }

    /// The living take a new life at once, so that nobody changes sides among their enemies.
    pub fn switch_team(&mut self, id: PlayerId) {
        if let Some(team) = self.players.get_mut(&id).and_then(|player| player.team.as_mut()) {
            *team = team.rival();
            if self.players[&id].pawn.vitals.is_alive() {
                self.respawn(id);
            }
        }
    }

    /// Killing a team mate earns nothing.
    pub(super) fn count_death(&mut self, victim: PlayerId, killer: Option<PlayerId>) -> Option<()> {
        let victim = self.players.get_mut(&victim)?;
        victim.score.deaths = victim.score.deaths.saturating_add(1);
        let side = victim.team;
        let killer =
            self.players.get_mut(&killer?).filter(|it| side.is_none() || it.team != side)?;
        killer.score.kills = killer.score.kills.saturating_add(1);
        let kills = &mut self.match_state.as_mut()?.team_kills[killer.team? as usize];
        *kills = kills.saturating_add(1);
        Some(())
    }

    pub(super) fn step_match(&mut self) {
        let Some(mut standing) = self.match_state else { return };
        standing.ticks += 1;
        let is_time_up = standing.ticks_left(&self.rules) == Some(0);
        let limit = self.rules.kill_limit;
        if standing.is_over() && is_time_up {
            return self.begin_match();
        }
        let (leader, kills) = self.leader(standing);
        if !standing.is_over() && (is_time_up || (limit > 0 && kills >= limit)) {
            standing.result = Some(leader);
            standing.ticks = 0;
        }
        self.match_state = Some(standing);
    }

    /// With their kills.
    fn leader(&self, standing: MatchState) -> (MatchResult, u16) {
        let teams = Team::VARIANTS.iter().map(|&it| MatchResult::Team(it)).zip(standing.team_kills);
        let players =
            self.players.iter().map(|(id, it)| (MatchResult::Player(*id), it.score.kills));
        let rivals =
            teams.filter(|_| self.rules.teams).chain(players.filter(|_| !self.rules.teams));
        rivals.fold((MatchResult::Draw, 0), |best, rival| match rival.1.cmp(&best.1) {
            std::cmp::Ordering::Greater => rival,
            std::cmp::Ordering::Equal => (MatchResult::Draw, best.1),
            std::cmp::Ordering::Less => best,
        })
    }

    /// Outside a skirmish it does nothing. Teams that exist are kept.
    pub(super) fn begin_match(&mut self) {
        let Some(standing) = &mut self.match_state else { return };
        *standing = MatchState::default();
        self.clear_ground();
        let ids: Vec<PlayerId> = self.players.keys().copied().collect();
        for &id in &ids {
            let vacancy = self.smaller_team();
            self.players.entry(id).and_modify(|player| {
                player.score = PlayerScore::default();
                player.team = vacancy.and(player.team.or(vacancy));
            });
        }
        for id in ids {
            self.respawn(id);
        }
    }
}
