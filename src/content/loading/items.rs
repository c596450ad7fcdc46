//! Loads `items/`, where a mod's item may inherit from or replace a built-in one.

use std::collections::BTreeMap;

use super::item_checks::check_item;
use crate::base::{Guid, text};
use crate::content::data::{ContentFiles, DataFilesById, apply_overrides, build_each, digest};
use crate::content::{Content, ItemDef, RoundDef, SpannedTomlFile};

/// An item with this key starts as a copy of the built-in item that it names.
const LIKE_KEY: &str = "like";

pub fn load(content: &mut Content, files: &ContentFiles) {
    let (built_in, mut modded): (Vec<_>, Vec<_>) =
        files.read_folder("items").into_iter().partition(|(_, file)| !file.is_from_mod());

    // Each pair is the id of a mod's item, and the id of the built-in item that it is like.
    let mut copies = Vec::new();
    for (id, file) in &modded {
        if let Some(original) = file.top_level_text(LIKE_KEY) {
            copies.push((id.clone(), original.to_owned()));
        }
    }
    modded.retain_mut(|(id, file)| inherit_from_original(id, file, &built_in));

    // Saved worlds know an item by its GUID, so a replacement keeps the original's.
    let mut kept_guids = BTreeMap::new();
    for (id, file) in &built_in {
        let is_replaced = modded.iter().any(|(modded_id, _)| modded_id == id);
        if is_replaced && let Ok(original) = file.parse::<ItemDef>() {
            kept_guids.insert(id.clone(), original.guid);
        }
    }

    let files = apply_overrides(built_in.into_iter().chain(modded).collect());
    let items = build_each(&files, |id, file| {
        let item: ItemDef = file.parse()?;
        let guid = kept_guids.get(id).copied().unwrap_or(item.guid);
        Ok(ItemDef { id: id.to_owned(), guid, ..item })
    });
    let mut items: Vec<_> = items.into_values().collect();
    // Built-in items go in first, so that a clash of GUIDs is blamed on the mod.
    items.sort_by_key(|item| files[&item.id].is_from_mod());
    for mut item in items {
        item.guid = unique_guid(content, &files, &item);
        content.items.insert(item.guid, item);
    }
    content.guids = content.items.keys().copied().collect();

    add_piece_miniatures(content);
    for item in content.items() {
        check_item(content, &files[&item.id], item);
    }
    fit_attachments(content, &copies);
    resolve_rounds(content);
    content.manifest.add("item", &files);
}

/// Applies the `like` key, if there is one, and returns whether `file` can be used. An item
/// inherits `guid` and `legacy_id` only if it replaces its own original.
fn inherit_from_original(
    id: &str,
    file: &mut SpannedTomlFile,
    built_in: &[(String, SpannedTomlFile)],
) -> bool {
    let Some(name) = file.top_level_text(LIKE_KEY).map(String::from) else { return true };
    match built_in.iter().find(|(original_id, _)| *original_id == name) {
        Some((_, original)) => {
            file.inherit(LIKE_KEY, original, if name == id { &[] } else { &["guid", "legacy_id"] });
            true
        }
        None => {
            let known = built_in.iter().map(|(id, _)| id);
            file.report_at(&name, text::unknown("built-in item", &name, known));
            file.mark_failed(id);
            false
        }
    }
}

/// Returns the item's GUID. If that is missing or taken, this reports it with a suggestion, and
/// returns the suggestion so that loading can go on.
fn unique_guid(content: &Content, files: &DataFilesById, item: &ItemDef) -> Guid {
    let file = &files[&item.id];
    let label = |other: &ItemDef| files[&other.id].label();
    if item.legacy_id.is_some()
        && let Some(other) = content.items().find(|other| other.legacy_id == item.legacy_id)
    {
        file.report_at("legacy_id", format!("{} has this id too", label(other)));
    }
    let reason = match content.item(item.guid) {
        Some(other) => format!("{} has this GUID too", label(other)),
        None if item.guid.legacy_id().is_none() => return item.guid,
        None => "it needs a GUID".to_owned(),
    };
    let high = digest(file.digest(), file.label().as_bytes());
    let low = digest(file.digest(), item.name.as_bytes());
    let suggestion = Guid::from_bytes((u128::from(high) << 64 | u128::from(low)).to_le_bytes());
    file.report_at(
        "guid",
        format!("{reason}; give it one of its own, such as guid = \"{suggestion}\""),
    );
    suggestion
}

/// A piece's file names its full-size model. As an item, it is drawn as a miniature of that.
fn add_piece_miniatures(content: &mut Content) {
    for item in content.items.values_mut() {
        let Some(piece) = &mut item.piece else { continue };
        piece.model.clone_from(&item.model);
        if let Some(model) = content.models.get(&item.model) {
            let miniature = model.miniature();
            item.model.push_str("/miniature");
            content.models.insert(item.model.clone(), miniature);
        }
    }
}

/// A sight or an accessory also fits the guns that its `fits` lists, and those that take the item that it is like.
fn fit_attachments(content: &mut Content, copies: &[(String, String)]) {
    let is_attachment = |item: &&ItemDef| item.sight.is_some() || item.accessory.is_some();
    let attachments = content.items().filter(is_attachment);
    let attachments: Vec<(String, bool, Vec<String>)> = attachments
        .map(|item| (item.id.clone(), item.sight.is_some(), item.declared_fits().to_vec()))
        .collect();
    for (id, is_sight, fits) in attachments {
        let original = copies.iter().find(|(copy, _)| *copy == id).map(|(_, original)| original);
        for item in content.items.values_mut() {
            let Some(gun) = &mut item.gun else { continue };
            let list = if is_sight { &mut gun.sights } else { &mut gun.accessories };
            let takes_original = original.is_some_and(|original| list.contains(original));
            if (takes_original || fits.contains(&item.id)) && !list.contains(&id) {
                list.push(id.clone());
            }
        }
    }
}

fn resolve_rounds(content: &mut Content) {
    let rounds: BTreeMap<String, RoundDef> =
        content.items().filter_map(|item| Some((item.id.clone(), item.round?))).collect();
    for gun in content.items.values_mut().filter_map(|item| item.gun.as_mut()) {
        let round = rounds.get(&gun.rounds).copied().unwrap_or_else(|| RoundDef::likely_for(gun));
        gun.round = RoundDef { muzzle_speed: round.muzzle_speed * gun.barrel_factor, ..round };
    }
}
