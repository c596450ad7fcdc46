//! The pages for playing with others: a skirmish's rules, hosting, joining, and loadouts.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use strum::{IntoStaticStr, VariantArray};

use super::rows::{MenuAction, MenuRow, MenuWidget};
use super::{
    GearAndSkillsView, GroupPageState, MenuContext, MenuPage, MenuRequest, WorldCheckResult,
    WorldHostingMode,
};
use crate::base::names::MAX_NAME_CHARS;
use crate::console::{ConsoleCommand, LocalCommand, MAX_LOCAL_PLAYERS};
use crate::content::Content;
use crate::net::{DEFAULT_PORT, PlayerRequest};
use crate::sim::{Character, GameMode, GameRules, ModeRules};

const MAX_RECENT_SERVERS: usize = 8;
const MAX_ADDRESSES: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq, IntoStaticStr)]
#[strum(serialize_all = "snake_case", prefix = "field.")]
pub enum MenuTextField {
    Name,
    CharacterName,
    /// The name of a new world. Entering it starts the game.
    World(WorldHostingMode),
    /// The name to save the graphics settings under.
    Tier,
    /// The password to host with.
    Password,
    Port,
    /// Entering this or `ServersPassword` connects to the server.
    Address,
    ServersPassword,
}

impl MenuTextField {
    pub fn max_chars(self) -> usize {
        match self {
            Self::Name | Self::CharacterName => MAX_NAME_CHARS,
            Self::World(_) | Self::Tier => 32,
            Self::Port => 5,
            Self::Password | Self::ServersPassword | Self::Address => 120,
        }
    }

    pub(super) fn is_secret(self) -> bool {
        self == Self::ServersPassword
    }
}

/// What the pages for starting, hosting and joining a game show. The window keeps it up to date.
pub struct LobbyState {
    pub name: String,
    pub password: String,
    pub port: u16,
    /// The mode to host from the main menu.
    pub host_mode: GameMode,
    /// The id of a mod's map for the next game, if one is chosen.
    pub map: Option<String>,
    /// The server address that was last typed or chosen.
    pub address: String,
    pub recent_servers: Vec<String>,
    /// The text that was last put on the clipboard.
    pub copied: String,
    /// Each world's name and the time since it was saved, the latest first.
    pub worlds: Vec<(String, Duration)>,
    /// A world's own result and then its backups'. It is `None` while they are being read.
    pub world_checks: Option<Vec<WorldCheckResult>>,
    /// The view of the game is kept up to date only while a menu is open.
    pub game: Option<MenuGameView>,
}

impl Default for LobbyState {
    fn default() -> Self {
        Self {
            name: String::new(),
            password: String::new(),
            port: DEFAULT_PORT,
            host_mode: GameMode::Skirmish,
            map: None,
            address: String::new(),
            recent_servers: Vec::new(),
            copied: String::new(),
            worlds: Vec::new(),
            world_checks: None,
            game: None,
        }
    }
}

/// The game that is being played, or that runs behind the main menu.
pub struct MenuGameView {
    pub content: Arc<Content>,
    pub mode: GameMode,
    pub map: String,
    pub rules: GameRules,
    pub is_admin: bool,
    pub local_players: usize,
    /// The local player who opened the menu. The character, group, crafting and loadout are theirs.
    pub seat: usize,
    pub character: Character,
    pub group: GroupPageState,
    pub crafting: GearAndSkillsView,
    pub loadout: u8,
    /// The best score in each stage of the trials, by its id.
    pub best_scores: BTreeMap<String, u8>,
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
    /// The server is on another machine.
    Remote,
}

impl MenuContext<'_> {
    /// Offers `steps`, and the rule's present value too if the console has set it to another.
    fn rule_row(&self, key: &str, steps: &[&str]) -> MenuRow {
        let rules = self.lobby.game.as_ref().map_or_else(GameRules::default, |game| game.rules);
        let json = rules.get(key).unwrap_or_default();
        let current = json.strip_suffix(".0").unwrap_or(&json).trim_matches('"');
        let mut values = steps.to_vec();
        if !values.contains(&current) {
            values.push(current);
        }
        let language = self.localizer.language;
        let mut all = Vec::new();
        for &value in &values {
            let label = language
                .find(&format!("{key}.{value}"))
                .or(language.find(&format!("values.{value}")));
            let request = MenuRequest::SetRule { key: key.to_owned(), value: value.to_owned() };
            all.push((label.unwrap_or(value).to_owned(), request));
        }
        let chosen = values.iter().position(|value| *value == current).unwrap_or_default();
        self.choice_row(key, all, chosen)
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

    /// Lists the rules of the game under way.
    pub(super) fn rule_rows(&self) -> Vec<MenuRow> {
        let switch = |key: &str| self.rule_row(key, &["false", "true"]);
        let choice = |key: &str| self.rule_row(key, GameRules::choices(key));
        let mode = self.lobby.game.as_ref().map_or(ModeRules::SANDBOX, |game| game.mode.rules());
        let mut rows = Vec::new();
        if mode.saves_difficulty {
            rows.extend([
                self.difficulty_row(),
                switch("rules.story"),
                switch("rules.raiders"),
                switch("rules.pvp"),
                self.rule_row("rules.offline_damage", &["0", "0.25", "0.5", "1"]),
                switch("rules.lose_clothes_pvp"),
                switch("rules.lose_clothes_pve"),
                switch("rules.skillset_reduces_cost"),
                switch("rules.skillset_prevents_loss"),
            ]);
        }
        if mode.matches {
            rows.extend(self.match_rule_rows());
        }
        rows.extend([
            choice("rules.weather"),
            choice("rules.camera"),
            switch("rules.shoulder_camera"),
            choice("rules.scope_overlay"),
            self.back(),
        ]);
        rows
    }

    fn local_players_row(&self) -> MenuRow {
        let all = (1..=MAX_LOCAL_PLAYERS).map(|count| {
            (
                count.to_string(),
                MenuRequest::Command(ConsoleCommand::Local(LocalCommand::Seats(count))),
            )
        });
        let chosen = self.lobby.game.as_ref().map_or(0, |game| game.local_players - 1);
        self.choice_row("menu.seats", all.collect(), chosen)
    }

    /// There is a choice of map only if a mod has added one that suits `mode`.
    pub(super) fn map_row(&self, mode: GameMode) -> Option<MenuRow> {
        let content = &self.lobby.game.as_ref()?.content;
        let mut maps = vec![(None, content.map(mode.default_map()).ok()?.name.as_str())];
        maps.extend(mode.added_maps(content).map(|(id, name)| (Some(id.to_owned()), name)));
        if maps.len() == 1 {
            return None;
        }
        let chosen = maps.iter().position(|(id, _)| *id == self.lobby.map).unwrap_or_default();
        let all = maps.into_iter().map(|(id, name)| (name.to_owned(), MenuRequest::SelectMap(id)));
        Some(self.choice_row("menu.map_choice", all.collect(), chosen))
    }

    fn password_and_port_rows(&self) -> [MenuRow; 2] {
        [
            self.field_row(MenuTextField::Password, &self.lobby.password),
            self.field_row(MenuTextField::Port, &self.lobby.port.to_string()),
        ]
    }

    pub(super) fn match_setup_rows(&self, mode: GameMode) -> Vec<MenuRow> {
        let mut rows = vec![
            self.request_button("menu.play", MenuRequest::Play(mode)),
            self.local_players_row(),
        ];
        rows.extend(self.map_row(mode));
        rows.extend(self.match_rule_rows());
        rows.push(self.back());
        rows
    }

    pub(super) fn host_rows(&self) -> Vec<MenuRow> {
        let host_mode = self.lobby.host_mode;
        let language = self.localizer.language;
        // Matches and saved worlds are what most hosts want, so they come first.
        let mut modes = GameMode::VARIANTS.to_vec();
        modes.sort_by_key(|mode| (!mode.rules().matches, !mode.rules().saves_by_default));
        let all = modes.iter().map(|&mode| {
            (
                language.text(&format!("menu.{mode}.name")).to_owned(),
                MenuRequest::SelectHostMode(mode),
            )
        });
        let chosen = modes.iter().position(|mode| *mode == host_mode).unwrap_or_default();
        // Survival goes on to the page of worlds, which has its own choice of map.
        let picks_world = host_mode == GameMode::Survival;
        let start = if picks_world {
            MenuAction::Open(MenuPage::Worlds(WorldHostingMode::Hosting))
        } else {
            MenuAction::Request(MenuRequest::Host(Some(host_mode)))
        };
        let mut rows = vec![
            self.button("menu.start_hosting", start),
            self.choice_row("menu.mode", all.collect(), chosen),
            self.field_row(MenuTextField::Name, &self.lobby.name),
        ];
        rows.extend(self.password_and_port_rows());
        if !picks_world {
            rows.extend(self.map_row(host_mode));
        }
        if host_mode.rules().matches {
            rows.extend(self.match_rule_rows());
        }
        rows.push(self.back());
        rows
    }

    pub(super) fn join_rows(&self) -> Vec<MenuRow> {
        let mut rows = vec![self.field_row(MenuTextField::Address, &self.lobby.address)];
        for address in self.lobby.recent_servers.iter().take(MAX_RECENT_SERVERS) {
            let join = MenuRequest::SubmitField(MenuTextField::Address, address.clone());
            rows.push(MenuRow {
                label: address.clone(),
                ..self.request_button("menu.remembered", join)
            });
        }
        rows.push(self.field_row(MenuTextField::Name, &self.lobby.name));
        rows.push(self.back());
        rows
    }

    /// The pause menu leads to this page, which starts hosting or shows how to join.
    pub(super) fn multiplayer_rows(&self) -> Vec<MenuRow> {
        let mut rows = Vec::new();
        match self.lobby.game.as_ref().map_or(&HostingState::Private, |game| &game.hosting) {
            HostingState::Private => {
                rows.push(self.request_button("menu.open_doors", MenuRequest::Host(None)));
                rows.extend(self.password_and_port_rows());
            }
            HostingState::Hosting { addresses, port, key } => {
                for address in addresses.iter().take(MAX_ADDRESSES) {
                    rows.push(self.copy_row("menu.address", address));
                }
                rows.push(self.copy_row("menu.forward", &port.to_string()));
                rows.push(self.copy_row("menu.key", key));
            }
            HostingState::Remote => {}
        }
        rows.extend([self.local_players_row(), self.back()]);
        rows
    }

    /// Makes a row that shows `text`, and copies it to the clipboard when it is chosen.
    fn copy_row(&self, id: &str, text: &str) -> MenuRow {
        let pattern = if self.lobby.copied == text { "menu.copied" } else { "{text}" };
        let shown = self.localizer.language.format(pattern, &[("text", &text)]);
        let copy = MenuAction::Request(MenuRequest::Copy(text.to_owned()));
        let row = self.row(id, MenuWidget::Value(shown, copy));
        MenuRow { description: row.description.replace("{text}", text), ..row }
    }

    pub(super) fn stage_rows(&self) -> Vec<MenuRow> {
        let mut rows = Vec::new();
        if let Some(game) = &self.lobby.game
            && let Ok(map) = game.content.map(&game.map)
        {
            for (stage, index) in map.trials.iter().zip(0..) {
                let best = game.best_scores.get(&stage.id).map(u8::to_string);
                let start =
                    MenuAction::Close(Some(MenuRequest::Server(PlayerRequest::Trial(index))));
                rows.push(MenuRow {
                    label: format!("{}. {}", index + 1, stage.name),
                    id: stage.id.clone(),
                    ..self.row("menu.stage", MenuWidget::Value(best.unwrap_or_default(), start))
                });
            }
        }
        rows.push(self.back());
        rows
    }

    pub(super) fn loadout_rows(&self) -> Vec<MenuRow> {
        let mut rows = Vec::new();
        if let Some(game) = &self.lobby.game {
            for (loadout, index) in game.content.loadouts.iter().zip(0..) {
                let is_chosen = index == game.loadout;
                let mark = if is_chosen { self.localizer.language.text("menu.chosen") } else { "" };
                let choose = MenuRequest::Server(PlayerRequest::Loadout(index));
                rows.push(MenuRow {
                    id: loadout.id.clone(),
                    label: loadout.name.clone(),
                    description: loadout.about.clone(),
                    widget: MenuWidget::Value(mark.to_owned(), MenuAction::Close(Some(choose))),
                    cost: None,
                });
            }
        }
        rows.push(self.back());
        rows
    }
}
