//! `report.html`: one interactive page, which needs no other file and no network.
//!
//! The runs go into the page as JSON, and the scripts in `page/` draw them. Those put names into the
//! page only as text, and its security policy lets no other script run and nothing load.

mod frames;
mod textures;

use std::fmt::Write;
use std::path::Path;

use anyhow::{Context, Result};
use base64::Engine;
use base64::engine::general_purpose::STANDARD;
pub use frames::ReportFrames;
use serde::Serialize;
use serde_json::Value;
use textures::ReportTexture;
pub use textures::report_texels;

use super::ProfileSummary;
use super::html::{data_url, escape, head};

pub const REPORT_FILE: &str = "report.html";
/// If the pictures take more than this, they are shrunk to JPEGs.
const MAX_LOSSLESS_BYTES: u64 = 24 << 20;

const BODY: &str = include_str!("page/body.html");
const SCRIPT: &str = concat!(
    "'use strict';\n",
    include_str!("page/dom.js"),
    include_str!("page/charts.js"),
    include_str!("page/timeline.js"),
    include_str!("page/tables.js"),
    include_str!("page/pictures.js"),
    include_str!("page/graph.js"),
    include_str!("page/texture.js"),
    include_str!("page/main.js"),
);

#[derive(Default, Serialize)]
pub struct Report {
    /// Lines about the machine, which stand under the heading.
    #[serde(skip)]
    pub notes: Vec<String>,
    runs: Vec<ReportRun>,
    /// The runs share these data URLs, by index.
    pictures: Vec<String>,
    #[serde(skip)]
    picture_files: Vec<std::path::PathBuf>,
    /// The index of the run that the page opens with beside the first.
    pub second: Option<usize>,
}

#[derive(Serialize)]
struct ReportRun {
    title: String,
    /// The run as `summary.json` has it.
    summary: Value,
    picture: Option<usize>,
    frames: ReportFrames,
    textures: Vec<ReportTexture>,
}

impl Report {
    /// The runs' pictures must be in `folder`.
    pub fn of(summary: &ProfileSummary, folder: &Path) -> Result<Self> {
        let notes = vec![summary.adapter.to_string(), summary.host.to_string()];
        let mut report =
            Self { notes, second: (summary.runs.len() > 1).then_some(1), ..Self::default() };
        for run in &summary.runs {
            let picture = run.picture.as_ref().map(|name| folder.join(name));
            let frames = ReportFrames::of(&run.samples);
            let added =
                report.add_run(run.title(), serde_json::to_value(run)?, picture.as_deref(), frames);
            report.runs[added].textures =
                run.snapshots.iter().map(ReportTexture::of).collect::<Result<_>>()?;
        }
        Ok(report)
    }

    /// Returns the run's index.
    pub fn add_run(
        &mut self,
        title: String,
        summary: Value,
        picture: Option<&Path>,
        frames: ReportFrames,
    ) -> usize {
        let picture = picture.map(|path| {
            self.picture_files.iter().position(|other| other == path).unwrap_or_else(|| {
                self.picture_files.push(path.to_owned());
                self.picture_files.len() - 1
            })
        });
        self.runs.push(ReportRun { title, summary, picture, frames, textures: Vec::new() });
        self.runs.len() - 1
    }

    pub fn html(mut self) -> Result<String> {
        self.embed_pictures()?;
        let digest = ring::digest::digest(&ring::digest::SHA256, SCRIPT.as_bytes());
        let policy = format!(
            "default-src 'none'; img-src data:; style-src 'unsafe-inline'; script-src 'sha256-{}'",
            STANDARD.encode(digest)
        );
        let mut out = head("Nightglass profile", &policy);
        let notes: Vec<_> = self.notes.iter().map(escape).collect();
        write!(out, "<p>{}</p>", notes.join("<br>"))?;
        self.write_overview(&mut out)?;
        // With no `<` in the JSON, no name can end its element.
        let json = serde_json::to_string(&self)?.replace('<', "\\u003c");
        write!(out, "{BODY}<script type=application/json id=data>{json}</script>")?;
        writeln!(out, "<script>{SCRIPT}</script></html>")?;
        Ok(out)
    }

    fn embed_pictures(&mut self) -> Result<()> {
        let sizes = self.picture_files.iter().flat_map(|path| path.metadata());
        let is_lossless = sizes.map(|metadata| metadata.len()).sum::<u64>() <= MAX_LOSSLESS_BYTES;
        for path in &self.picture_files {
            let embed = || -> Result<String> {
                if is_lossless {
                    Ok(format!("data:image/png;base64,{}", STANDARD.encode(std::fs::read(path)?)))
                } else {
                    data_url(&image::open(path)?)
                }
            };
            self.pictures.push(embed().with_context(|| format!("cannot read {}", path.display()))?);
        }
        Ok(())
    }

    /// The overview is plain HTML, so it shows where scripts are off.
    fn write_overview(&self, out: &mut String) -> Result<()> {
        const COLUMNS: [(&str, &str); 7] = [
            ("Median ms", "/frame_ms/p50"),
            ("95th percentile", "/frame_ms/p95"),
            ("99th", "/frame_ms/p99"),
            ("Worst", "/frame_ms/max"),
            ("Average fps", "/fps/average"),
            ("1% low, 99th-percentile frame", "/fps/low_p99"),
            ("1% low, mean of the slowest", "/fps/low_slowest_mean"),
        ];
        *out += "<table id=overview><tr><th>Run";
        for (heading, _) in COLUMNS {
            write!(out, "<th>{heading}")?;
        }
        *out += "<th>Hitches";
        for run in &self.runs {
            write!(out, "<tr><td>{}", escape(&run.title))?;
            for (_, pointer) in COLUMNS {
                let figure = run.summary.pointer(pointer).and_then(Value::as_f64);
                write!(out, "<td>{}", super::table::format_ms(figure.map(|it| it as f32)))?;
            }
            write!(out, "<td>{}", run.summary["hitches"].as_array().map_or(0, Vec::len))?;
        }
        Ok(write!(out, "</table>")?)
    }
}
