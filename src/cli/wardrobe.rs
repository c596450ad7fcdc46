//! `nightglass wardrobe`.

use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use clap::{Args, Subcommand};
use serde_json::{Value, json};

use super::options::Common;
use crate::app::{Launch, print};
use crate::base::{PlayerId, text};
use crate::content::{Content, Slot};
use crate::save::{Clothing, Key, Opened, Saved, WorldFile};
use crate::sim::{MapRecord, Mode, Toggle};

/// Bytes. Several times the longest wardrobe.
const MOST_READ: u64 = 16_384;

#[derive(Subcommand)]
pub enum WardrobeTool {
    /// Say what a file of any version holds
    Show {
        file: PathBuf,
        /// Print JSON instead of words
        #[arg(long)]
        json: bool,
        #[command(flatten)]
        common: Common,
    },
    /// Write a file of any version again as version 7
    Convert {
        #[arg(value_name = "IN")]
        from: PathBuf,
        #[arg(value_name = "OUT")]
        to: PathBuf,
        #[command(flatten)]
        common: Common,
    },
    /// Write what a player wears in a world to a file
    Export {
        #[command(flatten)]
        transfer: Transfer,
        #[command(flatten)]
        common: Common,
    },
    /// Dress a player in a world from a file, in place of what they wear
    Import {
        #[command(flatten)]
        transfer: Transfer,
        #[command(flatten)]
        common: Common,
    },
}

#[derive(Args)]
pub struct Transfer {
    /// The world's file, which no game may have open
    world: PathBuf,
    /// Their name or id
    player: String,
    /// The Clothing.dat
    file: PathBuf,
}

impl WardrobeTool {
    pub fn execute(self) -> Result<()> {
        let content = |common: Common| Launch::from(common).with_data_dir().content();
        match self {
            Self::Show { file, json: true, .. } => print(as_json(&read(&file)?)),
            Self::Show { file, common, .. } => print(in_words(&read(&file)?, &*content(common)?)),
            Self::Convert { from, to, common } => write(&to, read(&from)?, &*content(common)?),
            Self::Export { transfer, common } => transfer.export(&*content(common)?),
            Self::Import { transfer, .. } => transfer.import(),
        }
    }
}

fn read(path: &Path) -> Result<Clothing> {
    let mut bytes = Vec::new();
    let read =
        std::fs::File::open(path).and_then(|file| file.take(MOST_READ).read_to_end(&mut bytes));
    read.with_context(|| format!("cannot read {}", path.display()))?;
    Clothing::read(&bytes).with_context(|| path.display().to_string())
}

fn write(path: &Path, clothing: Clothing, content: &Content) -> Result<()> {
    let is_empty = path.metadata().map_or(true, |it| it.len() == 0);
    ensure!(
        is_empty || read(path).is_ok(),
        "{} exists and is no wardrobe, so it was left alone",
        path.display()
    );
    text::write(path, clothing.resolved(content).write())
}

fn as_json(clothing: &Clothing) -> Value {
    let slots = clothing.slots.iter().map(|entry| {
        let (id, guid) = match entry.key {
            Key::Legacy(id) => (Some(id), None),
            Key::Guid(guid) => (None, Some(guid.to_string())),
        };
        json!({ "id": id, "guid": guid, "quality": entry.quality, "state": entry.state })
    });
    let [cosmetic, skin, mythic] = Toggle::ALL.map(|toggle| clothing.toggles.is_on(toggle));
    let slots: Vec<Value> = slots.collect();
    json!({ "version": clothing.version, "cosmetic": cosmetic, "skin": skin, "mythic": mythic, "slots": slots })
}

fn in_words(clothing: &Clothing, content: &Content) -> String {
    let toggles = Toggle::ALL
        .map(|it| format!("{it} {}", if clothing.toggles.is_on(it) { "on" } else { "off" }));
    let mut lines = vec![format!("version {}; {}", clothing.version, toggles.join(", "))];
    for (slot, entry) in Slot::all().into_iter().zip(&clothing.slots) {
        let what = entry.key.resolve(content).map(|guid| {
            let name = match (content.item(guid), guid.legacy_id()) {
                (Some(item), _) => item.id.clone(),
                (None, Some(id)) => format!("the unknown id {id}"),
                (None, None) => format!("the unknown GUID {guid}"),
            };
            format!("{name}, quality {}, state {:?}", entry.quality, entry.state)
        });
        lines.push(format!("{slot:<9}{}", what.as_deref().unwrap_or("nothing")));
    }
    lines.join("\n")
}

impl Transfer {
    fn open(&self) -> Result<(WorldFile, Saved)> {
        ensure!(self.world.exists(), "there is no world {}", self.world.display());
        let Opened { file, saved, notice } = WorldFile::open(&self.world)?;
        notice.iter().for_each(|text| tracing::warn!("{text}"));
        Ok((file, saved.context("that world has never been saved")?))
    }

    fn export(&self, content: &Content) -> Result<()> {
        let (_, mut saved) = self.open()?;
        let map = survival(&mut saved)?;
        let player = map
            .players
            .get(&self.find(map)?)
            .context("that player has never been in this world")?;
        write(&self.file, Clothing::of(&player.kit.wardrobe), content)
    }

    /// An id that the world does not know yet is dressed for when they come.
    fn import(&self) -> Result<()> {
        let (clothing, (file, mut saved)) = (read(&self.file)?, self.open()?);
        file.back_up().context("cannot back the world up first")?;
        let map = survival(&mut saved)?;
        let player = map.players.entry(self.find(map)?).or_default();
        Arc::make_mut(player).kit.wardrobe = clothing.into_wardrobe();
        file.write(&saved).context("the world was not changed")
    }

    fn find(&self, map: &MapRecord) -> Result<PlayerId> {
        let named = map
            .players
            .iter()
            .filter(|(_, it)| it.name.to_lowercase() == self.player.to_lowercase());
        match (
            named.map(|(id, _)| *id).collect::<Vec<_>>().as_slice(),
            self.player.parse().map(PlayerId),
        ) {
            (_, Ok(id)) if map.players.contains_key(&id) => Ok(id),
            (&[id], _) | ([], Ok(id)) => Ok(id),
            _ => {
                let all: Vec<_> =
                    map.players.iter().map(|(id, it)| format!("{} ({id})", it.name)).collect();
                bail!("`{}` names no one player; the world has {}", self.player, all.join(", "))
            }
        }
    }
}

fn survival(saved: &mut Saved) -> Result<&mut MapRecord> {
    let arena = saved.last(Some(Mode::Survival)).unwrap_or(Mode::Survival.into());
    saved
        .map(&arena)
        .context("only survival keeps wardrobes, and that world has never been played in it")
}
