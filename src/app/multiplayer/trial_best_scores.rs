//! `records.toml`: the best score in each stage of the trials, for all who play at this machine.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::Result;
use toml_edit::value;

use crate::base::SharedTomlFile;
use crate::client::Client;

const TABLE: &str = "trials";

#[derive(Clone, Debug)]
pub struct TrialBestScores {
    file: SharedTomlFile,
    is_loaded: bool,
    /// A key is a map's id and a stage's, with a colon between.
    scores: BTreeMap<String, u8>,
}

impl TrialBestScores {
    /// The scores last only until the game ends if there is no folder.
    pub fn in_dir(dir: Option<&Path>) -> Self {
        let file = SharedTomlFile(dir.map(|dir| dir.join("records.toml")));
        Self { file, is_loaded: false, scores: BTreeMap::new() }
    }

    /// Gives `client` the best scores on its map, and saves a new one. It is called once a tick, and
    /// returns each error with the file only once.
    pub fn update(&mut self, client: &mut Client) -> Result<()> {
        let Some(state) = client.trial() else { return Ok(()) };
        if !std::mem::replace(&mut self.is_loaded, true) {
            self.scores = self.read()?;
        }
        let layout = client.space.layout.clone();
        let prefix = format!("{}:", client.arena.map);
        let on_map =
            |(key, score): (&String, &u8)| Some((key.strip_prefix(&prefix)?.to_owned(), *score));
        client.best_scores = self.scores.iter().filter_map(on_map).collect();

        // A stage that was shot with instant bullets has taught nothing.
        let score = state.final_score(&layout).filter(|_| client.bullets_fly());
        let Some((stage, score)) = state.stage_def(&layout).zip(score) else { return Ok(()) };
        let key = format!("{prefix}{}", stage.id);
        if self.scores.get(&key) < Some(&score) {
            self.scores.insert(key.clone(), score);
            client.best_scores.insert(stage.id.clone(), score);
            // Another process may have saved a better score since the file was read.
            if self.read()?.get(&key) < Some(&score) {
                self.file.edit(Some(TABLE), |table| {
                    table.insert(&key, value(i64::from(score)));
                })?;
            }
        }
        Ok(())
    }

    fn read(&self) -> Result<BTreeMap<String, u8>> {
        let document = self.file.parse()?;
        let entries = document.get(TABLE).and_then(|table| table.as_table_like());
        let mut scores = BTreeMap::new();
        for (key, item) in entries.into_iter().flat_map(|table| table.iter()) {
            let Some(score @ 0..=100) = item.as_integer() else {
                return Err(self.file.error_at(
                    document.raw(),
                    item.span(),
                    "a score is from 0 to 100",
                ));
            };
            scores.insert(key.to_owned(), score as u8);
        }
        Ok(scores)
    }
}
