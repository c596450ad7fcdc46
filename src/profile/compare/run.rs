//! One run of each profile side by side, over their repeats.

use serde::Serialize;

use super::saved::SavedProfileRun;
use super::{ComparisonOptions, ProfileMetric, RepeatedRuns, spread};

/// A pixel has changed if one of its channels differs by more than this, of 255.
const CHANGED_PIXEL_THRESHOLD: u8 = 8;

#[derive(Serialize)]
pub struct RunComparison {
    pub run: String,
    pub total: MetricChange,
    pub passes: Vec<PassMetricChange>,
    /// Each setting that differs, as its key, its value before and its value after.
    pub settings: Vec<[String; 3]>,
    /// The percentage of pixels that changed, if both runs have an image.
    pub pixels_changed: Option<f64>,
    /// The percentage by which most passes slowed alike, which the spread puts down to the machine.
    pub common_slowdown: f64,
    /// The pass that grew most.
    culprit: Option<String>,
    pub failed: bool,
    #[serde(skip)]
    reason: Option<String>,
}

/// A metric's medians over the repeats. `None` means that it was not measured, or the pass did not run.
#[derive(Clone, Copy, Serialize)]
pub struct MetricChange {
    pub before: Option<f64>,
    pub after: Option<f64>,
    /// A change that is smaller than this may be noise.
    pub spread: f64,
}

#[derive(Serialize)]
pub struct PassMetricChange {
    pub name: String,
    pub added: bool,
    pub removed: bool,
    #[serde(flatten)]
    pub change: MetricChange,
}

impl MetricChange {
    /// Measures a pass, or else the whole run.
    fn measure(sides: [RepeatedRuns; 2], metric: ProfileMetric, pass: Option<&str>) -> Self {
        let measure = |run: &&SavedProfileRun| match pass {
            Some(name) => metric.of_pass(run.pass(name)?),
            None => metric.of_run(run),
        };
        let sorted = sides.map(|runs| {
            let mut values: Vec<f64> = runs.iter().filter_map(measure).collect();
            values.sort_by(f64::total_cmp);
            values
        });
        let median = |values: &Vec<f64>| {
            Some((values.get(values.len() / 2)? + values[(values.len() - 1) / 2]) / 2.0)
        };
        let range = |values: &Vec<f64>| Some(values.last()? - values.first()?);
        let [before, after] = sorted.each_ref().map(median);
        let mut spread = sorted.iter().filter_map(range).fold(0.0, f64::max);
        if let Some((runs, values)) = single_runs(sides, metric).zip(before.zip(after)) {
            spread = spread.max(spread::from_frames(runs, values.into(), metric, pass));
        }
        Self { before, after, spread }
    }

    fn growth(self) -> f64 {
        self.after.unwrap_or_default() - self.before.unwrap_or_default()
    }

    pub fn percent(self) -> Option<f64> {
        let percent = 100.0 * (self.after? - self.before?) / self.before?;
        if percent.is_nan() { None } else { Some(percent) }
    }
}

impl RunComparison {
    pub fn new(title: String, sides: [RepeatedRuns; 2], options: &ComparisonOptions) -> Self {
        let metric = options.metric;
        let pixels_changed = pixels_changed(sides.map(|runs| runs[0]));
        let (total, passes) = if metric == ProfileMetric::Picture {
            (MetricChange { before: Some(0.0), after: pixels_changed, spread: 0.0 }, Vec::new())
        } else {
            (
                MetricChange::measure(sides, metric, options.pass.as_deref()),
                pass_changes(sides, metric),
            )
        };
        let culprit = passes
            .iter()
            .filter(|pass| pass.change.growth() > 0.0)
            .max_by(|a, b| a.change.growth().total_cmp(&b.change.growth()));
        let mut comparison = Self {
            run: title,
            total,
            culprit: culprit.map(|pass| pass.name.clone()),
            passes,
            settings: changed_settings(sides.map(|runs| runs[0])),
            pixels_changed,
            common_slowdown: 100.0
                * single_runs(sides, metric).map_or(0.0, spread::common_slowdown),
            failed: false,
            reason: None,
        };
        comparison.reason =
            options.fail_above.and_then(|limit| comparison.judge(sides, options, limit));
        comparison.failed = comparison.reason.is_some();
        comparison
    }

    pub fn failure(&self) -> Option<String> {
        self.reason.as_ref().map(|reason| format!("{}: {reason}", self.run))
    }

    /// Returns why the run fails, if it does. What could not be measured never passes.
    fn judge(
        &self,
        sides: [RepeatedRuns; 2],
        options: &ComparisonOptions,
        limit: f64,
    ) -> Option<String> {
        let metric = options.metric;
        if metric == ProfileMetric::Picture {
            let Some(percent) = self.pixels_changed else {
                return Some("a picture is missing, or the two differ in size".to_owned());
            };
            return (percent > limit).then(|| format!("{percent:.1}% of the picture changed"));
        }
        let (subject, culprit) = match &options.pass {
            None => (metric.to_string(), self.culprit.as_ref()),
            Some(name) => match self.passes.iter().find(|pass| pass.name == *name)? {
                PassMetricChange { added: true, .. } => return Some(format!("`{name}` was added")),
                PassMetricChange { removed: true, .. } => return None,
                PassMetricChange { .. } => (format!("{metric} of `{name}`"), None),
            },
        };
        if self.total.before.is_none() || self.total.after.is_none() {
            return Some(format!("{subject} was not measured on both sides"));
        }
        // One run's total has the noise of every pass in it, which can drown a change that is plain in one.
        let allowed = self.total.before? * limit / 100.0;
        let is_plain_in_a_pass = options.pass.is_none()
            && single_runs(sides, metric).is_some()
            && self.passes.iter().any(|pass| pass.change.growth() - pass.change.spread > allowed);
        let is_real =
            !metric.is_time() || self.total.growth() > self.total.spread || is_plain_in_a_pass;
        let percent = self.total.percent().filter(|percent| is_real && *percent > limit)?;
        let culprit = culprit.map_or(String::new(), |pass| format!(", most of all in `{pass}`"));
        Some(format!("{subject} grew by {percent:.1}%{culprit}"))
    }
}

/// Returns the first run of each side, if a time's spread must come from their frames.
fn single_runs<'a>(
    sides: [RepeatedRuns<'a>; 2],
    metric: ProfileMetric,
) -> Option<[&'a SavedProfileRun; 2]> {
    let lacks_repeats = sides.iter().any(|runs| runs.len() == 1);
    (metric.is_time() && lacks_repeats).then(|| sides.map(|runs| runs[0]))
}

fn pass_changes(sides: [RepeatedRuns; 2], metric: ProfileMetric) -> Vec<PassMetricChange> {
    let [old, new] =
        sides.map(|runs| runs[0].passes.iter().map(|pass| &pass.name).collect::<Vec<_>>());
    let change = |&name: &&String| PassMetricChange {
        name: name.clone(),
        added: !old.contains(&name),
        removed: !new.contains(&name),
        change: MetricChange::measure(sides, metric, Some(name)),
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

fn pixels_changed(runs: [&SavedProfileRun; 2]) -> Option<f64> {
    let open = |run: &SavedProfileRun| Some(image::open(run.picture.as_ref()?).ok()?.into_rgb8());
    let (before, after) = (open(runs[0])?, open(runs[1])?);
    let pairs = before.pixels().zip(after.pixels());
    let changed = pairs
        .filter(|(a, b)| {
            (0..3).any(|channel| a[channel].abs_diff(b[channel]) > CHANGED_PIXEL_THRESHOLD)
        })
        .count();
    (before.dimensions() == after.dimensions())
        .then(|| 100.0 * changed as f64 / before.pixels().len() as f64)
}
