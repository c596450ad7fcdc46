//! A comparison as text for a terminal or a CI log.

use std::fmt::{Display, Formatter, Result};

use super::{MetricChange, ProfileComparison, ProfileMetric, RunComparison};
use crate::profile::table::{UNMEASURED, write_row};

impl Display for ProfileComparison {
    fn fmt(&self, out: &mut Formatter) -> Result {
        self.runs.iter().try_for_each(|run| self.write_run(run, out))?;
        self.only_before.iter().try_for_each(|title| writeln!(out, "only before: {title}"))?;
        self.only_after.iter().try_for_each(|title| writeln!(out, "only after: {title}"))?;
        write!(out, "{} compared, {} failed", self.runs.len(), self.failures().len())
    }
}

impl ProfileComparison {
    fn write_run(&self, run: &RunComparison, out: &mut Formatter) -> Result {
        writeln!(out, "{}", run.run)?;
        let unit = if self.metric == ProfileMetric::Time {
            "ms".to_owned()
        } else {
            self.metric.to_string()
        };
        write_row(out, &unit, ["before", "after", "change", "spread", ""])?;
        self.write_change("total", run.total, if run.failed { "FAILED" } else { "" }, out)?;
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
        writeln!(out)?;
        run.settings
            .iter()
            .try_for_each(|[key, old, new]| writeln!(out, "  {key} differs: {old}, then {new}"))?;
        match run.pixels_changed {
            Some(percent) => writeln!(out, "  {percent:.2}% of the picture's pixels changed\n"),
            None => writeln!(out, "  there are no pictures to compare\n"),
        }
    }

    fn write_change(
        &self,
        name: &str,
        change: MetricChange,
        remark: &str,
        out: &mut Formatter,
    ) -> Result {
        let decimals = if self.metric == ProfileMetric::Time { 2 } else { 0 };
        let figure =
            |it: Option<f64>| it.map_or(UNMEASURED.to_owned(), |it| format!("{it:.decimals$}"));
        let percent = change.percent().map_or(UNMEASURED.to_owned(), |it| format!("{it:+.1}%"));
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
