//! `nightglass wardrobe`.

use std::collections::BTreeMap;
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use clap::{Args, Subcommand};
use serde_json::{Value, json};

use super::options::Common;
use super::world;
use crate::app::{Launch, print};
use crate::base::{PlayerId, disk};
use crate::content::{Content, Slot};
use crate::save::{Clothing, Key, Save, WorldFile};
use crate::sim::{Arena, Changes, Mode, Toggle};

/// Bytes. Several times the longest wardrobe.
const MOST_READ: u64 = 16_384;
/// An error lists at most this many players.
const MAX_LISTED: usize = 24;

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
    disk::write(path, clothing.resolved(content).write())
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
    fn export(&self, content: &Content) -> Result<()> {
        let (mut file, arena) = self.open()?;
        let id = self.find(&mut file, &arena)?;
        let player =
            file.player(&arena, id)?.context("that player has never been in this world")?;
        write(&self.file, Clothing::of(&player.kit.wardrobe), content)
    }

    /// An id that the world does not know yet is dressed for when they come.
    fn import(&self) -> Result<()> {
        let clothing = read(&self.file)?;
        let (mut file, arena) = self.open()?;
        let id = self.find(&mut file, &arena)?;
        let mut map = file.map(&arena, &[id])?.context("that world has lost its survival")?;
        let mut player = map.players.remove(&id).unwrap_or_default();
        player.kit.wardrobe = clothing.into_wardrobe();
        let changes = Changes { players: [(id, Some(player))].into(), ..Changes::default() };
        file.amend(vec![Save { arena, state: map.state, changes, stores: BTreeMap::new() }])
    }

    fn open(&self) -> Result<(WorldFile, Arena)> {
        let file = world::open(&self.world)?;
        let arena = file
            .last_arena(Some(Mode::Survival))
            .context("only survival keeps wardrobes, and that world has never been played in it")?;
        Ok((file, arena))
    }

    /// By their id, or by the name that they last had.
    fn find(&self, file: &mut WorldFile, arena: &Arena) -> Result<PlayerId> {
        let id = self.player.parse().ok().map(PlayerId);
        if let Some(id) = id
            && file.player(arena, id)?.is_some()
        {
            return Ok(id);
        }
        let mut named = Vec::new();
        for id in file.players_named(&self.player)? {
            let name = file.player(arena, id)?.map(|it| it.name.to_lowercase());
            named.extend((name == Some(self.player.to_lowercase())).then_some(id));
        }
        if let (&[id], _) | (&[], Some(id)) = (&named[..], id) {
            return Ok(id);
        }
        let choices =
            if named.is_empty() { file.some_players(arena, MAX_LISTED as u32)? } else { named };
        let mut listed = Vec::new();
        for id in choices.into_iter().take(MAX_LISTED) {
            listed.push(format!("{} ({id})", file.player(arena, id)?.unwrap_or_default().name));
        }
        bail!("`{}` names no one player; the world has {}", self.player, listed.join(", "))
    }
}
