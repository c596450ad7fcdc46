//! The page that invites players to a group, joins one and leaves it.

use super::rows::{MenuAction, MenuRow, MenuWidget};
use super::{MenuContext, MenuRequest};
use crate::base::PlayerId;
use crate::client::Client;
use crate::net::PlayerRequest;

struct GroupCandidate {
    id: PlayerId,
    name: String,
    is_in_group: bool,
}

#[derive(Default)]
pub struct GroupPageState {
    /// Every other player in the game.
    others: Vec<GroupCandidate>,
    invited_by: Option<String>,
    is_in_group: bool,
}

impl GroupPageState {
    pub fn of(client: &Client) -> Self {
        let others = client.roster.values().filter(|entry| entry.id != client.id());
        let others = others.map(|entry| GroupCandidate {
            id: entry.id,
            name: entry.name.clone(),
            is_in_group: client.is_allied_with(entry.id),
        });
        Self {
            others: others.collect(),
            invited_by: client.group.invited_by.and_then(|id| client.name_of(id)).map(String::from),
            is_in_group: !client.group.mates.is_empty(),
        }
    }
}

impl MenuContext<'_> {
    pub(super) fn group_rows(&self) -> Vec<MenuRow> {
        let Some(game) = &self.lobby.game else { return vec![self.back()] };
        let mut rows = Vec::new();
        if let Some(name) = &game.group.invited_by {
            let accept = MenuRequest::Server(PlayerRequest::AcceptInvitation);
            let row = self.request_button("menu.accept", accept);
            rows.push(MenuRow { label: row.label.replace("{name}", name), ..row });
        }
        for other in &game.group.others {
            let (key, request) = if other.is_in_group {
                ("menu.in_group", None)
            } else {
                (
                    "menu.invite",
                    Some(MenuRequest::Server(PlayerRequest::Invite(other.id.to_string()))),
                )
            };
            let text = self.localizer.language.text(key).to_owned();
            let row = self.row("menu.fellow", MenuWidget::Value(text, MenuAction::Close(request)));
            rows.push(MenuRow { label: other.name.clone(), ..row });
        }
        if game.group.is_in_group {
            let leave = MenuRequest::Server(PlayerRequest::LeaveGroup);
            rows.push(self.request_button("menu.leave_group", leave));
        }
        rows.push(self.back());
        rows
    }
}
