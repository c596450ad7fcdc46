//! Two profiles side by side, and whether the second is worse.

mod report;
mod saved;

use anyhow::{Result, ensure};
pub use saved::SavedProfile;
use saved::{SavedPassSample, SavedProfileRun};
use serde::Serialize;
use strum::{Display, EnumString, VariantNames};

/// A pixel has changed if one of its channels differs by more than this, of 255.
const CHANGED_PIXEL_THRESHOLD: u8 = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Display, EnumString, VariantNames)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum ProfileMetric {
    /// The median frame time for a run, and the GPU time for a pass.
    Time,
    Draws,
    Triangles,
    /// The area of each pass's target.
    Pixels,
}

#[derive(Serialize)]
pub struct ProfileComparison {
    metric: ProfileMetric,
    runs: Vec<RunComparison>,
    /// The titles of runs that only one side has.
    only_before: Vec<String>,
    only_after: Vec<String>,
}

#[derive(Serialize)]
struct RunComparison {
    run: String,
    total: MetricChange,
    passes: Vec<PassMetricChange>,
    /// Each setting that differs, as its key, its value before and its value after.
    settings: Vec<[String; 3]>,
    /// The percentage of pixels that changed, if both runs have an image.
    pixels_changed: Option<f64>,
    /// The pass that grew most.
    culprit: Option<String>,
    failed: bool,
}

/// A metric's medians over the repeats. `None` means that it was not measured, or the pass did not run.
#[derive(Clone, Copy, Serialize)]
struct MetricChange {
    before: Option<f64>,
    after: Option<f64>,
    /// The wider of the two sides' ranges over their repeats. A smaller change may be noise.
    spread: f64,
}

#[derive(Serialize)]
struct PassMetricChange {
    name: String,
    added: bool,
    removed: bool,
    #[serde(flatten)]
    change: MetricChange,
}

type RepeatedRuns<'a> = &'a [&'a SavedProfileRun];

impl ProfileMetric {
    fn of_pass(self, pass: &SavedPassSample) -> Option<f64> {
        match self {
            Self::Time => pass.gpu_ms,
            Self::Draws => Some(pass.draws.into()),
            Self::Triangles => Some(pass.triangles.into()),
            Self::Pixels => Some(pass.size.map(f64::from).iter().product()),
        }
    }

    fn of_run(self, run: &SavedProfileRun) -> Option<f64> {
        match self {
            Self::Time => Some(run.frame_ms.p50.into()),
            Self::Draws | Self::Triangles | Self::Pixels => {
                run.passes.iter().map(|pass| self.of_pass(pass)).sum()
            }
        }
    }
}

impl MetricChange {
    fn measure(
        sides: [RepeatedRuns; 2],
        measure: impl Fn(&SavedProfileRun) -> Option<f64>,
    ) -> Self {
        let sorted = sides.map(|runs| {
            let mut values: Vec<f64> = runs.iter().filter_map(|run| measure(run)).collect();
            values.sort_by(f64::total_cmp);
            values
        });
        let median = |values: &Vec<f64>| {
            Some((values.get(values.len() / 2)? + values[(values.len() - 1) / 2]) / 2.0)
        };
        let range = |values: &Vec<f64>| Some(values.last()? - values.first()?);
        let [before, after] = sorted.each_ref().map(median);
        Self { before, after, spread: sorted.iter().filter_map(range).fold(0.0, f64::max) }
    }

    fn growth(self) -> f64 {
        self.after.unwrap_or_default() - self.before.unwrap_or_default()
    }

    fn percent(self) -> Option<f64> {
        let percent = 100.0 * (self.after? - self.before?) / self.before?;
        if percent.is_nan() { None } else { Some(percent) }
    }
}

impl ProfileComparison {
    /// A run fails if it grew by more than `fail_above` percent and, for time, by more than its spread.
    pub fn new(
        before: &SavedProfile,
        after: &SavedProfile,
        metric: ProfileMetric,
        fail_above: Option<f64>,
    ) -> Result<Self> {
        ensure!(
            before.adapter.name == after.adapter.name
                && before.adapter.backend == after.adapter.backend,
            "the profiles are from different adapters, {} and {}; take both on one",
            before.adapter,
            after.adapter
        );
        let mut unmatched = after.by_title();
        let mut runs = Vec::new();
        let mut only_before = Vec::new();
        for (title, old_runs) in before.by_title() {
            let Some(index) = unmatched.iter().position(|(other, _)| *other == title) else {
                only_before.push(title);
                continue;
            };
            let (_, new_runs) = unmatched.remove(index);
            let sides = [old_runs.as_slice(), new_runs.as_slice()];
            runs.push(RunComparison {
                pixels_changed: pixels_changed([before, after], sides),
                ..RunComparison::new(&title, sides, metric, fail_above)
            });
        }
        let only_after: Vec<String> = unmatched.into_iter().map(|(title, _)| title).collect();
        ensure!(
            !runs.is_empty(),
            "the profiles share no scenario, tier and size: one has {}, and the other {}",
            only_before.join("; "),
            only_after.join("; ")
        );
        Ok(Self { metric, runs, only_before, only_after })
    }

    /// Returns a sentence for each run that failed.
    pub fn failures(&self) -> Vec<String> {
        let describe = |comparison: &RunComparison| {
            let culprit = comparison
                .culprit
                .as_ref()
                .map_or(String::new(), |pass| format!(", most of all in `{pass}`"));
            format!(
                "{}: {} grew by {:.1}%{culprit}",
                comparison.run,
                self.metric,
                comparison.total.percent().unwrap_or_default()
            )
        };
        self.runs.iter().filter(|comparison| comparison.failed).map(describe).collect()
    }
}

impl RunComparison {
    fn new(
        title: &str,
        sides: [RepeatedRuns; 2],
        metric: ProfileMetric,
        fail_above: Option<f64>,
    ) -> Self {
        let total = MetricChange::measure(sides, |run| metric.of_run(run));
        let passes = pass_changes(sides, metric);
        let culprit = passes
            .iter()
            .filter(|pass| pass.change.growth() > 0.0)
            .max_by(|a, b| a.change.growth().total_cmp(&b.change.growth()));
        let is_real = metric != ProfileMetric::Time || total.growth() > total.spread;
        Self {
            run: title.to_owned(),
            failed: is_real
                && total.percent().zip(fail_above).is_some_and(|(grew, limit)| grew > limit),
            total,
            culprit: culprit.map(|pass| pass.name.clone()),
            passes,
            settings: changed_settings(sides.map(|runs| runs[0])),
            pixels_changed: None,
        }
    }
}

fn pass_changes(sides: [RepeatedRuns; 2], metric: ProfileMetric) -> Vec<PassMetricChange> {
    let [old, new] =
        sides.map(|runs| runs[0].passes.iter().map(|pass| &pass.name).collect::<Vec<_>>());
    let change = |&name: &&String| PassMetricChange {
        name: name.clone(),
        added: !old.contains(&name),
        removed: !new.contains(&name),
        change: MetricChange::measure(sides, |run| {
            metric.of_pass(run.passes.iter().find(|pass| pass.name == *name)?)
        }),
    };
    new.iter().chain(old.iter().filter(|name| !new.contains(name))).map(change).collect()
}

fn changed_settings([before, after]: [&SavedProfileRun; 2]) -> Vec<[String; 3]> {
    let shared = before
        .settings
        .iter()
        .filter_map(|(key, old)| Some([key, old, after.settings.get(key)?].map(String::clone)));
    let frames = ["frames".to_owned(), before.frames.to_string(), after.frames.to_string()];
    shared.chain([frames]).filter(|[_, old, new]| old != new).collect()
}

fn pixels_changed(saved: [&SavedProfile; 2], sides: [RepeatedRuns; 2]) -> Option<f64> {
    let open = |side: usize| {
        let path = saved[side].folder.join(sides[side][0].picture.as_ref()?);
        Some(image::open(path).ok()?.into_rgb8())
    };
    let before = open(0)?;
    let after = open(1)?;
    let pairs = before.pixels().zip(after.pixels());
    let changed = pairs
        .filter(|(a, b)| {
            (0..3).any(|channel| a[channel].abs_diff(b[channel]) > CHANGED_PIXEL_THRESHOLD)
        })
        .count();
    (before.dimensions() == after.dimensions())
        .then(|| 100.0 * changed as f64 / before.pixels().len() as f64)
}

#[cfg(test)]
mod tests;
