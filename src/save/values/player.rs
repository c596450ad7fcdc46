//! A player: what they own and what they have earned.

use std::collections::BTreeMap;

use anyhow::{Context, Result};
use base64::prelude::{BASE64_STANDARD, Engine};
use glam::Vec3;
use serde::{Deserialize, Serialize};
use strum::VariantArray;

use super::body::Whereabouts;
use super::{Item, Stowed, finite};
use crate::content::Slot;
use crate::save::Clothing;
use crate::sim::{self, Career, Goal, Kit, Mode, Skill, Skills};

#[derive(Serialize, Deserialize)]
pub struct Player {
    name: String,
    /// A Clothing.dat, in base64.
    wardrobe: Option<String>,
    carried: Vec<Stowed>,
    shelved: Vec<Stowed>,
    kills: u16,
    deaths: u16,
    xp: u32,
    reputation: i32,
    nights: u16,
    skillset: String,
    goals: Vec<String>,
    skills: BTreeMap<String, u8>,
    whereabouts: Option<Whereabouts>,
    last_death: Option<[f32; 3]>,
}

impl Player {
    /// Only survival keeps wardrobes. Elsewhere what was worn is shelved, and so comes back in the inventory.
    pub fn of(player: &sim::PlayerRecord, mode: Mode) -> Self {
        let sim::PlayerRecord { kit, career, skills, .. } = player;
        let worn: Vec<&sim::Item> =
            Slot::all().into_iter().filter_map(|slot| kit.wardrobe.worn(slot)).collect();
        let is_lost = player.whereabouts.is_none() && worn.is_empty();
        let mut shelved: Vec<Stowed> = kit.shelved.iter().map(Stowed::of).collect();
        let mut wardrobe = None;
        if mode != Mode::Survival {
            let stow = |it| Stowed { item: Item::of(it), cell: None, turned: false, held: false };
            shelved.extend(worn.into_iter().map(stow));
        } else if !is_lost {
            wardrobe = Some(BASE64_STANDARD.encode(Clothing::of(&kit.wardrobe).write()));
        }
        let goals = Goal::VARIANTS.iter().filter(|goal| career.has_reached(**goal));
        let learned = Skill::VARIANTS.iter().filter(|skill| skills.level(**skill) > 0);
        Self {
            name: player.name.clone(),
            wardrobe,
            carried: kit.inventory.stowed().iter().map(Stowed::of).collect(),
            shelved,
            kills: player.score.kills,
            deaths: player.score.deaths,
            xp: career.xp,
            reputation: career.reputation.0,
            nights: career.nights,
            skillset: <&str>::from(career.skillset).to_owned(),
            goals: goals.map(Goal::to_string).collect(),
            skills: learned.map(|skill| (skill.to_string(), skills.level(*skill))).collect(),
            whereabouts: player.whereabouts.map(Whereabouts::of),
            last_death: player.last_death.map(finite),
        }
    }

    pub fn read(self) -> Result<sim::PlayerRecord> {
        let career = self.career()?;
        let mut kit = Kit::default();
        if let Some(wardrobe) = self.wardrobe {
            let clothing = Clothing::read(&BASE64_STANDARD.decode(wardrobe)?);
            kit.wardrobe = clothing.context("its wardrobe")?.into_wardrobe();
        }
        for (list, is_shelved) in [(self.carried, false), (self.shelved, true)] {
            for stowed in list {
                kit.unpack(stowed.read()?, is_shelved);
            }
        }
        let mut skills = Skills::default();
        for (skill, level) in self.skills {
            skills.set(skill.parse()?, level);
        }
        Ok(sim::PlayerRecord {
            name: self.name,
            kit,
            score: sim::Score { kills: self.kills, deaths: self.deaths },
            career,
            skills,
            whereabouts: self.whereabouts.map(Whereabouts::read).transpose()?,
            last_death: self.last_death.map(Vec3::from),
        })
    }

    fn career(&self) -> Result<Career> {
        let mut career = Career::default();
        career.xp = self.xp;
        career.nights = self.nights;
        career.reputation = sim::Reputation(self.reputation);
        career.skillset = self.skillset.parse()?;
        for goal in &self.goals {
            career.reach(goal.parse()?);
        }
        Ok(career)
    }
}
