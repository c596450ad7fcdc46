//! The saved form of a player: their items, their career and their skills.

use std::collections::BTreeMap;

use anyhow::{Context, Result};
use base64::prelude::{BASE64_STANDARD, Engine};
use glam::Vec3;
use serde::{Deserialize, Serialize};
use strum::VariantArray;

use super::body::SavedBody;
use super::{SavedInventoryItem, SavedItem, finite};
use crate::base::Guid;
use crate::content::ClothingSlot;
use crate::save::ClothingFile;
use crate::sim::{self, GameMode, PlayerCareer, PlayerGear, Skill, SkillLevels, TutorialGoal};

#[derive(Serialize, Deserialize)]
pub struct SavedPlayer {
    name: String,
    /// The wardrobe is a Clothing.dat, in Base64.
    wardrobe: Option<String>,
    carried: Vec<SavedInventoryItem>,
    shelved: Vec<SavedInventoryItem>,
    kills: u16,
    deaths: u16,
    xp: u32,
    #[serde(default)]
    battery_used_ms: u32,
    reputation: i32,
    nights: u16,
    skillset: String,
    goals: Vec<String>,
    skills: BTreeMap<String, u8>,
    /// A dead player has no body.
    whereabouts: Option<SavedBody>,
    last_death: Option<[f32; 3]>,
    #[serde(default)]
    hotbar: Vec<Option<Guid>>,
    #[serde(default)]
    pins: Vec<[f32; 2]>,
}

impl SavedPlayer {
    /// In a mode that saves no wardrobes, what was worn is shelved, and so comes back in the inventory.
    pub fn of(player: &sim::PlayerRecord, mode: GameMode) -> Self {
        let sim::PlayerRecord { gear, career, skills, .. } = player;
        let worn: Vec<&sim::ItemStack> =
            ClothingSlot::all().into_iter().filter_map(|slot| gear.wardrobe.worn(slot)).collect();
        let is_lost = player.living.is_none() && worn.is_empty();
        let mut shelved: Vec<SavedInventoryItem> =
            gear.shelved.iter().map(SavedInventoryItem::of).collect();
        let mut wardrobe = None;
        if !mode.rules().saves_wardrobe {
            let stow = |item| SavedInventoryItem {
                item: SavedItem::of(item),
                cell: None,
                turned: false,
                held: false,
            };
            shelved.extend(worn.into_iter().map(stow));
        } else if !is_lost {
            wardrobe = Some(BASE64_STANDARD.encode(ClothingFile::of(&gear.wardrobe).write()));
        }
        let goals = TutorialGoal::VARIANTS.iter().filter(|goal| career.has_reached(**goal));
        let learned = Skill::VARIANTS.iter().filter(|skill| skills.level(**skill) > 0);
        Self {
            name: player.name.clone(),
            wardrobe,
            carried: gear.inventory.entries().iter().map(SavedInventoryItem::of).collect(),
            shelved,
            kills: player.score.kills,
            deaths: player.score.deaths,
            xp: career.xp,
            battery_used_ms: player.battery_used_ms,
            reputation: career.reputation.0,
            nights: career.nights,
            skillset: <&str>::from(career.skillset).to_owned(),
            goals: goals.map(TutorialGoal::to_string).collect(),
            skills: learned.map(|skill| (skill.to_string(), skills.level(*skill))).collect(),
            whereabouts: player.living.map(SavedBody::of),
            last_death: player.last_death.map(finite),
            hotbar: gear.hotbar.0.into(),
            pins: player.pins.iter().copied().map(finite).collect(),
        }
    }

    pub fn read(self) -> Result<sim::PlayerRecord> {
        let career = self.career()?;
        let mut gear = PlayerGear::default();
        if let Some(wardrobe) = self.wardrobe {
            let clothing = ClothingFile::read(&BASE64_STANDARD.decode(wardrobe)?);
            gear.wardrobe = clothing.context("its wardrobe")?.into_wardrobe();
        }
        gear.hotbar.0 = std::array::from_fn(|slot| self.hotbar.get(slot).copied().flatten());
        for entry in self.carried {
            gear.restore_entry(entry.read()?, false);
        }
        for entry in self.shelved {
            gear.restore_entry(entry.read()?, true);
        }
        let mut skills = SkillLevels::default();
        for (skill, level) in self.skills {
            skills.set(skill.parse()?, level);
        }
        Ok(sim::PlayerRecord {
            name: self.name,
            gear,
            score: sim::PlayerScore { kills: self.kills, deaths: self.deaths },
            career,
            battery_used_ms: self.battery_used_ms.min(sim::BATTERY_MILLISECONDS),
            skills,
            living: self.whereabouts.map(SavedBody::read).transpose()?,
            last_death: self.last_death.map(Vec3::from),
            pins: self.pins.into_iter().take(sim::MAX_PINS).map(Into::into).collect(),
        })
    }

    fn career(&self) -> Result<PlayerCareer> {
        let mut career = PlayerCareer::default();
        career.xp = self.xp;
        career.nights = self.nights;
        career.reputation = sim::Reputation(self.reputation);
        career.skillset = self.skillset.parse()?;
        for goal in &self.goals {
            career.mark_reached(goal.parse()?);
        }
        Ok(career)
    }
}
