//! The page on which a player chooses their name and looks.

use super::rows::{Options, Row, Widget};
use super::{Facts, Field, Request};
use crate::content::Content;
use crate::sim::{Bearer, Character, Feature};

impl Facts<'_> {
    /// A mythic is offered only for what is chosen.
    pub(super) fn character_rows(&self) -> Vec<Row> {
        let mut rows = vec![self.field(Field::Name, &self.lobby.name)];
        if let Some(game) = &self.lobby.game {
            rows.push(self.field(Field::CharacterName, &game.character.name));
            let is_offered = |feature: &Feature| match *feature {
                Feature::Mythic(bearer) => game.character.pick(Feature::Adornment(bearer)) > 0,
                _ => true,
            };
            let features = Feature::all(&game.content).into_iter().filter(is_offered);
            rows.extend(features.map(|it| self.feature(it, &game.character, &game.content)));
        }
        rows.push(self.back());
        rows
    }

    fn feature(&self, feature: Feature, character: &Character, content: &Content) -> Row {
        let key = feature.key(content);
        let language = self.voice.language;
        let all = feature.choices(content).into_iter().map(|choice| {
            let name = choice.name.map_or_else(
                || language.say(&format!("values.{}", choice.id)).to_owned(),
                String::from,
            );
            let label = if choice.is_for_supporters {
                language.fill("character.supporters", &[("name", &name)])
            } else {
                name
            };
            (label, Request::Line(format!("character {key} {}", choice.id)))
        });
        let all: Vec<_> = all.collect();
        let chosen = character.pick(feature).into();
        let reset = all.first().map(|(_, it)| it.clone());
        let kind = key.split('.').next().unwrap_or_default();
        let row = Row::new(
            &format!("character.{kind}"),
            Widget::Options(Options { all, chosen, is_scale: false, reset }),
            language,
        );
        let what = match feature {
            Feature::Adornment(Bearer::Slot(slot)) => {
                language.say(&format!("slot.{slot}")).to_owned()
            }
            Feature::Adornment(Bearer::Item(guid)) => {
                content.item(guid).map(|it| it.name.clone()).unwrap_or_default()
            }
            _ => String::new(),
        };
        Row { id: format!("character.{key}"), label: row.label.replace("{what}", &what), ..row }
    }
}
