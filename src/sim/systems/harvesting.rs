//! Felling trees and breaking rocks.

use glam::Vec3;

use super::items;
use super::progression::{award_xp, reach_goal};
use crate::base::PlayerId;
use crate::content::ItemDef;
use crate::content::map::PropId;
use crate::sim::world::harvest::REGROWTH_TICKS;
use crate::sim::{GameEvent, Skill, TutorialGoal, World};

/// This share of a blow counts with the wrong tool, or with none.
const WRONG_TOOL_SHARE: f32 = 0.4;
const FELLING_XP: i32 = 2;
/// Zombies within this many metres hear each blow.
const NOISE_RADIUS: f32 = 18.0;

/// A prop yields its items in step with the damage that it has taken.
pub(super) fn harvest(world: &mut World, by: PlayerId, prop: PropId, damage: f32, at: Vec3) {
    if !world.mode_rules.harvest {
        return;
    }
    let content = world.content.clone();
    let Some((model, _)) = world.space.layout.prop(prop) else { return };
    let Some(resource) = content.resources.find_by_model(model) else { return };
    let Some(pawn) = world.players.get(&by).map(|player| player.pawn) else { return };

    let tool_suits = pawn.in_hand.guid().and_then(|guid| content.melee(guid)?.suits);
    let share = if tool_suits == Some(resource.labour) { 1.0 } else { WRONG_TOOL_SHARE };
    let (before, after) = world.harvest.take_share(prop, damage * share / resource.health);
    let total = f32::from(resource.count) * pawn.skills.mastery(Skill::Gathering).raises_by(1.0);
    let yielded_at = |progress: f32| (progress * total + 1e-3) as u16;
    let is_felled = yielded_at(after) > 0 && after > 0.9999;
    world.events.push(GameEvent::Harvested { by, prop, at, is_felled });
    world.make_noise(by, at, NOISE_RADIUS);

    let Ok(def) = content.item_named(&resource.item) else { return };
    gather(world, by, def, yielded_at(after) - yielded_at(before));
    if is_felled {
        world.structures.cleared.extend(world.harvest.fell(&mut world.space, prop, REGROWTH_TICKS));
        award_xp(world, by, FELLING_XP);
        if let Some(table) = &resource.bonus
            && let Some((bonus, count)) = content.roll_loot(table, 1.0, &mut world.rng)
        {
            gather(world, by, bonus, count);
        }
    }
}

/// What the player has no room for falls at their feet.
fn gather(world: &mut World, by: PlayerId, def: &ItemDef, count: u16) {
    if count > 0 && items::give(world, by, def, count).is_ok() {
        world.events.push(GameEvent::Gathered { by, item: def.guid, count });
        reach_goal(world, by, TutorialGoal::Gather);
    }
}
