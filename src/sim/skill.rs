//! Skills, what they cost, and the skillsets that make some of them cheaper and safer.

use serde::{Deserialize, Serialize};
use strum::{Display, EnumCount, EnumString, IntoStaticStr, VariantArray, VariantNames};

pub const MAX_SKILL_LEVEL: u8 = 5;
const COST_PER_LEVEL: u32 = 10;

/// There are four skills of offence, four of defence and four of support, in that order.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    Serialize,
    Deserialize,
    Display,
    EnumCount,
    EnumString,
    VariantArray,
    VariantNames,
)]
#[strum(serialize_all = "snake_case")]
pub enum Skill {
    Marksman,
    Dexterity,
    Athletics,
    Lungs,
    Toughness,
    Strength,
    Stealth,
    Metabolism,
    FirstAid,
    Carpentry,
    Gathering,
    Mechanics,
}

#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    Serialize,
    Deserialize,
    EnumString,
    IntoStaticStr,
    VariantArray,
)]
#[strum(serialize_all = "snake_case")]
pub enum Skillset {
    #[default]
    None,
    Soldier,
    Officer,
    Firefighter,
    Scout,
    Worker,
    Medic,
}

impl Skillset {
    pub fn skills(self) -> &'static [Skill] {
        use Skill::*;
        match self {
            Self::None => &[],
            Self::Soldier => &[Marksman, Dexterity],
            Self::Officer => &[Athletics, Toughness],
            Self::Firefighter => &[Strength, Lungs],
            Self::Scout => &[Stealth, Metabolism],
            Self::Worker => &[Carpentry, Gathering, Mechanics],
            Self::Medic => &[FirstAid],
        }
    }
}

/// A player's level in each skill.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct SkillLevels([u8; Skill::COUNT]);

impl SkillLevels {
    pub fn level(&self, skill: Skill) -> u8 {
        self.0[skill as usize].min(MAX_SKILL_LEVEL)
    }

    pub fn set(&mut self, skill: Skill, level: u8) {
        self.0[skill as usize] = level.min(MAX_SKILL_LEVEL);
    }

    pub fn mastery(&self, skill: Skill) -> SkillMastery {
        SkillMastery(f32::from(self.level(skill)) / f32::from(MAX_SKILL_LEVEL))
    }

    /// Returns the cost of the next level in experience, if there is one.
    pub fn cost(&self, skill: Skill, is_halved: bool) -> Option<u32> {
        let level = self.level(skill) + 1;
        if level > MAX_SKILL_LEVEL {
            return None;
        }
        let cost = COST_PER_LEVEL * u32::from(level);
        Some(if is_halved { cost / 2 } else { cost })
    }
}

/// A skill's level over its highest level, from 0 to 1.
#[derive(Clone, Copy, Debug)]
pub struct SkillMastery(f32);

impl SkillMastery {
    #[cfg(test)]
    pub const NONE: Self = Self(0.0);
    #[cfg(test)]
    pub const FULL: Self = Self(1.0);

    /// Returns the factor for a skill that takes off `share` at full mastery.
    pub fn reduces_by(self, share: f32) -> f32 {
        1.0 - share * self.0
    }

    /// Returns the factor for a skill that adds `share` at full mastery.
    pub fn raises_by(self, share: f32) -> f32 {
        1.0 + share * self.0
    }
}
