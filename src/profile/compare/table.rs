//! A comparison as text for a terminal or a CI log.

use std::fmt::{Display, Formatter, Result};

use super::run::{MetricChange, RunComparison};
use super::{ProfileComparison, ProfileMetric};
use crate::profile::table::{UNMEASURED, write_row};

const NOTED_SLOWDOWN_PERCENT: f64 = 3.0;

impl Display for ProfileComparison {
    fn fmt(&self, out: &mut Formatter) -> Result {
        if let Some([before, after]) = &self.adapters {
            writeln!(out, "the adapters differ: {before}, then {after}\n")?;
        }
        for run in &self.runs {
            self.write_run(run, out)?;
        }
        for title in &self.only_before {
            writeln!(out, "only before: {title}")?;
        }
        for title in &self.only_after {
            writeln!(out, "only after: {title}")?;
        }
        write!(out, "{} compared, {} failed", self.runs.len(), self.failures().len())
    }
}

impl ProfileComparison {
    fn write_run(&self, run: &RunComparison, out: &mut Formatter) -> Result {
        writeln!(out, "{}", run.run)?;
        if self.metric != ProfileMetric::Picture {
            self.write_changes(run, out)?;
        }
        if run.common_slowdown >= NOTED_SLOWDOWN_PERCENT {
            let percent = run.common_slowdown;
            writeln!(
                out,
                "  most passes slowed alike, so {percent:.0}% is put down to the machine"
            )?;
        }
        for [key, old, new] in &run.settings {
            writeln!(out, "  {key} differs: {old}, then {new}")?;
        }
        match run.pixels_changed {
            Some(percent) => writeln!(out, "  {percent:.2}% of the picture's pixels changed\n"),
            None => writeln!(out, "  there are no pictures to compare\n"),
        }
    }

    fn write_changes(&self, run: &RunComparison, out: &mut Formatter) -> Result {
        let unit = match self.metric {
            ProfileMetric::Time => "ms".to_owned(),
            metric if metric.is_time() => format!("{metric} ms"),
            metric => metric.to_string(),
        };
        let total = self.pass.as_ref().map_or("total".to_owned(), |pass| format!("only {pass}"));
        write_row(out, &unit, ["before", "after", "change", "spread", ""])?;
        self.write_change(&total, run.total, if run.failed { "FAILED" } else { "" }, out)?;
        for pass in &run.passes {
            let remark = if pass.added {
                "added"
            } else if pass.removed {
                "removed"
            } else {
                ""
            };
            self.write_change(&pass.name, pass.change, remark, out)?;
        }
        writeln!(out)
    }

    fn write_change(
        &self,
        name: &str,
        change: MetricChange,
        remark: &str,
        out: &mut Formatter,
    ) -> Result {
        let decimals = if self.metric.is_time() { 2 } else { 0 };
        let figure = |value: Option<f64>| {
            value.map_or(UNMEASURED.to_owned(), |value| format!("{value:.decimals$}"))
        };
        let percent =
            change.percent().map_or(UNMEASURED.to_owned(), |value| format!("{value:+.1}%"));
        writeln!(out)?;
        write_row(
            out,
            name,
            [
                figure(change.before),
                figure(change.after),
                percent,
                figure(Some(change.spread)),
                remark.to_owned(),
            ],
        )
    }
}
