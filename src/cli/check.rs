//! `nightglass check`: reads files as the game would, and says what they hold or what is wrong.

use std::fmt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use clap::Args;
use serde::Serialize;

use super::check_mods::ModChecker;
use super::output::print_report;
use super::world;
use crate::app::multiplayer::PlayerProfile;
use crate::base::{Aabb, AssetFolder, SharedTomlFile, read_file};
use crate::content::import::GltfScene;
use crate::content::map::Heightmap;
use crate::content::{Content, ContentSource, DecodedAudio};
use crate::server::{AccessControl, ServerConfig, check_plugin};
use crate::settings::{NamedTier, Settings, SettingsFile};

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
    info: Option<AssetFileInfo>,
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
        let paths: Vec<PathBuf> = self.paths.iter().flat_map(|path| expand_folder(path)).collect();
        let mods = ModChecker::check(&paths);
        let mut reports = Vec::new();
        for path in &paths {
            match mods.problems_by_file(path) {
                Some(files) => {
                    for (file, problems) in files {
                        reports.push(FileCheckReport::new(file, problems));
                    }
                }
                None => reports.push(FileCheckReport::for_file(path)),
            }
        }
        for report in &reports {
            print_report(report, self.json)?;
        }
        let failures = reports.iter().filter(|report| !report.ok).count();
        ensure!(failures == 0, "{failures} of {} files cannot be used", reports.len());
        Ok(())
    }
}

impl FileCheckReport {
    fn new(path: String, problems: Vec<String>) -> Self {
        Self { path, ok: problems.is_empty(), problems, info: None }
    }

    fn for_file(path: &Path) -> Self {
        let name = path.display().to_string();
        match inspect_file(path) {
            Ok(info) => Self { info, ..Self::new(name, Vec::new()) },
            Err(error) => {
                let message = format!("{error:#}");
                // An error that lists several problems has a heading, which is not one of them.
                let problems = message.lines().filter(|line| !line.ends_with(" problems:"));
                Self::new(name, problems.map(String::from).collect())
            }
        }
    }
}

/// A data folder stands for its mods, configuration, plugins and tiers. So does a folder of either for its files.
fn expand_folder(path: &Path) -> Vec<PathBuf> {
    let files = |dir: &Path, extension: &str| {
        let names = AssetFolder::Disk(dir.to_owned()).file_stems("", extension);
        names.into_iter().map(|name| dir.join(format!("{name}.{extension}"))).collect::<Vec<_>>()
    };
    let mut parts: Vec<_> =
        ["mods", "server.toml", "access.toml", "settings.toml"].map(|name| path.join(name)).into();
    let has_entries = |dir: &Path| dir.read_dir().is_ok_and(|mut entries| entries.next().is_some());
    parts.retain(|part| part.is_file() || has_entries(part));
    let is_data_dir = !parts.is_empty();
    for (folder, extension) in [("plugins", "rhai"), ("tiers", "toml")] {
        if is_data_dir {
            parts.extend(files(&path.join(folder), extension));
        }
        if path.ends_with(folder) {
            parts.extend(files(path, extension));
        }
    }
    if parts.is_empty() { vec![path.to_owned()] } else { parts }
}

/// A tier is known by its folder or its `[graphics]` table, and another file by its name. Any other name is taken for a server's configuration.
fn check_toml(path: &Path) -> Result<()> {
    ensure!(path.exists(), "there is no such file or folder");
    // A mod that fails to load is reported under its own files, and not under this one.
    let content = || {
        let mods = ContentSource::mods_in(&path.with_file_name("mods"));
        Content::load(&ContentSource::base(AssetFolder::built_in_assets()), &mods).ok()
    };
    let file = SharedTomlFile(Some(path.to_owned()));
    let stem = path.file_stem().unwrap_or_default().to_string_lossy().to_lowercase();
    let is_tier = path.parent().is_some_and(|folder| folder.ends_with("tiers"))
        || (stem != "settings" && file.parse().is_ok_and(|it| it.contains_key("graphics")));
    let problems = match stem.as_str() {
        _ if is_tier => return NamedTier::read(path).map(drop),
        "access" => return AccessControl::check(path).map(drop),
        "network" | "records" => return file.parse().map(drop),
        "settings" => SettingsFile::at(path).load(&mut Settings::default()),
        stem if stem.split(['-', '.']).next() == Some("profile") => {
            content().map(|content| PlayerProfile(file).character(&content).1).unwrap_or_default()
        }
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
            let with_path = |problem: &String| {
                if problem.starts_with(&self.path) {
                    problem.clone()
                } else {
                    format!("{}: {problem}", self.path)
                }
            };
            let lines: Vec<String> = self.problems.iter().map(with_path).collect();
            return write!(out, "{}", lines.join("\n"));
        }
        write!(out, "{}: ", self.path)?;
        match &self.info {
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
