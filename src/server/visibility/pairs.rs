//! Which players are hidden from which, worked out within a budget.
//!
//! A pair is tested with some slack, and stays hidden for as long as both keep within it, so people
//! who stand still cost nothing. When the budget runs out a pair counts as visible: a leak for a
//! moment is better than an enemy who is not drawn.

use crate::base::{Bounds, Tick};
use crate::net::{MOST_PLAYERS, Tag};
use crate::sim::{Space, Volume};

/// The budget is in tests of the terrain. It gains the first for each snapshot, and holds the second.
const BUDGET_RATE: i32 = 160;
const MAX_BUDGET: i32 = 4000;
const SOLIDS_COST: i32 = 6;
/// A visible pair is tested again after this many ticks, if the budget is over half full.
const RETEST_TICKS: u32 = 8;
/// Metres of slack, aside and upright, that a hill is first tried with.
const HILL_SLACK: [f32; 2] = [5.0, 1.5];
/// Otherwise the slack is these metres, and what they cover in these seconds.
const LEAST_SLACK: f32 = 0.05;
const SLACK_SECONDS: f32 = 0.15;

/// One end of a line of sight.
#[derive(Clone, Copy)]
pub struct End {
    pub tag: Tag,
    pub volume: Volume,
    /// Metres a second.
    pub speed: f32,
}

impl End {
    fn with_slack(&self) -> Volume {
        let slack = LEAST_SLACK + self.speed * SLACK_SECONDS;
        self.volume.grown(slack, slack / 4.0)
    }
}

#[derive(Clone, Copy, Default)]
enum Verdict {
    #[default]
    Untested,
    Visible(Tick),
    Hidden {
        /// It holds while the camera and the body are inside these.
        volumes: [Volume; 2],
        /// Terrain has none, since it never changes.
        occluder: Option<Bounds>,
    },
}

pub struct Pairs {
    /// The viewer's tag picks the row, and the target's the column.
    verdicts: Vec<Verdict>,
    budget: i32,
}

impl Default for Pairs {
    fn default() -> Self {
        Self { verdicts: vec![Verdict::Untested; MOST_PLAYERS * MOST_PLAYERS], budget: MAX_BUDGET }
    }
}

fn index(viewer: Tag, target: Tag) -> usize {
    usize::from(viewer.0) * MOST_PLAYERS + usize::from(target.0)
}

impl Pairs {
    /// Once for each snapshot.
    pub fn earn(&mut self) {
        self.budget = (self.budget + BUDGET_RATE).min(MAX_BUDGET);
    }

    /// No verdict holds for somebody who has just come, or jumped to another place.
    pub fn forget_player(&mut self, tag: Tag) {
        for other in (0..MOST_PLAYERS as u16).map(Tag) {
            self.verdicts[index(tag, other)] = Verdict::Untested;
            self.verdicts[index(other, tag)] = Verdict::Untested;
        }
    }

    /// No verdict holds that relied on solids which have gone from `changed`.
    pub fn forget_occluders(&mut self, changed: &[Bounds]) {
        for verdict in &mut self.verdicts {
            if let Verdict::Hidden { occluder: Some(occluder), .. } = *verdict
                && changed.iter().any(|bounds| bounds.overlaps(occluder))
            {
                *verdict = Verdict::Untested;
            }
        }
    }

    pub fn is_hidden(&mut self, viewer: &End, target: &End, now: Tick, space: &Space) -> bool {
        let index = index(viewer.tag, target.tag);
        let floor = match &self.verdicts[index] {
            Verdict::Hidden { volumes: [camera, body], .. }
                if camera.contains(&viewer.volume) && body.contains(&target.volume) =>
            {
                return true;
            }
            Verdict::Visible(since)
                if now.since(*since) < RETEST_TICKS || self.budget < MAX_BUDGET / 2 =>
            {
                return false;
            }
            // A newcomer's first snapshot is worth a debt.
            Verdict::Untested => -MAX_BUDGET,
            Verdict::Visible(_) | Verdict::Hidden { .. } => 0,
        };
        let hidden = (self.budget > floor).then(|| self.test(viewer, target, space)).flatten();
        self.verdicts[index] = hidden.unwrap_or(Verdict::Visible(now));
        hidden.is_some()
    }

    fn test(&mut self, viewer: &End, target: &End, space: &Space) -> Option<Verdict> {
        self.budget -= 1;
        let volumes = [viewer, target].map(End::with_slack);
        if space.terrain_hides(&volumes[0], &volumes[1]) {
            let wide = [viewer, target].map(|end| end.volume.grown(HILL_SLACK[0], HILL_SLACK[1]));
            let volumes = if space.terrain_hides(&wide[0], &wide[1]) { wide } else { volumes };
            return Some(Verdict::Hidden { volumes, occluder: None });
        }
        self.budget -= SOLIDS_COST;
        let occluder = space.solids_hide(&volumes[0], &volumes[1])?;
        Some(Verdict::Hidden { volumes, occluder: Some(occluder) })
    }
}
