//! Which rows the game's records go in, and reading them back.

use std::collections::BTreeMap;

use anyhow::{Context, Result};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::rows::{SaveRowEdits, SaveRowId, SaveRowKind, SaveRows, scoped};
use super::values;
use crate::base::PlayerId;
use crate::sim::building::PieceId;
use crate::sim::{
    Arena, DroppedItemRecord, GroupId, ItemHeapKey, MapRecord, MapStateRecord, PlayerRecord,
    UnsavedChanges,
};

/// One plugin's: JSON for each key.
pub type PluginStoreValues = BTreeMap<String, String>;
/// One plugin's. `None` is a key that has been taken out.
pub type PluginStoreChanges = BTreeMap<String, Option<String>>;

/// What is committed together.
pub struct SaveBatch {
    pub arena: Arena,
    pub state: MapStateRecord,
    pub changes: UnsavedChanges,
    /// By the plugin's name.
    pub stores: BTreeMap<String, PluginStoreChanges>,
}

impl SaveBatch {
    /// The save that makes `map` from nothing.
    pub fn whole(arena: Arena, map: MapRecord) -> Self {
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
        let mut edits = SaveRowEdits::new();
        edits.insert(
            SaveRowId::new(SaveRowKind::Map, &arena, ""),
            Some(to_json(values::SavedMap::of(&state))),
        );
        for (id, piece) in changes.pieces {
            let value = piece.map(|it| to_json(values::SavedPiece::of(&it)));
            edits.insert(SaveRowId::new(SaveRowKind::Piece, &arena, id.0), value);
        }
        for (id, group) in changes.groups {
            edits.insert(
                SaveRowId::new(SaveRowKind::Member, &arena, id),
                group.map(|it| to_json(it.0)),
            );
        }
        for (ItemHeapKey { square: [x, z], owner }, heap) in changes.heaps {
            let value = heap
                .map(|it| to_json(it.iter().map(values::SavedDroppedItem::of).collect::<Vec<_>>()));
            edits
                .insert(SaveRowId::new(SaveRowKind::Heap, &arena, to_json((x, z, owner.0))), value);
        }
        for (id, player) in changes.players {
            if let Some(PlayerRecord { name, .. }) = &player {
                edits.insert(
                    SaveRowId::new(SaveRowKind::Name, name.to_lowercase(), id),
                    Some(to_json(name)),
                );
            }
            let value = player.map(|it| to_json(values::SavedPlayer::of(&it, arena.mode)));
            edits.insert(SaveRowId::new(SaveRowKind::Player, &arena, id), value);
        }
        for (plugin, store) in stores {
            let values = store.into_iter();
            edits.extend(
                values.map(|(key, it)| (SaveRowId::new(SaveRowKind::Store, &plugin, key), it)),
            );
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

/// Without its players. `None` if it has never been played.
pub fn read_map(rows: &SaveRows, arena: &Arena) -> Result<Option<MapRecord>> {
    let Some(state) = rows.get(&SaveRowId::new(SaveRowKind::Map, arena, "")) else {
        return Ok(None);
    };
    let mut map = MapRecord::of(from_json::<values::SavedMap>(state)?.read()?);
    let scope = arena.to_string();
    for (id, value) in scoped(rows, SaveRowKind::Piece, &scope) {
        map.pieces
            .insert(PieceId(from_json(&id.key)?), from_json::<values::SavedPiece>(value)?.read()?);
    }
    for (id, value) in scoped(rows, SaveRowKind::Member, &scope) {
        map.groups.insert(PlayerId(from_json(&id.key)?), GroupId(from_json(value)?));
    }
    for (id, value) in scoped(rows, SaveRowKind::Heap, &scope) {
        let (x, z, owner) = from_json(&id.key)?;
        let things = from_json::<Vec<values::SavedDroppedItem>>(value)?
            .into_iter()
            .map(values::SavedDroppedItem::read);
        let things: Vec<DroppedItemRecord> = things.collect::<Result<_>>()?;
        map.heaps.insert(ItemHeapKey { square: [x, z], owner: PlayerId(owner) }, things);
    }
    Ok(Some(map))
}

pub fn read_player(value: &str) -> Result<PlayerRecord> {
    from_json::<values::SavedPlayer>(value)
        .and_then(values::SavedPlayer::read)
        .context("a player's row")
}

/// By the plugin's name.
pub fn read_stores(rows: &SaveRows) -> BTreeMap<String, PluginStoreValues> {
    let values_of = |plugin: &str| -> PluginStoreValues {
        scoped(rows, SaveRowKind::Store, plugin)
            .map(|(id, it)| (id.key.clone(), it.clone()))
            .collect()
    };
    scoped(rows, SaveRowKind::Plugin, "")
        .map(|(id, _)| (id.key.clone(), values_of(&id.key)))
        .collect()
}
