//! The items that a player has put on their number keys.

use serde::{Deserialize, Serialize};

use crate::base::Guid;

pub const HOTBAR_SLOTS: usize = 8;

/// A slot names a kind of item, so it outlasts the stack, and a death.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Hotbar(pub [Option<Guid>; HOTBAR_SLOTS]);

impl Hotbar {
    pub fn slot_of(&self, item: Guid) -> Option<usize> {
        self.0.iter().position(|slot| *slot == Some(item))
    }

    /// The item leaves any other slot. With no slot, it only does that.
    pub fn assign(&mut self, item: Guid, slot: Option<usize>) {
        for (index, held) in self.0.iter_mut().enumerate() {
            held.take_if(|other| *other == item);
            if Some(index) == slot {
                *held = Some(item);
            }
        }
    }
}
