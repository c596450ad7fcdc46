use serde::{Deserialize, Serialize};

/// A new run costs two bytes, so a gap no longer than that stays in the old one.
const MIN_GAP_BYTES: usize = 3;
const MAX_RESULT_BYTES: u16 = 1024;

/// Turns some bytes into others, exactly.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct BytePatch {
    length: u16,
    /// How many bytes to leave, and how many to replace after them.
    runs: Vec<[u16; 2]>,
    replacements: Vec<u8>,
}

impl BytePatch {
    pub fn between(old: &[u8], new: &[u8]) -> Self {
        let mut runs = Vec::<[u16; 2]>::with_capacity(new.len() / 8);
        let mut replacements = Vec::with_capacity(new.len());
        let mut done = 0;
        for at in (0..new.len()).filter(|&at| old.get(at).unwrap_or(&0) != &new[at]) {
            if runs.is_empty() || at - done >= MIN_GAP_BYTES {
                runs.push([(at - std::mem::replace(&mut done, at)) as u16, 0]);
            }
            if let Some([_, length]) = runs.last_mut() {
                *length += (at + 1 - done) as u16;
            }
            replacements.extend(&new[std::mem::replace(&mut done, at + 1)..=at]);
        }
        Self { length: new.len() as u16, runs, replacements }
    }

    pub fn apply(&self, old: &[u8]) -> Option<Vec<u8>> {
        let mut new = old.to_vec();
        let mut replacements = &self.replacements[..];
        new.resize(self.length.min(MAX_RESULT_BYTES).into(), 0);
        let mut rest = &mut new[..];
        for [gap, length] in self.runs.iter().map(|run| run.map(usize::from)) {
            rest.split_off_mut(..gap + length)?[gap..]
                .copy_from_slice(replacements.split_off(..length)?);
        }
        Some(new)
    }
}
