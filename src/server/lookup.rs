//! Finding players. Somebody who is still joining is no member yet, and so is never found.

use std::collections::BTreeSet;

use anyhow::{Context, Result, anyhow, bail};
use glam::Vec3;

use super::access::AccessEntry;
use super::{Server, ServerPlayer};
use crate::base::{PlayerId, text};
use crate::sim::RequestRefusal;

const MAX_SELECTOR_RADIUS: f32 = 100_000.0;
const SELECTORS: [&str; 4] = ["@all", "@within:METRES", "@nearest:METRES", "@connection:N"];

impl Server {
    /// By id, or else by the whole or a part of their own name or their character's.
    pub(super) fn find_player(&self, words: &str) -> Result<PlayerId> {
        if let Some(id) =
            words.parse().ok().map(PlayerId).filter(|id| self.members.contains_key(id))
        {
            return Ok(id);
        }
        let wanted = words.to_lowercase();
        let names =
            |it: &ServerPlayer| [&it.name, &it.character.name].map(|name| name.to_lowercase());
        let tests: [&dyn Fn([String; 2]) -> bool; 3] =
            [&|[own, _]| own == wanted, &|[_, character]| character == wanted, &|both| {
                both.iter().any(|name| name.contains(&wanted))
            }];
        for fits in tests.into_iter().filter(|_| !wanted.is_empty()) {
            match self.members.iter().filter(|(_, it)| fits(names(it))).collect::<Vec<_>>()[..] {
                [] => {}
                [(id, _)] => return Ok(*id),
                ref several => {
                    let names: Vec<&str> = several.iter().map(|(_, it)| it.name.as_str()).collect();
                    bail!("`{words}` fits several players: {}", names.join(", "))
                }
            }
        }
        Err(RequestRefusal::UnknownPlayer(words.to_owned()).into())
    }

    /// For a kick: those who are playing, by a selector, an id or a whole name, and never by a guess.
    pub(super) fn select_exactly(
        &self,
        words: &str,
        caller: Option<PlayerId>,
    ) -> Result<Vec<PlayerId>> {
        if words.starts_with('@') {
            return self.select(Some(words), caller);
        }
        let found = match words.parse() {
            Ok(id) => self.members.get_key_value(&PlayerId(id)).map(|(id, _)| *id),
            Err(_) => self.members_named(&words.to_lowercase()).next(),
        };
        Ok(vec![found.ok_or_else(|| self.no_whole_name(words))?])
    }

    /// For a ban or a grant: anybody who has ever come, by their id or a whole name that only they
    /// have had. If several have had it, and `is_meant` picks out one of them, it is that one.
    pub(super) fn find_anybody(
        &self,
        words: &str,
        caller: Option<PlayerId>,
        is_meant: fn(&AccessEntry) -> bool,
    ) -> Result<PlayerId> {
        if let Ok(id) = words.parse() {
            return Ok(PlayerId(id));
        }
        let mut ids: Vec<PlayerId> = match words.starts_with('@') {
            true => self.select(Some(words), caller)?,
            false => self.all_named(words.to_lowercase())?.into_iter().collect(),
        };
        let is_meant = |id: &PlayerId| self.access.entry(*id).is_some_and(is_meant);
        if ids.iter().any(is_meant) {
            ids.retain(is_meant);
        }
        match ids[..] {
            [] => Err(self.no_whole_name(words)),
            [id] => Ok(id),
            _ => {
                let describe = |id: &PlayerId| match self.members.contains_key(id) {
                    true => format!("{id} (playing)"),
                    false => id.to_string(),
                };
                let ids: Vec<String> = ids.iter().map(describe).collect();
                bail!(
                    "several players have been called `{words}`; give one of their ids: {}",
                    ids.join(", ")
                )
            }
        }
    }

    /// By the whole of their own name or their character's, in lower case.
    fn members_named(&self, name: &str) -> impl Iterator<Item = PlayerId> {
        let fits = move |it: &ServerPlayer| {
            !name.is_empty()
                && [&it.name, &it.character.name].iter().any(|it| it.to_lowercase() == name)
        };
        self.members.iter().filter(move |(_, it)| fits(it)).map(|(id, _)| *id)
    }

    fn all_named(&self, name: String) -> Result<BTreeSet<PlayerId>> {
        let mut ids = BTreeSet::new();
        if !name.is_empty() {
            let listed = self.access.entries().filter(|(_, it)| it.name.to_lowercase() == name);
            ids.extend(listed.map(|(id, _)| id));
            ids.extend(self.members_named(&name));
            ids.extend(self.access.visitors.named(&name));
            ids.extend(self.ask_file(move |file| file.players_named(&name))?.unwrap_or_default());
        }
        Ok(ids)
    }

    fn no_whole_name(&self, words: &str) -> anyhow::Error {
        match self.find_player(words) {
            Ok(id) => anyhow!(
                "`{words}` is nobody's whole name or id; did you mean {}?",
                self.describe(id)
            ),
            Err(error) => error,
        }
    }

    pub(super) fn player_at_connection(&self, number: u16) -> Option<PlayerId> {
        self.members.iter().find(|(_, it)| it.net_id.0 == number).map(|(id, _)| *id)
    }

    /// The nearest first.
    pub(super) fn players_within(&self, point: Vec3, radius: f32) -> Vec<PlayerId> {
        let gaps = self
            .world
            .players
            .iter()
            .map(|(id, it)| (it.pawn.motion.position.distance(point), *id));
        let mut near: Vec<_> = gaps.filter(|(gap, _)| *gap <= radius).collect();
        near.sort_by(|a, b| a.0.total_cmp(&b.0));
        near.into_iter().map(|(_, id)| id).collect()
    }

    /// Those whom a command's PLAYER stands for, which is never nobody. With none it is the caller.
    pub(super) fn select(
        &self,
        words: Option<&str>,
        caller: Option<PlayerId>,
    ) -> Result<Vec<PlayerId>> {
        let caller = || caller.context("that acts on whoever gives it, and the server has no body");
        let Some(words) = words else { return Ok(vec![caller()?]) };
        let around = |metres: &str| -> Result<Vec<PlayerId>> {
            let feet = self
                .world
                .players
                .get(&caller()?)
                .context("you are not in the world")?
                .pawn
                .motion
                .position;
            Ok(self.players_within(
                feet,
                text::parse_number("METRES", metres, 0.0..=MAX_SELECTOR_RADIUS)?,
            ))
        };
        let found = match words.split_once(':').unwrap_or((words, "")) {
            ("@all", "") => self.members.keys().copied().collect(),
            ("@within", metres) => around(metres)?,
            ("@nearest", metres) => around(metres)?
                .into_iter()
                .filter(|id| caller().is_ok_and(|it| it != *id))
                .take(1)
                .collect(),
            ("@connection", number) => self
                .player_at_connection(text::parse_number("N", number, 0..=u16::MAX)?)
                .into_iter()
                .collect(),
            (other, _) if other.starts_with('@') => {
                return Err(text::unknown("selector", words, SELECTORS));
            }
            _ => vec![self.find_player(words)?],
        };
        Some(found).filter(|it| !it.is_empty()).with_context(|| format!("`{words}` fits nobody"))
    }
}
