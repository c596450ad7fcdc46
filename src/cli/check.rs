//! `nightglass check`: reads files as the game would, and says what they hold or what is wrong.

use std::fmt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use clap::Args;
use serde::Serialize;

use super::mods::Mods;
use super::world;
use crate::app::network::Profile;
use crate::app::print;
use crate::base::{Bounds, Folder, Ledger, read_file};
use crate::content::import::Imported;
use crate::content::map::Heightmap;
use crate::content::{Content, Recording, Source};
use crate::server::{Access, Config, check_plugin};
use crate::settings::{Settings, SettingsFile};

#[derive(Args)]
pub struct Check {
    /// Mods or their files, models (.gltf, .glb), sounds (.wav, .ogg), heightmaps (.png), plugins (.rhai), worlds, and the .toml files of a data folder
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
        let paths: Vec<PathBuf> = self.paths.iter().flat_map(|it| parts_of(it)).collect();
        let mods = Mods::check(&paths);
        let reports_on = |path: &PathBuf| match mods.findings(path) {
            Some(findings) => {
                findings.into_iter().map(|(path, problems)| Report::of(path, problems)).collect()
            }
            None => vec![Report::on_file(path)],
        };
        let reports: Vec<Report> = paths.iter().flat_map(reports_on).collect();
        for report in &reports {
            if self.json { print(serde_json::to_string(report)?) } else { print(report) }?;
        }
        let failures = reports.iter().filter(|it| !it.ok).count();
        ensure!(failures == 0, "{failures} of {} files cannot be used", reports.len());
        Ok(())
    }
}

impl Report {
    fn of(path: String, problems: Vec<String>) -> Self {
        Self { path, ok: problems.is_empty(), problems, facts: None }
    }

    fn on_file(path: &Path) -> Self {
        let name = path.display().to_string();
        let facts = facts(path);
        let words = facts.as_ref().err().map(|error| format!("{error:#}")).unwrap_or_default();
        let problems = words.lines().filter(|it| !it.ends_with(" problems:")).map(String::from);
        Self { facts: facts.ok().flatten(), ..Self::of(name, problems.collect()) }
    }
}

/// A data folder stands for its mods, configuration and plugins, and a folder of plugins for those.
fn parts_of(path: &Path) -> Vec<PathBuf> {
    let scripts = |dir: &Path| {
        let names = Folder::Disk(dir.to_owned()).stems("", "rhai");
        names.into_iter().map(|name| dir.join(name + ".rhai")).collect::<Vec<_>>()
    };
    let mut parts: Vec<_> =
        ["mods", "server.toml", "access.toml", "settings.toml"].map(|it| path.join(it)).into();
    parts.retain(|it| it.is_file() || it.read_dir().is_ok_and(|mut it| it.next().is_some()));
    parts.extend(if parts.is_empty() { Vec::new() } else { scripts(&path.join("plugins")) });
    parts.extend(if path.ends_with("plugins") { scripts(path) } else { Vec::new() });
    if parts.is_empty() { vec![path.to_owned()] } else { parts }
}

/// What kind it is goes by its name. Only a server's configuration can have any name.
fn check_toml(path: &Path) -> Result<()> {
    ensure!(path.exists(), "there is no such file or folder");
    // A mod's own problems are for its own files.
    let content = || {
        let mods = Source::mods_in(&path.with_file_name("mods"));
        Content::load(&Source::base(Folder::built_in_assets()), &mods).ok()
    };
    let ledger = Ledger(Some(path.to_owned()));
    let problems =
        match path.file_stem().unwrap_or_default().to_string_lossy().to_lowercase().as_str() {
            "access" => return Access::check(path).map(drop),
            "network" | "records" => return ledger.parse().map(drop),
            "settings" => SettingsFile::at(path).load(&mut Settings::default()),
            stem if stem.split(['-', '.']).next() == Some("profile") => {
                content().map(|content| Profile(ledger).character(&content).1).unwrap_or_default()
            }
            _ => {
                let config = Config::read(path)?;
                return content().map_or(Ok(()), |content| config.check_map(&content));
            }
        };
    ensure!(problems.is_empty(), "{}", problems.join("\n"));
    Ok(())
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
        "toml" => return check_toml(path).map(|()| None),
        "world" => return world::check(path).map(|_| None),
        _ if !path.exists() => bail!("there is no such file or folder"),
        _ if path.is_dir() => {
            bail!("it holds no mod: a mod has folders such as `items`, `models` and `maps`")
        }
        _ => bail!(
            "only mods, and .toml, .rhai, .world, .gltf, .glb, .wav, .ogg and .png files can be checked"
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
