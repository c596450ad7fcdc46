//! Which rows the game's records go in, and reading them back.

use std::collections::BTreeMap;

use anyhow::{Context, Result};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::rows::{Edits, Kind, RowId, Rows, scoped};
use super::values;
use crate::base::PlayerId;
use crate::sim::building::PieceId;
use crate::sim::{Arena, Changes, GroupId, HeapKey, Lying, MapRecord, MapState, PlayerRecord};

/// One plugin's: JSON for each key.
pub type StoreValues = BTreeMap<String, String>;
/// One plugin's. `None` is a key that has been taken out.
pub type StoreChanges = BTreeMap<String, Option<String>>;

/// What is committed together.
pub struct Save {
    pub arena: Arena,
    pub state: MapState,
    pub changes: Changes,
    /// By the plugin's name.
    pub stores: BTreeMap<String, StoreChanges>,
}

impl Save {
    /// The save that makes `map` from nothing.
    pub fn whole(arena: Arena, map: MapRecord) -> Self {
        fn all<K: Ord, V>(map: BTreeMap<K, V>) -> BTreeMap<K, Option<V>> {
            map.into_iter().map(|(key, value)| (key, Some(value))).collect()
        }
        let changes = Changes {
            players: all(map.players),
            pieces: all(map.pieces),
            groups: all(map.groups),
            heaps: all(map.heaps),
        };
        Self { arena, state: map.state, changes, stores: BTreeMap::new() }
    }

    pub(super) fn into_edits(self) -> Edits {
        let Self { arena, state, changes, stores } = self;
        let mut edits = Edits::new();
        edits.insert(RowId::new(Kind::Map, &arena, ""), Some(json(values::Map::of(&state))));
        for (id, piece) in changes.pieces {
            let value = piece.map(|it| json(values::Piece::of(&it)));
            edits.insert(RowId::new(Kind::Piece, &arena, id.0), value);
        }
        for (id, group) in changes.groups {
            edits.insert(RowId::new(Kind::Member, &arena, id), group.map(|it| json(it.0)));
        }
        for (HeapKey { square: [x, z], owner }, heap) in changes.heaps {
            let value = heap.map(|it| json(it.iter().map(values::Lying::of).collect::<Vec<_>>()));
            edits.insert(RowId::new(Kind::Heap, &arena, json((x, z, owner.0))), value);
        }
        for (id, player) in changes.players {
            if let Some(PlayerRecord { name, .. }) = &player {
                edits.insert(RowId::new(Kind::Name, name.to_lowercase(), id), Some(json(name)));
            }
            let value = player.map(|it| json(values::Player::of(&it, arena.mode)));
            edits.insert(RowId::new(Kind::Player, &arena, id), value);
        }
        for (plugin, store) in stores {
            let values = store.into_iter();
            edits.extend(values.map(|(key, it)| (RowId::new(Kind::Store, &plugin, key), it)));
            edits.insert(RowId::new(Kind::Plugin, "", plugin), Some(json(true)));
        }
        edits
    }
}

pub fn json(value: impl Serialize) -> String {
    serde_json::to_string(&value).expect("only a map whose keys are not text can fail")
}

pub fn parse<T: DeserializeOwned>(json: &str) -> Result<T> {
    Ok(serde_json::from_str(json)?)
}

/// Without its players. `None` if it has never been played.
pub fn map(rows: &Rows, arena: &Arena) -> Result<Option<MapRecord>> {
    let Some(state) = rows.get(&RowId::new(Kind::Map, arena, "")) else { return Ok(None) };
    let mut map = MapRecord::of(parse::<values::Map>(state)?.read()?);
    let scope = arena.to_string();
    for (id, value) in scoped(rows, Kind::Piece, &scope) {
        map.pieces.insert(PieceId(parse(&id.key)?), parse::<values::Piece>(value)?.read()?);
    }
    for (id, value) in scoped(rows, Kind::Member, &scope) {
        map.groups.insert(PlayerId(parse(&id.key)?), GroupId(parse(value)?));
    }
    for (id, value) in scoped(rows, Kind::Heap, &scope) {
        let (x, z, owner) = parse(&id.key)?;
        let things = parse::<Vec<values::Lying>>(value)?.into_iter().map(values::Lying::read);
        let things: Vec<Lying> = things.collect::<Result<_>>()?;
        map.heaps.insert(HeapKey { square: [x, z], owner: PlayerId(owner) }, things);
    }
    Ok(Some(map))
}

pub fn player(value: &str) -> Result<PlayerRecord> {
    parse::<values::Player>(value).and_then(values::Player::read).context("a player's row")
}

/// By the plugin's name.
pub fn stores(rows: &Rows) -> BTreeMap<String, StoreValues> {
    let values_of = |plugin: &str| -> StoreValues {
        scoped(rows, Kind::Store, plugin).map(|(id, it)| (id.key.clone(), it.clone())).collect()
    };
    scoped(rows, Kind::Plugin, "").map(|(id, _)| (id.key.clone(), values_of(&id.key))).collect()
}
