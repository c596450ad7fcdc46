//! Skills, what they cost, and the skillsets that make some of them cheaper and safer.

use serde::{Deserialize, Serialize};
use strum::{Display, EnumCount, EnumString, IntoStaticStr, VariantArray, VariantNames};

pub const MAX_SKILL_LEVEL: u8 = 5;
const COST_PER_LEVEL: u32 = 10;

/// Four of offence, four of defence and four of support.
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

/// A level for each.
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

    /// Of the next level, if there is one.
    pub fn cost(&self, skill: Skill, is_halved: bool) -> Option<u32> {
        let level = Some(self.level(skill) + 1).filter(|it| *it <= MAX_SKILL_LEVEL)?;
        Some((COST_PER_LEVEL * u32::from(level)) >> u32::from(is_halved))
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

    /// The factor for a skill that takes off `share` at full mastery.
    pub fn reduces_by(self, share: f32) -> f32 {
        1.0 - share * self.0
    }

    /// The factor for one that adds it.
    pub fn raises_by(self, share: f32) -> f32 {
        1.0 + share * self.0
    }
}
