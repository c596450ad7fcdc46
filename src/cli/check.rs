//! `nightglass check`: reads files as the game would, and says what they hold or what is wrong.

use std::fmt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use clap::Args;
use serde::Serialize;

use super::mods::Mods;
use crate::app::print;
use crate::base::{Bounds, read_file};
use crate::content::Recording;
use crate::content::import::Imported;
use crate::content::map::Heightmap;
use crate::server::{Access, Config, check_plugin};

#[derive(Args)]
pub struct Check {
    /// Mods or their files, models (.gltf, .glb), sounds (.wav, .ogg), heightmaps (.png), plugins (.rhai) and server.toml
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
        let (mods, mut reports) = (Mods::check(&self.paths), Vec::new());
        for path in &self.paths {
            let report = |(path, problems): (String, Vec<String>)| Report {
                path,
                ok: problems.is_empty(),
                problems,
                facts: None,
            };
            match mods.findings(path) {
                Some(findings) => reports.extend(findings.into_iter().map(report)),
                None => reports.push(match facts(path) {
                    Ok(facts) => {
                        Report { facts, ..report((path.display().to_string(), Vec::new())) }
                    }
                    Err(error) => report((
                        path.display().to_string(),
                        format!("{error:#}")
                            .lines()
                            .filter(|it| !it.ends_with(" problems:"))
                            .map(String::from)
                            .collect(),
                    )),
                }),
            }
        }
        for report in &reports {
            if self.json { print(serde_json::to_string(report)?) } else { print(report) }?;
        }
        let failures = reports.iter().filter(|it| !it.ok).count();
        ensure!(failures == 0, "{failures} of {} files cannot be used", reports.len());
        Ok(())
    }
}

fn facts(path: &Path) -> Result<Option<Facts>> {
    let bytes = || read_file(path).context("cannot read it");
    Ok(Some(match path.extension().unwrap_or_default().to_string_lossy().to_lowercase().as_str() {
        "gltf" | "glb" => {
            let model = Imported::read(path)?;
            Facts::Model { triangles: model.triangles(), bounds: model.bounds() }
        }
        "wav" | "ogg" => {
            let sound = Recording::decode(bytes()?)?;
            Facts::Sound {
                rate: sound.rate.get(),
                channels: sound.channels.get(),
                frames: sound.frames(),
            }
        }
        "png" => {
            let size = Heightmap::decode(&bytes()?)?.size();
            Facts::Heightmap { width: size.x, height: size.y }
        }
        "rhai" => return check_plugin(path).map(|()| None),
        "toml" if path.ends_with("access.toml") && path.exists() => {
            return Access::read(path.parent()).map(|_| None);
        }
        "toml" => return Config::read(path).map(|_| None),
        _ if !path.exists() => bail!("there is no such file or folder"),
        _ if path.is_dir() => {
            bail!("it holds no mod: a mod has folders such as `items`, `models` and `maps`")
        }
        _ => bail!(
            "only mods, and .toml, .rhai, .gltf, .glb, .wav, .ogg and .png files can be checked"
        ),
    }))
}

impl fmt::Display for Report {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        if !self.ok {
            let named = |it: &String| {
                if it.starts_with(&self.path) { it.clone() } else { format!("{}: {it}", self.path) }
            };
            return write!(
                out,
                "{}",
                self.problems.iter().map(named).collect::<Vec<_>>().join("\n")
            );
        }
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
            None => write!(out, "ok"),
        }
    }
}
