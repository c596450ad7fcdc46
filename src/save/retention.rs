//! The retention policy, which decides which of the older backups are kept.
//!
//! Time is cut into spans of each tier's length, and a span keeps its first backup. So a newer one
//! never takes an older one's place, however often the game is restarted. Only spans that have a
//! backup count, so a world that is not played loses none.

use std::collections::BTreeMap;

use super::SaveTime;

const MINUTE_MS: u64 = 60_000;
const HOUR_MS: u64 = 60 * MINUTE_MS;
const DAY_MS: u64 = 24 * HOUR_MS;
/// Each tier has the length of its spans, and how many spans it keeps.
const TIERS: [(u64, usize); 4] = [(DAY_MS, 7), (HOUR_MS, 24), (7 * DAY_MS, 8), (5 * MINUTE_MS, 12)];
/// Restarts make backups that no tier wants. The oldest few from the last hour are kept too.
const MAX_EXTRAS: usize = 12;
const MAX_REPLACED: usize = 12;
pub const MAX_BYTES: u64 = 1 << 30;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum BackupReason {
    Routine,
    /// The backup is the world that a restore replaced.
    Replaced,
    /// The backup is the world as it was before a migration, and is always kept.
    Migration,
}

#[derive(Clone, Copy, Debug)]
pub struct BackupCandidate {
    pub saved_at: SaveTime,
    pub reason: BackupReason,
    pub bytes: u64,
}

/// Returns whether each candidate is kept. Past `MAX_BYTES`, the tiers lose their oldest in turn.
pub fn choose(candidates: &[BackupCandidate], now: SaveTime) -> Vec<bool> {
    let mut is_kept: Vec<bool> =
        candidates.iter().map(|candidate| candidate.reason == BackupReason::Migration).collect();
    let mut bytes = 0;
    for index in by_priority(candidates, now) {
        if !is_kept[index] && bytes + candidates[index].bytes <= MAX_BYTES {
            bytes += candidates[index].bytes;
            is_kept[index] = true;
        }
    }
    is_kept
}

/// Returns the indices of the candidates that are worth keeping, the most wanted first.
fn by_priority(candidates: &[BackupCandidate], now: SaveTime) -> Vec<usize> {
    let time = |index: &usize| candidates[*index].saved_at.0;
    let oldest_first = |reason: BackupReason| {
        let mut indices: Vec<usize> =
            (0..candidates.len()).filter(|index| candidates[*index].reason == reason).collect();
        indices.sort_by_key(time);
        indices
    };
    let routine = oldest_first(BackupReason::Routine);
    let replaced = oldest_first(BackupReason::Replaced).into_iter().rev().take(MAX_REPLACED);
    let mut ranked: Vec<(usize, usize)> = replaced.enumerate().collect();
    for (span_ms, count) in TIERS {
        let mut firsts = BTreeMap::new();
        for index in &routine {
            firsts.entry(time(index) / span_ms).or_insert(*index);
        }
        ranked.extend(firsts.into_values().rev().take(count).enumerate());
    }
    ranked.sort_by_key(|(rank, _)| *rank);
    let wanted: Vec<usize> = ranked.into_iter().map(|(_, index)| index).collect();
    let is_extra = |index: &usize| !wanted.contains(index) && now.0.abs_diff(time(index)) < HOUR_MS;
    let extras: Vec<usize> = routine.into_iter().filter(is_extra).take(MAX_EXTRAS).collect();
    [wanted, extras].concat()
}
