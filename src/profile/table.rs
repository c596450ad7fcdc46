//! The summary as text for a terminal.

use std::collections::BTreeMap;
use std::fmt::{Display, Formatter, Result};

use super::{
    BYTES_PER_MEBIBYTE, GpuAdapterInfo, Hitch, HitchCause, ModelDrawStats, PassSummary,
    Percentiles, ProfileRun, ProfileSummary, SystemInfo,
};

pub(super) const UNMEASURED: &str = "n/a";

impl Display for GpuAdapterInfo {
    fn fmt(&self, out: &mut Formatter) -> Result {
        let caveat = if self.software { ", a software adapter and no GPU" } else { "" };
        write!(out, "{} ({}{caveat})", self.name, self.backend)
    }
}

impl Display for SystemInfo {
    fn fmt(&self, out: &mut Formatter) -> Result {
        let Self { version, system, architecture, threads } = self;
        write!(out, "Nightglass {version} on {system}, {architecture}, {threads} threads")
    }
}

impl Display for ProfileSummary {
    fn fmt(&self, out: &mut Formatter) -> Result {
        write!(out, "{}", self.adapter)?;
        for run in &self.runs {
            write!(out, "\n\n{run}")?;
        }
        let medians: Vec<_> =
            self.runs.iter().filter_map(|run| Some((run.title(), run.frame_ms?.p50))).collect();
        if self.runs.len() > 1
            && let Some(&(_, first)) = medians.first()
        {
            write!(out, "\n\nmedian frames, against the first")?;
            let width = medians.iter().map(|(title, _)| title.chars().count()).fold(50, usize::max);
            for (title, ms) in medians {
                write!(out, "\n  {title:<width$}{ms:>10.2}{:>10.2}", ms / first)?;
            }
        }
        Ok(())
    }
}

impl Display for ProfileRun {
    fn fmt(&self, out: &mut Formatter) -> Result {
        let memory = self.gpu_bytes as f64 / BYTES_PER_MEBIBYTE;
        writeln!(out, "{}, {} frames, {memory:.0} MiB", self.title(), self.frames)?;
        write_row(out, "ms", ["mean", "p50", "p95", "p99", "max"])?;
        for (name, times) in [("frame", self.frame_ms), ("cpu", self.cpu_ms), ("gpu", self.gpu_ms)]
        {
            let cells = match times {
                Some(Percentiles { mean, p50, p95, p99, max }) => {
                    [mean, p50, p95, p99, max].map(Some)
                }
                None => [None; 5],
            };
            writeln!(out)?;
            write_row(out, name, cells.map(format_ms))?;
        }
        if let Some(fps) = self.fps {
            write!(
                out,
                "\n  {:.1} fps; 1% low {:.1} by the 99th-percentile frame, ",
                fps.average, fps.low_p99
            )?;
            write!(out, "{:.1} by the mean of the slowest 1%", fps.low_slowest_mean)?;
        }
        write!(out, "\n\n")?;
        write_row(out, "pass", ["size", "gpu ms", "p99", "worst", "cpu ms", "draws", "triangles"])?;
        for PassSummary { mean: pass, gpu_ms_p99, gpu_ms_max } in &self.passes {
            let size = match pass.size {
                [0, 0] => "compute".to_owned(),
                [width, height] => format!("{width}x{height}"),
            };
            let draws = pass.draws.to_string();
            let triangles = pass.triangles.to_string();
            let [gpu, p99, worst, cpu] =
                [pass.gpu_ms, *gpu_ms_p99, *gpu_ms_max, Some(pass.cpu_ms)].map(format_ms);
            writeln!(out)?;
            write_row(out, pass.name, [size, gpu, p99, worst, cpu, draws, triangles])?;
        }
        write_hitches(out, &self.hitches)?;
        write_heaviest_models(out, &self.models)
    }
}

fn write_hitches(out: &mut Formatter, hitches: &[Hitch]) -> Result {
    const SHOWN: usize = 10;
    if hitches.is_empty() {
        return write!(out, "\n\n  no hitches");
    }
    let mut counts: BTreeMap<HitchCause, usize> = BTreeMap::new();
    for hitch in hitches {
        *counts.entry(hitch.cause).or_default() += 1;
    }
    let counts: Vec<_> = counts.iter().map(|(cause, count)| format!("{count} {cause}")).collect();
    let limit = if hitches.len() > SHOWN { format!("; the worst {SHOWN}") } else { String::new() };
    write!(out, "\n\n  hitches: {}{limit}", counts.join(", "))?;
    write!(out, "\n  {:>7}{:>10}{:>10}  {:<15}what grew, in ms", "frame", "ms", "usual", "cause")?;
    for index in Hitch::worst(hitches, SHOWN) {
        let hitch @ Hitch { frame, frame_ms, usual_ms, cause, detail, .. } = &hitches[index];
        write!(out, "\n  {frame:>7}{frame_ms:>10.2}{usual_ms:>10.2}  {cause:<15}")?;
        write!(out, "{}\n{:31}{detail}", hitch.growth_summary(), "")?;
    }
    Ok(())
}

fn write_heaviest_models(out: &mut Formatter, models: &[ModelDrawStats]) -> Result {
    const SHOWN: usize = 5;
    write!(out, "\n\n")?;
    write_row(out, "heaviest models", ["", "", "level", "instances", "triangles"])?;
    for ModelDrawStats { name, level, instances, triangles } in models.iter().take(SHOWN) {
        writeln!(out)?;
        write_row::<&dyn Display, _>(out, name, [&"", &"", level, instances, triangles])?;
    }
    Ok(())
}

pub(super) fn format_ms(ms: Option<f32>) -> String {
    ms.map_or(UNMEASURED.to_owned(), |ms| format!("{ms:.2}"))
}

pub(super) fn write_row<T: Display, const N: usize>(
    out: &mut Formatter,
    name: &str,
    cells: [T; N],
) -> Result {
    write!(out, "  {name:<30}")?;
    for cell in cells {
        write!(out, "{cell:>10}")?;
    }
    Ok(())
}
