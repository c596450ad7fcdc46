//! What a file's types cannot say: that its names exist and its numbers are usable.

mod items;
mod maps;

pub(super) use items::{check_attire, check_item, unique_guid};
pub(super) use maps::{check_map, check_pickups};
