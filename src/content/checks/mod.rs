//! What a file's types cannot say: that its names exist and its numbers are usable.

mod items;
mod maps;

pub(super) use items::{attire, free_guid, item};
pub(super) use maps::{map, pickups};
