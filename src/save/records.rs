//! Converts between the simulation's records and a world's rows.

use std::collections::BTreeMap;
use std::fmt::Display;

use anyhow::{Context, Result};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::rows::{SaveRowEdits, SaveRowId, SaveRowKind, SaveRows, scoped};
use super::values::{SavedDroppedItem, SavedMap, SavedPiece, SavedPlayer};
use crate::base::PlayerId;
use crate::sim::building::PieceId;
use crate::sim::{
    Arena, ArenaRecord, ArenaStateRecord, GroupId, ItemHeapKey, PlayerRecord, UnsavedChanges,
};

/// One plugin's store, with the JSON of each key.
pub type PluginStoreValues = BTreeMap<String, String>;
/// The changes to one plugin's store. `None` removes a key.
pub type PluginStoreChanges = BTreeMap<String, Option<String>>;

/// The changes that one save commits together.
pub struct SaveBatch {
    pub arena: Arena,
    pub state: ArenaStateRecord,
    pub changes: UnsavedChanges,
    /// The changes to each plugin's store, by the plugin's name.
    pub stores: BTreeMap<String, PluginStoreChanges>,
}

impl SaveBatch {
    /// Returns the save that writes all of `map` into an empty world.
    pub fn whole(arena: Arena, map: ArenaRecord) -> Self {
        fn all<K: Ord, V>(map: BTreeMap<K, V>) -> BTreeMap<K, Option<V>> {
            map.into_iter().map(|(key, value)| (key, Some(value))).collect()
        }
        let changes = UnsavedChanges {
            players: all(map.players),
            pieces: all(map.pieces),
            groups: all(map.groups),
            heaps: all(map.heaps),
        };
        Self { arena, state: map.state, changes, stores: BTreeMap::new() }
    }

    pub(super) fn into_edits(self) -> SaveRowEdits {
        let Self { arena, state, changes, stores } = self;
        let row = |kind: SaveRowKind, key: &dyn Display| SaveRowId::new(kind, &arena, key);
        let mut edits = SaveRowEdits::new();
        edits.insert(row(SaveRowKind::Map, &""), Some(to_json(SavedMap::of(&state))));
        for (id, piece) in changes.pieces {
            let value = piece.map(|piece| to_json(SavedPiece::of(&piece)));
            edits.insert(row(SaveRowKind::Piece, &id.0), value);
        }
        for (id, group) in changes.groups {
            edits.insert(row(SaveRowKind::Member, &id), group.map(|group| to_json(group.0)));
        }
        for (ItemHeapKey { square: [x, z], owner }, heap) in changes.heaps {
            let value = heap
                .map(|items| to_json(items.iter().map(SavedDroppedItem::of).collect::<Vec<_>>()));
            edits.insert(row(SaveRowKind::Heap, &to_json((x, z, owner.0))), value);
        }
        for (id, player) in changes.players {
            if let Some(PlayerRecord { name, .. }) = &player {
                let name_row = SaveRowId::new(SaveRowKind::Name, name.to_lowercase(), id);
                edits.insert(name_row, Some(to_json(name)));
            }
            let value = player.map(|player| to_json(SavedPlayer::of(&player, arena.mode)));
            edits.insert(row(SaveRowKind::Player, &id), value);
        }
        for (plugin, store) in stores {
            for (key, value) in store {
                edits.insert(SaveRowId::new(SaveRowKind::Store, &plugin, key), value);
            }
            edits.insert(SaveRowId::new(SaveRowKind::Plugin, "", plugin), Some(to_json(true)));
        }
        edits
    }
}

pub fn to_json(value: impl Serialize) -> String {
    serde_json::to_string(&value).expect("only a map whose keys are not text can fail")
}

pub fn from_json<T: DeserializeOwned>(json: &str) -> Result<T> {
    Ok(serde_json::from_str(json)?)
}

/// Reads an arena's record, without its players. Returns `None` if the arena has never been played.
pub fn read_arena(rows: &SaveRows, arena: &Arena) -> Result<Option<ArenaRecord>> {
    let Some(state) = rows.get(&SaveRowId::new(SaveRowKind::Map, arena, "")) else {
        return Ok(None);
    };
    let mut map = ArenaRecord::of(from_json::<SavedMap>(state)?.read()?);
    let scope = arena.to_string();
    for (id, value) in scoped(rows, SaveRowKind::Piece, &scope) {
        let piece_id = PieceId(from_json(&id.key)?);
        map.pieces.insert(piece_id, from_json::<SavedPiece>(value)?.read()?);
    }
    for (id, value) in scoped(rows, SaveRowKind::Member, &scope) {
        map.groups.insert(PlayerId(from_json(&id.key)?), GroupId(from_json(value)?));
    }
    for (id, value) in scoped(rows, SaveRowKind::Heap, &scope) {
        let (x, z, owner) = from_json(&id.key)?;
        let saved: Vec<SavedDroppedItem> = from_json(value)?;
        let items = saved.into_iter().map(SavedDroppedItem::read).collect::<Result<_>>()?;
        map.heaps.insert(ItemHeapKey { square: [x, z], owner: PlayerId(owner) }, items);
    }
    Ok(Some(map))
}

pub fn read_player(value: &str) -> Result<PlayerRecord> {
    from_json::<SavedPlayer>(value).and_then(SavedPlayer::read).context("a player's row")
}

/// Reads every plugin's store, by the plugin's name.
pub fn read_stores(rows: &SaveRows) -> BTreeMap<String, PluginStoreValues> {
    let values_of = |plugin: &str| -> PluginStoreValues {
        scoped(rows, SaveRowKind::Store, plugin)
            .map(|(id, value)| (id.key.clone(), value.clone()))
            .collect()
    };
    scoped(rows, SaveRowKind::Plugin, "")
        .map(|(id, _)| (id.key.clone(), values_of(&id.key)))
        .collect()
}
