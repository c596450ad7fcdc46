//! The page that invites players to a group, joins one and leaves it.

use super::rows::{Effect, Row, Widget};
use super::{Facts, Request};
use crate::base::PlayerId;
use crate::client::Client;

/// What that page shows.
#[derive(Default)]
pub struct Circle {
    /// Everyone else who is in the game, with whether they are in the group.
    others: Vec<(PlayerId, String, bool)>,
    invited_by: Option<String>,
    has_mates: bool,
}

impl Circle {
    pub fn of(client: &Client) -> Self {
        let others = client.roster.values().filter(|it| it.id != client.id());
        Self {
            others: others
                .map(|it| (it.id, it.name.clone(), client.is_allied_with(it.id)))
                .collect(),
            invited_by: client
                .fellowship
                .invited_by
                .and_then(|id| client.name_of(id))
                .map(String::from),
            has_mates: !client.fellowship.mates.is_empty(),
        }
    }
}

impl Facts<'_> {
    pub(super) fn group_rows(&self) -> Vec<Row> {
        let language = self.voice.language;
        let mut rows = Vec::new();
        if let Some(Circle { others, invited_by, has_mates }) =
            self.lobby.game.as_ref().map(|game| &game.circle)
        {
            let line = |line: &str| Request::Line(line.to_owned());
            rows.extend(invited_by.as_ref().map(|name| {
                let row = self.button("menu.accept", Effect::Ask(line("accept")));
                Row { label: row.label.replace("{name}", name), ..row }
            }));
            rows.extend(others.iter().map(|(id, name, is_mate)| {
                let (word, effect) = match is_mate {
                    true => ("menu.in_group", Effect::Close(None)),
                    false => ("menu.invite", Effect::Close(Some(line(&format!("invite {id}"))))),
                };
                Row {
                    label: name.clone(),
                    ..Row::new(
                        "menu.fellow",
                        Widget::Value(language.say(word).to_owned(), effect),
                        language,
                    )
                }
            }));
            rows.extend(
                has_mates
                    .then(|| self.button("menu.leave_group", Effect::Ask(line("leave_group")))),
            );
        }
        rows.push(self.back());
        rows
    }
}
