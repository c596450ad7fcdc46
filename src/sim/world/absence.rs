//! Players who leave, and what they find when they come back.

use glam::{Vec3, Vec3Swizzles};

use super::{Ground, Player, PlayerRecord, Whereabouts, World};
use crate::base::PlayerId;
use crate::sim::{Career, Event, FULL_HEALTH, Kit, Ray, Skills, Stance};

/// One run remembers this many players who leave with nothing. Whoever owns anything is never forgotten.
const MAX_EMPTY_HANDED: usize = 256;
/// Metres above the feet, from where a floor is looked for.
const KNEE_HEIGHT: f32 = 0.5;

impl Player {
    pub(super) fn record(&self, name: &str, ground: Ground) -> PlayerRecord {
        let (pawn, vitals) = (&self.pawn, &self.pawn.vitals);
        let whereabouts = vitals.is_alive().then(|| Whereabouts {
            position: pawn.motion.position,
            look: pawn.look(),
            health: vitals.health,
            broken_ticks: vitals.broken_ticks,
            food: vitals.food,
            water: vitals.water,
            falling: (-pawn.motion.velocity.y).max(0.0),
            is_seated: pawn.ride.is_some(),
            ground_revision: ground.revision,
        });
        PlayerRecord {
            name: name.to_owned(),
            kit: self.kit.clone(),
            score: self.score,
            career: self.career,
            skills: pawn.skills,
            whereabouts,
            last_death: self.remains.last_death,
        }
    }
}

impl World {
    /// Whether a save may know more of them than the world does.
    pub fn must_recall(&self, id: PlayerId) -> bool {
        self.keeps_things()
            && !self.players.contains_key(&id)
            && !self.unsaved.players.contains_key(&id)
    }

    /// Gives the world what a save holds of somebody who is about to join.
    pub fn recall(&mut self, id: PlayerId, record: PlayerRecord) {
        self.unsaved.players.entry(id).or_insert(Some(record));
    }

    pub fn remembers(&self, id: PlayerId) -> bool {
        self.unsaved.players.get(&id).is_some_and(Option::is_some)
    }

    pub fn leave(&mut self, id: PlayerId, name: &str) {
        let Some(player) = self.players.remove(&id).filter(|_| self.keeps_things()) else {
            return;
        };
        self.call_off(Some(id));
        let record = player.record(name, self.ground);
        let has_nothing = record.kit == Kit::default()
            && record.career == Career::default()
            && record.skills == Skills::default()
            && player.remains.piles.is_empty();
        if has_nothing && self.empty_handed.len() < MAX_EMPTY_HANDED {
            self.empty_handed.insert(id);
        }
        let is_kept = !has_nothing || self.empty_handed.contains(&id);
        self.unsaved.players.insert(id, is_kept.then_some(record));
    }

    /// Gives somebody who has just joined what they had when they left.
    pub(super) fn welcome_back(&mut self, id: PlayerId) -> Option<()> {
        let PlayerRecord { mut kit, score, career, skills, whereabouts, last_death, .. } =
            self.unsaved.players.remove(&id)??;
        let homeless = kit.revive(&self.content);
        let player = self.players.get_mut(&id)?;
        player.pawn.outfit = kit.wardrobe.outfit(&self.content);
        player.pawn.hold(kit.in_hand(&self.content));
        (player.kit, player.score, player.career) = (kit, score, career);
        (player.pawn.skills, player.remains.last_death) = (skills, last_death);
        if let Some(whereabouts) = whereabouts {
            self.put_back(id, whereabouts);
        }
        let pawn = self.players.get(&id)?.pawn;
        if let Some(item) = homeless.first() {
            let count = homeless.len() as u16;
            self.events.push(Event::Spilled { by: id, item: item.guid, count });
        }
        self.spill(&pawn, homeless);
        Some(())
    }

    /// Where there is no longer room to stand, they stay at the spawn.
    fn put_back(&mut self, id: PlayerId, was: Whereabouts) -> Option<()> {
        let pawn = &mut self.players.get_mut(&id)?.pawn;
        pawn.vitals.health = was.health.clamp(1.0, FULL_HEALTH);
        pawn.vitals.broken_ticks = was.broken_ticks;
        pawn.vitals.food = was.food.clamp(0.0, 1.0);
        pawn.vitals.water = was.water.clamp(0.0, 1.0);
        pawn.hand = was.look.limited(Stance::Stand.pitches());
        if was.ground_revision != self.ground.revision {
            return self.teleport(id, self.floor_under(was.position)).ok();
        }
        if was.is_seated {
            return self.reseat(id, was.position).ok();
        }
        self.teleport(id, was.position).ok()?;
        self.players.get_mut(&id)?.pawn.motion.velocity.y = -was.falling;
        Some(())
    }

    /// For feet that are under the terrain, its surface.
    fn floor_under(&self, feet: Vec3) -> Vec3 {
        let surface = self.space.layout.terrain.on_ground(feet.xz());
        let origin = feet.with_y(feet.y.max(surface.y) + KNEE_HEIGHT);
        let floor = self.space.cast_ray(Ray { origin, direction: Vec3::NEG_Y }, f32::MAX);
        floor.map_or(surface, |hit| hit.point)
    }
}
