//! One player who is in the world: their pawn, what they own, and what they have earned.

use glam::{Vec2, Vec3};
use serde::{Deserialize, Serialize};
use strum::{FromRepr, IntoStaticStr, VariantArray};

use super::{DeathMarkers, LivingPlayerRecord, PlayerRecord};
use crate::base::{Guid, PlayerId, Rng, TimeOfDay};
use crate::content::map::SpawnPoint;
use crate::content::{ClothingSlot, Content, VisionEffect, VisionEffectKind};
use crate::sim::Illumination;
use crate::sim::building::PlacementPose;
use crate::sim::systems::resting::Rest;
use crate::sim::{
    BATTERY_MILLISECONDS, Character, CollisionSpace, ContainerId, GameEvent, GameRules,
    InventoryOverflowPolicy, ItemStack, ModeRules, Pawn, PlayerCareer, PlayerFigure, PlayerGear,
    RequestRefusal, RideState, Skill, SkillLevels, TutorialGoal, VehicleSound,
};

const GOAL_XP: i32 = 5;
pub const MAX_PINS: usize = 6;
/// A new pin within this many metres of an old one takes that away.
const PIN_RADIUS: f32 = 18.0;

#[derive(
    Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, FromRepr, IntoStaticStr, VariantArray,
)]
#[strum(serialize_all = "snake_case")]
pub enum Team {
    Red,
    Blue,
}

impl Team {
    #[must_use]
    pub fn rival(self) -> Self {
        match self {
            Self::Red => Self::Blue,
            Self::Blue => Self::Red,
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct PlayerScore {
    pub kills: u16,
    pub deaths: u16,
}

pub struct Player {
    pub pawn: Pawn,
    pub gear: PlayerGear,
    pub character: Character,
    pub career: PlayerCareer,
    /// Counts the changes to the pawn that no command made, and so no client could predict.
    /// Whatever changes the pawn outside `Pawn::step` adds one, so that the client does not count
    /// the difference as a prediction error.
    pub interventions: u32,
    /// The lag that the player's last command claimed, in ticks.
    pub lag: u8,
    pub team: Option<Team>,
    pub score: PlayerScore,
    /// An index into the content's loadouts.
    pub loadout: u8,
    pub invited_by: Option<PlayerId>,
    pub death_markers: DeathMarkers,
    /// The spawn at which the player joined. They respawn there unless the mode chooses another.
    pub home: SpawnPoint,
    /// Ticks until the player no longer counts as an aggressor.
    pub aggressor_ticks: u32,
    /// Ticks until the player can leave the game without their body staying in a fight.
    pub danger_ticks: u32,
    /// Milliseconds of tonight that the player has spent in a safezone, or out of the game.
    pub sheltered_ms: u32,
    /// The battery of the player's tubes has run for this many milliseconds of the world's clock.
    pub battery_used_ms: u32,
    /// The world had this age when the player last heard a bullet go by.
    pub last_crack: Option<u32>,
    pub is_near_lamp: bool,
    /// Where the piece goes that the player is building.
    pub placement: Option<PlacementPose>,
    pub open_container: Option<ContainerId>,
    /// The item that is being used up from the inventory, and what was in hand before it.
    pub held_before_meal: Option<(Guid, Option<Guid>)>,
    pub rest: Option<Rest>,
    /// The player has pinned these places on their map.
    pub pins: Vec<Vec2>,
    /// A raider has a body as any player does, but is not one of the people who play.
    pub is_raider: bool,
    /// Ticks for which the player has held the use button in a flying aircraft.
    pub leaving_ticks: Option<u32>,
}

impl Player {
    pub fn new(pawn: Pawn, team: Option<Team>, home: SpawnPoint) -> Self {
        Self {
            pawn,
            gear: PlayerGear::default(),
            character: Character::default(),
            career: PlayerCareer::default(),
            interventions: 0,
            lag: 0,
            team,
            score: PlayerScore::default(),
            loadout: 0,
            invited_by: None,
            death_markers: DeathMarkers::default(),
            home,
            aggressor_ticks: 0,
            danger_ticks: 0,
            sheltered_ms: 0,
            battery_used_ms: 0,
            last_crack: None,
            is_near_lamp: false,
            placement: None,
            open_container: None,
            held_before_meal: None,
            rest: None,
            pins: Vec::new(),
            is_raider: false,
            leaving_ticks: None,
        }
    }

    pub fn figure(&self) -> PlayerFigure {
        PlayerFigure { team: self.team, ..PlayerFigure::of(&self.pawn) }
    }

    pub fn feet(&self) -> Vec3 {
        self.pawn.motion.position
    }

    pub fn is_alive(&self) -> bool {
        self.pawn.vitals.is_alive()
    }

    pub fn battery_percent(&self) -> u8 {
        let left = BATTERY_MILLISECONDS.saturating_sub(self.battery_used_ms);
        left.div_ceil(BATTERY_MILLISECONDS / 100) as u8
    }

    /// Whether the player wears a working tube or has one on their gun, and so may be told of infrared light.
    pub fn has_tube(&self, content: &Content) -> bool {
        let of_sight = self.pawn.sight(content).and_then(|sight| sight.vision);
        let visions = [of_sight, self.gear.wardrobe.vision(content)];
        !self.pawn.is_battery_flat && visions.iter().flatten().any(VisionEffect::is_tube)
    }

    /// Takes away the pin that is at `at`, or else puts one there. The oldest makes way for it.
    pub fn toggle_pin(&mut self, at: Vec2) {
        if let Some(index) = self.pins.iter().position(|pin| pin.distance(at) < PIN_RADIUS) {
            self.pins.remove(index);
            return;
        }
        self.pins.drain(..(self.pins.len() + 1).saturating_sub(MAX_PINS));
        self.pins.push(at);
    }

    pub fn illumination(&self, content: &Content) -> Illumination {
        let vision = self.gear.wardrobe.vision(content);
        let has_headlamp = vision.is_some_and(|vision| vision.kind == VisionEffectKind::Headlamp);
        if has_headlamp || self.pawn.lit_lamp(content).is_some_and(|lamp| !lamp.infrared) {
            Illumination::CarriedLamp
        } else if self.is_near_lamp {
            Illumination::NearLamp
        } else {
            Illumination::None
        }
    }

    pub fn set_character(&mut self, character: Character) {
        self.pawn.is_left_handed = character.is_left_handed();
        // Otherwise one could buy every skill at half price, a skillset at a time.
        if self.pawn.skills == SkillLevels::default() {
            self.career.skillset = character.skillset();
        }
        self.character = character;
        self.interventions += 1;
    }

    pub fn apply_rules(&mut self, rules: &GameRules, events: &mut Vec<GameEvent>) {
        let before = self.pawn;
        self.pawn.boom_state.apply_rules(rules, before.is_driving());
        self.interventions += 1;
        self.report_perspective(&before, events);
    }

    /// Raises an event if the pawn has gone between first and third person since `before`.
    pub fn report_perspective(&self, before: &Pawn, events: &mut Vec<GameEvent>) {
        let is_third_person = self.pawn.boom_state.is_third_person;
        if is_third_person != before.boom_state.is_third_person {
            events.push(GameEvent::ChangedPerspective { by: self.pawn.id, is_third_person });
        }
    }

    pub fn sit(
        &mut self,
        mut ride: RideState,
        content: &Content,
        rules: &GameRules,
        events: &mut Vec<GameEvent>,
    ) {
        let before = self.pawn;
        // Otherwise changing seats would cool the turret.
        ride.heat = before.ride.map_or(0.0, |old| old.heat);
        ride.is_overheated = before.ride.is_some_and(|old| old.is_overheated);
        self.pawn.sit(ride, content, rules);
        self.interventions += 1;
        self.report_perspective(&before, events);
        let at = self.feet();
        events.push(GameEvent::VehicleSounded { by: before.id, at, what: VehicleSound::Door });
    }

    /// Stands the player at `feet`, out of any seat. The caller has checked that there is room.
    pub fn stand_at(
        &mut self,
        feet: Vec3,
        space: &CollisionSpace,
        rules: &GameRules,
        events: &mut Vec<GameEvent>,
    ) {
        let before = self.pawn;
        self.leaving_ticks = None;
        self.pawn.stand_up(feet, space, rules);
        self.interventions += 1;
        self.report_perspective(&before, events);
        if before.ride.is_some() {
            let at = before.motion.position;
            events.push(GameEvent::VehicleSounded { by: before.id, at, what: VehicleSound::Door });
        }
    }

    /// The one way to change what a player owns. It tries `change` on a copy of the gear, and keeps it
    /// only if it succeeds. The caller must put the items that it returns on the ground.
    pub fn transact<T>(
        &mut self,
        content: &Content,
        overflow: InventoryOverflowPolicy,
        events: &mut Vec<GameEvent>,
        change: impl FnOnce(&mut PlayerGear) -> Result<T, RequestRefusal>,
    ) -> Result<(T, Vec<ItemStack>), RequestRefusal> {
        let by = self.pawn.id;
        let before = self.gear.clone();
        let (result, spilled) = self.gear.transact(content, overflow, change)?;
        self.interventions += 1;
        events.extend(self.gear.wardrobe.events_since(&before.wardrobe, by, self.is_alive()));
        if before.held() != self.gear.held() {
            events.push(GameEvent::ChangedHeldItem { by });
        }
        self.sync_pawn_with_gear(content);
        if let Some(item) = spilled.first() {
            // While the shield lasts, a loadout can be chosen and spilled again and again.
            self.pawn.shield_ticks = 0;
            events.push(GameEvent::Spilled { by, item: item.guid, count: spilled.len() as u16 });
        }
        Ok((result, spilled))
    }

    fn sync_pawn_with_gear(&mut self, content: &Content) {
        self.pawn.outfit = self.gear.wardrobe.outfit(content);
        self.pawn.hold(self.gear.in_hand(content));
    }

    /// Switches the goggles or the headlamp that the player wears.
    pub fn toggle_vision(
        &mut self,
        content: &Content,
        mode: &ModeRules,
        events: &mut Vec<GameEvent>,
    ) {
        let by = self.pawn.id;
        let wardrobe = &mut self.gear.wardrobe;
        let Some(glasses) = wardrobe.worn(ClothingSlot::Glasses).map(|item| item.guid) else {
            let why = RequestRefusal::EmptySlot(ClothingSlot::Glasses);
            return events.push(GameEvent::Refused { by, why });
        };
        if let Some(on) = wardrobe.toggle_vision() {
            events.push(GameEvent::SwitchedVision { by, glasses, on });
        }
        if wardrobe.vision(content).is_some() {
            self.reach_goal(TutorialGoal::Goggles, mode, events);
        }
    }

    pub fn drink(&mut self, mode: &ModeRules, events: &mut Vec<GameEvent>) {
        self.pawn.vitals.drink();
        self.interventions += 1;
        events.push(GameEvent::Drank { by: self.pawn.id });
        self.reach_goal(TutorialGoal::Eat, mode, events);
    }

    /// A negative amount takes experience away.
    pub fn award_xp(&mut self, xp: i32, mode: &ModeRules, events: &mut Vec<GameEvent>) {
        if !mode.experience {
            return;
        }
        self.career.xp = self.career.xp.saturating_add_signed(xp);
        if xp > 0 {
            events.push(GameEvent::EarnedXp { by: self.pawn.id, xp: xp.unsigned_abs() });
        }
    }

    pub fn reach_goal(
        &mut self,
        goal: TutorialGoal,
        mode: &ModeRules,
        events: &mut Vec<GameEvent>,
    ) {
        if mode.goals && !self.career.has_reached(goal) {
            self.career.mark_reached(goal);
            events.push(GameEvent::ReachedGoal { by: self.pawn.id, goal });
            self.award_xp(GOAL_XP, mode, events);
        }
    }

    /// Spends experience on the next level of `skill`.
    pub fn buy_skill(&mut self, skill: Skill, rules: &GameRules) -> Result<(), RequestRefusal> {
        let skills = &mut self.pawn.skills;
        let cost = self.career.cost(skill, skills, rules).ok_or(RequestRefusal::Mastered)?;
        let left = self.career.xp.checked_sub(cost);
        self.career.xp = left.ok_or(RequestRefusal::TooLittleXp(cost))?;
        skills.set(skill, skills.level(skill) + 1);
        self.interventions += 1;
        Ok(())
    }

    /// Death takes half the unspent experience, and one level of a random skill.
    pub fn apply_death_penalty(
        &mut self,
        rules: &GameRules,
        rng: &mut Rng,
        events: &mut Vec<GameEvent>,
    ) {
        let skills = &mut self.pawn.skills;
        let kept = if rules.skillset_prevents_loss { self.career.skillset.skills() } else { &[] };
        let is_at_risk = |skill: &Skill| skills.level(*skill) > 0 && !kept.contains(skill);
        let at_risk: Vec<Skill> = Skill::VARIANTS.iter().copied().filter(is_at_risk).collect();
        self.career.xp -= self.career.xp / 2;
        self.career.skillset = self.character.skillset();
        self.aggressor_ticks = 0;
        if let Some(&skill) = rng.pick(&at_risk) {
            skills.set(skill, skills.level(skill) - 1);
            events.push(GameEvent::LostSkill { by: self.pawn.id, skill });
        }
    }

    pub fn record(&self, name: &str, time: TimeOfDay, terrain_revision: u32) -> PlayerRecord {
        let living = self.is_alive().then(|| LivingPlayerRecord {
            pawn: self.pawn.record(),
            placement: self.placement,
            aggressor_ticks: self.aggressor_ticks,
            danger_ticks: self.danger_ticks,
            sheltered_ms: self.sheltered_ms,
            time: Some(time),
            terrain_revision,
        });
        PlayerRecord {
            name: name.to_owned(),
            gear: self.gear.clone(),
            score: self.score,
            career: self.career,
            battery_used_ms: self.battery_used_ms,
            skills: self.pawn.skills,
            living,
            last_death: self.death_markers.last_death,
            pins: self.pins.clone(),
        }
    }

    /// Restores all of `record` but the body. Returns the items that no longer fit their gear.
    pub fn restore(&mut self, record: PlayerRecord, content: &Content) -> Vec<ItemStack> {
        self.gear = record.gear;
        let misfits = self.gear.finish_restore(content);
        self.sync_pawn_with_gear(content);
        self.score = record.score;
        self.career = record.career;
        self.battery_used_ms = record.battery_used_ms;
        self.pawn.skills = record.skills;
        self.death_markers.last_death = record.last_death;
        self.pins = record.pins;
        misfits
    }
}
