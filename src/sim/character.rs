//! Character customisation: for each feature, the index of a choice that the content offers.

use anyhow::Result;
use serde::{Deserialize, Serialize};

use strum::VariantArray;

use super::{RequestRefusal, Skillset, Wardrobe};
use crate::base::names::{self, MAX_NAME_CHARS};
use crate::base::{Guid, text};
use crate::content::{
    AppearanceColor, ClothingSlot, Content, CosmeticDef, HeadStyleOption, ItemSkinDef,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum CharacterFeature {
    Face,
    Hair,
    Beard,
    SkinColor,
    HairColor,
    BeardColor,
    Hand,
    Skillset,
    /// This is a cosmetic for a slot, or a skin for an item.
    Adornment(CosmeticTarget),
    Mythic(CosmeticTarget),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum CosmeticTarget {
    Slot(ClothingSlot),
    Item(Guid),
}

#[derive(Clone, Copy, Debug)]
pub struct CharacterFeatureChoice<'a> {
    pub id: &'a str,
    /// A built-in choice has no name here, and takes one from the language file.
    pub name: Option<&'a str>,
    pub is_for_supporters: bool,
}

impl<'a> CharacterFeatureChoice<'a> {
    fn built_in(id: &'a str) -> Self {
        Self { id, name: None, is_for_supporters: false }
    }

    fn named(id: &'a str, name: &'a str, is_for_supporters: bool) -> Self {
        Self { id, name: Some(name), is_for_supporters }
    }
}

fn cosmetics(content: &Content, slot: ClothingSlot) -> impl Iterator<Item = &CosmeticDef> {
    content.appearance.cosmetics.iter().filter(move |cosmetic| cosmetic.slot == slot)
}

fn skins(content: &Content, item: Guid) -> impl Iterator<Item = &ItemSkinDef> {
    let id = content.item(item).map(|item| &item.id);
    content.appearance.skins.iter().filter(move |skin| Some(&skin.item) == id)
}

impl CharacterFeature {
    /// Lists every feature that offers a choice.
    pub fn all(content: &Content) -> Vec<Self> {
        use CharacterFeature::*;
        let mut items: Vec<_> = content.items().collect();
        items.sort_by_key(|item| &item.id);
        let items = items.into_iter().map(|item| CosmeticTarget::Item(item.guid));
        let targets = ClothingSlot::all().map(CosmeticTarget::Slot).into_iter().chain(items);
        let adorned = targets.filter(|target| Adornment(*target).choices(content).len() > 1);
        let body = [Skillset, Face, SkinColor, Hair, HairColor, Beard, BeardColor, Hand];
        body.into_iter()
            .chain(adorned.flat_map(|target| [Adornment(target), Mythic(target)]))
            .collect()
    }

    /// Returns the name that the profile and the console know the feature by.
    pub fn key(self, content: &Content) -> String {
        let name = |target: CosmeticTarget| match target {
            CosmeticTarget::Slot(slot) => slot.to_string(),
            CosmeticTarget::Item(guid) => {
                content.item(guid).map(|def| def.id.clone()).unwrap_or_default()
            }
        };
        match self {
            Self::Face => "face".into(),
            Self::Hair => "hair".into(),
            Self::Beard => "beard".into(),
            Self::SkinColor => "skin_color".into(),
            Self::HairColor => "hair_color".into(),
            Self::BeardColor => "beard_color".into(),
            Self::Hand => "hand".into(),
            Self::Skillset => "skillset".into(),
            Self::Adornment(target @ CosmeticTarget::Slot(_)) => {
                format!("cosmetic.{}", name(target))
            }
            Self::Adornment(target) => format!("skin.{}", name(target)),
            Self::Mythic(target) => format!("mythic.{}", name(target)),
        }
    }

    pub fn named(key: &str, content: &Content) -> Result<Self> {
        let all = Self::all(content);
        let found = all.iter().find(|feature| feature.key(content).eq_ignore_ascii_case(key));
        found.copied().ok_or_else(|| {
            text::unknown("feature", key, all.iter().map(|feature| feature.key(content)))
        })
    }

    /// The first choice is the default.
    pub fn choices<'a>(self, content: &'a Content) -> Vec<CharacterFeatureChoice<'a>> {
        let appearance = &content.appearance;
        let none = [CharacterFeatureChoice::built_in("none")].into_iter();
        let styles = |all: &'a [HeadStyleOption]| {
            all.iter()
                .map(|style| CharacterFeatureChoice::named(&style.id, &style.name, style.supporter))
                .collect()
        };
        let colors = |all: &'a [AppearanceColor]| {
            all.iter()
                .map(|color| CharacterFeatureChoice::named(&color.id, &color.name, color.supporter))
                .collect()
        };
        match self {
            Self::Face => styles(&appearance.faces),
            Self::Hair => styles(&appearance.hair),
            Self::Beard => styles(&appearance.beards),
            Self::SkinColor => colors(&appearance.skin_colors),
            Self::HairColor | Self::BeardColor => colors(&appearance.hair_colors),
            Self::Skillset => Skillset::VARIANTS
                .iter()
                .map(|skillset| CharacterFeatureChoice::built_in(skillset.into()))
                .collect(),
            Self::Hand => ["right", "left"].map(CharacterFeatureChoice::built_in).into(),
            Self::Adornment(CosmeticTarget::Slot(slot)) => none
                .chain(
                    cosmetics(content, slot)
                        .map(|def| CharacterFeatureChoice::named(&def.id, &def.name, false)),
                )
                .collect(),
            Self::Adornment(CosmeticTarget::Item(item)) => none
                .chain(
                    skins(content, item)
                        .map(|def| CharacterFeatureChoice::named(&def.id, &def.name, false)),
                )
                .collect(),
            Self::Mythic(_) => none
                .chain(
                    appearance
                        .mythics
                        .iter()
                        .map(|def| CharacterFeatureChoice::named(&def.id, &def.name, false)),
                )
                .collect(),
        }
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Character {
    /// With an empty name, the character goes by the player's.
    pub name: String,
    /// Only choices other than the default are listed.
    picks: Vec<(CharacterFeature, u8)>,
}

impl PartialEq for Character {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
            && self.picks.len() == other.picks.len()
            && self.picks.iter().all(|pick| other.picks.contains(pick))
    }
}

impl Character {
    pub const NAME_KEY: &str = "character_name";

    pub fn pick(&self, feature: CharacterFeature) -> u8 {
        self.picks.iter().find(|(listed, _)| *listed == feature).map_or(0, |(_, pick)| *pick)
    }

    pub fn choose(&mut self, feature: CharacterFeature, pick: u8) {
        self.picks.retain(|(listed, _)| *listed != feature);
        if pick > 0 {
            self.picks.push((feature, pick));
        }
    }

    /// Picks the choice with this id, in any letter case.
    pub fn set(&mut self, feature: CharacterFeature, id: &str, content: &Content) -> Result<()> {
        let choices = feature.choices(content);
        let found =
            (0..=u8::MAX).zip(&choices).find(|(_, choice)| choice.id.eq_ignore_ascii_case(id));
        let Some((pick, _)) = found else {
            let ids = choices.iter().map(|choice| choice.id);
            return Err(text::unknown(&feature.key(content), id, ids));
        };
        self.choose(feature, pick);
        Ok(())
    }

    /// Sets the name or the feature that `key` names, and returns the key in its proper spelling.
    pub fn set_by_key(&mut self, key: &str, choice: &str, content: &Content) -> Result<String> {
        if key.eq_ignore_ascii_case(Self::NAME_KEY) {
            self.name = text::sanitize_line(choice, MAX_NAME_CHARS);
            return Ok(Self::NAME_KEY.to_owned());
        }
        let feature = CharacterFeature::named(key, content)?;
        self.set(feature, choice.trim(), content)?;
        Ok(feature.key(content))
    }

    pub fn choice<'a>(
        &self,
        feature: CharacterFeature,
        content: &'a Content,
    ) -> Option<CharacterFeatureChoice<'a>> {
        feature.choices(content).get(usize::from(self.pick(feature))).copied()
    }

    /// Returns the character as a server shows it. For a player who is not a supporter, choices
    /// that are kept for supporters fall back to the default.
    pub fn validated(&self, content: &Content, is_supporter: bool) -> Result<Self, RequestRefusal> {
        let name = names::sanitize(&self.name);
        let features = CharacterFeature::all(content);
        let mut allowed = Self { name, ..Self::default() };
        for &(feature, _) in &self.picks {
            if !features.contains(&feature) {
                return Err(RequestRefusal::UnknownLook);
            }
            let choice = self.choice(feature, content).ok_or(RequestRefusal::UnknownLook)?;
            if is_supporter || !choice.is_for_supporters {
                allowed.choose(feature, self.pick(feature));
            }
        }
        Ok(allowed)
    }

    pub fn skillset(&self) -> Skillset {
        Skillset::VARIANTS
            .get(usize::from(self.pick(CharacterFeature::Skillset)))
            .copied()
            .unwrap_or_default()
    }

    pub fn is_left_handed(&self) -> bool {
        self.pick(CharacterFeature::Hand) > 0
    }

    /// For a feature whose first choice is "none", returns the pick's index among the other choices.
    pub fn optional_pick(&self, feature: CharacterFeature) -> Option<usize> {
        usize::from(self.pick(feature)).checked_sub(1)
    }

    pub fn cosmetic<'a>(
        &self,
        slot: ClothingSlot,
        content: &'a Content,
    ) -> Option<&'a CosmeticDef> {
        cosmetics(content, slot)
            .nth(self.optional_pick(CharacterFeature::Adornment(CosmeticTarget::Slot(slot)))?)
    }

    pub fn skin<'a>(&self, item: Guid, content: &'a Content) -> Option<&'a ItemSkinDef> {
        skins(content, item)
            .nth(self.optional_pick(CharacterFeature::Adornment(CosmeticTarget::Item(item)))?)
    }
}

/// All that others know of how a player looks.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct PlayerAppearance {
    pub wardrobe: Wardrobe,
    pub character: Character,
}
