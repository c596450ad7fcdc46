//! The pages for playing with others: a skirmish's rules, hosting, joining, and loadouts.

use std::sync::Arc;
use std::time::Duration;

use strum::IntoStaticStr;

use super::rows::{MenuAction, MenuChoices, MenuRow, MenuWidget};
use super::{
    CraftingPageState, GroupPageState, MenuContext, MenuDialog, MenuPage, MenuRequest,
    WorldCheckResult, WorldOpenMode,
};
use crate::base::names::MAX_NAME_CHARS;
use crate::console::MAX_LOCAL_PLAYERS;
use crate::content::Content;
use crate::net::DEFAULT_PORT;
use crate::sim::{Character, GameMode, GameRules};

const MAX_RECENT_SERVERS: usize = 8;
const MAX_ADDRESSES: usize = 4;

/// Something that the player types.
#[derive(Clone, Copy, Debug, PartialEq, Eq, IntoStaticStr)]
#[strum(serialize_all = "snake_case", prefix = "field.")]
pub enum MenuTextField {
    Name,
    CharacterName,
    /// The name of a new one. Entering it starts the game.
    World(WorldOpenMode),
    /// For hosting.
    Password,
    Port,
    /// Entering either of these calls the server.
    Address,
    ServersPassword,
}

impl MenuTextField {
    pub fn max_chars(self) -> usize {
        match self {
            Self::Name | Self::CharacterName => MAX_NAME_CHARS,
            Self::World(_) => 32,
            Self::Port => 5,
            Self::Password | Self::ServersPassword | Self::Address => 120,
        }
    }

    pub(super) fn is_secret(self) -> bool {
        self == Self::ServersPassword
    }
}

/// What these pages show. The host keeps it up to date.
pub struct LobbyState {
    pub name: String,
    pub password: String,
    pub port: u16,
    /// To host from the main menu.
    pub host_mode: GameMode,
    /// A mod's, for the next game.
    pub map: Option<String>,
    /// The last that was typed or chosen, and those that have been joined.
    pub address: String,
    pub recent_servers: Vec<String>,
    /// What was last put on the clipboard.
    pub copied: String,
    /// Each with the time since it was saved, the latest first.
    pub worlds: Vec<(String, Duration)>,
    /// The world's own finding is first, and its backups' follow. `None` while they are being read.
    pub world_checks: Option<Vec<WorldCheckResult>>,
    pub game: Option<RunningGameInfo>,
}

impl Default for LobbyState {
    fn default() -> Self {
        let (name, password, address, remembered, copied, worlds) = Default::default();
        Self {
            name,
            password,
            port: DEFAULT_PORT,
            host_mode: GameMode::Skirmish,
            map: None,
            address,
            recent_servers: remembered,
            copied,
            worlds,
            world_checks: None,
            game: None,
        }
    }
}

/// The game that is being played, or stands behind the main menu.
pub struct RunningGameInfo {
    pub content: Arc<Content>,
    pub mode: GameMode,
    pub map: String,
    pub rules: GameRules,
    pub is_admin: bool,
    pub local_players: usize,
    /// These four are of the player who opened the menu.
    pub seat: usize,
    pub character: Character,
    pub group: GroupPageState,
    /// Only while a menu is open.
    pub crafting: CraftingPageState,
    pub loadout: u8,
    pub hosting: HostingState,
}

#[derive(Clone, Debug, PartialEq)]
pub enum HostingState {
    Private,
    Hosting {
        addresses: Vec<String>,
        port: u16,
        key: String,
    },
    /// It is somebody else's.
    Remote,
}

impl MenuContext<'_> {
    pub(super) fn button(&self, id: &str, effect: MenuAction) -> MenuRow {
        MenuRow::new(id, MenuWidget::Button(effect), self.localizer.language)
    }

    pub(super) fn back(&self) -> MenuRow {
        self.button("menu.back", MenuAction::Close(None))
    }

    /// Each value with its label and its request.
    fn choice(
        &self,
        id: &str,
        all: impl Iterator<Item = (String, MenuRequest)>,
        chosen: usize,
    ) -> MenuRow {
        let options = MenuChoices { all: all.collect(), chosen, is_slider: false, reset: None };
        MenuRow::new(id, MenuWidget::Choices(options), self.localizer.language)
    }

    pub(super) fn field_row(&self, field: MenuTextField, text: &str) -> MenuRow {
        let shown = if text.is_empty() { self.localizer.language.text("menu.empty") } else { text };
        let typing = MenuAction::Open(MenuPage::Dialog(MenuDialog::Typing {
            field,
            text: text.to_owned(),
            is_retry: false,
        }));
        MenuRow::new(
            field.into(),
            MenuWidget::Value(shown.to_owned(), typing),
            self.localizer.language,
        )
    }

    /// A value that was set in the console is among the `steps` too.
    fn rule_row(&self, key: &str, steps: &[&str]) -> MenuRow {
        let rules = self.lobby.game.as_ref().map_or_else(GameRules::default, |game| game.rules);
        let now = rules.get(key).unwrap_or_default();
        let now = now.strip_suffix(".0").unwrap_or(&now).trim_matches('"');
        let words: Vec<&str> =
            steps.iter().copied().chain((!steps.contains(&now)).then_some(now)).collect();
        let label = |word: &str| {
            let named = [key, "values"]
                .into_iter()
                .find_map(|table| self.localizer.language.find(&format!("{table}.{word}")));
            named.unwrap_or(word).to_owned()
        };
        let all =
            words.iter().map(|word| (label(word), MenuRequest::Line(format!("set {key} {word}"))));
        self.choice(key, all, words.iter().position(|word| *word == now).unwrap_or_default())
    }

    pub(super) fn difficulty_row(&self) -> MenuRow {
        self.rule_row("rules.difficulty", GameRules::choices("rules.difficulty"))
    }

    pub(super) fn match_rule_rows(&self) -> Vec<MenuRow> {
        vec![
            self.rule_row("rules.teams", &["false", "true"]),
            self.rule_row("rules.places", &["0", "2", "4", "6", "8", "10", "12", "16"]),
            self.rule_row("rules.kill_limit", &["0", "5", "10", "25", "50", "100"]),
            self.rule_row("rules.match_minutes", &["0", "3", "5", "10", "15", "30"]),
        ]
    }

    /// For the game under way.
    pub(super) fn rule_rows(&self) -> Vec<MenuRow> {
        let switch = |key: &str| self.rule_row(key, &["false", "true"]);
        let choice = |key: &str| self.rule_row(key, GameRules::choices(key));
        let mut rows = match self.lobby.game.as_ref().map(|it| it.mode) {
            Some(GameMode::Survival) => vec![
                self.difficulty_row(),
                switch("rules.lose_clothes_pvp"),
                switch("rules.lose_clothes_pve"),
                switch("rules.skillset_reduces_cost"),
                switch("rules.skillset_prevents_loss"),
            ],
            Some(GameMode::Skirmish) => self.match_rule_rows(),
            _ => Vec::new(),
        };
        rows.extend([
            choice("rules.camera"),
            switch("rules.shoulder_camera"),
            choice("rules.scope_overlay"),
            self.back(),
        ]);
        rows
    }

    fn local_players_row(&self) -> MenuRow {
        let all = (1..=MAX_LOCAL_PLAYERS)
            .map(|count| (count.to_string(), MenuRequest::Line(format!("seats {count}"))));
        self.choice(
            "menu.seats",
            all,
            self.lobby.game.as_ref().map_or(0, |game| game.local_players - 1),
        )
    }

    /// Only if a mod has added one that suits.
    pub(super) fn map_row(&self, mode: GameMode) -> Option<MenuRow> {
        let content = &self.lobby.game.as_ref()?.content;
        let own = (None, content.map(mode.default_map()).ok()?.name.as_str());
        let added = mode.added_maps(content).map(|(id, name)| (Some(id.to_owned()), name));
        let maps: Vec<_> = [own].into_iter().chain(added).collect();
        let chosen = maps.iter().position(|(id, _)| *id == self.lobby.map).unwrap_or_default();
        let all =
            maps.iter().map(|(id, name)| ((*name).to_owned(), MenuRequest::SelectMap(id.clone())));
        (maps.len() > 1).then(|| self.choice("menu.map_choice", all, chosen))
    }

    fn hosting_rows(&self) -> [MenuRow; 2] {
        [
            self.field_row(MenuTextField::Password, &self.lobby.password),
            self.field_row(MenuTextField::Port, &self.lobby.port.to_string()),
        ]
    }

    pub(super) fn skirmish_rows(&self) -> Vec<MenuRow> {
        let play =
            self.button("menu.play", MenuAction::Request(MenuRequest::Play(GameMode::Skirmish)));
        let rules = self.map_row(GameMode::Skirmish).into_iter().chain(self.match_rule_rows());
        [play, self.local_players_row()].into_iter().chain(rules).chain([self.back()]).collect()
    }

    pub(super) fn host_rows(&self) -> Vec<MenuRow> {
        let lobby = self.lobby;
        let language = self.localizer.language;
        let modes = [GameMode::Skirmish, GameMode::Survival, GameMode::Range, GameMode::Course];
        let all = modes.iter().map(|&it| {
            (language.text(&format!("menu.{it}.name")).to_owned(), MenuRequest::SelectHostMode(it))
        });
        let start = match lobby.host_mode {
            GameMode::Survival => MenuAction::Open(MenuPage::Worlds(WorldOpenMode::Hosting)),
            mode => MenuAction::Request(MenuRequest::Host(Some(mode))),
        };
        let mut rows = vec![
            self.button("menu.start_hosting", start),
            self.choice(
                "menu.mode",
                all,
                modes.iter().position(|it| *it == lobby.host_mode).unwrap_or_default(),
            ),
            self.field_row(MenuTextField::Name, &lobby.name),
        ];
        rows.extend(self.hosting_rows());
        rows.extend(
            self.map_row(lobby.host_mode).filter(|_| lobby.host_mode != GameMode::Survival),
        );
        rows.extend(
            self.match_rule_rows().into_iter().filter(|_| lobby.host_mode == GameMode::Skirmish),
        );
        rows.push(self.back());
        rows
    }

    pub(super) fn join_rows(&self) -> Vec<MenuRow> {
        let known =
            self.lobby.recent_servers.iter().take(MAX_RECENT_SERVERS).map(|address| MenuRow {
                label: address.clone(),
                ..self.button(
                    "menu.remembered",
                    MenuAction::Request(MenuRequest::SubmitField(
                        MenuTextField::Address,
                        address.clone(),
                    )),
                )
            });
        let last = [self.field_row(MenuTextField::Name, &self.lobby.name), self.back()];
        [self.field_row(MenuTextField::Address, &self.lobby.address)]
            .into_iter()
            .chain(known)
            .chain(last)
            .collect()
    }

    /// From the pause menu.
    pub(super) fn together_rows(&self) -> Vec<MenuRow> {
        let language = self.localizer.language;
        let copying = |id: &str, text: &str| {
            let shown = language.format(
                if self.lobby.copied == text { "menu.copied" } else { "{text}" },
                &[("text", &text)],
            );
            let row = MenuRow::new(
                id,
                MenuWidget::Value(shown, MenuAction::Request(MenuRequest::Copy(text.to_owned()))),
                language,
            );
            MenuRow { description: row.description.replace("{text}", text), ..row }
        };
        let mut rows =
            match self.lobby.game.as_ref().map_or(&HostingState::Private, |game| &game.hosting) {
                HostingState::Private => {
                    [self.button("menu.open_doors", MenuAction::Request(MenuRequest::Host(None)))]
                        .into_iter()
                        .chain(self.hosting_rows())
                        .collect()
                }
                HostingState::Hosting { addresses, port, key } => {
                    let addresses =
                        addresses.iter().take(MAX_ADDRESSES).map(|it| copying("menu.address", it));
                    addresses
                        .chain([
                            copying("menu.forward", &port.to_string()),
                            copying("menu.key", key),
                        ])
                        .collect()
                }
                HostingState::Remote => Vec::new(),
            };
        rows.extend([self.local_players_row(), self.back()]);
        rows
    }

    pub(super) fn loadout_rows(&self) -> Vec<MenuRow> {
        let loadouts = self.lobby.game.iter().flat_map(|game| {
            game.content.loadouts.iter().zip(0..).map(|(it, number)| (it, number == game.loadout))
        });
        let rows = loadouts.map(|(loadout, is_chosen)| {
            let mark = if is_chosen { self.localizer.language.text("menu.chosen") } else { "" };
            let widget = MenuWidget::Value(
                mark.to_owned(),
                MenuAction::Close(Some(MenuRequest::Line(format!("loadout {}", loadout.id)))),
            );
            MenuRow {
                id: loadout.id.clone(),
                label: loadout.name.clone(),
                description: loadout.about.clone(),
                widget,
                cost: None,
            }
        });
        rows.chain([self.back()]).collect()
    }
}
