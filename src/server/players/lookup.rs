//! Finding players from what somebody has typed. One who is still in the join queue is never found.

use std::collections::BTreeSet;

use anyhow::{Context, Result, anyhow, bail, ensure};
use glam::Vec3;

use super::{PlayerTable, ServerPlayer};
use crate::base::{PlayerId, text};
use crate::server::AccessControl;
use crate::server::access::AccessEntry;
use crate::server::saving::WorldSaver;
use crate::sim::{RequestRefusal, World};

/// The largest radius that a selector takes, in metres.
const MAX_SELECTOR_RADIUS: f32 = 100_000.0;
const SELECTORS: [&str; 4] = ["@all", "@within:METRES", "@nearest:METRES", "@connection:N"];

/// The ways in which typed text can match a player.
#[derive(Clone, Copy)]
enum NameMatch {
    OwnName,
    CharacterName,
    PartOfEither,
}

impl NameMatch {
    /// `wanted` is in lower case. An empty name matches nobody.
    fn holds(self, player: &ServerPlayer, wanted: &str) -> bool {
        let own = player.name.to_lowercase();
        let character = player.character.name.to_lowercase();
        !wanted.is_empty()
            && match self {
                Self::OwnName => own == wanted,
                Self::CharacterName => character == wanted,
                Self::PartOfEither => own.contains(wanted) || character.contains(wanted),
            }
    }
}

/// Finds a player by id, or else by all or part of their own name or their character's.
pub fn find_player(players: &PlayerTable, query: &str) -> Result<PlayerId> {
    if let Ok(id) = query.parse().map(PlayerId)
        && players.get(id).is_some_and(|player| !player.is_raider())
    {
        return Ok(id);
    }
    let wanted = query.to_lowercase();
    for kind in [NameMatch::OwnName, NameMatch::CharacterName, NameMatch::PartOfEither] {
        let found: Vec<_> = players.iter().filter(|player| kind.holds(player, &wanted)).collect();
        match found[..] {
            [] => {}
            [player] => return Ok(player.id),
            _ => {
                let names: Vec<&str> = found.iter().map(|player| player.name.as_str()).collect();
                bail!("`{query}` fits several players: {}", names.join(", "))
            }
        }
    }
    Err(RequestRefusal::UnknownPlayer(query.to_owned()).into())
}

/// A player's connection number is their `NetId`.
pub fn find_by_connection(players: &PlayerTable, number: u16) -> Option<PlayerId> {
    players.iter().find(|player| player.net_id.0 == number).map(|player| player.id)
}

/// The players within `radius` metres of `point`, nearest first.
pub fn players_within(world: &World, point: Vec3, radius: f32) -> Vec<PlayerId> {
    let mut near = Vec::new();
    for body in world.players.people() {
        let distance = body.pawn.motion.position.distance(point);
        if distance <= radius {
            near.push((distance, body.pawn.id));
        }
    }
    near.sort_by(|a, b| a.0.total_cmp(&b.0));
    near.into_iter().map(|(_, id)| id).collect()
}

/// Resolves the PLAYER argument of a console command. No method returns an empty list.
pub struct PlayerSelector<'a> {
    pub players: &'a PlayerTable,
    pub world: &'a World,
    pub access: &'a AccessControl,
    pub saver: &'a WorldSaver,
    pub caller: Option<PlayerId>,
}

impl PlayerSelector<'_> {
    /// Selects among those who are playing, by a selector, an id or part of a name. With no query
    /// it selects the caller.
    pub fn select(&self, query: Option<&str>) -> Result<Vec<PlayerId>> {
        let Some(query) = query else { return Ok(vec![self.caller()?]) };
        let found = match query.split_once(':').unwrap_or((query, "")) {
            ("@all", "") => self.players.ids().collect(),
            ("@within", metres) => self.near_caller(metres)?,
            ("@nearest", metres) => {
                let near = self.near_caller(metres)?.into_iter();
                near.filter(|id| Some(*id) != self.caller).take(1).collect()
            }
            ("@connection", number) => {
                let number = text::parse_number("N", number, 0..=u16::MAX)?;
                Vec::from_iter(find_by_connection(self.players, number))
            }
            _ if is_selector(query) => return Err(text::unknown("selector", query, SELECTORS)),
            _ => vec![find_player(self.players, query)?],
        };
        ensure!(!found.is_empty(), "`{query}` fits nobody");
        Ok(found)
    }

    /// Selects for a kick, which must not guess: by a selector, an id or a whole name.
    pub fn select_exactly(&self, query: &str) -> Result<Vec<PlayerId>> {
        if is_selector(query) {
            return self.select(Some(query));
        }
        let found = match query.parse().map(PlayerId) {
            Ok(id) => self.players.get(id).map(|player| player.id),
            Err(_) => self.present_named(&query.to_lowercase()).next(),
        };
        Ok(vec![found.ok_or_else(|| self.no_whole_name_error(query))?])
    }

    /// Selects for a grant: as `select` does, but a name or an id goes to `find_anybody`.
    pub fn select_anybody(&self, query: Option<&str>) -> Result<Vec<PlayerId>> {
        match query {
            Some(query) if !is_selector(query) => Ok(vec![self.find_anybody(query, |_| false)?]),
            _ => self.select(query),
        }
    }

    /// Finds anybody who has ever joined, by their id or by a whole name that only they have had.
    /// If several have had it, those whose access entry `is_preferred` are considered first.
    pub fn find_anybody(
        &self,
        query: &str,
        is_preferred: impl Fn(&AccessEntry) -> bool,
    ) -> Result<PlayerId> {
        if let Ok(id) = query.parse() {
            return Ok(PlayerId(id));
        }
        let mut ids = if is_selector(query) {
            self.select(Some(query))?
        } else {
            self.ever_named(query.to_lowercase())?
        };
        let is_preferred = |id: &PlayerId| self.access.entry(*id).is_some_and(&is_preferred);
        if ids.iter().any(is_preferred) {
            ids.retain(is_preferred);
        }
        match ids[..] {
            [] => Err(self.no_whole_name_error(query)),
            [id] => Ok(id),
            _ => {
                let describe = |id: &PlayerId| {
                    let mark = if self.players.contains(*id) { " (playing)" } else { "" };
                    format!("{id}{mark}")
                };
                let ids = ids.iter().map(describe).collect::<Vec<_>>().join(", ");
                bail!("several players have been called `{query}`; give one of their ids: {ids}")
            }
        }
    }

    fn caller(&self) -> Result<PlayerId> {
        self.caller.context("that acts on whoever gives it, and the server has no body")
    }

    fn near_caller(&self, metres: &str) -> Result<Vec<PlayerId>> {
        let body = self.world.players.get(&self.caller()?).context("you are not in the world")?;
        let radius = text::parse_number("METRES", metres, 0.0..=MAX_SELECTOR_RADIUS)?;
        Ok(players_within(self.world, body.pawn.motion.position, radius))
    }

    /// The present players whose own name or character's name, in lower case, is `name`.
    fn present_named(&self, name: &str) -> impl Iterator<Item = PlayerId> {
        let has_name = move |player: &&ServerPlayer| {
            NameMatch::OwnName.holds(player, name) || NameMatch::CharacterName.holds(player, name)
        };
        self.players.iter().filter(has_name).map(|player| player.id)
    }

    /// Everyone who is known by this lower-case name: to the access lists, in the game, to the
    /// visitor log or to the world file.
    fn ever_named(&self, name: String) -> Result<Vec<PlayerId>> {
        if name.is_empty() {
            return Ok(Vec::new());
        }
        let listed = self.access.entries().filter(|(_, entry)| entry.name.to_lowercase() == name);
        let mut ids: BTreeSet<PlayerId> = listed.map(|(id, _)| id).collect();
        ids.extend(self.present_named(&name));
        ids.extend(self.access.visitors.named(&name));
        ids.extend(self.saver.query(move |file| file.players_named(&name))?.unwrap_or_default());
        Ok(ids.into_iter().collect())
    }

    fn no_whole_name_error(&self, query: &str) -> anyhow::Error {
        match find_player(self.players, query) {
            Ok(id) => {
                let guess = self.players.describe(id, self.access);
                anyhow!("`{query}` is nobody's whole name or id; did you mean {guess}?")
            }
            Err(error) => error,
        }
    }
}

fn is_selector(query: &str) -> bool {
    query.starts_with('@')
}
