//! Loads `loadouts.toml`. A mod adds loadouts, and replaces those whose ids it repeats.

use anyhow::Result;
use serde::Deserialize;

use super::references::look_up_item;
use crate::content::data::ContentFiles;
use crate::content::{Content, Loadout, SpannedTomlFile};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct LoadoutsFile {
    loadouts: Vec<Loadout>,
}

pub fn load(content: &mut Content, files: &ContentFiles) {
    for file in files.read_list_files("loadouts.toml") {
        file.ok_or_report(add_loadouts(content, &file));
        content.manifest.add_one("list", "loadouts", &file);
    }
}

fn add_loadouts(content: &mut Content, file: &SpannedTomlFile) -> Result<()> {
    for loadout in file.parse::<LoadoutsFile>()?.loadouts {
        for id in &loadout.items {
            look_up_item(content, file, id);
        }
        match content.loadouts.iter_mut().find(|earlier| earlier.id == loadout.id) {
            Some(earlier) => *earlier = loadout,
            None => content.loadouts.push(loadout),
        }
    }
    file.check_range("loadouts", content.loadouts.len() as f32, 1.0..=f32::from(u8::MAX));
    Ok(())
}
