//! Players who leave, and what they find when they come back.

use glam::{Vec3, Vec3Swizzles};

use super::{LivingPlayerRecord, Player, PlayerRecord, World};
use crate::base::PlayerId;
use crate::sim::{GameEvent, PlayerCareer, PlayerKit, Ray, SkillLevels};

/// One run remembers this many players who leave with nothing. Whoever owns anything is never forgotten.
const MAX_EMPTY_HANDED: usize = 256;
/// Metres above the feet, from where a floor is looked for.
const KNEE_HEIGHT: f32 = 0.5;

impl World {
    pub(super) fn player_record(&self, player: &Player, name: &str) -> PlayerRecord {
        let whereabouts = player.pawn.vitals.is_alive().then(|| LivingPlayerRecord {
            pawn: player.pawn.record(),
            placement: player.placement,
            aggressor_ticks: player.aggressor_ticks,
            danger_ticks: player.danger_ticks,
            sheltered_ms: player.sheltered_ms,
            time: Some(self.time),
            terrain_revision: self.terrain_version.revision,
        });
        PlayerRecord {
            name: name.to_owned(),
            kit: player.kit.clone(),
            score: player.score,
            career: player.career,
            skills: player.pawn.skills,
            living: whereabouts,
            last_death: player.death_markers.last_death,
        }
    }

    /// Whether a save may know more of them than the world does.
    pub fn needs_saved_player(&self, id: PlayerId) -> bool {
        self.is_persistent()
            && !self.players.contains_key(&id)
            && !self.unsaved.players.contains_key(&id)
    }

    /// Gives the world what a save holds of somebody who is about to join.
    pub fn load_saved_player(&mut self, id: PlayerId, record: PlayerRecord) {
        self.unsaved.players.entry(id).or_insert(Some(record));
    }

    pub fn has_saved_player(&self, id: PlayerId) -> bool {
        self.unsaved.players.get(&id).is_some_and(Option::is_some)
    }

    /// A horde that is after them waits for their return, until dawn.
    pub fn leave(&mut self, id: PlayerId, name: &str) {
        let Some(player) = self.players.remove(&id).filter(|_| self.is_persistent()) else {
            return;
        };
        let record = self.player_record(&player, name);
        let has_nothing = record.kit == PlayerKit::default()
            && record.career == PlayerCareer::default()
            && record.skills == SkillLevels::default()
            && player.death_markers.piles.is_empty();
        if has_nothing && self.empty_handed.len() < MAX_EMPTY_HANDED {
            self.empty_handed.insert(id);
        }
        let is_kept = !has_nothing || self.empty_handed.contains(&id);
        self.unsaved.players.insert(id, is_kept.then_some(record));
    }

    /// Gives somebody who has just joined what they had when they left.
    pub(super) fn restore_player(&mut self, id: PlayerId) -> Option<()> {
        let PlayerRecord {
            mut kit, score, career, skills, living: whereabouts, last_death, ..
        } = self.unsaved.players.remove(&id)??;
        let homeless = kit.finish_restore(&self.content);
        let player = self.players.get_mut(&id)?;
        player.pawn.outfit = kit.wardrobe.outfit(&self.content);
        player.pawn.hold(kit.in_hand(&self.content));
        player.kit = kit;
        player.score = score;
        player.career = career;
        player.pawn.skills = skills;
        player.death_markers.last_death = last_death;
        if whereabouts.is_none_or(|it| !self.restore_body(id, it)) {
            self.place_at_spawn(id);
        }
        let pawn = self.players.get(&id)?.pawn;
        if let Some(item) = homeless.first() {
            let count = homeless.len() as u16;
            self.events.push(GameEvent::Spilled { by: id, item: item.guid, count });
        }
        self.spill_items(&pawn, homeless);
        Some(())
    }

    /// Returns whether there was a place for them, where they were or near it.
    fn restore_body(&mut self, id: PlayerId, was: LivingPlayerRecord) -> bool {
        let is_placed = self.restore_position(id, &was);
        let sheltered_ms =
            was.time.map_or(0, |left| self.shelter_after_absence(was.sheltered_ms, left));
        if let Some(player) = self.players.get_mut(&id) {
            player.pawn.resume(&was.pawn, &self.rules);
            player.placement = was.placement;
            player.sheltered_ms = sheltered_ms;
            player.aggressor_ticks = was.aggressor_ticks;
            player.danger_ticks = was.danger_ticks;
        }
        is_placed
    }

    fn restore_position(&mut self, id: PlayerId, was: &LivingPlayerRecord) -> bool {
        let motion = was.pawn.motion;
        let is_same_ground = was.terrain_revision == self.terrain_version.revision;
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
            player.pawn.motion.fall_at(-motion.wish_velocity.y);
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
