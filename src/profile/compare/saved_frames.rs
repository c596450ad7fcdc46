//! The times of a run's frames, as `frames.csv` has them.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result};

use crate::base::text;
use crate::profile::report::ReportFrames;

const PASS_PREFIX: &str = "GPUTime:";

/// Each column has its heading, and a time for each frame that measured it.
#[derive(Default)]
pub struct SavedFrames(Vec<(String, Vec<Option<f32>>)>);

impl SavedFrames {
    /// Returns each run's frames under its number, or none if there is no such file.
    pub fn read_all(path: &Path) -> Result<BTreeMap<usize, Self>> {
        let text = if path.exists() { text::read(path)? } else { String::new() };
        Self::parse(&text).with_context(|| {
            format!("{} is not as `profile --out` wrote it; restore or delete it", path.display())
        })
    }

    pub fn parse(text: &str) -> Result<BTreeMap<usize, Self>> {
        let mut runs: BTreeMap<usize, Self> = BTreeMap::new();
        let mut reader = csv::Reader::from_reader(text.as_bytes());
        let headings = reader.headers()?.clone();
        for row in reader.records() {
            let row = row?;
            let number = row[0].parse().context("a row does not start with its run's number")?;
            let blank = || Self(headings.iter().map(|it| (it.to_owned(), Vec::new())).collect());
            for ((_, times), cell) in
                runs.entry(number).or_insert_with(blank).0.iter_mut().zip(&row)
            {
                times.push(cell.parse().ok().filter(|ms: &f32| ms.is_finite()));
            }
        }
        Ok(runs)
    }

    pub fn len(&self) -> usize {
        self.0.first().map_or(0, |(_, times)| times.len())
    }

    fn column(&self, heading: &str) -> &[Option<f32>] {
        self.0.iter().find(|(other, _)| other == heading).map_or(&[], |(_, times)| times)
    }

    /// Returns the times of a pass on the GPU, or else of the whole frame.
    pub fn times(&self, pass: Option<&str>) -> &[Option<f32>] {
        self.column(&pass.map_or("FrameTime".to_owned(), |name| format!("{PASS_PREFIX}{name}")))
    }

    pub fn for_report(&self) -> ReportFrames {
        let mut frames = ReportFrames::default();
        for index in 0..self.len() {
            let cell = |heading: &str| self.column(heading).get(index).copied().flatten();
            let passes = self
                .0
                .iter()
                .filter_map(|(heading, times)| heading.strip_prefix(PASS_PREFIX).zip(times[index]));
            let totals = ["FrameTime", "CPUBusy"].map(|heading| cell(heading).unwrap_or_default());
            frames.add_saved_frame(totals, cell("GPUTime"), passes);
        }
        frames
    }
}
