//! The records of players who have left, until a save takes them. With no saves, they stay here.

use std::collections::{BTreeMap, BTreeSet};

use super::PlayerRecord;
use crate::base::PlayerId;
use crate::sim::{PlayerCareer, PlayerGear, SkillLevels};

/// One run remembers this many players who leave with nothing. Whoever owns anything is never forgotten.
const MAX_EMPTY_HANDED: usize = 256;

#[derive(Default)]
pub struct AbsentPlayers {
    /// `None` tells the next save to forget that player.
    records: BTreeMap<PlayerId, Option<PlayerRecord>>,
    /// The players who left with nothing, and are remembered all the same.
    empty_handed: BTreeSet<PlayerId>,
}

impl AbsentPlayers {
    /// Whether what is known of the player here is newer than any save.
    pub fn is_known(&self, id: PlayerId) -> bool {
        self.records.contains_key(&id)
    }

    pub fn has_record(&self, id: PlayerId) -> bool {
        self.records.get(&id).is_some_and(Option::is_some)
    }

    /// Takes what a save holds of somebody who is about to join. A newer record is kept.
    pub fn load(&mut self, id: PlayerId, record: PlayerRecord) {
        self.records.entry(id).or_insert(Some(record));
    }

    pub fn on_leave(&mut self, id: PlayerId, record: PlayerRecord, has_death_piles: bool) {
        let has_nothing = record.gear == PlayerGear::default()
            && record.career == PlayerCareer::default()
            && record.skills == SkillLevels::default()
            && !has_death_piles;
        if has_nothing && self.empty_handed.len() < MAX_EMPTY_HANDED {
            self.empty_handed.insert(id);
        }
        let is_kept = !has_nothing || self.empty_handed.contains(&id);
        self.records.insert(id, is_kept.then_some(record));
    }

    pub fn take(&mut self, id: PlayerId) -> Option<PlayerRecord> {
        self.records.remove(&id).flatten()
    }

    pub fn take_unsaved(&mut self) -> BTreeMap<PlayerId, Option<PlayerRecord>> {
        std::mem::take(&mut self.records)
    }

    #[cfg(test)]
    pub fn records(&self) -> impl Iterator<Item = (PlayerId, PlayerRecord)> {
        self.records.iter().filter_map(|(id, record)| Some((*id, record.clone()?)))
    }
}
