//! Finding players. Somebody who is still joining is no member yet, and so is never found.

use anyhow::{Context, Result, bail};
use glam::Vec3;

use super::{Enrolment, Server};
use crate::base::{PlayerId, text};
use crate::sim::Refusal;

const FURTHEST: f32 = 100_000.0;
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
        let names = |it: &Enrolment| [&it.name, &it.character.name].map(|name| name.to_lowercase());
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
        Err(Refusal::UnknownPlayer(words.to_owned()).into())
    }

    pub(super) fn player_at_connection(&self, number: u16) -> Option<PlayerId> {
        self.members.iter().find(|(_, it)| it.tag.0 == number).map(|(id, _)| *id)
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
            Ok(self.players_within(feet, text::number("METRES", metres, 0.0..=FURTHEST)?))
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
                .player_at_connection(text::number("N", number, 0..=u16::MAX)?)
                .into_iter()
                .collect(),
            (other, _) if other.starts_with('@') && self.find_player(words).is_err() => {
                return Err(text::unknown("selector", words, SELECTORS));
            }
            _ => vec![self.find_player(words)?],
        };
        Some(found).filter(|it| !it.is_empty()).with_context(|| format!("`{words}` fits nobody"))
    }
}
