//! The server quantises every entity once a snapshot, and all clients' encoders share the result.

use glam::Vec3;

use crate::base::Tick;
use crate::content::Content;
use crate::net::entity::EntityWords;
use crate::net::{EntityState, NetId, PLAYER_SLOTS};

/// Every replicated entity at one tick.
#[derive(Default)]
pub struct PackedEntities {
    pub(super) tick: Tick,
    is_packed: bool,
    /// The entities, indexed by `NetId`.
    pub(super) entries: Vec<Option<PackedEntity>>,
    /// The positions of the active entities. The first `player_count` are the players'.
    active_positions: Vec<Vec3>,
    player_count: usize,
}

#[derive(Clone, Copy)]
pub struct PackedEntity {
    pub position: Vec3,
    /// The entity is a dropped item, which is too small to be seen from far away.
    pub is_small: bool,
    /// The entity is a player, a zombie, or a vehicle that is awake.
    pub is_active: bool,
    pub(super) words: EntityWords,
    /// The last tick at which `words` changed.
    pub(super) changed_at: Tick,
    /// The tick of the change before that.
    pub(super) previously_changed_at: Tick,
    packed_at: Tick,
}

impl PackedEntities {
    pub fn is_current(&self, tick: Tick) -> bool {
        self.is_packed && self.tick == tick
    }

    pub fn positions(&self) -> impl Iterator<Item = (NetId, Vec3)> {
        let entries = (0..).map(NetId).zip(&self.entries);
        entries.filter_map(|(net_id, entry)| Some((net_id, entry.as_ref()?.position)))
    }

    /// Returns the squared distance from `point` that takes in the `count` nearest active entities,
    /// and how many active entities other than players are within `range`.
    pub fn crowd_around(&self, point: Vec3, count: usize, range: f32) -> (f32, usize) {
        // The bits of a non-negative float sort as the float does.
        let mut squared_distances: Vec<u32> = self
            .active_positions
            .iter()
            .map(|position| position.distance_squared(point).to_bits())
            .collect();
        let squared_range = (range * range).to_bits();
        let non_players = &squared_distances[self.player_count..];
        let in_range = non_players.iter().filter(|distance| **distance < squared_range).count();
        if count >= squared_distances.len() {
            return (f32::MAX, in_range);
        }
        let (_, furthest, _) = squared_distances.select_nth_unstable(count - 1);
        (f32::from_bits(*furthest), in_range)
    }

    /// Packs `entities`, and forgets any entity that is not among them.
    pub fn update(
        &mut self,
        tick: Tick,
        entities: impl Iterator<Item = (NetId, EntityState)>,
        content: &Content,
    ) {
        self.tick = tick;
        self.is_packed = true;
        for (net_id, state) in entities {
            if net_id.0 < NetId::LIMIT {
                self.pack(net_id, &state, content);
            }
        }
        self.active_positions.clear();
        for entry in &mut self.entries {
            match entry {
                Some(entity) if entity.packed_at != tick => *entry = None,
                Some(entity) if entity.is_active => self.active_positions.push(entity.position),
                _ => {}
            }
        }
        self.player_count = self.entries.iter().take(PLAYER_SLOTS).flatten().count();
    }

    fn pack(&mut self, net_id: NetId, state: &EntityState, content: &Content) {
        if net_id.index() >= self.entries.len() {
            self.entries.resize(net_id.index() + 1, None);
        }
        let entry = &mut self.entries[net_id.index()];
        let words = state.pack(self.tick, content);
        let (changed_at, previously_changed_at) = match entry {
            Some(old) if old.words == words => (old.changed_at, old.previously_changed_at),
            Some(old) => (self.tick, old.changed_at),
            None => (self.tick, self.tick),
        };
        let is_active = match state {
            EntityState::Player(..) => true,
            EntityState::Actor(_, actor) => actor.roams(),
            EntityState::Vehicle(_, vehicle) => !vehicle.is_asleep(),
            EntityState::DroppedItem(..) => false,
        };
        *entry = Some(PackedEntity {
            position: state.position(),
            is_small: matches!(state, EntityState::DroppedItem(..)),
            is_active,
            words,
            changed_at,
            previously_changed_at,
            packed_at: self.tick,
        });
    }
}
