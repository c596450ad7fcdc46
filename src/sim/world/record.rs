//! What outlasts a connection and a process: players and the things on the ground, as plain values.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::Vec3;

use super::{Lying, Player, Score, World};
use crate::base::{Look, PlayerId, TimeOfDay};
use crate::sim::{FULL_HEALTH, Kit, Stance};

/// Of those who left with nothing. Whoever owns anything is never forgotten.
const MOST_EMPTY_HANDED: usize = 256;

#[derive(Clone, Debug, PartialEq)]
pub struct MapRecord {
    pub time: TimeOfDay,
    /// Shared, so that those who are away cost nothing to save again.
    pub players: BTreeMap<PlayerId, Arc<PlayerRecord>>,
    pub ground: Vec<Lying>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct PlayerRecord {
    /// Only so that a host can tell who it is.
    pub name: String,
    pub kit: Kit,
    pub score: Score,
    /// With none, they start afresh at a spawn.
    pub whereabouts: Option<Whereabouts>,
}

/// Of somebody who is alive.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Whereabouts {
    pub position: Vec3,
    pub look: Look,
    pub health: f32,
    pub broken_ticks: u32,
    /// Metres a second. Leaving is no way out of a fall.
    pub falling: f32,
}

impl Player {
    fn record(&self, name: &str) -> Arc<PlayerRecord> {
        let (pawn, vitals) = (&self.pawn, &self.pawn.vitals);
        let whereabouts = vitals.is_alive().then(|| Whereabouts {
            position: pawn.motion.position,
            look: pawn.look(),
            health: vitals.health,
            broken_ticks: vitals.broken_ticks,
            falling: (-pawn.motion.velocity.y).max(0.0),
        });
        Arc::new(PlayerRecord {
            name: name.to_owned(),
            kit: self.kit.clone(),
            score: self.score,
            whereabouts,
        })
    }
}

impl World {
    /// A skirmish keeps nobody and nothing.
    pub fn record<'a>(&self, name_of: impl Fn(PlayerId) -> &'a str) -> MapRecord {
        let mut record = MapRecord {
            time: self.time,
            players: self.absent.clone(),
            ground: self.mislaid.clone(),
        };
        if self.standing.is_none() {
            record
                .players
                .extend(self.players.iter().map(|(id, it)| (*id, it.record(name_of(*id)))));
            record.ground.extend(self.lying());
        }
        record
    }

    /// For a world that nobody has joined yet.
    pub fn restore(&mut self, MapRecord { time, players, ground }: MapRecord) {
        (self.time, self.absent) = (time, players);
        for lying in ground {
            match self.content.item(lying.item.guid) {
                Some(_) => self.lay(PlayerId(0), lying, Vec3::ZERO),
                None => self.mislaid.push(lying),
            }
        }
    }

    /// Whether it has players, none of whom is `id`.
    pub fn is_strange_to(&self, id: PlayerId) -> bool {
        !self.absent.is_empty() && !self.absent.contains_key(&id)
    }

    pub fn leave(&mut self, id: PlayerId, name: &str) {
        let Some(player) = self.players.remove(&id).filter(|_| self.standing.is_none()) else {
            return;
        };
        let has_nothing = |kit: &Kit| *kit == Kit::default();
        if !has_nothing(&player.kit)
            || self.absent.values().filter(|it| has_nothing(&it.kit)).count() < MOST_EMPTY_HANDED
        {
            self.absent.insert(id, player.record(name));
        }
    }

    /// Gives somebody who has just joined what they had when they left.
    pub(super) fn welcome_back(&mut self, id: PlayerId) -> Option<()> {
        let PlayerRecord { mut kit, score, whereabouts, .. } =
            Arc::unwrap_or_clone(self.absent.remove(&id)?);
        let homeless = kit.revive(&self.content);
        let player = self.players.get_mut(&id)?;
        player.pawn.outfit = kit.wardrobe.outfit(&self.content);
        player.pawn.hold(kit.in_hand(&self.content));
        (player.kit, player.score) = (kit, score);
        whereabouts.and_then(|it| self.put_back(id, it));
        let pawn = self.players.get(&id)?.pawn;
        self.spill(&pawn, homeless);
        Some(())
    }

    fn put_back(&mut self, id: PlayerId, whereabouts: Whereabouts) -> Option<()> {
        let Whereabouts { position, look, health, broken_ticks, falling } = whereabouts;
        let player = self.players.get_mut(&id)?;
        (player.pawn.vitals.health, player.pawn.vitals.broken_ticks) =
            (health.clamp(1.0, FULL_HEALTH), broken_ticks);
        player.pawn.hand = look.limited(Stance::Stand.pitches());
        // Where there is no longer room to stand, they stay at the spawn.
        self.teleport(id, position).ok()?;
        self.players.get_mut(&id)?.pawn.motion.velocity.y = -falling;
        Some(())
    }
}
