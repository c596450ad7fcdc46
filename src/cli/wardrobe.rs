//! `nightglass wardrobe`.

use std::collections::BTreeMap;
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use clap::{Args, Subcommand};
use serde_json::{Value, json};

use super::options::CommonArgs;
use super::world;
use crate::app::{LaunchOptions, print};
use crate::base::{PlayerId, disk};
use crate::content::{ClothingSlot, Content};
use crate::save::{ClothingFile, ClothingItemId, SaveBatch, WorldFileHandle};
use crate::sim::{Arena, CosmeticToggle, GameMode, UnsavedChanges};

/// No more than this is read of a file. It is several times the longest wardrobe.
const MAX_FILE_BYTES: u64 = 16_384;
/// An error lists at most this many players.
const MAX_LISTED_PLAYERS: usize = 24;

#[derive(Subcommand)]
pub enum WardrobeSubcommand {
    /// Say what a file of any version holds
    Show {
        file: PathBuf,
        /// Print JSON instead of words
        #[arg(long)]
        json: bool,
        #[command(flatten)]
        common: CommonArgs,
    },
    /// Write a file of any version again as version 7
    Convert {
        #[arg(value_name = "IN")]
        from: PathBuf,
        #[arg(value_name = "OUT")]
        to: PathBuf,
        #[command(flatten)]
        common: CommonArgs,
    },
    /// Write what a player wears in a world to a file
    Export {
        #[command(flatten)]
        transfer: WardrobeTransferArgs,
        #[command(flatten)]
        common: CommonArgs,
    },
    /// Dress a player in a world from a file, in place of what they wear
    Import {
        #[command(flatten)]
        transfer: WardrobeTransferArgs,
        #[command(flatten)]
        common: CommonArgs,
    },
}

#[derive(Args)]
pub struct WardrobeTransferArgs {
    /// The world's file, which no game may have open
    world: PathBuf,
    /// Their name or id
    player: String,
    /// The Clothing.dat
    file: PathBuf,
}

impl WardrobeSubcommand {
    pub fn execute(self) -> Result<()> {
        let content =
            |common: CommonArgs| LaunchOptions::from(common).with_default_data_dir().load_content();
        match self {
            Self::Show { file, json: true, .. } => print(as_json(&read(&file)?)),
            Self::Show { file, common, .. } => print(as_text(&read(&file)?, &*content(common)?)),
            Self::Convert { from, to, common } => write(&to, read(&from)?, &*content(common)?),
            Self::Export { transfer, common } => transfer.export(&*content(common)?),
            Self::Import { transfer, .. } => transfer.import(),
        }
    }
}

fn read(path: &Path) -> Result<ClothingFile> {
    let mut bytes = Vec::new();
    let read = std::fs::File::open(path)
        .and_then(|file| file.take(MAX_FILE_BYTES).read_to_end(&mut bytes));
    read.with_context(|| format!("cannot read {}", path.display()))?;
    ClothingFile::read(&bytes).with_context(|| path.display().to_string())
}

fn write(path: &Path, clothing: ClothingFile, content: &Content) -> Result<()> {
    let is_empty = path.metadata().map_or(true, |file| file.len() == 0);
    ensure!(
        is_empty || read(path).is_ok(),
        "{} exists and is no wardrobe, so it was left alone",
        path.display()
    );
    disk::write(path, clothing.resolved(content).write())
}

fn as_json(clothing: &ClothingFile) -> Value {
    let slots = clothing.slots.iter().map(|entry| {
        let (id, guid) = match entry.key {
            ClothingItemId::Legacy(id) => (Some(id), None),
            ClothingItemId::Guid(guid) => (None, Some(guid.to_string())),
        };
        json!({ "id": id, "guid": guid, "quality": entry.quality, "state": entry.state })
    });
    let [cosmetic, skin, mythic] = CosmeticToggle::ALL.map(|toggle| clothing.toggles.is_on(toggle));
    let slots: Vec<Value> = slots.collect();
    json!({ "version": clothing.version, "cosmetic": cosmetic, "skin": skin, "mythic": mythic, "slots": slots })
}

fn as_text(clothing: &ClothingFile, content: &Content) -> String {
    let toggles = CosmeticToggle::ALL.map(|toggle| {
        format!("{toggle} {}", if clothing.toggles.is_on(toggle) { "on" } else { "off" })
    });
    let mut lines = vec![format!("version {}; {}", clothing.version, toggles.join(", "))];
    for (slot, entry) in ClothingSlot::all().into_iter().zip(&clothing.slots) {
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

impl WardrobeTransferArgs {
    fn export(&self, content: &Content) -> Result<()> {
        let (mut file, arena) = self.open_world()?;
        let id = self.find_player(&mut file, &arena)?;
        let player =
            file.player(&arena, id)?.context("that player has never been in this world")?;
        write(&self.file, ClothingFile::of(&player.gear.wardrobe), content)
    }

    /// A player id that the world does not know yet gets a record, for when that player first joins.
    fn import(&self) -> Result<()> {
        let clothing = read(&self.file)?;
        let (mut file, arena) = self.open_world()?;
        let id = self.find_player(&mut file, &arena)?;
        let mut map =
            file.read_arena(&arena, &[id])?.context("that world has lost its survival")?;
        let mut player = map.players.remove(&id).unwrap_or_default();
        player.gear.wardrobe = clothing.into_wardrobe();
        let changes =
            UnsavedChanges { players: [(id, Some(player))].into(), ..UnsavedChanges::default() };
        file.amend(vec![SaveBatch { arena, state: map.state, changes, stores: BTreeMap::new() }])
    }

    fn open_world(&self) -> Result<(WorldFileHandle, Arena)> {
        let file = world::open_existing(&self.world)?;
        let arena = file
            .last_arena(Some(GameMode::Survival))
            .context("only survival keeps wardrobes, and that world has never been played in it")?;
        Ok((file, arena))
    }

    /// Finds a player by their id, or by the name that they last had.
    fn find_player(&self, file: &mut WorldFileHandle, arena: &Arena) -> Result<PlayerId> {
        let id = self.player.parse().ok().map(PlayerId);
        if let Some(id) = id
            && file.player(arena, id)?.is_some()
        {
            return Ok(id);
        }
        let mut named = Vec::new();
        for id in file.players_named(&self.player)? {
            let name = file.player(arena, id)?.map(|player| player.name.to_lowercase());
            if name == Some(self.player.to_lowercase()) {
                named.push(id);
            }
        }
        if let [only] = named[..] {
            return Ok(only);
        }
        if named.is_empty()
            && let Some(id) = id
        {
            return Ok(id);
        }
        let choices = if named.is_empty() {
            file.list_players(arena, MAX_LISTED_PLAYERS as u32)?
        } else {
            named
        };
        let mut listed = Vec::new();
        for id in choices.into_iter().take(MAX_LISTED_PLAYERS) {
            listed.push(format!("{} ({id})", file.player(arena, id)?.unwrap_or_default().name));
        }
        bail!("`{}` names no one player; the world has {}", self.player, listed.join(", "))
    }
}
