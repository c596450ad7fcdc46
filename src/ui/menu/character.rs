//! The page on which a player chooses their name and looks.

use super::rows::{MenuChoiceSelector, MenuRow, MenuWidget};
use super::{MenuContext, MenuRequest, MenuTextField};
use crate::console::{ConsoleCommand, LocalCommand};
use crate::content::Content;
use crate::sim::{Character, CharacterFeature, CosmeticTarget};

impl MenuContext<'_> {
    /// A mythic effect is offered only for a cosmetic that the player has chosen.
    pub(super) fn character_rows(&self) -> Vec<MenuRow> {
        let mut rows = vec![self.field_row(MenuTextField::Name, &self.lobby.name)];
        if let Some(game) = &self.lobby.game {
            rows.push(self.field_row(MenuTextField::CharacterName, &game.character.name));
            let is_offered = |feature: &CharacterFeature| match *feature {
                CharacterFeature::Mythic(target) => {
                    game.character.pick(CharacterFeature::Adornment(target)) > 0
                }
                _ => true,
            };
            let features = CharacterFeature::all(&game.content).into_iter().filter(is_offered);
            for feature in features {
                rows.push(self.feature_row(feature, &game.character, &game.content));
            }
        }
        rows.push(self.back());
        rows
    }

    fn feature_row(
        &self,
        feature: CharacterFeature,
        character: &Character,
        content: &Content,
    ) -> MenuRow {
        let key = feature.key(content);
        let language = self.localizer.language;
        let all = feature.choices(content).into_iter().map(|choice| {
            let name = choice.name.map_or_else(
                || language.text(&format!("values.{}", choice.id)).to_owned(),
                String::from,
            );
            let label = if choice.is_for_supporters {
                language.format("character.supporters", &[("name", &name)])
            } else {
                name
            };
            let command = ConsoleCommand::Local(LocalCommand::Character {
                feature: key.clone(),
                choice: choice.id.to_owned(),
            });
            (label, MenuRequest::Command(command))
        });
        let all: Vec<_> = all.collect();
        let chosen = character.pick(feature).into();
        let reset = all.first().map(|(_, request)| request.clone());
        let kind = key.split('.').next().unwrap_or_default();
        let choices = MenuChoiceSelector { all, chosen, is_slider: false, reset };
        let row = self.row(&format!("character.{kind}"), MenuWidget::Choices(choices));
        let what = match feature {
            CharacterFeature::Adornment(CosmeticTarget::Slot(slot)) => {
                language.text(&format!("slot.{slot}")).to_owned()
            }
            CharacterFeature::Adornment(CosmeticTarget::Item(guid)) => {
                content.item(guid).map(|item| item.name.clone()).unwrap_or_default()
            }
            _ => String::new(),
        };
        MenuRow { id: format!("character.{key}"), label: row.label.replace("{what}", &what), ..row }
    }
}
