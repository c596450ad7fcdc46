use glam::Vec3;

use crate::base::Tick;
use crate::content::Content;
use crate::net::entity::packing::EntityWords;
use crate::net::{EntityState, MAX_PLAYERS, NetId};

/// All that there is to see, packed once for all clients.
#[derive(Default)]
pub struct PackedEntities {
    pub(super) tick: Tick,
    is_packed: bool,
    /// By tag.
    pub(super) entries: Vec<Option<PackedEntity>>,
    /// Where the players are, and then the zombies.
    active_positions: Vec<Vec3>,
    player_count: usize,
}

#[derive(Clone, Copy)]
pub struct PackedEntity {
    pub position: Vec3,
    /// Something that lies about, and is too small to be seen from far.
    pub is_small: bool,
    /// A player, a zombie, or a vehicle that is awake.
    pub is_active: bool,
    pub(super) words: EntityWords,
    /// The last two times that its words changed, the newer first.
    pub(super) changed_at: [Tick; 2],
    packed_at: Tick,
}

impl PackedEntities {
    pub fn is_current(&self, tick: Tick) -> bool {
        self.is_packed && self.tick == tick
    }

    pub fn positions(&self) -> impl Iterator<Item = (NetId, Vec3)> {
        let tagged = (0..).map(NetId).zip(&self.entries);
        tagged.filter_map(|(tag, entry)| Some((tag, entry.as_ref()?.position)))
    }

    /// The square of the distance within which there are `count` players and zombies, and how many zombies are within `range`.
    pub fn crowd_around(&self, point: Vec3, count: usize, range: f32) -> (f32, usize) {
        let mut gaps: Vec<u32> =
            self.active_positions.iter().map(|it| it.distance_squared(point).to_bits()).collect();
        let zombies =
            gaps[self.player_count..].iter().filter(|it| **it < (range * range).to_bits()).count();
        let nearest =
            (count < gaps.len()).then(|| f32::from_bits(*gaps.select_nth_unstable(count - 1).1));
        (nearest.unwrap_or(f32::MAX), zombies)
    }

    pub fn update(
        &mut self,
        tick: Tick,
        all: impl Iterator<Item = (NetId, EntityState)>,
        content: &Content,
    ) {
        self.tick = tick;
        self.is_packed = true;
        for (tag, sighting) in all.filter(|(tag, _)| tag.0 < NetId::LIMIT) {
            self.entries.resize(self.entries.len().max(usize::from(tag.0) + 1), None);
            let entry = &mut self.entries[usize::from(tag.0)];
            let words = sighting.pack(content);
            let changed_at = match entry {
                Some(old) if old.words == words => old.changed_at,
                Some(old) => [tick, old.changed_at[0]],
                None => [tick; 2],
            };
            let is_small = matches!(sighting, EntityState::DroppedItem(..));
            *entry = Some(PackedEntity {
                position: sighting.position(),
                is_small,
                is_active: tag.is_player()
                    || matches!(sighting, EntityState::Actor(_, it) if it.breed().is_some())
                    || matches!(sighting, EntityState::Vehicle(_, it) if !it.is_asleep()),
                words,
                changed_at,
                packed_at: tick,
            });
        }
        for entry in &mut self.entries {
            entry.take_if(|it| it.packed_at != tick);
        }
        self.active_positions.clear();
        self.active_positions
            .extend(self.entries.iter().flatten().filter(|it| it.is_active).map(|it| it.position));
        self.player_count = self.entries.iter().take(MAX_PLAYERS).flatten().count();
    }
}
