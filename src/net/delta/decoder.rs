//! The client's half: the versions that the server may build on.

use std::collections::{BTreeMap, VecDeque};

use super::{EntityDeltaHeader, MAX_BASELINES, SnapshotAck, SnapshotDelta};
use crate::base::Tick;
use crate::content::Content;
use crate::net::entity::packing::{EntityWords, WORDS_PER_ENTITY};
use crate::net::{DisconnectReason, EntityState, NetId, PlayerState, codec};

/// Oldest first.
struct BaselineHistory<T>(VecDeque<(Tick, T)>);

impl<T> Default for BaselineHistory<T> {
    fn default() -> Self {
        Self(VecDeque::new())
    }
}

impl<T: Clone + Default> BaselineHistory<T> {
    fn baseline(&self, now: Tick, age: u32) -> Option<T> {
        let tick = Tick(now.0.checked_sub(age)?);
        let kept = || self.0.iter().rfind(|(at, _)| *at == tick).map(|(_, it)| it.clone());
        if age == 0 { Some(T::default()) } else { kept() }
    }

    fn push(&mut self, tick: Tick, version: T) {
        self.0.drain(..(self.0.len() + 1).saturating_sub(MAX_BASELINES));
        self.0.push_back((tick, version));
    }
}

pub struct DecodedSnapshot<'a> {
    pub player: PlayerState,
    pub removed: &'a [NetId],
    /// Each with whether it had stood still until now.
    pub entities: Vec<(NetId, EntityState, bool)>,
}

#[derive(Default)]
pub struct SnapshotDecoder {
    player: BaselineHistory<Vec<u8>>,
    entities: BTreeMap<NetId, BaselineHistory<EntityWords>>,
    pub ack: SnapshotAck,
    /// It confirms what it is sent, and reads only its own player's part.
    pub skips_entities: bool,
}

impl SnapshotDecoder {
    /// `None` for one that was overtaken. The server takes that for lost.
    pub fn decode<'a>(
        &mut self,
        changes: &'a SnapshotDelta,
        content: &Content,
    ) -> Result<Option<DecodedSnapshot<'a>>, DisconnectReason> {
        let SnapshotDelta {
            tick,
            player_baseline_age: own_age,
            player: ref own,
            removed: ref gone,
            ref records,
            ..
        } = *changes;
        if self.ack != SnapshotAck::default() && tick <= self.ack.newest {
            return Ok(None);
        }
        let bytes = self.player.baseline(tick, own_age).and_then(|old| own.apply(&old));
        let bytes = bytes.ok_or(DisconnectReason::Malformed)?;
        let mut decoded =
            DecodedSnapshot { player: codec::decode(&bytes)?, removed: gone, entities: Vec::new() };
        self.player.push(tick, bytes);
        for tag in gone.iter() {
            drop(self.entities.remove(tag));
        }
        let mut rest = &records[..];
        while !rest.is_empty() && !self.skips_entities {
            decoded.entities.push(
                self.read_record(tick, &mut rest, content).ok_or(DisconnectReason::Malformed)?,
            );
        }
        self.ack.add(tick);
        Ok(Some(decoded))
    }

    fn read_record(
        &mut self,
        tick: Tick,
        rest: &mut &[u8],
        content: &Content,
    ) -> Option<(NetId, EntityState, bool)> {
        let EntityDeltaHeader { net_id: tag, age, mask } =
            take(rest).filter(|it: &EntityDeltaHeader| it.net_id.0 < NetId::LIMIT)?;
        let versions = self.entities.entry(tag).or_default();
        let mut words = versions.baseline(tick, age / 2)?;
        for word in (0..WORDS_PER_ENTITY).filter(|word| mask >> word & 1 == 1) {
            words[word] = words[word].wrapping_add(take(rest)?);
        }
        versions.push(tick, words);
        Some((tag, EntityState::unpack(tag, &words, content)?, age % 2 == 1))
    }
}

fn take<T: serde::de::DeserializeOwned>(bytes: &mut &[u8]) -> Option<T> {
    let (value, rest) = postcard::take_from_bytes(bytes).ok()?;
    *bytes = rest;
    Some(value)
}
