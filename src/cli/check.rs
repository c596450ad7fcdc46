//! `nightglass check`: reads files as the game would, and says what they hold or what is wrong.

use std::fmt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use clap::Args;
use serde::Serialize;

use crate::app::print;
use crate::base::Bounds;
use crate::content::Recording;
use crate::content::import::Imported;
use crate::content::map::Heightmap;

#[derive(Args)]
pub struct Check {
    /// Models (.gltf, .glb), sounds (.wav, .ogg) and heightmaps (.png)
    #[arg(required = true)]
    paths: Vec<PathBuf>,
    /// Print a line of JSON for each file
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Report {
    path: String,
    ok: bool,
    problems: Vec<String>,
    #[serde(flatten)]
    facts: Option<Facts>,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Facts {
    Model { triangles: usize, bounds: Bounds },
    Sound { rate: u32, channels: u16, frames: usize },
    Heightmap { width: u32, height: u32 },
}

impl Check {
    pub fn execute(self) -> Result<()> {
        let mut failures = 0;
        for path in &self.paths {
            let facts = facts(path);
            let problems = Vec::from_iter(facts.as_ref().err().map(|error| format!("{error:#}")));
            failures += problems.len();
            let report = Report {
                path: path.display().to_string(),
                ok: facts.is_ok(),
                problems,
                facts: facts.ok(),
            };
            if self.json { print(serde_json::to_string(&report)?) } else { print(report) }?;
        }
        ensure!(failures == 0, "{failures} of {} files cannot be used", self.paths.len());
        Ok(())
    }
}

fn facts(path: &Path) -> Result<Facts> {
    match path.extension().unwrap_or_default().to_string_lossy().to_lowercase().as_str() {
        "gltf" | "glb" => Imported::read(path)
            .map(|it| Facts::Model { triangles: it.triangles(), bounds: it.bounds() }),
        "wav" | "ogg" => {
            let sound = Recording::decode(std::fs::read(path).context("cannot read it")?)?;
            Ok(Facts::Sound {
                rate: sound.rate.get(),
                channels: sound.channels.get(),
                frames: sound.frames(),
            })
        }
        "png" => {
            let size = Heightmap::decode(&std::fs::read(path).context("cannot read it")?)?.size();
            Ok(Facts::Heightmap { width: size.x, height: size.y })
        }
        _ => bail!("only .gltf, .glb, .wav, .ogg and .png files can be checked"),
    }
}

impl fmt::Display for Report {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}: ", self.path)?;
        match &self.facts {
            Some(Facts::Model { triangles, bounds }) => {
                let [x, y, z] = (bounds.max - bounds.min).to_array();
                write!(out, "a model of {triangles} triangles, {x:.2} × {y:.2} × {z:.2} m")
            }
            Some(Facts::Sound { rate, channels, frames }) => {
                let seconds = *frames as f32 / *rate as f32;
                write!(out, "a sound of {seconds:.2} s at {rate} Hz, with {channels} channel(s)")
            }
            Some(Facts::Heightmap { width, height }) => {
                write!(out, "a heightmap of {width} × {height} pixels")
            }
            None => write!(out, "{}", self.problems.join("; ")),
        }
    }
}
