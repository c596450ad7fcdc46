//! `nightglass check`: reads files as the game would, and says what they hold or what is wrong.

use std::fmt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use clap::Args;
use serde::Serialize;

use super::check_mods::ModChecker;
use super::world;
use crate::app::multiplayer::PlayerProfile;
use crate::app::print;
use crate::base::{Aabb, AssetFolder, SharedTomlFile, read_file};
use crate::content::import::GltfScene;
use crate::content::map::Heightmap;
use crate::content::{Content, ContentSource, DecodedAudio};
use crate::server::{AccessControl, ServerConfig, check_plugin};
use crate::settings::{Settings, SettingsFile};

#[derive(Args)]
pub struct CheckArgs {
    /// Mods or their files, models (.gltf, .glb), sounds (.wav, .ogg), heightmaps (.png), plugins (.rhai), worlds, and the .toml files of a data folder
    #[arg(required = true)]
    paths: Vec<PathBuf>,
    /// Print a line of JSON for each file
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct FileCheckReport {
    path: String,
    ok: bool,
    problems: Vec<String>,
    #[serde(flatten)]
    facts: Option<AssetFileInfo>,
}

#[derive(Serialize)]
#[serde(untagged)]
enum AssetFileInfo {
    Model { triangles: usize, bounds: Aabb },
    Sound { rate: u32, channels: u16, frames: usize },
    Heightmap { width: u32, height: u32 },
}

impl CheckArgs {
    pub fn execute(self) -> Result<()> {
        let paths: Vec<PathBuf> = self.paths.iter().flat_map(|it| expand_folder(it)).collect();
        let mods = ModChecker::check(&paths);
        let reports_on = |path: &PathBuf| match mods.problems_by_file(path) {
            Some(findings) => findings
                .into_iter()
                .map(|(path, problems)| FileCheckReport::new(path, problems))
                .collect(),
            None => vec![FileCheckReport::for_file(path)],
        };
        let reports: Vec<FileCheckReport> = paths.iter().flat_map(reports_on).collect();
        for report in &reports {
            if self.json { print(serde_json::to_string(report)?) } else { print(report) }?;
        }
        let failures = reports.iter().filter(|it| !it.ok).count();
        ensure!(failures == 0, "{failures} of {} files cannot be used", reports.len());
        Ok(())
    }
}

impl FileCheckReport {
    fn new(path: String, problems: Vec<String>) -> Self {
        Self { path, ok: problems.is_empty(), problems, facts: None }
    }

    fn for_file(path: &Path) -> Self {
        let name = path.display().to_string();
        let facts = inspect_file(path);
        let words = facts.as_ref().err().map(|error| format!("{error:#}")).unwrap_or_default();
        let problems = words.lines().filter(|it| !it.ends_with(" problems:")).map(String::from);
        Self { facts: facts.ok().flatten(), ..Self::new(name, problems.collect()) }
    }
}

/// A data folder stands for its mods, configuration and plugins, and a folder of plugins for those.
fn expand_folder(path: &Path) -> Vec<PathBuf> {
    let scripts = |dir: &Path| {
        let names = AssetFolder::Disk(dir.to_owned()).file_stems("", "rhai");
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
        let mods = ContentSource::mods_in(&path.with_file_name("mods"));
        Content::load(&ContentSource::base(AssetFolder::built_in_assets()), &mods).ok()
    };
    let ledger = SharedTomlFile(Some(path.to_owned()));
    let problems =
        match path.file_stem().unwrap_or_default().to_string_lossy().to_lowercase().as_str() {
            "access" => return AccessControl::check(path).map(drop),
            "network" | "records" => return ledger.parse().map(drop),
            "settings" => SettingsFile::at(path).load(&mut Settings::default()),
            stem if stem.split(['-', '.']).next() == Some("profile") => content()
                .map(|content| PlayerProfile(ledger).character(&content).1)
                .unwrap_or_default(),
            _ => {
                let config = ServerConfig::read(path)?;
                return content().map_or(Ok(()), |content| config.check_map(&content));
            }
        };
    ensure!(problems.is_empty(), "{}", problems.join("\n"));
    Ok(())
}

fn inspect_file(path: &Path) -> Result<Option<AssetFileInfo>> {
    let bytes = || read_file(path).context("cannot read it");
    Ok(Some(match path.extension().unwrap_or_default().to_string_lossy().to_lowercase().as_str() {
        "gltf" | "glb" => {
            let model = GltfScene::read(path)?;
            AssetFileInfo::Model { triangles: model.triangle_count(), bounds: model.bounds() }
        }
        "wav" | "ogg" => {
            let sound = DecodedAudio::decode(bytes()?)?;
            AssetFileInfo::Sound {
                rate: sound.sample_rate.get(),
                channels: sound.channels.get(),
                frames: sound.frames(),
            }
        }
        "png" => {
            let size = Heightmap::decode(&bytes()?)?.size();
            AssetFileInfo::Heightmap { width: size.x, height: size.y }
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

impl fmt::Display for FileCheckReport {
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
            Some(AssetFileInfo::Model { triangles, bounds }) => {
                let [x, y, z] = (bounds.max - bounds.min).to_array();
                write!(out, "a model of {triangles} triangles, {x:.2} × {y:.2} × {z:.2} m")
            }
            Some(AssetFileInfo::Sound { rate, channels, frames }) => {
                let seconds = *frames as f32 / *rate as f32;
                write!(out, "a sound of {seconds:.2} s at {rate} Hz, with {channels} channel(s)")
            }
            Some(AssetFileInfo::Heightmap { width, height }) => {
                write!(out, "a heightmap of {width} × {height} pixels")
            }
            None => write!(out, "ok"),
        }
    }
}
