//! Health, stamina, breath, hunger and ailments.

use serde::{Deserialize, Serialize};

use super::skill::SkillMastery;
use super::wardrobe::OutfitModifiers;
use crate::base::{TICK_SECONDS, TICKS_PER_SECOND, move_toward, seconds_to_ticks};
use crate::content::ConsumableDef;

pub const FULL_HEALTH: f32 = 100.0;

/// A whole bar of stamina lasts this long, and takes this long to come back.
const SPRINT_SECONDS: f32 = 25.0;
const RECOVERY_SECONDS: f32 = 8.0;
/// A whole bar lasts for this long of melee blows, which are then this many times as slow.
const SWINGING_SECONDS: f32 = 11.0;
const EXHAUSTED_SLOWNESS: f32 = 1.6;
const JUMP_STAMINA: f32 = 0.05;
const TICKS_BEFORE_RECOVERY: u32 = TICKS_PER_SECOND;
/// Whoever runs out must get this much back before sprinting again, or the sprint would stutter.
const SECOND_WIND: f32 = 0.2;

/// A whole breath lasts this long when aiming or diving, and takes this long to come back.
const STEADYING_SECONDS: f32 = 8.0;
const DIVING_SECONDS: f32 = 20.0;
const BREATH_RECOVERY_SECONDS: f32 = 5.0;
/// This damage is taken once a second.
const DROWNING_DAMAGE: f32 = 10.0;

/// A landing faster than `SAFE_LANDING` costs by how far it is past `HARMLESS_LANDING`, in metres a second.
pub const SAFE_LANDING: f32 = 20.0;
const HARMLESS_LANDING: f32 = 18.0;
const FALL_DAMAGE_PER_SPEED: f32 = 5.0;
const MAX_FALL_DAMAGE: f32 = 101.0;
const MENDING_TICKS: u32 = 60 * TICKS_PER_SECOND;

/// Full food and full water last this long.
const FOOD_SECONDS: f32 = 50.0 * 60.0;
const WATER_SECONDS: f32 = 35.0 * 60.0;
/// Hunger and thirst are applied once in this many ticks.
const UPKEEP_TICKS: u16 = 3 * TICKS_PER_SECOND as u16;
/// Each time, an empty bar of food or water costs this much health.
const STARVATION_DAMAGE: f32 = 1.0;
/// Each time, a player with both bars above `WELL_FED` gains this much health.
const WELL_FED_HEALING: f32 = 0.5;
const WELL_FED: f32 = 0.5;
const SIP: f32 = 0.2;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct PlayerVitals {
    /// A player with no health is dead.
    pub health: f32,
    /// Stamina, breath, food and water each run from 1, full, to 0.
    pub stamina: f32,
    pub is_exhausted: bool,
    pub ticks_until_recovery: u32,
    pub breath: f32,
    /// Breath ran out, and none can be held until the button is let go.
    pub is_winded: bool,
    pub ticks_without_air: u32,
    /// The legs mend after this many ticks. It is 0 when they are whole.
    pub broken_ticks: u32,
    pub hallucination_ticks: u32,
    /// A zombie holds the player for this many more ticks.
    pub grabbed_ticks: u8,
    pub ticks_dead: u32,
    pub food: f32,
    pub water: f32,
    pub ticks_since_upkeep: u16,
}

impl Default for PlayerVitals {
    fn default() -> Self {
        Self {
            health: FULL_HEALTH,
            stamina: 1.0,
            is_exhausted: false,
            ticks_until_recovery: 0,
            breath: 1.0,
            is_winded: false,
            ticks_without_air: 0,
            broken_ticks: 0,
            hallucination_ticks: 0,
            grabbed_ticks: 0,
            ticks_dead: 0,
            food: 1.0,
            water: 1.0,
            ticks_since_upkeep: 0,
        }
    }
}

impl PlayerVitals {
    pub fn is_alive(&self) -> bool {
        self.health > 0.0
    }

    pub fn legs_broken(&self) -> bool {
        self.broken_ticks > 0
    }

    pub fn is_grabbed(&self) -> bool {
        self.grabbed_ticks > 0
    }

    pub fn grab(&mut self, seconds: f32) {
        self.grabbed_ticks =
            self.grabbed_ticks.max(seconds_to_ticks(seconds).min(u8::MAX.into()) as u8);
    }

    /// Pays for a melee blow that takes `seconds`, and returns how long it takes this player.
    pub fn exert(&mut self, seconds: f32) -> f32 {
        let slowness = if self.is_exhausted { EXHAUSTED_SLOWNESS } else { 1.0 };
        self.stamina = move_toward(self.stamina, 0.0, seconds / SWINGING_SECONDS);
        self.is_exhausted |= self.stamina == 0.0;
        self.ticks_until_recovery = TICKS_BEFORE_RECOVERY + seconds_to_ticks(seconds * slowness);
        seconds * slowness
    }

    pub fn may_sprint(&self) -> bool {
        !self.legs_broken() && !self.is_exhausted && !self.is_grabbed()
    }

    pub fn may_jump(&self) -> bool {
        !self.legs_broken() && !self.is_grabbed() && self.stamina >= JUMP_STAMINA
    }

    pub fn hurt(&mut self, amount: f32) {
        self.health = (self.health - amount).clamp(0.0, FULL_HEALTH);
        if !self.is_alive() {
            *self = Self { health: 0.0, ..Self::default() };
        }
    }

    /// Runs one tick of stamina, and lets ailments run their course.
    pub fn step_stamina(&mut self, sprints: bool, jumped: bool) {
        self.broken_ticks = self.broken_ticks.saturating_sub(1);
        self.grabbed_ticks = self.grabbed_ticks.saturating_sub(1);
        self.hallucination_ticks = self.hallucination_ticks.saturating_sub(1);
        let spent =
            f32::from(sprints) * TICK_SECONDS / SPRINT_SECONDS + f32::from(jumped) * JUMP_STAMINA;
        if spent > 0.0 {
            self.stamina = move_toward(self.stamina, 0.0, spent);
            self.ticks_until_recovery = TICKS_BEFORE_RECOVERY;
        } else if self.ticks_until_recovery > 0 {
            self.ticks_until_recovery -= 1;
        } else {
            self.stamina = move_toward(self.stamina, 1.0, TICK_SECONDS / RECOVERY_SECONDS);
        }
        self.is_exhausted =
            self.stamina == 0.0 || (self.is_exhausted && self.stamina < SECOND_WIND);
    }

    /// Runs one tick above water, and returns whether the breath is being held.
    pub fn breathe(&mut self, wants_to_hold: bool, lungs: SkillMastery) -> bool {
        self.ticks_without_air = 0;
        self.is_winded = wants_to_hold && (self.is_winded || self.breath == 0.0);
        let holds = wants_to_hold && !self.is_winded;
        self.breath = if holds {
            move_toward(self.breath, 0.0, TICK_SECONDS / STEADYING_SECONDS / lungs.raises_by(1.0))
        } else {
            move_toward(self.breath, 1.0, TICK_SECONDS / BREATH_RECOVERY_SECONDS)
        };
        holds
    }

    /// Runs one tick under water, and returns the damage that is due.
    pub fn dive(&mut self, lungs: SkillMastery) -> Option<f32> {
        if self.breath == 0.0 {
            self.ticks_without_air += 1;
        }
        self.breath =
            move_toward(self.breath, 0.0, TICK_SECONDS / DIVING_SECONDS / lungs.raises_by(1.0));
        if self.ticks_without_air != TICKS_PER_SECOND {
            return None;
        }
        self.ticks_without_air = 0;
        Some(DROWNING_DAMAGE)
    }

    /// Lands at `speed`, which may break the legs. Returns the damage that is due.
    pub fn land(
        &mut self,
        speed: f32,
        strength: SkillMastery,
        outfit: OutfitModifiers,
    ) -> Option<f32> {
        if speed <= SAFE_LANDING {
            return None;
        }
        if !outfit.prevents_broken_legs {
            self.broken_ticks = MENDING_TICKS;
        }
        let damage = (FALL_DAMAGE_PER_SPEED * (speed - HARMLESS_LANDING)).min(MAX_FALL_DAMAGE);
        Some(damage * strength.reduces_by(0.75) * outfit.fall_damage)
    }

    /// Runs one tick of hunger and thirst at `pace` times the usual rate, and returns the damage that is due.
    pub fn step_hunger(&mut self, pace: f32) -> Option<f32> {
        self.ticks_since_upkeep = self.ticks_since_upkeep.saturating_add(1) % UPKEEP_TICKS;
        if self.ticks_since_upkeep != 0 {
            return None;
        }
        let seconds = pace * f32::from(UPKEEP_TICKS) * TICK_SECONDS;
        self.food = move_toward(self.food, 0.0, seconds / FOOD_SECONDS);
        self.water = move_toward(self.water, 0.0, seconds / WATER_SECONDS);
        if self.food.min(self.water) > WELL_FED {
            self.hurt(-WELL_FED_HEALING);
        }
        let empty_bars = f32::from(self.food == 0.0) + f32::from(self.water == 0.0);
        (empty_bars > 0.0).then_some(STARVATION_DAMAGE * empty_bars)
    }

    pub fn drink(&mut self) {
        self.water = (self.water + SIP).min(1.0);
    }

    pub fn consume(&mut self, consumable: &ConsumableDef, first_aid: SkillMastery) {
        self.health = (self.health + consumable.health * first_aid.raises_by(0.5)).min(FULL_HEALTH);
        self.food = (self.food + consumable.food).min(1.0);
        self.water = (self.water + consumable.water).min(1.0);
        self.stamina = (self.stamina + consumable.stamina).min(1.0);
        self.hallucination_ticks =
            self.hallucination_ticks.max(seconds_to_ticks(consumable.hallucination_seconds));
        if consumable.mends_legs {
            self.broken_ticks = 0;
        }
    }
}
