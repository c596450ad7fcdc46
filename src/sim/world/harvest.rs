//! Felling trees, breaking rocks, and their coming back.

use std::collections::BTreeMap;

use glam::{Vec3, Vec3Swizzles};

use super::World;
use crate::base::{Aabb, PlayerId, TICKS_PER_SECOND};
use crate::content::ItemDef;
use crate::content::map::PropId;
use crate::sim::{GameEvent, Skill, TutorialGoal};

const REGROWTH_TICKS: u32 = 30 * 60 * TICKS_PER_SECOND;
/// The share of a blow that counts, with the wrong tool or with none.
const UNSUITED: f32 = 0.4;
const XP: i32 = 2;
/// Metres.
const NOISE_RADIUS: f32 = 18.0;
/// Nothing comes back with a piece or a body this near, for each unit of its scale.
const REGROWTH_CLEARANCE: f32 = 4.0;

#[derive(Default)]
pub struct HarvestState {
    /// The share of each that has been taken.
    progress: BTreeMap<PropId, f32>,
    /// Ticks until each may be back.
    felled: BTreeMap<PropId, u32>,
    /// Since the server last took them.
    pub changed: Vec<PropId>,
}

impl World {
    pub(super) fn harvest(
        &mut self,
        by: PlayerId,
        prop: PropId,
        damage: f32,
        at: Vec3,
    ) -> Option<()> {
        let content = self.content.clone();
        let layout = self.space.layout.clone();
        let resource = content
            .resources
            .find_by_model(layout.prop(prop).filter(|_| layout.map.survival)?.0)?;
        let pawn = self.players.get(&by)?.pawn;
        let suits =
            pawn.in_hand.guid().and_then(|it| content.melee(it)?.suits) == Some(resource.labour);
        let worn = self.harvest.progress.entry(prop).or_default();
        let after =
            (*worn + damage * if suits { 1.0 } else { UNSUITED } / resource.health).min(1.0);
        let whole =
            f32::from(resource.count) * pawn.skills.mastery(Skill::Gathering).raises_by(1.0);
        let [had, has] =
            [std::mem::replace(worn, after), after].map(|share| (share * whole + 1e-3) as u16);
        let is_felled = has > 0 && after > 0.9999;
        self.events.push(GameEvent::Harvested { by, prop, at, is_felled });
        self.make_noise(by, at, NOISE_RADIUS);
        self.gather(by, content.item_named(&resource.item).ok()?, has - had);
        if is_felled {
            self.fell_prop(prop, REGROWTH_TICKS);
            self.award_xp(by, XP);
            let (bonus, count) = content.roll_loot(resource.bonus.as_ref()?, 1.0, &mut self.rng)?;
            self.gather(by, bonus, count);
        }
        Some(())
    }

    /// What they have no room for falls at their feet.
    fn gather(&mut self, by: PlayerId, def: &ItemDef, count: u16) {
        if count > 0 && self.give_item(by, def, count).is_ok() {
            self.events.push(GameEvent::Gathered { by, item: def.guid, count });
            self.reach_goal(by, TutorialGoal::Gather);
        }
    }

    fn fell_prop(&mut self, prop: PropId, ticks: u32) {
        self.harvest.progress.remove(&prop);
        self.harvest.felled.insert(prop, ticks);
        self.harvest.changed.push(prop);
        self.space.set_felled(prop, true);
        if let Some((_, it)) = self.space.layout.prop(prop) {
            let room =
                Aabb::from_points([it.position]).expanded(REGROWTH_CLEARANCE * it.scale.max(1.0));
            self.structures.cleared.push(room);
        }
    }

    /// Once a second.
    pub(super) fn regrow_props(&mut self) {
        for left in self.harvest.felled.values_mut() {
            *left = left.saturating_sub(TICKS_PER_SECOND);
        }
        let Some((&id, _)) = self.harvest.felled.iter().find(|(_, left)| **left == 0) else {
            return;
        };
        let Some((_, prop)) = self.space.layout.prop(id) else { return };
        let room =
            Aabb::from_points([prop.position]).expanded(REGROWTH_CLEARANCE * prop.scale.max(1.0));
        let players = self.players.values().map(|it| it.pawn.motion.position);
        let mut bodies = players.chain(self.actors.values().map(|it| it.position));
        if bodies.any(|it| room.contains(it)) || self.space.pieces_in(room).next().is_some() {
            self.harvest.felled.insert(id, REGROWTH_TICKS / 10);
        } else {
            self.harvest.felled.remove(&id);
            self.harvest.changed.push(id);
            self.space.set_felled(id, false);
            self.zombie_ai.on_solids_changed(room);
        }
    }

    /// Each is known by where it stood, which outlasts a change in what else is on the map.
    pub(super) fn stumps(&self) -> impl Iterator<Item = (Vec3, u32)> {
        self.harvest
            .felled
            .iter()
            .filter_map(|(id, left)| Some((self.space.layout.prop(*id)?.1.position, *left)))
    }

    pub(super) fn restore_stumps(&mut self, stumps: &[(Vec3, u32)]) {
        let key = |at: Vec3| (at.xz() * 10.0).round().as_ivec2().to_array();
        let stumps: BTreeMap<_, _> = stumps.iter().map(|(at, left)| (key(*at), *left)).collect();
        for (id, (model, prop)) in self.space.layout.clone().all_props() {
            if let Some(left) = stumps
                .get(&key(prop.position))
                .filter(|_| self.content.resources.find_by_model(model).is_some())
            {
                self.fell_prop(id, *left);
            }
        }
        self.harvest.changed.clear();
    }
}
