//! Two profiles side by side, and whether the second is worse.

mod metric;
mod run;
mod saved;
mod saved_frames;
mod spread;
mod table;

use anyhow::{Result, ensure};
pub use metric::ProfileMetric;
use run::RunComparison;
pub use saved::SavedProfile;
use saved::SavedProfileRun;
use serde::Serialize;

use super::report::Report;
use crate::base::text;

type RepeatedRuns<'a> = &'a [&'a SavedProfileRun];

pub struct ComparisonOptions {
    pub metric: ProfileMetric,
    /// The pass with this name stands in for the total.
    pub pass: Option<String>,
    /// The first side's runs on the first tier are set against the second's on the second.
    pub tiers: Option<[String; 2]>,
    /// The percentage by which a total may grow.
    pub fail_above: Option<f64>,
}

#[derive(Serialize)]
pub struct ProfileComparison {
    metric: ProfileMetric,
    pass: Option<String>,
    /// The two adapters, if they differ.
    adapters: Option<[String; 2]>,
    runs: Vec<RunComparison>,
    /// The titles of runs that only one side has.
    only_before: Vec<String>,
    only_after: Vec<String>,
    /// A sentence for each reason that the second profile fails.
    failures: Vec<String>,
}

impl ProfileComparison {
    pub fn new(sides: [&SavedProfile; 2], options: &ComparisonOptions) -> Result<Self> {
        let [before, after] = sides;
        let adapters = sides.map(|side| side.adapter.to_string());
        let is_same_adapter = adapters[0] == adapters[1];
        ensure!(
            is_same_adapter || !options.metric.is_time(),
            "the profiles are from different adapters, {} and {}; take both on one, or compare a count",
            before.adapter,
            after.adapter
        );
        check_pass(sides, options)?;
        let [old_groups, mut unmatched] = group_runs(sides, options)?;
        let mut runs = Vec::new();
        let mut only_before = Vec::new();
        for (title, old_runs) in old_groups {
            match unmatched.iter().position(|(other, _)| *other == title) {
                Some(index) => {
                    let (_, new_runs) = unmatched.remove(index);
                    runs.push(RunComparison::new(title, [&old_runs, &new_runs], options));
                }
                None => only_before.push(title),
            }
        }
        let only_after: Vec<String> = unmatched.into_iter().map(|(title, _)| title).collect();
        ensure!(
            !runs.is_empty(),
            "the profiles share no scenario, tier and size: one has {}, and the other {}",
            only_before.join("; "),
            only_after.join("; ")
        );
        let mut failures: Vec<String> = runs.iter().filter_map(RunComparison::failure).collect();
        if options.fail_above.is_some() {
            failures.extend(
                only_before.iter().map(|it| format!("{it}: missing from the second profile")),
            );
        }
        Ok(Self {
            metric: options.metric,
            pass: options.pass.clone(),
            adapters: (!is_same_adapter).then_some(adapters),
            runs,
            only_before,
            only_after,
            failures,
        })
    }

    pub fn failures(&self) -> &[String] {
        &self.failures
    }

    /// Returns a page with every run of both sides, which opens on the first pair.
    pub fn report(sides: [&SavedProfile; 2], options: &ComparisonOptions) -> Result<String> {
        let mut report = Report::default();
        let [old_groups, new_groups] = group_runs(sides, options)?;
        for ((side, groups), when) in
            sides.iter().zip([&old_groups, &new_groups]).zip(["Before", "After"])
        {
            report.notes.push(format!("{when}: {}", side.adapter));
            for (title, repeats) in groups {
                for run in repeats {
                    let own_title = format!("{when}: {}", run.title_on(&run.tier));
                    let index = report.add_run(
                        own_title,
                        run.json.clone(),
                        run.picture.as_deref(),
                        run.times.for_report(),
                    );
                    if when == "After" && old_groups.first().is_some_and(|first| first.0 == *title)
                    {
                        report.second.get_or_insert(index);
                    }
                }
            }
        }
        report.html()
    }
}

type TitledRuns<'a> = Vec<(String, Vec<&'a SavedProfileRun>)>;

/// Runs that are to be compared get the same title. Two profiles of one tier each are compared even if
/// the tiers differ.
fn group_runs<'a>(
    sides: [&'a SavedProfile; 2],
    options: &ComparisonOptions,
) -> Result<[TitledRuns<'a>; 2]> {
    let known = sides.map(SavedProfile::tiers);
    let [old, new] = match (&options.tiers, &known[0][..], &known[1][..]) {
        (Some([old, new]), ..) => [old.as_str(), new],
        (None, &[old], &[new]) if old != new => [old, new],
        (None, ..) => return Ok(sides.map(|side| side.by_title(None))),
    };
    for (tier, known) in [old, new].into_iter().zip(&known) {
        ensure!(known.contains(&tier), text::unknown("tier", tier, known));
    }
    let both = format!("{old}, then {new}");
    Ok([sides[0].by_title(Some((old, &both))), sides[1].by_title(Some((new, &both)))])
}

/// A mistyped pass must not pass the gate by measuring nothing.
fn check_pass(sides: [&SavedProfile; 2], options: &ComparisonOptions) -> Result<()> {
    let Some(name) = &options.pass else { return Ok(()) };
    ensure!(
        options.metric != ProfileMetric::Picture,
        "the picture is the whole frame's, so it takes no pass"
    );
    let passes = sides.iter().flat_map(|side| &side.runs).flat_map(|run| &run.passes);
    let names: std::collections::BTreeSet<&String> = passes.map(|pass| &pass.name).collect();
    ensure!(names.contains(name), text::unknown("pass", name, names));
    Ok(())
}

#[cfg(test)]
mod tests;
