//! Players who leave, and what they find when they come back.

use glam::{Vec3, Vec3Swizzles};

use super::{Player, PlayerRecord, Whereabouts, World};
use crate::base::PlayerId;
use crate::sim::{Career, Event, Kit, Ray, Skills};

/// One run remembers this many players who leave with nothing. Whoever owns anything is never forgotten.
const MAX_EMPTY_HANDED: usize = 256;
/// Metres above the feet, from where a floor is looked for.
const KNEE_HEIGHT: f32 = 0.5;

impl World {
    pub(super) fn record_of(&self, player: &Player, name: &str) -> PlayerRecord {
        let whereabouts = player.pawn.vitals.is_alive().then(|| Whereabouts {
            pawn: player.pawn.record(),
            plan: player.plan,
            aggressor_ticks: player.aggressor_ticks,
            danger_ticks: player.danger_ticks,
            sheltered_ms: player.sheltered_ms,
            time: Some(self.time),
            ground_revision: self.ground.revision,
        });
        PlayerRecord {
            name: name.to_owned(),
            kit: player.kit.clone(),
            score: player.score,
            career: player.career,
            skills: player.pawn.skills,
            whereabouts,
            last_death: player.remains.last_death,
        }
    }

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

    /// A horde that is after them waits for their return, until dawn.
    pub fn leave(&mut self, id: PlayerId, name: &str) {
        let Some(player) = self.players.remove(&id).filter(|_| self.keeps_things()) else {
            return;
        };
        let record = self.record_of(&player, name);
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
        player.kit = kit;
        player.score = score;
        player.career = career;
        player.pawn.skills = skills;
        player.remains.last_death = last_death;
        if whereabouts.is_none_or(|it| !self.put_back(id, it)) {
            self.find_room(id);
        }
        let pawn = self.players.get(&id)?.pawn;
        if let Some(item) = homeless.first() {
            let count = homeless.len() as u16;
            self.events.push(Event::Spilled { by: id, item: item.guid, count });
        }
        self.spill(&pawn, homeless);
        Some(())
    }

    /// Returns whether there was a place for them, where they were or near it.
    fn put_back(&mut self, id: PlayerId, was: Whereabouts) -> bool {
        let is_placed = self.place_again(id, &was);
        let sheltered_ms =
            was.time.map_or(0, |left| self.shelter_after_absence(was.sheltered_ms, left));
        if let Some(player) = self.players.get_mut(&id) {
            player.pawn.resume(&was.pawn, &self.rules);
            player.plan = was.plan;
            player.sheltered_ms = sheltered_ms;
            player.aggressor_ticks = was.aggressor_ticks;
            player.danger_ticks = was.danger_ticks;
        }
        is_placed
    }

    fn place_again(&mut self, id: PlayerId, was: &Whereabouts) -> bool {
        let motion = was.pawn.motion;
        let is_same_ground = was.ground_revision == self.ground.revision;
        if is_same_ground && !self.is_in_strangers_building(id, motion.position) {
            let is_resumed = match was.pawn.is_seated {
                true => self.reseat(id, motion.position).is_ok(),
                false => self
                    .players
                    .get_mut(&id)
                    .is_some_and(|it| it.pawn.motion.resume(motion, &self.space)),
            };
            if is_resumed {
                return true;
            }
        }
        let is_afoot = is_same_ground && !was.pawn.is_seated;
        let feet = if is_afoot { motion.position } else { self.floor_under(motion.position) };
        let is_placed = self.place_near(id, feet);
        // What was built meanwhile is no way out of a fall.
        if let Some(player) = self.players.get_mut(&id).filter(|_| is_afoot) {
            player.pawn.motion.fall_at(-motion.drive.y);
        }
        is_placed
    }

    /// For feet that are under the terrain, its surface.
    fn floor_under(&self, feet: Vec3) -> Vec3 {
        let surface = self.space.layout.terrain.on_ground(feet.xz());
        let origin = feet.with_y(feet.y.max(surface.y) + KNEE_HEIGHT);
        let floor = self.space.cast_ray(Ray { origin, direction: Vec3::NEG_Y }, f32::MAX);
        floor.map_or(surface, |hit| hit.point)
    }
}
