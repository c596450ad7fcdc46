//! A player's own looks: for each feature, the number of a choice that the content offers.

use anyhow::Result;
use serde::{Deserialize, Serialize};

use strum::VariantArray;

use super::{Refusal, Skillset, Wardrobe};
use crate::base::names::{self, LONGEST_NAME};
use crate::base::{Guid, text};
use crate::content::{Content, Cosmetic, Hue, ItemSkin, Slot, Style};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Feature {
    Face,
    Hair,
    Beard,
    SkinColor,
    HairColor,
    BeardColor,
    Hand,
    Skillset,
    /// A cosmetic for a slot, or a skin for an item.
    Adornment(Bearer),
    Mythic(Bearer),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Bearer {
    Slot(Slot),
    Item(Guid),
}

#[derive(Clone, Copy, Debug)]
pub struct Choice<'a> {
    pub id: &'a str,
    /// One that the game itself offers has none, and is named by the language.
    pub name: Option<&'a str>,
    pub is_for_supporters: bool,
}

impl<'a> Choice<'a> {
    fn built_in(id: &'a str) -> Self {
        Self { id, name: None, is_for_supporters: false }
    }

    fn named(id: &'a str, name: &'a str, is_for_supporters: bool) -> Self {
        Self { id, name: Some(name), is_for_supporters }
    }
}

fn cosmetics(content: &Content, slot: Slot) -> impl Iterator<Item = &Cosmetic> {
    content.looks.cosmetics.iter().filter(move |it| it.slot == slot)
}

fn skins(content: &Content, item: Guid) -> impl Iterator<Item = &ItemSkin> {
    let id = content.item(item).map(|item| &item.id);
    content.looks.skins.iter().filter(move |it| Some(&it.item) == id)
}

impl Feature {
    /// All that offer a choice.
    pub fn all(content: &Content) -> Vec<Self> {
        use Feature::*;
        let mut items: Vec<_> = content.items().collect();
        items.sort_by_key(|item| &item.id);
        let items = items.into_iter().map(|item| Bearer::Item(item.guid));
        let bearers = Slot::all().map(Bearer::Slot).into_iter().chain(items);
        let adorned = bearers.filter(|bearer| Adornment(*bearer).choices(content).len() > 1);
        let body = [Skillset, Face, SkinColor, Hair, HairColor, Beard, BeardColor, Hand];
        body.into_iter().chain(adorned.flat_map(|it| [Adornment(it), Mythic(it)])).collect()
    }

    /// In the profile and the console.
    pub fn key(self, content: &Content) -> String {
        let name = |bearer: Bearer| match bearer {
            Bearer::Slot(slot) => slot.to_string(),
            Bearer::Item(guid) => content.item(guid).map(|it| it.id.clone()).unwrap_or_default(),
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
            Self::Adornment(it @ Bearer::Slot(_)) => format!("cosmetic.{}", name(it)),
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
    pub fn choices<'a>(self, content: &'a Content) -> Vec<Choice<'a>> {
        let looks = &content.looks;
        let none = [Choice::built_in("none")].into_iter();
        let styles = |all: &'a [Style]| {
            all.iter().map(|it| Choice::named(&it.id, &it.name, it.supporter)).collect()
        };
        let hues = |all: &'a [Hue]| {
            all.iter().map(|it| Choice::named(&it.id, &it.name, it.supporter)).collect()
        };
        match self {
            Self::Face => styles(&looks.faces),
            Self::Hair => styles(&looks.hair),
            Self::Beard => styles(&looks.beards),
            Self::SkinColor => hues(&looks.skin_colors),
            Self::HairColor | Self::BeardColor => hues(&looks.hair_colors),
            Self::Skillset => {
                Skillset::VARIANTS.iter().map(|it| Choice::built_in(it.into())).collect()
            }
            Self::Hand => ["right", "left"].map(Choice::built_in).into(),
            Self::Adornment(Bearer::Slot(slot)) => none
                .chain(cosmetics(content, slot).map(|it| Choice::named(&it.id, &it.name, false)))
                .collect(),
            Self::Adornment(Bearer::Item(item)) => none
                .chain(skins(content, item).map(|it| Choice::named(&it.id, &it.name, false)))
                .collect(),
            Self::Mythic(_) => none
                .chain(looks.mythics.iter().map(|it| Choice::named(&it.id, &it.name, false)))
                .collect(),
        }
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Character {
    /// With none, it goes by the player's.
    pub name: String,
    /// Only those that are not the first are listed.
    picks: Vec<(Feature, u8)>,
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

    pub fn pick(&self, feature: Feature) -> u8 {
        self.picks.iter().find(|(it, _)| *it == feature).map_or(0, |(_, pick)| *pick)
    }

    pub fn choose(&mut self, feature: Feature, pick: u8) {
        self.picks.retain(|(it, _)| *it != feature);
        self.picks.extend((pick > 0).then_some((feature, pick)));
    }

    /// By the choice's id, in any letter case.
    pub fn set(&mut self, feature: Feature, id: &str, content: &Content) -> Result<()> {
        let choices = feature.choices(content);
        let found = (0..=u8::MAX).zip(&choices).find(|(_, it)| it.id.eq_ignore_ascii_case(id));
        let unknown = || text::unknown(&feature.key(content), id, choices.iter().map(|it| it.id));
        self.choose(feature, found.ok_or_else(unknown)?.0);
        Ok(())
    }

    /// By the key that the profile and the console know a feature by, which it returns as it is written.
    pub fn change(&mut self, key: &str, choice: &str, content: &Content) -> Result<String> {
        if key.eq_ignore_ascii_case(Self::NAME_KEY) {
            self.name = text::tidy(choice, LONGEST_NAME);
            return Ok(Self::NAME_KEY.to_owned());
        }
        let feature = Feature::named(key, content)?;
        self.set(feature, choice.trim(), content).map(|()| feature.key(content))
    }

    pub fn choice<'a>(&self, feature: Feature, content: &'a Content) -> Option<Choice<'a>> {
        feature.choices(content).get(usize::from(self.pick(feature))).copied()
    }

    /// As a server lets it be seen: what needs an entitlement that is lacking falls back to the default.
    pub fn allowed(&self, content: &Content, is_supporter: bool) -> Result<Self, Refusal> {
        let name = names::acceptable(&self.name);
        let features = Feature::all(content);
        let mut allowed = Self { name, ..Self::default() };
        for &(feature, _) in &self.picks {
            let choice = self.choice(feature, content).filter(|_| features.contains(&feature));
            if is_supporter | !choice.ok_or(Refusal::UnknownLook)?.is_for_supporters {
                allowed.choose(feature, self.pick(feature));
            }
        }
        Ok(allowed)
    }

    pub fn skillset(&self) -> Skillset {
        Skillset::VARIANTS
            .get(usize::from(self.pick(Feature::Skillset)))
            .copied()
            .unwrap_or_default()
    }

    pub fn is_left_handed(&self) -> bool {
        self.pick(Feature::Hand) > 0
    }

    /// Of a feature whose first choice is none: the place among the rest.
    pub fn extra(&self, feature: Feature) -> Option<usize> {
        usize::from(self.pick(feature)).checked_sub(1)
    }

    pub fn cosmetic<'a>(&self, slot: Slot, content: &'a Content) -> Option<&'a Cosmetic> {
        cosmetics(content, slot).nth(self.extra(Feature::Adornment(Bearer::Slot(slot)))?)
    }

    pub fn skin<'a>(&self, item: Guid, content: &'a Content) -> Option<&'a ItemSkin> {
        skins(content, item).nth(self.extra(Feature::Adornment(Bearer::Item(item)))?)
    }
}

/// All that others know of how a player looks.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Appearance {
    pub wardrobe: Wardrobe,
    pub character: Character,
}
