use glam::Vec3;

use crate::base::Tick;
use crate::content::Content;
use crate::net::sighting::Words;
use crate::net::{Sighting, Tag};

/// All that there is to see, packed once for all clients.
#[derive(Default)]
pub struct Census {
    pub(super) tick: Tick,
    is_taken: bool,
    /// By tag.
    pub(super) entries: Vec<Option<Counted>>,
}

#[derive(Clone, Copy)]
pub struct Counted {
    pub position: Vec3,
    /// Something that lies about, and is too small to be seen from far.
    pub is_small: bool,
    pub(super) words: Words,
    /// The last two times that its words changed, the newer first.
    pub(super) changed_at: [Tick; 2],
    counted_at: Tick,
}

impl Census {
    pub fn is_of(&self, tick: Tick) -> bool {
        self.is_taken && self.tick == tick
    }

    pub fn take(
        &mut self,
        tick: Tick,
        all: impl Iterator<Item = (Tag, Sighting)>,
        content: &Content,
    ) {
        (self.tick, self.is_taken) = (tick, true);
        for (Tag(tag), sighting) in all.filter(|(tag, _)| tag.0 < Tag::LIMIT) {
            self.entries.resize(self.entries.len().max(usize::from(tag) + 1), None);
            let (entry, words) = (&mut self.entries[usize::from(tag)], sighting.pack(content));
            let changed_at = match entry {
                Some(old) if old.words == words => old.changed_at,
                Some(old) => [tick, old.changed_at[0]],
                None => [tick; 2],
            };
            let is_small = matches!(sighting, Sighting::Loose(..));
            *entry = Some(Counted {
                position: sighting.position(),
                is_small,
                words,
                changed_at,
                counted_at: tick,
            });
        }
        for entry in &mut self.entries {
            entry.take_if(|it| it.counted_at != tick);
        }
    }
}
