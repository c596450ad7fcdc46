//! A player's own looks: for each feature, the number of a choice that the content offers.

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
    /// A cosmetic for a slot, or a skin for an item.
    Adornment(CosmeticTarget),
    Mythic(CosmeticTarget),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum CosmeticTarget {
    Slot(ClothingSlot),
    Item(Guid),
}

#[derive(Clone, Copy, Debug)]
pub struct FeatureChoice<'a> {
    pub id: &'a str,
    /// One that the game itself offers has none, and is named by the language.
    pub name: Option<&'a str>,
    pub is_for_supporters: bool,
}

impl<'a> FeatureChoice<'a> {
    fn built_in(id: &'a str) -> Self {
        Self { id, name: None, is_for_supporters: false }
    }

    fn named(id: &'a str, name: &'a str, is_for_supporters: bool) -> Self {
        Self { id, name: Some(name), is_for_supporters }
    }
}

fn cosmetics(content: &Content, slot: ClothingSlot) -> impl Iterator<Item = &CosmeticDef> {
    content.appearance.cosmetics.iter().filter(move |it| it.slot == slot)
}

fn skins(content: &Content, item: Guid) -> impl Iterator<Item = &ItemSkinDef> {
    let id = content.item(item).map(|item| &item.id);
    content.appearance.skins.iter().filter(move |it| Some(&it.item) == id)
}

impl CharacterFeature {
    /// All that offer a choice.
    pub fn all(content: &Content) -> Vec<Self> {
        use CharacterFeature::*;
        let mut items: Vec<_> = content.items().collect();
        items.sort_by_key(|item| &item.id);
        let items = items.into_iter().map(|item| CosmeticTarget::Item(item.guid));
        let bearers = ClothingSlot::all().map(CosmeticTarget::Slot).into_iter().chain(items);
        let adorned = bearers.filter(|bearer| Adornment(*bearer).choices(content).len() > 1);
        let body = [Skillset, Face, SkinColor, Hair, HairColor, Beard, BeardColor, Hand];
        body.into_iter().chain(adorned.flat_map(|it| [Adornment(it), Mythic(it)])).collect()
    }

    /// In the profile and the console.
    pub fn key(self, content: &Content) -> String {
        let name = |bearer: CosmeticTarget| match bearer {
            CosmeticTarget::Slot(slot) => slot.to_string(),
            CosmeticTarget::Item(guid) => {
                content.item(guid).map(|it| it.id.clone()).unwrap_or_default()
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
            Self::Adornment(it @ CosmeticTarget::Slot(_)) => format!("cosmetic.{}", name(it)),
            Self::Adornment(it) => format!("skin.{}", name(it)),
            Self::Mythic(it) => format!("mythic.{}", name(it)),
        }
    }

    pub fn named(key: &str, content: &Content) -> Result<Self> {
        let all = Self::all(content);
        let found = all.iter().find(|it| it.key(content).eq_ignore_ascii_case(key));
        found
            .copied()
            .ok_or_else(|| text::unknown("feature", key, all.iter().map(|it| it.key(content))))
    }

    /// The first is the default.
    pub fn choices<'a>(self, content: &'a Content) -> Vec<FeatureChoice<'a>> {
        let looks = &content.appearance;
        let none = [FeatureChoice::built_in("none")].into_iter();
        let styles = |all: &'a [HeadStyleOption]| {
            all.iter().map(|it| FeatureChoice::named(&it.id, &it.name, it.supporter)).collect()
        };
        let hues = |all: &'a [AppearanceColor]| {
            all.iter().map(|it| FeatureChoice::named(&it.id, &it.name, it.supporter)).collect()
        };
        match self {
            Self::Face => styles(&looks.faces),
            Self::Hair => styles(&looks.hair),
            Self::Beard => styles(&looks.beards),
            Self::SkinColor => hues(&looks.skin_colors),
            Self::HairColor | Self::BeardColor => hues(&looks.hair_colors),
            Self::Skillset => {
                Skillset::VARIANTS.iter().map(|it| FeatureChoice::built_in(it.into())).collect()
            }
            Self::Hand => ["right", "left"].map(FeatureChoice::built_in).into(),
            Self::Adornment(CosmeticTarget::Slot(slot)) => none
                .chain(
                    cosmetics(content, slot)
                        .map(|it| FeatureChoice::named(&it.id, &it.name, false)),
                )
                .collect(),
            Self::Adornment(CosmeticTarget::Item(item)) => none
                .chain(skins(content, item).map(|it| FeatureChoice::named(&it.id, &it.name, false)))
                .collect(),
            Self::Mythic(_) => none
                .chain(looks.mythics.iter().map(|it| FeatureChoice::named(&it.id, &it.name, false)))
                .collect(),
        }
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Character {
    /// With none, it goes by the player's.
    pub name: String,
    /// Only those that are not the first are listed.
    picks: Vec<(CharacterFeature, u8)>,
}

impl PartialEq for Character {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
            && self.picks.len() == other.picks.len()
            && self.picks.iter().all(|it| other.picks.contains(it))
    }
}

impl Character {
    pub const NAME_KEY: &str = "character_name";

    pub fn pick(&self, feature: CharacterFeature) -> u8 {
        self.picks.iter().find(|(it, _)| *it == feature).map_or(0, |(_, pick)| *pick)
    }

    pub fn choose(&mut self, feature: CharacterFeature, pick: u8) {
        self.picks.retain(|(it, _)| *it != feature);
        self.picks.extend((pick > 0).then_some((feature, pick)));
    }

    /// By the choice's id, in any letter case.
    pub fn set(&mut self, feature: CharacterFeature, id: &str, content: &Content) -> Result<()> {
        let choices = feature.choices(content);
        let found = (0..=u8::MAX).zip(&choices).find(|(_, it)| it.id.eq_ignore_ascii_case(id));
        let unknown = || text::unknown(&feature.key(content), id, choices.iter().map(|it| it.id));
        self.choose(feature, found.ok_or_else(unknown)?.0);
        Ok(())
    }

    /// By the key that the profile and the console know a feature by, which it returns as it is written.
    pub fn set_by_key(&mut self, key: &str, choice: &str, content: &Content) -> Result<String> {
        if key.eq_ignore_ascii_case(Self::NAME_KEY) {
            self.name = text::sanitize_line(choice, MAX_NAME_CHARS);
            return Ok(Self::NAME_KEY.to_owned());
        }
        let feature = CharacterFeature::named(key, content)?;
        self.set(feature, choice.trim(), content).map(|()| feature.key(content))
    }

    pub fn choice<'a>(
        &self,
        feature: CharacterFeature,
        content: &'a Content,
    ) -> Option<FeatureChoice<'a>> {
        feature.choices(content).get(usize::from(self.pick(feature))).copied()
    }

    /// As a server lets it be seen: what needs an entitlement that is lacking falls back to the default.
    pub fn validated(&self, content: &Content, is_supporter: bool) -> Result<Self, RequestRefusal> {
        let name = names::sanitize(&self.name);
        let features = CharacterFeature::all(content);
        let mut allowed = Self { name, ..Self::default() };
        for &(feature, _) in &self.picks {
            let choice = self.choice(feature, content).filter(|_| features.contains(&feature));
            if is_supporter | !choice.ok_or(RequestRefusal::UnknownLook)?.is_for_supporters {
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

    /// Of a feature whose first choice is none: the place among the rest.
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
