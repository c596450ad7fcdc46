//! Which players are hidden from which, worked out within a budget.
//!
//! A pair is tested with some slack, and stays hidden for as long as both keep within it, so people
//! who stand still cost nothing. When the budget runs out a pair counts as visible: a leak for a
//! moment is better than an enemy who is not drawn.

use crate::base::{Aabb, Tick};
use crate::net::{NetId, PLAYER_SLOTS};
use crate::sim::{BoundingCylinder, CollisionSpace};

/// The budget is counted in tests against the terrain, and gains this many for each snapshot.
const BUDGET_PER_SNAPSHOT: i32 = 160;
const MAX_BUDGET: i32 = 4000;
/// A test against solids costs this many tests against the terrain.
const SOLIDS_COST: i32 = 6;
/// A visible pair is tested again after this many ticks, if the budget is over half full.
const RETEST_TICKS: u32 = 8;
/// A pair that a hill hides is tried again with this many metres of slack, so that the result lasts.
const HILL_SLACK_HORIZONTAL: f32 = 5.0;
const HILL_SLACK_VERTICAL: f32 = 1.5;
/// The usual slack is this many metres, plus the distance that the player covers in this time.
const MIN_SLACK: f32 = 0.05;
const SLACK_SECONDS: f32 = 0.15;

/// One end of a line of sight.
#[derive(Clone, Copy)]
pub struct SightLineEnd {
    pub net_id: NetId,
    pub volume: BoundingCylinder,
    /// The player's speed, in metres a second.
    pub speed: f32,
}

impl SightLineEnd {
    fn with_slack(&self) -> BoundingCylinder {
        let slack = MIN_SLACK + self.speed * SLACK_SECONDS;
        self.volume.grown(slack, slack / 4.0)
    }
}

#[derive(Clone, Copy, Default)]
enum SightLineResult {
    #[default]
    Untested,
    Visible(Tick),
    Hidden {
        /// The result holds while the camera and the body are inside these.
        volumes: [BoundingCylinder; 2],
        /// The bounds of the solids in the way. Terrain never changes, and so needs none.
        occluder: Option<Aabb>,
    },
}

pub struct SightLineCache {
    /// The viewer's `NetId` picks the row, and the target's the column.
    results: Vec<SightLineResult>,
    budget: i32,
}

impl Default for SightLineCache {
    fn default() -> Self {
        Self {
            results: vec![SightLineResult::Untested; PLAYER_SLOTS * PLAYER_SLOTS],
            budget: MAX_BUDGET,
        }
    }
}

fn index(viewer: NetId, target: NetId) -> usize {
    usize::from(viewer.0) * PLAYER_SLOTS + usize::from(target.0)
}

impl SightLineCache {
    /// Call this once for each snapshot.
    pub fn refill_budget(&mut self) {
        self.budget = (self.budget + BUDGET_PER_SNAPSHOT).min(MAX_BUDGET);
    }

    /// Drops the results for a player who has just joined or teleported.
    pub fn forget_player(&mut self, net_id: NetId) {
        for other in (0..PLAYER_SLOTS as u16).map(NetId) {
            self.results[index(net_id, other)] = SightLineResult::Untested;
            self.results[index(other, net_id)] = SightLineResult::Untested;
        }
    }

    /// Drops the results that relied on solids which have gone from `changed`.
    pub fn forget_occluders(&mut self, changed: &[Aabb]) {
        for result in &mut self.results {
            if let SightLineResult::Hidden { occluder: Some(occluder), .. } = *result
                && changed.iter().any(|bounds| bounds.overlaps(occluder))
            {
                *result = SightLineResult::Untested;
            }
        }
    }

    pub fn is_hidden(
        &mut self,
        viewer: &SightLineEnd,
        target: &SightLineEnd,
        now: Tick,
        space: &CollisionSpace,
    ) -> bool {
        let index = index(viewer.net_id, target.net_id);
        let min_budget = match &self.results[index] {
            SightLineResult::Hidden { volumes: [camera, body], .. }
                if camera.contains(&viewer.volume) && body.contains(&target.volume) =>
            {
                return true;
            }
            SightLineResult::Visible(since)
                if now.since(*since) < RETEST_TICKS || self.budget < MAX_BUDGET / 2 =>
            {
                return false;
            }
            // A newcomer's first snapshot is worth a debt.
            SightLineResult::Untested => -MAX_BUDGET,
            SightLineResult::Visible(_) | SightLineResult::Hidden { .. } => 0,
        };
        let hidden = if self.budget > min_budget { self.test(viewer, target, space) } else { None };
        self.results[index] = hidden.unwrap_or(SightLineResult::Visible(now));
        hidden.is_some()
    }

    /// Returns a `Hidden` result, or `None` if the target may be visible.
    fn test(
        &mut self,
        viewer: &SightLineEnd,
        target: &SightLineEnd,
        space: &CollisionSpace,
    ) -> Option<SightLineResult> {
        self.budget -= 1;
        let volumes = [viewer, target].map(SightLineEnd::with_slack);
        if space.terrain_hides(&volumes[0], &volumes[1]) {
            let wide = [viewer, target]
                .map(|end| end.volume.grown(HILL_SLACK_HORIZONTAL, HILL_SLACK_VERTICAL));
            let volumes = if space.terrain_hides(&wide[0], &wide[1]) { wide } else { volumes };
            return Some(SightLineResult::Hidden { volumes, occluder: None });
        }
        self.budget -= SOLIDS_COST;
        let occluder = space.solids_hide(&volumes[0], &volumes[1])?;
        Some(SightLineResult::Hidden { volumes, occluder: Some(occluder) })
    }
}
