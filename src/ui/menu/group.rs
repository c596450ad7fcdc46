//! The page that invites players to a group, joins one and leaves it.

use super::rows::{MenuAction, MenuRow, MenuWidget};
use super::{MenuContext, MenuRequest};
use crate::base::PlayerId;
use crate::client::Client;

/// What that page shows.
#[derive(Default)]
pub struct GroupPageState {
    /// Everyone else who is in the game, with whether they are in the group.
    others: Vec<(PlayerId, String, bool)>,
    invited_by: Option<String>,
    is_in_group: bool,
}

impl GroupPageState {
    pub fn of(client: &Client) -> Self {
        let others = client.roster.values().filter(|it| it.id != client.id());
        Self {
            others: others
                .map(|it| (it.id, it.name.clone(), client.is_allied_with(it.id)))
                .collect(),
            invited_by: client.group.invited_by.and_then(|id| client.name_of(id)).map(String::from),
            is_in_group: !client.group.mates.is_empty(),
        }
    }
}

impl MenuContext<'_> {
    pub(super) fn group_rows(&self) -> Vec<MenuRow> {
        let language = self.localizer.language;
        let mut rows = Vec::new();
        if let Some(GroupPageState { others, invited_by, is_in_group: has_mates }) =
            self.lobby.game.as_ref().map(|game| &game.group)
        {
            let line = |line: &str| MenuRequest::Line(line.to_owned());
            rows.extend(invited_by.as_ref().map(|name| {
                let row = self.button("menu.accept", MenuAction::Request(line("accept")));
                MenuRow { label: row.label.replace("{name}", name), ..row }
            }));
            rows.extend(others.iter().map(|(id, name, is_mate)| {
                let (word, effect) = match is_mate {
                    true => ("menu.in_group", MenuAction::Close(None)),
                    false => {
                        ("menu.invite", MenuAction::Close(Some(line(&format!("invite {id}")))))
                    }
                };
                MenuRow {
                    label: name.clone(),
                    ..MenuRow::new(
                        "menu.fellow",
                        MenuWidget::Value(language.text(word).to_owned(), effect),
                        language,
                    )
                }
            }));
            rows.extend(has_mates.then(|| {
                self.button("menu.leave_group", MenuAction::Request(line("leave_group")))
            }));
        }
        rows.push(self.back());
        rows
    }
}
