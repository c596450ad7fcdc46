//! `report.html`: one page with no script, which needs no other file.

use std::fmt::Write;
use std::path::Path;

use anyhow::{Context, Result};

use crate::profile::html::{data_url, escape, head};
use crate::profile::table::format_ms;
use crate::profile::{FrameSample, ProfileRun, ProfileSummary};

/// The left, top, right and bottom of the chart's plotting area, within a drawing of 480 × 270.
const PLOT_AREA: [f32; 4] = [56.0, 30.0, 468.0, 246.0];
/// With more frames than this, each point is the slowest of several.
const MAX_CHART_POINTS: usize = 800;

pub fn html(summary: &ProfileSummary, folder: &Path) -> Result<String> {
    let mut out = format!(
        "{}<p>{}<br>{}</p>",
        head("Nightglass profile"),
        escape(summary.adapter.to_string()),
        escape(summary.host.to_string()),
    );
    out += "<table><tr><th>Run<th>Median ms<th>95th percentile<th>Average fps<th>1% low, 99th-percentile frame<th>1% low, mean of the slowest";
    for (index, run) in summary.runs.iter().enumerate() {
        write!(out, "<tr><td><a href=#run{index}>{}</a>", escape(run.title()))?;
        if let Some(times) = run.frame_ms {
            write!(out, "<td>{:.2}<td>{:.2}", times.p50, times.p95)?;
        }
        if let Some(fps) = run.fps {
            write!(
                out,
                "<td>{:.2}<td>{:.2}<td>{:.2}",
                fps.average, fps.low_p99, fps.low_slowest_mean
            )?;
        }
    }
    out += "</table>";
    for (index, run) in summary.runs.iter().enumerate() {
        write!(out, "<section id=run{index}><h2>{}</h2><div class=pair>", escape(run.title()))?;
        if let Some(name) = &run.picture {
            write!(
                out,
                "<img alt=\"The first frame\" src=\"{}\">",
                embed_image(&folder.join(name))?
            )?;
        }
        write_chart(&run.samples, &mut out)?;
        out += "</div>";
        write_pass_table(run, &mut out)?;
        out += "<details><summary>Settings</summary><table>";
        for (key, value) in &run.settings {
            write!(out, "<tr><td>{}<td>{}", escape(key), escape(value))?;
        }
        out += "</table></details></section>";
    }
    Ok(out + "</html>\n")
}

fn embed_image(path: &Path) -> Result<String> {
    let picture = image::open(path).with_context(|| format!("cannot read {}", path.display()))?;
    data_url(&picture)
}

fn write_chart(frames: &[FrameSample], out: &mut String) -> Result<()> {
    /// A line's name, its colour, and how to read its value from a frame.
    type ChartSeries = (&'static str, &'static str, fn(&FrameSample) -> Option<f32>);
    const SERIES: [ChartSeries; 3] = [
        ("GPU", "#76acd6", |frame| frame.gpu_ms),
        ("CPU", "#96c474", |frame| Some(frame.cpu_ms())),
        ("Frame", "#f0923a", |frame| Some(frame.frame_ms)),
    ];
    let [left, top, right, bottom] = PLOT_AREA;
    let max_ms = frames.iter().map(|frame| frame.frame_ms).fold(f32::EPSILON, f32::max);
    let y = |ms: f32| bottom - (bottom - top) * ms / max_ms;
    write!(
        out,
        "<svg viewBox=\"0 0 480 270\" role=img aria-label=\"Milliseconds for each frame\">"
    )?;
    write!(
        out,
        "<text x={right} y=263 text-anchor=end>{} frames</text><text x=8 y=18>ms</text>",
        frames.len()
    )?;
    for ms in [0.0, 0.25, 0.5, 0.75, 1.0].map(|share| share * max_ms) {
        write!(
            out,
            "<line x1={left} x2={right} y1={0:.1} y2={0:.1} /><text x=50 y={0:.1} dy=4 text-anchor=end>{ms:.1}</text>",
            y(ms)
        )?;
    }
    let groups = || frames.chunks(frames.len().div_ceil(MAX_CHART_POINTS).max(1));
    let step = (right - left) / (groups().len().max(2) - 1) as f32;
    for (x, (name, color, measure)) in [160, 110, 56].into_iter().zip(SERIES) {
        write!(
            out,
            "<text x={x} y=18 style=\"fill:{color}\">{name}</text><polyline stroke=\"{color}\" points=\""
        )?;
        for (index, group) in groups().enumerate() {
            let slowest = group.iter().filter_map(measure).reduce(f32::max);
            if let Some(ms) = slowest {
                write!(out, "{:.1},{:.1} ", left + step * index as f32, y(ms))?;
            }
        }
        *out += "\" />";
    }
    Ok(write!(out, "</svg>")?)
}

fn write_pass_table(run: &ProfileRun, out: &mut String) -> Result<()> {
    let slowest_ms = run.passes.iter().filter_map(|pass| pass.gpu_ms).fold(f32::EPSILON, f32::max);
    *out += "<table><tr><th>Pass<th width=30%><th>GPU ms<th>CPU ms<th>Size<th>Draws<th>Triangles";
    for pass in &run.passes {
        let share = 100.0 * pass.gpu_ms.unwrap_or_default() / slowest_ms;
        let [width, height] = pass.size;
        write!(out, "<tr><td>{}<td><div class=bar style=\"width:{share:.1}%\"></div>", pass.name)?;
        write!(
            out,
            "<td>{}<td>{:.2}<td>{width}×{height}<td>{}<td>{}",
            format_ms(pass.gpu_ms),
            pass.cpu_ms,
            pass.draws,
            pass.triangles
        )?;
    }
    Ok(write!(out, "</table>")?)
}
