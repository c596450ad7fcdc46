//! The client's half: the versions that the server may build on.

use std::collections::{BTreeMap, VecDeque};

use super::{Changes, Heading, KEPT_VERSIONS, Receipt};
use crate::base::Tick;
use crate::content::Content;
use crate::net::packing::{WORDS, Words};
use crate::net::{Own, Parting, Sighting, Tag, bounds};

/// Oldest first.
struct Versions<T>(VecDeque<(Tick, T)>);

impl<T> Default for Versions<T> {
    fn default() -> Self {
        Self(VecDeque::new())
    }
}

impl<T: Clone + Default> Versions<T> {
    fn baseline(&self, now: Tick, age: u32) -> Option<T> {
        let tick = Tick(now.0.checked_sub(age)?);
        let kept = || self.0.iter().rfind(|(at, _)| *at == tick).map(|(_, it)| it.clone());
        if age == 0 { Some(T::default()) } else { kept() }
    }

    fn keep(&mut self, tick: Tick, version: T) {
        self.0.drain(..(self.0.len() + 1).saturating_sub(KEPT_VERSIONS));
        self.0.push_back((tick, version));
    }
}

pub struct Decoded<'a> {
    pub own: Own,
    pub gone: &'a [Tag],
    /// Each with whether it had stood still until now.
    pub sightings: Vec<(Tag, Sighting, bool)>,
}

#[derive(Default)]
pub struct Decoder {
    own: Versions<Vec<u8>>,
    things: BTreeMap<Tag, Versions<Words>>,
    pub receipt: Receipt,
    /// It confirms what it is sent, and reads only its own player's part.
    pub is_blind: bool,
}

impl Decoder {
    /// `None` for one that was overtaken. The server takes that for lost.
    pub fn decode<'a>(
        &mut self,
        changes: &'a Changes,
        content: &Content,
    ) -> Result<Option<Decoded<'a>>, Parting> {
        let Changes { tick, own_age, ref own, ref gone, ref records, .. } = *changes;
        if self.receipt != Receipt::default() && tick <= self.receipt.newest {
            return Ok(None);
        }
        let bytes = self.own.baseline(tick, own_age).and_then(|old| own.apply(&old));
        let bytes = bytes.ok_or(Parting::Malformed)?;
        let mut decoded = Decoded { own: bounds::decode(&bytes)?, gone, sightings: Vec::new() };
        self.own.keep(tick, bytes);
        for tag in gone.iter() {
            drop(self.things.remove(tag));
        }
        let mut rest = &records[..];
        while !rest.is_empty() && !self.is_blind {
            decoded.sightings.push(self.read(tick, &mut rest, content).ok_or(Parting::Malformed)?);
        }
        self.receipt.add(tick);
        Ok(Some(decoded))
    }

    fn read(
        &mut self,
        tick: Tick,
        rest: &mut &[u8],
        content: &Content,
    ) -> Option<(Tag, Sighting, bool)> {
        let Heading { tag, age, mask } = take(rest).filter(|it: &Heading| it.tag.0 < Tag::LIMIT)?;
        let versions = self.things.entry(tag).or_default();
        let mut words = versions.baseline(tick, age / 2)?;
        for word in (0..WORDS).filter(|word| mask >> word & 1 == 1) {
            words[word] = words[word].wrapping_add(take(rest)?);
        }
        versions.keep(tick, words);
        Some((tag, Sighting::unpack(tag, &words, content)?, age % 2 == 1))
    }
}

fn take<T: serde::de::DeserializeOwned>(bytes: &mut &[u8]) -> Option<T> {
    let (value, rest) = postcard::take_from_bytes(bytes).ok()?;
    *bytes = rest;
    Some(value)
}
