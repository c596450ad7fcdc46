//! The names that players go by on this server. No two can be mistaken for each other.

use super::PlayerTable;
use crate::base::names::{self, DEFAULT_NAME, MAX_NAME_CHARS, NameSkeleton};
use crate::base::{PlayerId, text};
use crate::server::AccessControl;

/// This leaves room in a name for a space and three digits.
const MAX_NUMBERED_STEM_CHARS: usize = MAX_NAME_CHARS - 4;

/// Returns `wanted` if it is available, or else that name with a number after it.
pub fn unique_name(
    id: PlayerId,
    wanted: &str,
    players: &PlayerTable,
    access: &AccessControl,
) -> String {
    let mut name = names::sanitize(wanted);
    if name.is_empty() {
        name = DEFAULT_NAME.to_owned();
    }
    let stem = text::sanitize_line(&name, MAX_NUMBERED_STEM_CHARS);
    let reserved = reserved_names(id, players, access);
    let mut number = 1;
    while is_among(&name, &reserved) {
        number += 1;
        name = format!("{stem} {number}");
    }
    name
}

pub fn is_available(
    id: PlayerId,
    name: &str,
    players: &PlayerTable,
    access: &AccessControl,
) -> bool {
    !is_among(name, &reserved_names(id, players, access))
}

/// The names that `id` may not use: both names of every other player, and those of admins even
/// while they are away.
fn reserved_names(
    id: PlayerId,
    players: &PlayerTable,
    access: &AccessControl,
) -> Vec<NameSkeleton> {
    let mut names = Vec::new();
    for other in players.iter().filter(|player| player.id != id) {
        names.push(&other.name);
        names.push(&other.character.name);
    }
    if !players.is_admin(id, access) {
        let admins = access.entries().filter(|(_, entry)| entry.admin);
        names.extend(admins.map(|(_, entry)| &entry.name));
    }
    names.into_iter().filter(|name| !name.is_empty()).map(|name| NameSkeleton::new(name)).collect()
}

fn is_among(name: &str, reserved: &[NameSkeleton]) -> bool {
    let skeleton = NameSkeleton::new(name);
    reserved.iter().any(|other| other.is_confusable_with(&skeleton))
}
