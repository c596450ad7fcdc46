//! Earning, spending and losing: experience, skills, reputation, goals, crafting and first aid.

use strum::VariantArray;

use super::{World, absent};
use crate::base::{Guid, PlayerId, TICKS_PER_SECOND};
use crate::content::{Recipe, Usage};
use crate::sim::{Event, FULL_HEALTH, Goal, Pawn, Refusal, Skill, Skills, Target};

const AGGRESSOR_TICKS: u32 = 30 * TICKS_PER_SECOND;
const GOAL_XP: i32 = 5;
const KILL_XP: i32 = 5;
/// Metres from the eyes.
const TENDING_REACH: f32 = 2.5;

/// What `recipe` takes from somebody with these skills.
pub fn ingredients<'a>(
    recipe: &'a Recipe,
    is_a_piece: bool,
    skills: &Skills,
) -> impl Iterator<Item = (Guid, u16)> + use<'a> {
    let share =
        if is_a_piece { skills.mastery(Skill::Carpentry).reduces_by(1.0 / 3.0) } else { 1.0 };
    recipe
        .takes
        .iter()
        .map(move |&(item, count)| (item, ((f32::from(count) * share).round() as u16).max(1)))
}

impl World {
    /// A skirmish or a course has none. A negative amount takes some away.
    pub fn award(&mut self, by: PlayerId, xp: i32) {
        if let Some(player) =
            self.players.get_mut(&by).filter(|it| self.standing.is_none() && it.pawn.run.is_none())
        {
            player.career.xp = player.career.xp.saturating_add_signed(xp);
            self.events.extend((xp > 0).then_some(Event::Earned { by, xp: xp.unsigned_abs() }));
        }
    }

    pub fn change_reputation(&mut self, by: PlayerId, amount: i32) {
        self.players.entry(by).and_modify(|it| it.career.reputation.add(amount));
    }

    pub(super) fn reach(&mut self, by: PlayerId, goal: Goal) {
        let player = self.players.get_mut(&by).filter(|_| self.space.layout.map.survival);
        if let Some(player) = player.filter(|it| !it.career.has_reached(goal)) {
            player.career.reach(goal);
            self.events.push(Event::Reached { by, goal });
            self.award(by, GOAL_XP);
        }
    }

    pub fn learn(&mut self, by: PlayerId, skill: Skill) -> Result<(), Refusal> {
        let player = self.players.get_mut(&by).ok_or_else(|| absent(by))?;
        let skills = &mut player.pawn.skills;
        let cost = player.career.cost(skill, skills, &self.rules).ok_or(Refusal::Mastered)?;
        player.career.xp = player.career.xp.checked_sub(cost).ok_or(Refusal::TooLittleXp(cost))?;
        skills.set(skill, skills.level(skill) + 1);
        player.interventions += 1;
        self.events.push(Event::Learned { by, skill });
        self.reach(by, Goal::Learn);
        Ok(())
    }

    pub fn craft(&mut self, by: PlayerId, item: Guid) -> Result<(), Refusal> {
        let skills = self.players.get(&by).ok_or_else(|| absent(by))?.pawn.skills;
        self.change_kit(by, |kit, content| {
            let def = content.item(item).ok_or(Refusal::UnknownItem)?;
            let recipe =
                content.recipe(item).ok_or_else(|| Refusal::wrong_kind(def, "thing to craft"))?;
            for (part, count) in ingredients(recipe, def.piece.is_some(), &skills) {
                kit.inventory.spend(content.item(part).ok_or(Refusal::UnknownItem)?, count)?;
            }
            kit.inventory.add(def, recipe.count.into());
            Ok(())
        })?;
        self.events.push(Event::Crafted { by, item });
        self.reach(by, Goal::Craft);
        Ok(())
    }

    /// Uses the dressing in hand on whoever is under the crosshair.
    pub(super) fn tend(&mut self, pawn: &Pawn) -> Result<(), Refusal> {
        let content = self.content.clone();
        let Some(Usage::Consumable(dressing)) = pawn.usage(&content) else { return Ok(()) };
        let found = self.trace(pawn.id, self.aim_of(pawn).crosshair(), TENDING_REACH);
        let Some((_, Some(Target::Player(id)))) = found else { return Err(Refusal::NoPatient) };
        let patient = self.players.get_mut(&id).ok_or_else(|| absent(id))?;
        let vitals = &mut patient.pawn.vitals;
        let helps = (dressing.health > 0.0 && vitals.health < FULL_HEALTH)
            || (dressing.mends_legs && vitals.legs_broken());
        helps.then_some(()).ok_or(Refusal::NoPatient)?;
        vitals.consume(dressing, pawn.skills.mastery(Skill::FirstAid));
        patient.interventions += 1;
        self.change_reputation(pawn.id, 1);
        self.change_kit(pawn.id, |kit, _| kit.take_held(1).map(drop))
    }

    /// Striking an aggressor is no aggression.
    pub(super) fn note_attack(&mut self, by: PlayerId, victim: PlayerId) {
        if self.players.get(&victim).is_some_and(|it| it.aggressor_ticks == 0) {
            self.players.entry(by).and_modify(|it| it.aggressor_ticks = AGGRESSOR_TICKS);
        }
    }

    pub(super) fn credit_kill(&mut self, by: PlayerId, victim: PlayerId) -> Option<()> {
        let bounty = self
            .players
            .get(&victim)
            .filter(|_| self.standing.is_none())?
            .career
            .reputation
            .bounty();
        let is_aggressor = self.players.get(&by)?.aggressor_ticks > 0;
        self.change_reputation(by, if is_aggressor { -bounty } else { bounty });
        self.award(by, KILL_XP);
        Some(())
    }

    /// Death takes half the unspent experience, and a level.
    pub(super) fn forfeit(&mut self, by: PlayerId) -> Option<()> {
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
        self.events.push(Event::Forgot { by, skill });
        Some(())
    }
}
