//! `server.toml`: where a dedicated server listens, what it plays, and its rules.

use std::collections::BTreeMap;
use std::net::SocketAddr;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use serde::Deserialize;
use serde_json::Value;

use crate::base::text;
use crate::console::RULE_PREFIX;
use crate::content::{Content, SpannedTomlFile};
use crate::net::{ANY_ADDRESS, MAX_PLAYERS, parse_bind};
use crate::sim::{GameMode, GameRules, World};

const TEMPLATE: &str = include_str!("server.toml");
/// A world saves this rule, so the file sets it only if the host wants to overrule the world.
const KEPT_BY_THE_WORLD: &str = "difficulty";

#[derive(Clone, Debug, PartialEq)]
pub struct ServerConfig {
    path: PathBuf,
    pub startup: StartupConfig,
    pub max_players: u8,
    pub greeting: String,
    /// The keys and values of the rules that the file sets. They have been validated.
    pub rules: Vec<(String, String)>,
    /// The rules from the command line, which beat the file's.
    overrides: Vec<(String, String)>,
}

/// The settings that only a restart can change.
#[derive(Clone, Debug, PartialEq)]
pub struct StartupConfig {
    pub bind: SocketAddr,
    pub password: Option<String>,
    pub mode: Option<GameMode>,
    pub map: Option<String>,
    pub world: Option<PathBuf>,
    pub seed: u64,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct ServerConfigFile {
    bind: Option<String>,
    password: String,
    mode: Option<String>,
    map: String,
    world: String,
    seed: u64,
    max_players: Option<u8>,
    greeting: String,
    rules: BTreeMap<String, Value>,
}

impl ServerConfig {
    /// The text of a new file, with every rule at its default.
    pub fn template() -> String {
        let mut text = TEMPLATE.to_owned();
        for (key, about) in GameRules::KEYS.iter().zip(GameRules::ABOUT) {
            let name = &key[RULE_PREFIX.len()..];
            let value = GameRules::default().get(key).unwrap_or_default();
            text += &format!("\n#{about}\n");
            if value.starts_with('"') {
                text += &format!("# One of: {}.\n", GameRules::choices(key).join(", "));
            }
            if name == KEPT_BY_THE_WORLD {
                text += "# A world keeps its own, unless it is set here.\n# ";
            }
            text += &format!("{name} = {value}\n");
        }
        text
    }

    /// Any mistake refuses the whole file: a key that was passed over might have been the password.
    pub fn read(path: &Path) -> Result<Self> {
        SpannedTomlFile::load_standalone(path, |file| {
            let written: ServerConfigFile = file.parse()?;
            if file.is_blank() {
                let why = "it sets nothing, so its password may have been lost; put it back, or delete it to get a new one";
                return Err(file.problem_at_top(why));
            }
            let non_empty = |text: String| (!text.is_empty()).then_some(text);
            let max_players = written.max_players.unwrap_or(MAX_PLAYERS as u8);
            file.check_range("max_players", max_players.into(), 1.0..=MAX_PLAYERS as f32);
            file.require(
                !written.world.ends_with('/'),
                "world",
                "it names a file, such as \"worlds/main.world\"",
            );
            let startup = StartupConfig {
                bind: written
                    .bind
                    .and_then(|bind| file.ok_or_report_at("bind", parse_bind(&bind)))
                    .unwrap_or(ANY_ADDRESS),
                password: non_empty(written.password),
                mode: written.mode.and_then(|mode| {
                    file.ok_or_report_at("mode", text::parse_choice("mode", &mode))
                }),
                map: non_empty(written.map),
                world: non_empty(written.world)
                    .map(|world| path.parent().unwrap_or(path).join(world)),
                seed: written.seed,
            };
            let mut rules = Vec::new();
            for (name, value) in written.rules {
                let key = format!("{RULE_PREFIX}{name}");
                let word = value.as_str().map_or_else(|| value.to_string(), String::from);
                if file.ok_or_report_at(&key, GameRules::default().set(&key, &word)).is_some() {
                    rules.push((key, word));
                }
            }
            Ok(Self {
                path: path.to_owned(),
                startup,
                max_players,
                greeting: written.greeting,
                rules,
                overrides: Vec::new(),
            })
        })
    }

    /// Checks that the map exists, which cannot be known until the mods are loaded.
    pub fn check_map(&self, content: &Content) -> Result<()> {
        let Some(map) = &self.startup.map else { return Ok(()) };
        SpannedTomlFile::load_standalone(&self.path, |file| {
            content.map(map).map(drop).map_err(|why| file.problem("map", why))
        })
    }

    /// Sets the file's rules in `world`, and then `overrides`.
    pub(super) fn apply(
        &mut self,
        overrides: &[(String, String)],
        world: &mut World,
    ) -> Result<()> {
        self.overrides = overrides.to_vec();
        set_rules(world, self.rules.iter().chain(overrides))
    }

    /// Reads the file again. Only the rules that have changed in it are set, so that flags and
    /// commands still hold.
    pub(super) fn reload(&mut self, world: &mut World) -> Result<()> {
        let new = Self::read(&self.path)?;
        set_rules(world, &self.defaults_for_removed_rules(&new)?)?;
        set_rules(world, new.rules.iter().filter(|rule| !self.rules.contains(rule)))?;
        self.max_players = new.max_players;
        self.greeting = new.greeting;
        self.rules = new.rules;
        ensure!(
            new.startup == self.startup,
            "{}: a change of `bind`, `password`, `mode`, `map`, `world` or `seed` needs a new start; the rest is in force",
            self.path.display()
        );
        Ok(())
    }

    /// The rules that this file sets and `new` does not, as a restart would have them.
    fn defaults_for_removed_rules(&self, new: &Self) -> Result<Vec<(String, String)>> {
        let mut defaults = Vec::new();
        for (key, _) in &self.rules {
            let is_removed = new.rules.iter().all(|(other, _)| other != key);
            if is_removed && !key.ends_with(KEPT_BY_THE_WORLD) {
                let default = GameRules::default().get(key)?.trim_matches('"').to_owned();
                defaults.push((key.clone(), default));
                defaults.extend(self.overrides.iter().filter(|(other, _)| other == key).cloned());
            }
        }
        Ok(defaults)
    }

    /// The defaults, for a server that cannot write a file.
    pub fn standard(path: &Path) -> Self {
        let startup = StartupConfig {
            bind: ANY_ADDRESS,
            password: None,
            mode: None,
            map: None,
            world: None,
            seed: 0,
        };
        Self {
            path: path.to_owned(),
            startup,
            max_players: MAX_PLAYERS as u8,
            greeting: String::new(),
            rules: Vec::new(),
            overrides: Vec::new(),
        }
    }
}

/// Sets rules from their keys and values. If one is invalid, none is set.
pub(super) fn set_rules<'a>(
    world: &mut World,
    changes: impl IntoIterator<Item = &'a (String, String)>,
) -> Result<()> {
    let mut rules = world.rules();
    let mut resets_lever = false;
    for (key, value) in changes {
        rules.set(key, value)?;
        resets_lever |= key == "rules.bullets";
    }
    world.is_lever_pulled &= !resets_lever;
    world.set_rules(rules);
    Ok(())
}
