use glam::Vec3;

use crate::base::Tick;
use crate::content::Content;
use crate::net::packing::Words;
use crate::net::{MOST_PLAYERS, Sighting, Tag};

/// All that there is to see, packed once for all clients.
#[derive(Default)]
pub struct Census {
    pub(super) tick: Tick,
    is_taken: bool,
    /// By tag.
    pub(super) entries: Vec<Option<Counted>>,
    /// Where the players are, and then the zombies.
    someones: Vec<Vec3>,
    players: usize,
}

#[derive(Clone, Copy)]
pub struct Counted {
    pub position: Vec3,
    /// Something that lies about, and is too small to be seen from far.
    pub is_small: bool,
    /// A player, a zombie, or a vehicle that is awake.
    pub is_someone: bool,
    pub(super) words: Words,
    /// The last two times that its words changed, the newer first.
    pub(super) changed_at: [Tick; 2],
    counted_at: Tick,
}

impl Census {
    pub fn is_of(&self, tick: Tick) -> bool {
        self.is_taken && self.tick == tick
    }

    pub fn positions(&self) -> impl Iterator<Item = (Tag, Vec3)> {
        let tagged = (0..).map(Tag).zip(&self.entries);
        tagged.filter_map(|(tag, entry)| Some((tag, entry.as_ref()?.position)))
    }

    /// The square of the distance within which there are `count` players and zombies, and how many zombies are within `range`.
    pub fn crowd_about(&self, point: Vec3, count: usize, range: f32) -> (f32, usize) {
        let mut gaps: Vec<u32> =
            self.someones.iter().map(|it| it.distance_squared(point).to_bits()).collect();
        let zombies =
            gaps[self.players..].iter().filter(|it| **it < (range * range).to_bits()).count();
        let nearest =
            (count < gaps.len()).then(|| f32::from_bits(*gaps.select_nth_unstable(count - 1).1));
        (nearest.unwrap_or(f32::MAX), zombies)
    }

    pub fn take(
        &mut self,
        tick: Tick,
        all: impl Iterator<Item = (Tag, Sighting)>,
        content: &Content,
    ) {
        self.tick = tick;
        self.is_taken = true;
        for (tag, sighting) in all.filter(|(tag, _)| tag.0 < Tag::LIMIT) {
            self.entries.resize(self.entries.len().max(usize::from(tag.0) + 1), None);
            let entry = &mut self.entries[usize::from(tag.0)];
            let words = sighting.pack(content);
            let changed_at = match entry {
                Some(old) if old.words == words => old.changed_at,
                Some(old) => [tick, old.changed_at[0]],
                None => [tick; 2],
            };
            let is_small = matches!(sighting, Sighting::Loose(..));
            *entry = Some(Counted {
                position: sighting.position(),
                is_small,
                is_someone: tag.is_a_players()
                    || matches!(sighting, Sighting::Actor(_, it) if it.breed().is_some())
                    || matches!(sighting, Sighting::Vehicle(_, it) if !it.is_asleep()),
                words,
                changed_at,
                counted_at: tick,
            });
        }
        for entry in &mut self.entries {
            entry.take_if(|it| it.counted_at != tick);
        }
        self.someones.clear();
        self.someones
            .extend(self.entries.iter().flatten().filter(|it| it.is_someone).map(|it| it.position));
        self.players = self.entries.iter().take(MOST_PLAYERS).flatten().count();
    }
}
