//! The pages for playing with others: a skirmish's rules, hosting, joining, and loadouts.

use std::sync::Arc;
use std::time::Duration;

use strum::IntoStaticStr;

use super::rows::{Effect, Options, Row, Widget};
use super::{Circle, Dialog, Facts, Finding, Holdings, Outing, Page, Request};
use crate::console::MOST_SEATS;
use crate::content::Content;
use crate::net::{DEFAULT_PORT, LONGEST_NAME};
use crate::sim::{Character, Mode, Rules};

const MOST_REMEMBERED: usize = 8;
const MOST_ADDRESSES: usize = 4;

/// Something that the player types.
#[derive(Clone, Copy, Debug, PartialEq, Eq, IntoStaticStr)]
#[strum(serialize_all = "snake_case", prefix = "field.")]
pub enum Field {
    Name,
    CharacterName,
    /// The name of a new one. Entering it starts the game.
    World(Outing),
    /// For hosting.
    Password,
    Port,
    /// Entering either of these calls the server.
    Address,
    ServersPassword,
}

impl Field {
    pub fn longest(self) -> usize {
        match self {
            Self::Name | Self::CharacterName => LONGEST_NAME,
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
pub struct Lobby {
    pub name: String,
    pub password: String,
    pub port: u16,
    /// To host from the main menu.
    pub mode: Mode,
    /// A mod's, for the next game.
    pub map: Option<String>,
    /// The last that was typed or chosen, and those that have been joined.
    pub address: String,
    pub remembered: Vec<String>,
    /// What was last put on the clipboard.
    pub copied: String,
    /// Each with the time since it was saved, the latest first.
    pub worlds: Vec<(String, Duration)>,
    /// The world's own finding is first, and its backups' follow. `None` while they are being read.
    pub findings: Option<Vec<Finding>>,
    pub game: Option<Underway>,
}

impl Default for Lobby {
    fn default() -> Self {
        let (name, password, address, remembered, copied, worlds) = Default::default();
        Self {
            name,
            password,
            port: DEFAULT_PORT,
            mode: Mode::Skirmish,
            map: None,
            address,
            remembered,
            copied,
            worlds,
            findings: None,
            game: None,
        }
    }
}

/// The game that is being played, or stands behind the main menu.
pub struct Underway {
    pub content: Arc<Content>,
    pub mode: Mode,
    pub map: String,
    pub rules: Rules,
    pub is_admin: bool,
    pub seats: usize,
    /// These four are of the player who opened the menu.
    pub seat: usize,
    pub character: Character,
    pub circle: Circle,
    /// Only while a menu is open.
    pub holdings: Holdings,
    pub loadout: u8,
    pub doors: Doors,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Doors {
    Shut,
    Open {
        addresses: Vec<String>,
        port: u16,
        key: String,
    },
    /// It is somebody else's.
    Away,
}

impl Facts<'_> {
    pub(super) fn button(&self, id: &str, effect: Effect) -> Row {
        Row::new(id, Widget::Button(effect), self.voice.language)
    }

    pub(super) fn back(&self) -> Row {
        self.button("menu.back", Effect::Close(None))
    }

    /// Each value with its label and its request.
    fn choice(&self, id: &str, all: impl Iterator<Item = (String, Request)>, chosen: usize) -> Row {
        let options = Options { all: all.collect(), chosen, is_scale: false, reset: None };
        Row::new(id, Widget::Options(options), self.voice.language)
    }

    pub(super) fn field(&self, field: Field, text: &str) -> Row {
        let shown = if text.is_empty() { self.voice.language.say("menu.empty") } else { text };
        let typing = Effect::Open(Page::Dialog(Dialog::Typing {
            field,
            text: text.to_owned(),
            is_retry: false,
        }));
        Row::new(field.into(), Widget::Value(shown.to_owned(), typing), self.voice.language)
    }

    /// A value that was set in the console is among the `steps` too.
    fn rule(&self, key: &str, steps: &[&str]) -> Row {
        let rules = self.lobby.game.as_ref().map_or_else(Rules::default, |game| game.rules);
        let now = rules.get(key).unwrap_or_default();
        let now = now.strip_suffix(".0").unwrap_or(&now).trim_matches('"');
        let words: Vec<&str> =
            steps.iter().copied().chain((!steps.contains(&now)).then_some(now)).collect();
        let label = |word: &str| {
            let named = [key, "values"]
                .into_iter()
                .find_map(|table| self.voice.language.find(&format!("{table}.{word}")));
            named.unwrap_or(word).to_owned()
        };
        let all =
            words.iter().map(|word| (label(word), Request::Line(format!("set {key} {word}"))));
        self.choice(key, all, words.iter().position(|word| *word == now).unwrap_or_default())
    }

    pub(super) fn difficulty(&self) -> Row {
        self.rule("rules.difficulty", Rules::choices("rules.difficulty"))
    }

    pub(super) fn match_rules(&self) -> Vec<Row> {
        vec![
            self.rule("rules.teams", &["false", "true"]),
            self.rule("rules.places", &["0", "2", "4", "6", "8", "10", "12", "16"]),
            self.rule("rules.kill_limit", &["0", "5", "10", "25", "50", "100"]),
            self.rule("rules.match_minutes", &["0", "3", "5", "10", "15", "30"]),
        ]
    }

    /// For the game under way.
    pub(super) fn rule_rows(&self) -> Vec<Row> {
        let switch = |key: &str| self.rule(key, &["false", "true"]);
        let choice = |key: &str| self.rule(key, Rules::choices(key));
        let mut rows = match self.lobby.game.as_ref().map(|it| it.mode) {
            Some(Mode::Survival) => vec![
                self.difficulty(),
                switch("rules.lose_clothes_pvp"),
                switch("rules.lose_clothes_pve"),
                switch("rules.skillset_reduces_cost"),
                switch("rules.skillset_prevents_loss"),
            ],
            Some(Mode::Skirmish) => self.match_rules(),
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

    fn seats(&self) -> Row {
        let all = (1..=MOST_SEATS)
            .map(|count| (count.to_string(), Request::Line(format!("seats {count}"))));
        self.choice("menu.seats", all, self.lobby.game.as_ref().map_or(0, |game| game.seats - 1))
    }

    /// Only if a mod has added one that suits.
    pub(super) fn map_row(&self, mode: Mode) -> Option<Row> {
        let content = &self.lobby.game.as_ref()?.content;
        let own = (None, content.map(mode.map()).ok()?.name.as_str());
        let added = mode.added_maps(content).map(|(id, name)| (Some(id.to_owned()), name));
        let maps: Vec<_> = [own].into_iter().chain(added).collect();
        let chosen = maps.iter().position(|(id, _)| *id == self.lobby.map).unwrap_or_default();
        let all = maps.iter().map(|(id, name)| ((*name).to_owned(), Request::Map(id.clone())));
        (maps.len() > 1).then(|| self.choice("menu.map_choice", all, chosen))
    }

    fn door_rows(&self) -> [Row; 2] {
        [
            self.field(Field::Password, &self.lobby.password),
            self.field(Field::Port, &self.lobby.port.to_string()),
        ]
    }

    pub(super) fn skirmish_rows(&self) -> Vec<Row> {
        let play = self.button("menu.play", Effect::Ask(Request::Play(Mode::Skirmish)));
        let rules = self.map_row(Mode::Skirmish).into_iter().chain(self.match_rules());
        [play, self.seats()].into_iter().chain(rules).chain([self.back()]).collect()
    }

    pub(super) fn host_rows(&self) -> Vec<Row> {
        let lobby = self.lobby;
        let language = self.voice.language;
        let modes = [Mode::Skirmish, Mode::Survival, Mode::Range, Mode::Course];
        let all = modes.iter().map(|&it| {
            (language.say(&format!("menu.{it}.name")).to_owned(), Request::HostMode(it))
        });
        let start = match lobby.mode {
            Mode::Survival => Effect::Open(Page::Worlds(Outing::Hosting)),
            mode => Effect::Ask(Request::Host(Some(mode))),
        };
        let mut rows = vec![
            self.button("menu.start_hosting", start),
            self.choice(
                "menu.mode",
                all,
                modes.iter().position(|it| *it == lobby.mode).unwrap_or_default(),
            ),
            self.field(Field::Name, &lobby.name),
        ];
        rows.extend(self.door_rows());
        rows.extend(self.map_row(lobby.mode).filter(|_| lobby.mode != Mode::Survival));
        rows.extend(self.match_rules().into_iter().filter(|_| lobby.mode == Mode::Skirmish));
        rows.push(self.back());
        rows
    }

    pub(super) fn join_rows(&self) -> Vec<Row> {
        let known = self.lobby.remembered.iter().take(MOST_REMEMBERED).map(|address| Row {
            label: address.clone(),
            ..self.button(
                "menu.remembered",
                Effect::Ask(Request::Fill(Field::Address, address.clone())),
            )
        });
        let last = [self.field(Field::Name, &self.lobby.name), self.back()];
        [self.field(Field::Address, &self.lobby.address)]
            .into_iter()
            .chain(known)
            .chain(last)
            .collect()
    }

    /// From the pause menu.
    pub(super) fn together_rows(&self) -> Vec<Row> {
        let language = self.voice.language;
        let copying = |id: &str, text: &str| {
            let shown = language.fill(
                if self.lobby.copied == text { "menu.copied" } else { "{text}" },
                &[("text", &text)],
            );
            let row = Row::new(
                id,
                Widget::Value(shown, Effect::Ask(Request::Copy(text.to_owned()))),
                language,
            );
            Row { about: row.about.replace("{text}", text), ..row }
        };
        let mut rows = match self.lobby.game.as_ref().map_or(&Doors::Shut, |game| &game.doors) {
            Doors::Shut => [self.button("menu.open_doors", Effect::Ask(Request::Host(None)))]
                .into_iter()
                .chain(self.door_rows())
                .collect(),
            Doors::Open { addresses, port, key } => {
                let addresses =
                    addresses.iter().take(MOST_ADDRESSES).map(|it| copying("menu.address", it));
                addresses
                    .chain([copying("menu.forward", &port.to_string()), copying("menu.key", key)])
                    .collect()
            }
            Doors::Away => Vec::new(),
        };
        rows.extend([self.seats(), self.back()]);
        rows
    }

    pub(super) fn loadout_rows(&self) -> Vec<Row> {
        let loadouts = self.lobby.game.iter().flat_map(|game| {
            game.content.loadouts.iter().zip(0..).map(|(it, number)| (it, number == game.loadout))
        });
        let rows = loadouts.map(|(loadout, is_chosen)| {
            let mark = if is_chosen { self.voice.language.say("menu.chosen") } else { "" };
            let widget = Widget::Value(
                mark.to_owned(),
                Effect::Close(Some(Request::Line(format!("loadout {}", loadout.id)))),
            );
            Row {
                id: loadout.id.clone(),
                label: loadout.name.clone(),
                about: loadout.about.clone(),
                widget,
                cost: None,
            }
        });
        rows.chain([self.back()]).collect()
    }
}
