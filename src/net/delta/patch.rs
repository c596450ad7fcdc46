//! A run-length difference between two byte strings.

use serde::{Deserialize, Serialize};

/// A new run costs two bytes, so it takes a gap of this many unchanged bytes to start one.
const MIN_GAP_BYTES: usize = 3;
const MAX_RESULT_BYTES: u16 = 1024;

/// The changes that turn one byte string into another. The old string is taken to end in zeros.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct BytePatch {
    length: u16,
    runs: Vec<BytePatchRun>,
    /// The new bytes of every run, end to end.
    replacements: Vec<u8>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct BytePatchRun {
    /// The number of bytes that are left alone before the run.
    gap: u16,
    length: u16,
}

impl BytePatch {
    pub fn between(old: &[u8], new: &[u8]) -> Self {
        let mut runs = Vec::<BytePatchRun>::with_capacity(new.len() / 8);
        let mut replacements = Vec::with_capacity(new.len());
        let mut last_run_end = 0;
        for (index, &byte) in new.iter().enumerate() {
            if byte == old.get(index).copied().unwrap_or(0) {
                continue;
            }
            let gap = index - last_run_end;
            match runs.last_mut() {
                Some(run) if gap < MIN_GAP_BYTES => {
                    run.length += gap as u16 + 1;
                    replacements.extend(&new[last_run_end..=index]);
                }
                _ => {
                    runs.push(BytePatchRun { gap: gap as u16, length: 1 });
                    replacements.push(byte);
                }
            }
            last_run_end = index + 1;
        }
        Self { length: new.len() as u16, runs, replacements }
    }

    /// Returns `None` if the patch is malformed.
    pub fn apply(&self, old: &[u8]) -> Option<Vec<u8>> {
        let mut new = old.to_vec();
        new.resize(self.length.min(MAX_RESULT_BYTES).into(), 0);
        let mut replacements = &self.replacements[..];
        let mut last_run_end = 0;
        for run in &self.runs {
            let start = last_run_end + usize::from(run.gap);
            let length = usize::from(run.length);
            last_run_end = start + length;
            new.get_mut(start..last_run_end)?.copy_from_slice(replacements.split_off(..length)?);
        }
        Some(new)
    }
}
