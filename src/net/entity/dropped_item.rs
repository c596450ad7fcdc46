//! A dropped item or a live grenade on the wire.

use glam::{Quat, Vec4};

use super::words::{EntityWords, FINE, OBJECT_METRES, flag, pack_held, unpack_held};
use crate::content::Content;
use crate::sim::DroppedItemState;

// These are the bits of the flags word.
const LIVE: i32 = 1;
const DEATH_DROP: i32 = 1 << 1;
const LOOT: i32 = 1 << 2;

pub fn pack(item: &DroppedItemState, content: &Content) -> [i32; 13] {
    let [x, y, z] = OBJECT_METRES.pack_vec3(item.position);
    let [i, j, k, w] = item.rotation.to_array().map(|component| FINE.pack(component));
    let [first, second, third] = pack_held(Some(item.guid), item.attachments, content);
    let flags =
        flag(item.is_live, LIVE) | flag(item.is_death_drop, DEATH_DROP) | flag(item.is_loot, LOOT);
    [x, y, z, i, j, k, w, first, second, third, item.count.into(), flags, item.quality.into()]
}

pub fn unpack(words: &EntityWords, content: &Content) -> Option<DroppedItemState> {
    let [x, y, z, i, j, k, w, first, second, third, count, flags, quality, ..] = *words;
    let rotation = Vec4::from([i, j, k, w].map(|word| FINE.unpack(word))).try_normalize()?;
    let (guid, attachments) = unpack_held([first, second, third], content);
    Some(DroppedItemState {
        guid: guid?,
        count: count as u16,
        quality: quality as u8,
        attachments,
        position: OBJECT_METRES.unpack_vec3([x, y, z]),
        rotation: Quat::from_vec4(rotation),
        is_live: flags & LIVE != 0,
        is_death_drop: flags & DEATH_DROP != 0,
        is_loot: flags & LOOT != 0,
    })
}
