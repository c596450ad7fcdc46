//! The crafting and skills pages.

use strum::VariantArray;

use super::rows::{Effect, Options, Row, Widget};
use super::{Facts, Page, Request};
use crate::base::Guid;
use crate::client::Client;
use crate::content::{Content, Recipe};
use crate::sim::{Career, HIGHEST_LEVEL, Kit, Skill, Skills, ingredients};

/// What these pages show of the player.
#[derive(Default)]
pub struct Holdings {
    kit: Kit,
    skills: Skills,
    career: Career,
}

impl Holdings {
    pub fn of(client: &Client) -> Self {
        Self { kit: client.kit.clone(), skills: client.pawn().skills, career: client.own.career }
    }
}

/// In the order that they are first met.
pub(super) fn groups(content: &Content) -> Vec<&str> {
    let mut groups: Vec<&str> = content.recipes.iter().map(|it| it.group.as_str()).collect();
    groups.sort_by_key(|it| {
        (
            ["basics", "wood", "furniture", "stone", "metal"]
                .iter()
                .position(|known| known == it)
                .unwrap_or(usize::MAX),
            *it,
        )
    });
    groups.dedup();
    groups
}

/// Those on the crafting page, under its first row.
pub fn recipes(content: &Content, group: usize) -> impl Iterator<Item = &Recipe> {
    let group = groups(content).get(group).copied();
    content.recipes.iter().filter(move |it| Some(it.group.as_str()) == group)
}

impl Facts<'_> {
    pub(super) fn crafting_rows(&self, group: usize) -> Vec<Row> {
        let language = self.voice.language;
        let mut rows = Vec::new();
        if let Some(game) = &self.lobby.game {
            let name = |group: &str| {
                language.find(&format!("recipes.{group}")).unwrap_or(group).to_owned()
            };
            let all = groups(&game.content)
                .into_iter()
                .enumerate()
                .map(|(index, it)| (name(it), Request::Open(Page::Crafting(index))));
            let options =
                Options { all: all.collect(), chosen: group, is_scale: false, reset: None };
            rows.push(Row::new("menu.recipes", Widget::Options(options), language));
            rows.extend(
                recipes(&game.content, group)
                    .filter_map(|it| self.recipe(it, &game.holdings, &game.content)),
            );
        }
        rows.push(self.back());
        rows
    }

    fn recipe(
        &self,
        recipe: &Recipe,
        Holdings { kit, skills, .. }: &Holdings,
        content: &Content,
    ) -> Option<Row> {
        let def = content.item(recipe.makes)?;
        let language = self.voice.language;
        let parts = || ingredients(recipe, def.piece.is_some(), skills);
        let batches =
            parts().map(|(item, count)| kit.inventory.count(item) / u32::from(count)).min()?;
        let part = |(item, count): (Guid, u16)| {
            Some(format!("{count} {}", content.item(item)?.name.to_lowercase()))
        };
        let cost = parts().filter_map(part).collect::<Vec<_>>().join(", ");
        let widget = Widget::Offer {
            price: cost,
            is_affordable: batches > 0,
            effect: Effect::Ask(Request::Line(format!("craft {}", def.id))),
        };
        let label = if recipe.count > 1 {
            format!("{} ×{}", def.name, recipe.count)
        } else {
            def.name.clone()
        };
        let about = language.fill(
            "menu.batches",
            &[("count", &batches), ("owned", &kit.inventory.count(def.guid))],
        );
        Some(Row { id: def.id.clone(), label, about, widget, cost: None })
    }

    pub(super) fn skill_rows(&self) -> Vec<Row> {
        let language = self.voice.language;
        let game = self.lobby.game.iter();
        let rows = game.flat_map(|game| {
            Skill::VARIANTS.iter().map(move |skill| {
                let Holdings { skills, career, .. } = &game.holdings;
                let cost = career.cost(*skill, skills, &game.rules);
                let price = cost.map_or(language.say("menu.mastered").to_owned(), |xp| {
                    language.fill("menu.xp", &[("xp", &xp)])
                });
                let price = format!("{}/{HIGHEST_LEVEL} · {price}", skills.level(*skill));
                let effect = Effect::Ask(Request::Line(format!("learn {skill}")));
                let row = Row::new(
                    &format!("skill.{skill}"),
                    Widget::Offer {
                        price,
                        is_affordable: cost.is_some_and(|it| it <= career.xp),
                        effect,
                    },
                    language,
                );
                let mark = if career.skillset.skills().contains(skill) {
                    "menu.own_skill"
                } else {
                    "{name}"
                };
                Row { label: language.fill(mark, &[("name", &row.label)]), ..row }
            })
        });
        rows.chain([self.back()]).collect()
    }
}
