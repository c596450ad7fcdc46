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
    /// The median frame, and each pass's time on the GPU.
    Time,
    Draws,
    Triangles,
    /// Of each pass's target.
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
    /// Each as its key, its value before and its value after.
    settings: Vec<[String; 3]>,
    /// The percentage that changed, if both have a picture.
    pixels_changed: Option<f64>,
    /// The pass that grew most.
    culprit: Option<String>,
    failed: bool,
}

/// Medians over the repeats. `None` was not measured, or is a pass that was not there.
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
            _ => run.passes.iter().map(|pass| self.of_pass(pass)).sum(),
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
        let median = |it: &Vec<f64>| Some((it.get(it.len() / 2)? + it[(it.len() - 1) / 2]) / 2.0);
        let range = |it: &Vec<f64>| Some(it.last()? - it.first()?);
        let [before, after] = sorted.each_ref().map(median);
        Self { before, after, spread: sorted.iter().filter_map(range).fold(0.0, f64::max) }
    }

    fn growth(self) -> f64 {
        self.after.unwrap_or_default() - self.before.unwrap_or_default()
    }

    fn percent(self) -> Option<f64> {
        Some(100.0 * (self.after? - self.before?) / self.before?).filter(|it| !it.is_nan())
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
        let [old, new] = [before, after].map(|it| (&it.adapter.name, &it.adapter.backend));
        ensure!(
            old == new,
            "the profiles are from different adapters, {} and {}; take both on one",
            before.adapter,
            after.adapter
        );
        let [old, new] = [before, after].map(SavedProfile::by_title);
        let pairs = old.iter().filter_map(|(title, runs)| {
            Some((title, [runs.as_slice(), &new.iter().find(|it| it.0 == *title)?.1]))
        });
        let runs: Vec<RunComparison> = pairs
            .map(|(title, sides)| RunComparison {
                pixels_changed: pixels_changed([before, after], sides),
                ..RunComparison::new(title, sides, metric, fail_above)
            })
            .collect();
        let [only_before, only_after] = [&old, &new].map(|side| {
            side.iter()
                .map(|(title, _)| title.clone())
                .filter(|title| runs.iter().all(|it| it.run != *title))
                .collect::<Vec<_>>()
        });
        ensure!(
            !runs.is_empty(),
            "the profiles share no scenario, tier and size: one has {}, and the other {}",
            only_before.join("; "),
            only_after.join("; ")
        );
        Ok(Self { metric, runs, only_before, only_after })
    }

    /// What failed, in words.
    pub fn failures(&self) -> Vec<String> {
        let describe = |it: &RunComparison| {
            let culprit = it
                .culprit
                .as_ref()
                .map_or(String::new(), |pass| format!(", most of all in `{pass}`"));
            format!(
                "{}: {} grew by {:.1}%{culprit}",
                it.run,
                self.metric,
                it.total.percent().unwrap_or_default()
            )
        };
        self.runs.iter().filter(|it| it.failed).map(describe).collect()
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
            .filter(|it| it.change.growth() > 0.0)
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
        Some(
            image::open(saved[side].folder.join(sides[side][0].picture.as_ref()?))
                .ok()?
                .into_rgb8(),
        )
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
