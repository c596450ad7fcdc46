//! Earning, spending and losing: experience, skills, reputation, goals, crafting and first aid.

use strum::VariantArray;

use super::{World, unknown_player};
use crate::base::{Guid, PlayerId, TICKS_PER_SECOND};
use crate::content::{CraftingRecipe, ItemUsage};
use crate::sim::{
    DamageTarget, FULL_HEALTH, GameEvent, Pawn, RequestRefusal, Skill, SkillLevels, TutorialGoal,
};

const AGGRESSOR_TICKS: u32 = 30 * TICKS_PER_SECOND;
const GOAL_XP: i32 = 5;
const KILL_XP: i32 = 5;
/// Metres from the eyes.
const TENDING_REACH: f32 = 2.5;

/// What `recipe` takes from somebody with these skills.
pub fn ingredients<'a>(
    recipe: &'a CraftingRecipe,
    is_a_piece: bool,
    skills: &SkillLevels,
) -> impl Iterator<Item = (Guid, u16)> + use<'a> {
    let share =
        if is_a_piece { skills.mastery(Skill::Carpentry).reduces_by(1.0 / 3.0) } else { 1.0 };
    recipe
        .ingredients
        .iter()
        .map(move |&(item, count)| (item, ((f32::from(count) * share).round() as u16).max(1)))
}

impl World {
    /// A skirmish or a course has none. A negative amount takes some away.
    pub fn award_xp(&mut self, by: PlayerId, xp: i32) {
        if let Some(player) = self
            .players
            .get_mut(&by)
            .filter(|it| self.match_state.is_none() && it.pawn.course_run.is_none())
        {
            player.career.xp = player.career.xp.saturating_add_signed(xp);
            self.events
                .extend((xp > 0).then_some(GameEvent::EarnedXp { by, xp: xp.unsigned_abs() }));
        }
    }

    pub fn change_reputation(&mut self, by: PlayerId, amount: i32) {
        self.players.entry(by).and_modify(|it| it.career.reputation.add(amount));
    }

    pub(super) fn reach_goal(&mut self, by: PlayerId, goal: TutorialGoal) {
        let player = self.players.get_mut(&by).filter(|_| self.space.layout.map.survival);
        if let Some(player) = player.filter(|it| !it.career.has_reached(goal)) {
            player.career.mark_reached(goal);
            self.events.push(GameEvent::ReachedGoal { by, goal });
            self.award_xp(by, GOAL_XP);
        }
    }

    pub fn learn_skill(&mut self, by: PlayerId, skill: Skill) -> Result<(), RequestRefusal> {
        let player = self.players.get_mut(&by).ok_or_else(|| unknown_player(by))?;
        let skills = &mut player.pawn.skills;
        let cost =
            player.career.cost(skill, skills, &self.rules).ok_or(RequestRefusal::Mastered)?;
        player.career.xp =
            player.career.xp.checked_sub(cost).ok_or(RequestRefusal::TooLittleXp(cost))?;
        skills.set(skill, skills.level(skill) + 1);
        player.interventions += 1;
        self.events.push(GameEvent::LearnedSkill { by, skill });
        self.reach_goal(by, TutorialGoal::Learn);
        Ok(())
    }

    pub fn craft(&mut self, by: PlayerId, item: Guid) -> Result<(), RequestRefusal> {
        let skills = self.players.get(&by).ok_or_else(|| unknown_player(by))?.pawn.skills;
        self.change_kit(by, |kit, content| {
            let def = content.item(item).ok_or(RequestRefusal::UnknownItem)?;
            let recipe = content
                .recipe(item)
                .ok_or_else(|| RequestRefusal::wrong_kind(def, "thing to craft"))?;
            for (part, count) in ingredients(recipe, def.piece.is_some(), &skills) {
                kit.inventory
                    .spend(content.item(part).ok_or(RequestRefusal::UnknownItem)?, count)?;
            }
            kit.inventory.add(def, recipe.count.into());
            Ok(())
        })?;
        self.events.push(GameEvent::Crafted { by, item });
        self.reach_goal(by, TutorialGoal::Craft);
        Ok(())
    }

    /// Uses the dressing in hand on whoever is under the crosshair.
    pub(super) fn heal_other(&mut self, pawn: &Pawn) -> Result<(), RequestRefusal> {
        let content = self.content.clone();
        let Some(ItemUsage::Consumable(dressing)) = pawn.usage(&content) else { return Ok(()) };
        let found = self.trace(pawn.id, self.aim_of(pawn).crosshair(), TENDING_REACH);
        let Some((_, Some(DamageTarget::Player(id)))) = found else {
            return Err(RequestRefusal::NoPatient);
        };
        let patient = self.players.get_mut(&id).ok_or_else(|| unknown_player(id))?;
        let vitals = &mut patient.pawn.vitals;
        let helps = (dressing.health > 0.0 && vitals.health < FULL_HEALTH)
            || (dressing.mends_legs && vitals.legs_broken());
        helps.then_some(()).ok_or(RequestRefusal::NoPatient)?;
        vitals.consume(dressing, pawn.skills.mastery(Skill::FirstAid));
        patient.interventions += 1;
        self.change_reputation(pawn.id, 1);
        self.change_kit(pawn.id, |kit, _| kit.take_held(1).map(drop))
    }

    /// Striking an aggressor is no aggression.
    pub(super) fn mark_aggressor(&mut self, by: PlayerId, victim: PlayerId) {
        if self.players.get(&victim).is_some_and(|it| it.aggressor_ticks == 0) {
            self.players.entry(by).and_modify(|it| it.aggressor_ticks = AGGRESSOR_TICKS);
        }
    }

    pub(super) fn credit_kill(&mut self, by: PlayerId, victim: PlayerId) -> Option<()> {
        let bounty = self
            .players
            .get(&victim)
            .filter(|_| self.match_state.is_none())?
            .career
            .reputation
            .bounty();
        let is_aggressor = self.players.get(&by)?.aggressor_ticks > 0;
        self.change_reputation(by, if is_aggressor { -bounty } else { bounty });
        self.award_xp(by, KILL_XP);
        Some(())
    }

    /// Death takes half the unspent experience, and a level.
    pub(super) fn apply_death_penalty(&mut self, by: PlayerId) -> Option<()> {
        let player = self.players.get_mut(&by)?;
        let skills = &mut player.pawn.skills;
        let career = &mut player.career;
        let kept = if self.rules.skillset_prevents_loss { career.skillset.skills() } else { &[] };
        let at_risk = Skill::VARIANTS
            .iter()
            .copied()
            .filter(|it| skills.level(*it) > 0 && !kept.contains(it));
        career.xp -= career.xp / 2;
        career.skillset = player.character.skillset();
        player.aggressor_ticks = 0;
        let skill = *self.rng.pick(&at_risk.collect::<Vec<_>>())?;
        skills.set(skill, skills.level(skill) - 1);
        self.events.push(GameEvent::LostSkill { by, skill });
        Some(())
    }
}
