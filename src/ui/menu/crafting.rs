//! The crafting and skills pages.

use strum::VariantArray;

use super::rows::{MenuAction, MenuRow, MenuWidget};
use super::{MenuContext, MenuPage, MenuRequest};
use crate::base::Guid;
use crate::client::Client;
use crate::content::{Content, CraftingRecipe};
use crate::net::PlayerRequest;
use crate::sim::{
    MAX_SKILL_LEVEL, PlayerCareer, PlayerGear, Skill, SkillLevels, ingredients,
    is_by_crafting_place,
};

const GROUP_ORDER: [&str; 6] = ["basics", "wood", "furniture", "stone", "metal", "workbench"];

/// What the crafting and skills pages show of the player.
#[derive(Default)]
pub struct GearAndSkillsView {
    gear: PlayerGear,
    skills: SkillLevels,
    career: PlayerCareer,
    /// The kinds of place to craft at that are within reach.
    near: Vec<String>,
}

impl GearAndSkillsView {
    pub fn of(client: &Client) -> Self {
        let mut near: Vec<String> =
            client.content.recipes.iter().filter_map(|recipe| recipe.near.clone()).collect();
        near.dedup();
        near.retain(|kind| {
            is_by_crafting_place(&client.space, &client.content, client.pawn().motion.eye(), kind)
        });
        Self {
            near,
            gear: client.gear.clone(),
            skills: client.pawn().skills,
            career: client.player_state.career,
        }
    }
}

/// Returns the groups of recipes: the built-in ones in their order, and then mods' by name.
pub(super) fn recipe_groups(content: &Content) -> Vec<&str> {
    let rank =
        |group: &str| GROUP_ORDER.iter().position(|known| *known == group).unwrap_or(usize::MAX);
    let mut groups: Vec<&str> =
        content.recipes.iter().map(|recipe| recipe.group.as_str()).collect();
    groups.sort_by_key(|group| (rank(group), *group));
    groups.dedup();
    groups
}

/// Returns the recipes that the crafting page lists under its first row.
pub fn recipes(content: &Content, group: usize) -> impl Iterator<Item = &CraftingRecipe> {
    let group = recipe_groups(content).get(group).copied();
    content.recipes.iter().filter(move |recipe| Some(recipe.group.as_str()) == group)
}

impl MenuContext<'_> {
    pub(super) fn crafting_rows(&self, group: usize) -> Vec<MenuRow> {
        let Some(game) = &self.lobby.game else { return vec![self.back()] };
        let mut groups = Vec::new();
        for (index, id) in recipe_groups(&game.content).into_iter().enumerate() {
            let name = self.localizer.language.find(&format!("recipes.{id}")).unwrap_or(id);
            groups.push((name.to_owned(), MenuRequest::ReplacePage(MenuPage::Crafting(index))));
        }
        let mut rows = vec![self.choice_row("menu.recipes", groups, group)];
        for recipe in recipes(&game.content, group) {
            rows.extend(self.recipe_row(recipe, &game.crafting, &game.content));
        }
        rows.push(self.back());
        rows
    }

    fn recipe_row(
        &self,
        recipe: &CraftingRecipe,
        GearAndSkillsView { gear, skills, near, .. }: &GearAndSkillsView,
        content: &Content,
    ) -> Option<MenuRow> {
        let def = content.item(recipe.output)?;
        let language = self.localizer.language;
        let parts = || ingredients(recipe, def.piece.is_some(), skills);
        let batches =
            parts().map(|(item, count)| gear.inventory.count(item) / u32::from(count)).min()?;
        let part = |(item, count): (Guid, u16)| {
            Some(format!("{count} {}", content.item(item)?.name.to_lowercase()))
        };
        let cost = parts().filter_map(part).collect::<Vec<_>>().join(", ");
        let missing_place = recipe.near.as_ref().filter(|kind| !near.contains(kind));
        let widget = MenuWidget::Purchase {
            price: cost,
            is_affordable: batches > 0 && missing_place.is_none(),
            action: MenuAction::Request(MenuRequest::Server(PlayerRequest::Craft(def.guid))),
        };
        let label = if recipe.count > 1 {
            format!("{} ×{}", def.name, recipe.count)
        } else {
            def.name.clone()
        };
        let status = match missing_place {
            Some(kind) => {
                let place = language.find(&format!("crafting_places.{kind}")).unwrap_or(kind);
                language.format("menu.made_near", &[("place", &place)])
            }
            None => language.format(
                "menu.batches",
                &[("count", &batches), ("owned", &gear.inventory.count(def.guid))],
            ),
        };
        let description =
            def.about.iter().chain([&status]).map(String::as_str).collect::<Vec<_>>().join(" ");
        Some(MenuRow { id: def.id.clone(), label, description, widget, cost: None })
    }

    pub(super) fn skill_rows(&self) -> Vec<MenuRow> {
        let Some(game) = &self.lobby.game else { return vec![self.back()] };
        let language = self.localizer.language;
        let GearAndSkillsView { skills, career, .. } = &game.crafting;
        let mut rows = Vec::new();
        for &skill in Skill::VARIANTS {
            let cost = career.cost(skill, skills, &game.rules);
            let price = match cost {
                Some(xp) => language.format("menu.xp", &[("xp", &xp)]),
                None => language.text("menu.mastered").to_owned(),
            };
            let widget = MenuWidget::Purchase {
                price: format!("{}/{MAX_SKILL_LEVEL} · {price}", skills.level(skill)),
                is_affordable: cost.is_some_and(|xp| xp <= career.xp),
                action: MenuAction::Request(MenuRequest::Server(PlayerRequest::Learn(skill))),
            };
            let mut row = self.row(&format!("skill.{skill}"), widget);
            if career.skillset.skills().contains(&skill) {
                row.label = language.format("menu.own_skill", &[("name", &row.label)]);
            }
            rows.push(row);
        }
        rows.push(self.back());
        rows
    }
}
