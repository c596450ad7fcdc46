//! The crafting and skills pages.

use strum::VariantArray;

use super::rows::{MenuAction, MenuChoices, MenuRow, MenuWidget};
use super::{MenuContext, MenuPage, MenuRequest};
use crate::base::Guid;
use crate::client::Client;
use crate::content::{Content, CraftingRecipe};
use crate::sim::{MAX_SKILL_LEVEL, PlayerCareer, PlayerKit, Skill, SkillLevels, ingredients};

/// What these pages show of the player.
#[derive(Default)]
pub struct CraftingPageState {
    kit: PlayerKit,
    skills: SkillLevels,
    career: PlayerCareer,
}

impl CraftingPageState {
    pub fn of(client: &Client) -> Self {
        Self {
            kit: client.kit.clone(),
            skills: client.pawn().skills,
            career: client.player_state.career,
        }
    }
}

/// In the order that they are first met.
pub(super) fn recipe_groups(content: &Content) -> Vec<&str> {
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
pub fn recipes(content: &Content, group: usize) -> impl Iterator<Item = &CraftingRecipe> {
    let group = recipe_groups(content).get(group).copied();
    content.recipes.iter().filter(move |it| Some(it.group.as_str()) == group)
}

impl MenuContext<'_> {
    pub(super) fn crafting_rows(&self, group: usize) -> Vec<MenuRow> {
        let language = self.localizer.language;
        let mut rows = Vec::new();
        if let Some(game) = &self.lobby.game {
            let name = |group: &str| {
                language.find(&format!("recipes.{group}")).unwrap_or(group).to_owned()
            };
            let all = recipe_groups(&game.content)
                .into_iter()
                .enumerate()
                .map(|(index, it)| (name(it), MenuRequest::ReplacePage(MenuPage::Crafting(index))));
            let options =
                MenuChoices { all: all.collect(), chosen: group, is_slider: false, reset: None };
            rows.push(MenuRow::new("menu.recipes", MenuWidget::Choices(options), language));
            rows.extend(
                recipes(&game.content, group)
                    .filter_map(|it| self.recipe_row(it, &game.crafting, &game.content)),
            );
        }
        rows.push(self.back());
        rows
    }

    fn recipe_row(
        &self,
        recipe: &CraftingRecipe,
        CraftingPageState { kit, skills, .. }: &CraftingPageState,
        content: &Content,
    ) -> Option<MenuRow> {
        let def = content.item(recipe.output)?;
        let language = self.localizer.language;
        let parts = || ingredients(recipe, def.piece.is_some(), skills);
        let batches =
            parts().map(|(item, count)| kit.inventory.count(item) / u32::from(count)).min()?;
        let part = |(item, count): (Guid, u16)| {
            Some(format!("{count} {}", content.item(item)?.name.to_lowercase()))
        };
        let cost = parts().filter_map(part).collect::<Vec<_>>().join(", ");
        let widget = MenuWidget::Purchase {
            price: cost,
            is_affordable: batches > 0,
            action: MenuAction::Request(MenuRequest::Line(format!("craft {}", def.id))),
        };
        let label = if recipe.count > 1 {
            format!("{} ×{}", def.name, recipe.count)
        } else {
            def.name.clone()
        };
        let about = language.format(
            "menu.batches",
            &[("count", &batches), ("owned", &kit.inventory.count(def.guid))],
        );
        Some(MenuRow { id: def.id.clone(), label, description: about, widget, cost: None })
    }

    pub(super) fn skill_rows(&self) -> Vec<MenuRow> {
        let language = self.localizer.language;
        let game = self.lobby.game.iter();
        let rows = game.flat_map(|game| {
            Skill::VARIANTS.iter().map(move |skill| {
                let CraftingPageState { skills, career, .. } = &game.crafting;
                let cost = career.cost(*skill, skills, &game.rules);
                let price = cost.map_or(language.text("menu.mastered").to_owned(), |xp| {
                    language.format("menu.xp", &[("xp", &xp)])
                });
                let price = format!("{}/{MAX_SKILL_LEVEL} · {price}", skills.level(*skill));
                let effect = MenuAction::Request(MenuRequest::Line(format!("learn {skill}")));
                let row = MenuRow::new(
                    &format!("skill.{skill}"),
                    MenuWidget::Purchase {
                        price,
                        is_affordable: cost.is_some_and(|it| it <= career.xp),
                        action: effect,
                    },
                    language,
                );
                let mark = if career.skillset.skills().contains(skill) {
                    "menu.own_skill"
                } else {
                    "{name}"
                };
                MenuRow { label: language.format(mark, &[("name", &row.label)]), ..row }
            })
        });
        rows.chain([self.back()]).collect()
    }
}
