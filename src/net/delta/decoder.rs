//! The client's half of delta compression. It keeps every version that the server may use as a baseline.

use std::collections::{BTreeMap, VecDeque};

use super::format::{EntityDeltaHeader, MAX_BASELINES, SnapshotAck, SnapshotDelta};
use crate::base::Tick;
use crate::content::Content;
use crate::net::entity::EntityWords;
use crate::net::{DisconnectReason, EntityState, NetId, PlayerState, codec};

/// The last `MAX_BASELINES` versions of one value, oldest first.
#[derive(Default)]
struct BaselineHistory<T>(VecDeque<(Tick, T)>);

impl<T: Clone + Default> BaselineHistory<T> {
    /// Returns the version of `age` ticks before `now`. An age of 0 means the empty baseline.
    fn baseline(&self, now: Tick, age: u32) -> Option<T> {
        if age == 0 {
            return Some(T::default());
        }
        let wanted = Tick(now.0.checked_sub(age)?);
        let (_, version) = self.0.iter().rfind(|(tick, _)| *tick == wanted)?;
        Some(version.clone())
    }

    fn push(&mut self, tick: Tick, version: T) {
        if self.0.len() == MAX_BASELINES {
            self.0.pop_front();
        }
        self.0.push_back((tick, version));
    }
}

pub struct DecodedSnapshot<'a> {
    pub player: PlayerState,
    pub removed: &'a [NetId],
    pub entities: Vec<DecodedEntity>,
}

pub struct DecodedEntity {
    pub net_id: NetId,
    pub state: EntityState,
    /// The entity was unchanged from its last delta until this snapshot.
    pub stood_still: bool,
}

#[derive(Default)]
pub struct SnapshotDecoder {
    player: BaselineHistory<Vec<u8>>,
    entities: BTreeMap<NetId, BaselineHistory<EntityWords>>,
    pub ack: SnapshotAck,
    /// The decoder acknowledges snapshots but reads only their `PlayerState`. Load tests use this.
    pub skips_entities: bool,
}

impl SnapshotDecoder {
    /// Returns `None` for a snapshot that arrives after a newer one. The server counts it as lost.
    pub fn decode<'a>(
        &mut self,
        delta: &'a SnapshotDelta,
        content: &Content,
    ) -> Result<Option<DecodedSnapshot<'a>>, DisconnectReason> {
        if self.ack != SnapshotAck::default() && delta.tick <= self.ack.newest {
            return Ok(None);
        }
        let player = self.read_player(delta)?;
        for net_id in &delta.removed {
            self.entities.remove(net_id);
        }
        let mut entities = Vec::new();
        let mut input = &delta.entity_deltas[..];
        while !input.is_empty() && !self.skips_entities {
            let entity = self.read_entity_delta(delta.tick, &mut input, content);
            entities.push(entity.ok_or(DisconnectReason::Malformed)?);
        }
        self.ack.add(delta.tick);
        Ok(Some(DecodedSnapshot { player, removed: &delta.removed, entities }))
    }

    fn read_player(&mut self, delta: &SnapshotDelta) -> Result<PlayerState, DisconnectReason> {
        let bytes = self
            .player
            .baseline(delta.tick, delta.player_baseline_age)
            .and_then(|baseline| delta.player.apply(&baseline))
            .ok_or(DisconnectReason::Malformed)?;
        let player = codec::decode(&bytes)?;
        self.player.push(delta.tick, bytes);
        Ok(player)
    }

    fn read_entity_delta(
        &mut self,
        tick: Tick,
        input: &mut &[u8],
        content: &Content,
    ) -> Option<DecodedEntity> {
        let header = EntityDeltaHeader::read(input)?;
        let history = self.entities.entry(header.net_id).or_default();
        let mut words = history.baseline(tick, header.baseline_age())?;
        header.apply_differences(input, &mut words)?;
        history.push(tick, words);
        Some(DecodedEntity {
            net_id: header.net_id,
            state: EntityState::unpack(header.net_id, &words, tick, content)?,
            stood_still: header.stood_still(),
        })
    }
}
