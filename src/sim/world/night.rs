//! Which nights count as survived: those spent in the game, and outside a safezone.

use super::World;
use crate::base::TimeOfDay;
use crate::sim::TutorialGoal;

/// The night runs from the first horde until the last gives up.
pub const DUSK: TimeOfDay = TimeOfDay::at(20, 30);
pub const DAWN: TimeOfDay = TimeOfDay::at(5, 30);
/// Milliseconds of the game's clock that may be spent out of harm's way: half a minute of a usual night.
const MAX_SHELTERED_MS: u32 = 15 * 60 * 1000;

pub fn is_night(time: TimeOfDay) -> bool {
    !(DAWN..DUSK).contains(&time)
}

impl World {
    /// Once a tick. `before` is the time a tick ago.
    pub(super) fn count_shelter(&mut self, before: TimeOfDay) {
        for player in self.players.values_mut() {
            if !is_night(before) {
                player.sheltered_ms = 0;
            } else if self.space.layout.map.is_in_safezone(player.pawn.motion.position) {
                player.sheltered_ms = player.sheltered_ms.saturating_add(self.time.since(before));
            }
        }
    }

    /// How much of this night somebody has missed, who had missed `sheltered_ms` when they left at `left`.
    pub(super) fn shelter_after_absence(&self, sheltered_ms: u32, left: TimeOfDay) -> u32 {
        sheltered_ms.saturating_add(self.time.since(left)).min(self.time.since(DUSK))
    }

    pub(super) fn end_night(&mut self) {
        self.call_off_horde(None);
        let mut survivors = Vec::new();
        for player in self.players.values_mut().filter(|it| it.pawn.vitals.is_alive()) {
            let is_safe = self.space.layout.map.is_in_safezone(player.pawn.motion.position);
            if !is_safe && player.sheltered_ms <= MAX_SHELTERED_MS {
                player.career.nights = player.career.nights.saturating_add(1);
                survivors.push(player.pawn.id);
            }
        }
        for id in survivors {
            self.reach_goal(id, TutorialGoal::Dawn);
        }
    }
}
