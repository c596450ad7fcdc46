//! Experience, skills, reputation, goals, crafting and first aid.

use super::{combat, items};
use glam::Vec3;

use crate::base::{Aabb, Guid, PlayerId};
use crate::content::Content;
use crate::content::{CraftingRecipe, ItemUsage};
use crate::sim::CollisionSpace;
use crate::sim::building::BuildingPiece;
use crate::sim::{
    DamageTarget, FULL_HEALTH, GameEvent, Pawn, RequestRefusal, Skill, SkillLevels, TutorialGoal,
    World,
};

const KILL_XP: i32 = 5;
/// A patient must be within this many metres of the eyes.
const HEALING_REACH: f32 = 2.5;

/// A negative amount takes experience away.
pub fn award_xp(world: &mut World, id: PlayerId, xp: i32) {
    if let Some(player) = world.players.get_mut(&id) {
        player.award_xp(xp, &world.mode_rules, &mut world.events);
    }
}

pub(super) fn reach_goal(world: &mut World, id: PlayerId, goal: TutorialGoal) {
    if let Some(player) = world.players.get_mut(&id) {
        player.reach_goal(goal, &world.mode_rules, &mut world.events);
    }
}

pub fn learn_skill(world: &mut World, by: PlayerId, skill: Skill) -> Result<(), RequestRefusal> {
    world.players.find_mut(by)?.buy_skill(skill, &world.rules)?;
    world.events.push(GameEvent::LearnedSkill { by, skill });
    reach_goal(world, by, TutorialGoal::Learn);
    Ok(())
}

/// What `recipe` takes from somebody with these skills.
pub fn ingredients<'a>(
    recipe: &'a CraftingRecipe,
    is_a_piece: bool,
    skills: &SkillLevels,
) -> impl Iterator<Item = (Guid, u16)> + use<'a> {
    let share =
        if is_a_piece { skills.mastery(Skill::Carpentry).reduces_by(1.0 / 3.0) } else { 1.0 };
    let scaled = move |count: u16| ((f32::from(count) * share).round() as u16).max(1);
    recipe.ingredients.iter().map(move |&(item, count)| (item, scaled(count)))
}

/// Whether a prop or a piece whose model has this kind of `crafting` is within reach.
pub fn is_by_crafting_place(
    space: &CollisionSpace,
    content: &Content,
    eye: Vec3,
    kind: &str,
) -> bool {
    const REACH: f32 = 4.0;
    let has_kind = |piece: &BuildingPiece| {
        let model = content.piece(piece.kind).and_then(|def| content.models.get(&def.model));
        model.is_some_and(|model| model.attachments.crafting.iter().any(|place| place.kind == kind))
    };
    let mut fixed = space.layout.attachments.crafting.iter();
    let mut pieces = space.pieces_in(Aabb::from_points([eye]).expanded(REACH));
    fixed.any(|place| place.kind == kind && place.at.distance(eye) < REACH)
        || pieces.any(|(_, piece)| has_kind(piece) && piece.site.position().distance(eye) < REACH)
}

pub fn craft(world: &mut World, by: PlayerId, item: Guid) -> Result<(), RequestRefusal> {
    let Pawn { skills, motion, .. } = world.players.find(by)?.pawn;
    let near = world.content.recipe(item).and_then(|recipe| recipe.near.clone());
    if let Some(kind) = &near
        && !is_by_crafting_place(&world.space, &world.content, motion.eye(), kind)
    {
        return Err(RequestRefusal::NotNear(kind.clone()));
    }
    items::change_gear(world, by, |gear, content| {
        let def = content.item(item).ok_or(RequestRefusal::UnknownItem)?;
        let recipe = content
            .recipe(item)
            .ok_or_else(|| RequestRefusal::wrong_kind(def, "thing to craft"))?;
        for (ingredient, count) in ingredients(recipe, def.piece.is_some(), &skills) {
            gear.inventory
                .spend(content.item(ingredient).ok_or(RequestRefusal::UnknownItem)?, count)?;
        }
        gear.inventory.add(def, recipe.count.into());
        Ok(())
    })?;
    world.events.push(GameEvent::Crafted { by, item });
    reach_goal(world, by, TutorialGoal::Craft);
    if near.as_deref() == Some("workbench") {
        reach_goal(world, by, TutorialGoal::Workbench);
    }
    Ok(())
}

/// Uses the dressing in hand on whoever is under the crosshair.
pub(super) fn heal_other(world: &mut World, pawn: &Pawn) -> Result<(), RequestRefusal> {
    let Some(ItemUsage::Consumable(dressing)) = pawn.usage(&world.content) else { return Ok(()) };
    let found = world.trace(pawn.id, combat::aim_of(world, pawn).crosshair(), HEALING_REACH);
    let Some((_, Some(DamageTarget::Player(id)))) = found else {
        return Err(RequestRefusal::NoPatient);
    };
    let patient = world.players.find_mut(id)?;
    let vitals = &mut patient.pawn.vitals;
    let helps = (dressing.health > 0.0 && vitals.health < FULL_HEALTH)
        || (dressing.mends_legs && vitals.legs_broken());
    if !helps {
        return Err(RequestRefusal::NoPatient);
    }
    vitals.consume(dressing, pawn.skills.mastery(Skill::FirstAid));
    patient.interventions += 1;
    world.players.change_reputation(pawn.id, 1);
    items::change_gear(world, pawn.id, |gear, _| gear.take_held(1))?;
    Ok(())
}

/// The victim's bounty is won in self-defence, and lost by an aggressor.
pub(super) fn credit_kill(world: &mut World, killer: PlayerId, victim: PlayerId) {
    let Some(bounty) = world.players.get(&victim).map(|victim| victim.career.reputation.bounty())
    else {
        return;
    };
    let Some(killer) = world.players.get_mut(&killer) else { return };
    if world.mode_rules.bounties {
        killer.career.reputation.add(if killer.aggressor_ticks > 0 { -bounty } else { bounty });
    }
    killer.award_xp(KILL_XP, &world.mode_rules, &mut world.events);
}
