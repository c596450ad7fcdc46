//! A player's progression: experience, reputation and tutorial goals. Their skills are in the pawn.

use glam::Vec3;
use serde::{Deserialize, Serialize};
use strum::{Display, EnumString, VariantArray};

use super::{GameRules, Skill, SkillLevels, Skillset};
use crate::base::Srgb;

/// A kill moves the killer's reputation by an amount between these.
const MIN_BOUNTY: i32 = 1;
const MAX_BOUNTY: i32 = 25;
const MAX_REPUTATION: i32 = 1_000_000;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct PlayerCareer {
    /// This experience has not been spent yet.
    pub xp: u32,
    pub reputation: Reputation,
    /// The skillset of this life may no longer be the character's.
    pub skillset: Skillset,
    /// Each goal that has been reached has its bit set.
    goals: u16,
    /// The player has survived this many nights. Hordes grow with the count.
    pub nights: u16,
}

impl PlayerCareer {
    pub fn cost(&self, skill: Skill, skills: &SkillLevels, rules: &GameRules) -> Option<u32> {
        skills.cost(skill, rules.skillset_reduces_cost && self.skillset.skills().contains(&skill))
    }

    pub fn has_reached(&self, goal: TutorialGoal) -> bool {
        self.goals & (1 << goal as u8) != 0
    }

    pub fn mark_reached(&mut self, goal: TutorialGoal) {
        self.goals |= 1 << goal as u8;
    }
}

/// The goals that teach the game, in the order that they are shown.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Display, EnumString, VariantArray,
)]
#[strum(serialize_all = "snake_case")]
pub enum TutorialGoal {
    Search,
    Dress,
    Eat,
    Gather,
    Craft,
    Arm,
    Shelter,
    Bed,
    Learn,
    Goggles,
    Dawn,
    Hunt,
    Workbench,
    Fortify,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Reputation(pub i32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Display)]
pub enum ReputationTitle {
    Villain,
    Bandit,
    Gangster,
    Outlaw,
    Thug,
    Neutral,
    Vigilante,
    Constable,
    Deputy,
    Sheriff,
    Paragon,
}

impl ReputationTitle {
    /// Ranks run from −5 to 5.
    pub fn rank(self) -> i8 {
        self as i8 - Self::Neutral as i8
    }
}

impl Reputation {
    pub fn add(&mut self, amount: i32) {
        self.0 = self.0.saturating_add(amount).clamp(-MAX_REPUTATION, MAX_REPUTATION);
    }

    /// Returns how far killing its owner moves the killer's reputation.
    pub fn bounty(self) -> i32 {
        self.0.saturating_abs().clamp(MIN_BOUNTY, MAX_BOUNTY)
    }

    pub fn title(self) -> ReputationTitle {
        match self.0 {
            ..=-200 => ReputationTitle::Villain,
            -199..=-100 => ReputationTitle::Bandit,
            -99..=-33 => ReputationTitle::Gangster,
            -32..=-8 => ReputationTitle::Outlaw,
            -7..=-1 => ReputationTitle::Thug,
            0 => ReputationTitle::Neutral,
            1..=7 => ReputationTitle::Vigilante,
            8..=32 => ReputationTitle::Constable,
            33..=99 => ReputationTitle::Deputy,
            100..=199 => ReputationTitle::Sheriff,
            200.. => ReputationTitle::Paragon,
        }
    }

    /// The colour is red at −200, yellow at −100, white at 0 and green at 200.
    pub fn color(self) -> Srgb {
        let yellow = Vec3::new(1.0, 1.0, 0.0);
        let hundreds = self.0.clamp(-200, 200) as f32 / 100.0;
        let color = match hundreds {
            ..-1.0 => yellow.lerp(Vec3::X, -hundreds - 1.0),
            ..0.0 => Vec3::ONE.lerp(yellow, -hundreds),
            _ => Vec3::ONE.lerp(Vec3::Y, hundreds / 2.0),
        };
        Srgb(color.to_array().map(|channel| (channel * 255.0).round() as u8))
    }
}
