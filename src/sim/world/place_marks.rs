//! The places that players have marked with a viewer, for themselves and their side.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::{Groups, Players};
use crate::base::{PlayerId, TICKS_PER_SECOND};

const LIFETIME_TICKS: u32 = 60 * TICKS_PER_SECOND;
/// A player who marks again within this many ticks is ignored, so that nobody floods their side's links.
const MIN_INTERVAL_TICKS: u32 = TICKS_PER_SECOND / 4;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct PlaceMark {
    pub by: PlayerId,
    pub at: Vec3,
}

/// A player has at most one mark, which is listed with its age in ticks.
#[derive(Default)]
pub struct PlaceMarks(Vec<(PlaceMark, u32)>);

impl PlaceMarks {
    /// Moves the player's mark, or with `None` takes it away.
    pub fn set(&mut self, by: PlayerId, at: Option<Vec3>) {
        if self.0.iter().any(|(mark, age)| mark.by == by && *age < MIN_INTERVAL_TICKS) {
            return;
        }
        self.0.retain(|(mark, _)| mark.by != by);
        self.0.extend(at.map(|at| (PlaceMark { by, at }, 0)));
    }

    pub fn step(&mut self) {
        self.0.retain_mut(|(_, age)| {
            *age += 1;
            *age < LIFETIME_TICKS
        });
    }

    pub fn seen_by(&self, id: PlayerId, players: &Players, groups: &Groups) -> Vec<PlaceMark> {
        let team_of = |id: PlayerId| players.get(&id)?.team;
        let is_shared = |mark: &PlaceMark| {
            groups.are_allied(id, mark.by)
                || team_of(id).is_some_and(|it| team_of(mark.by) == Some(it))
        };
        self.0.iter().map(|(mark, _)| *mark).filter(is_shared).collect()
    }
}
