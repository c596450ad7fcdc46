//! `server.toml`: where a dedicated server listens, what it plays, and its rules.

use std::collections::BTreeMap;
use std::net::SocketAddr;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use serde::Deserialize;
use serde_json::Value;

use super::Server;
use crate::base::text;
use crate::console::RULE_PREFIX;
use crate::content::{Content, DataFile};
use crate::net::{ANY_ADDRESS, MAX_PLAYERS, parse_bind};
use crate::sim::{GameMode, GameRules};

const TEMPLATE: &str = include_str!("server.toml");
/// A world keeps this one, so the file has it only if the host wants to overrule that.
const KEPT_BY_THE_WORLD: &str = "difficulty";

#[derive(Clone, Debug, PartialEq)]
pub struct ServerConfig {
    path: PathBuf,
    pub startup: StartupConfig,
    pub max_players: u8,
    pub greeting: String,
    /// Keys and values, already checked.
    pub rules: Vec<(String, String)>,
    /// The command line's, which beat those.
    overrides: Vec<(String, String)>,
}

/// What only a new start can change.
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
    /// With every rule at its default.
    pub fn template() -> String {
        let entry = |(key, about): (&&str, &&str)| {
            let name = &key[RULE_PREFIX.len()..];
            let value = GameRules::default().get(key).unwrap_or_default();
            let choices = match GameRules::choices(key) {
                words if value.starts_with('"') => format!("# One of: {}.\n", words.join(", ")),
                _ => String::new(),
            };
            let mark = if name == KEPT_BY_THE_WORLD {
                "# A world keeps its own, unless it is set here.\n# "
            } else {
                ""
            };
            format!("\n#{about}\n{choices}{mark}{name} = {value}\n")
        };
        [TEMPLATE.to_owned()]
            .into_iter()
            .chain(GameRules::KEYS.iter().zip(GameRules::ABOUT).map(entry))
            .collect()
    }

    /// Any mistake refuses the whole file: a key that was passed over might have been the password.
    pub fn read(path: &Path) -> Result<Self> {
        DataFile::load_standalone(path, |file| {
            let written: ServerConfigFile = file.parse()?;
            if file.is_blank() {
                let why = "it sets nothing, so its password may have been lost; put it back, or delete it to get a new one";
                return Err(file.problem_at_top(why));
            }
            let filled = |text: String| Some(text).filter(|it| !it.is_empty());
            let max_players = written.max_players.unwrap_or(MAX_PLAYERS as u8);
            file.check_range("max_players", max_players.into(), 1.0..=MAX_PLAYERS as f32);
            file.require(
                !written.world.ends_with('/'),
                "world",
                "it names a file, such as \"worlds/main.world\"",
            );
            let start = StartupConfig {
                bind: written
                    .bind
                    .and_then(|it| file.ok_or_report_at("bind", parse_bind(&it)))
                    .unwrap_or(ANY_ADDRESS),
                password: filled(written.password),
                mode: written
                    .mode
                    .and_then(|it| file.ok_or_report_at("mode", text::parse_choice("mode", &it))),
                map: filled(written.map),
                world: filled(written.world).map(|it| path.parent().unwrap_or(path).join(it)),
                seed: written.seed,
            };
            let rule = |(name, value): (String, Value)| {
                let key = format!("{RULE_PREFIX}{name}");
                let word = value.as_str().map_or_else(|| value.to_string(), String::from);
                file.ok_or_report_at(&key, GameRules::default().set(&key, &word))
                    .map(|()| (key, word))
            };
            let rules = written.rules.into_iter().filter_map(rule).collect();
            Ok(Self {
                path: path.to_owned(),
                startup: start,
                max_players,
                greeting: written.greeting,
                rules,
                overrides: Vec::new(),
            })
        })
    }

    /// Which maps there are is only known once the mods are loaded.
    pub fn check_map(&self, content: &Content) -> Result<()> {
        let Some(map) = &self.startup.map else { return Ok(()) };
        DataFile::load_standalone(&self.path, |file| {
            content.map(map).map(drop).map_err(|why| file.problem("map", why))
        })
    }

    /// The rules that `old` set and this does not, as a new start would have them.
    fn defaults_since(&self, old: &Self) -> Result<Vec<(String, String)>> {
        let mut defaults = Vec::new();
        for (key, _) in &old.rules {
            if self.rules.iter().all(|(it, _)| it != key) && !key.ends_with(KEPT_BY_THE_WORLD) {
                defaults.push((
                    key.clone(),
                    GameRules::default().get(key)?.trim_matches('"').to_owned(),
                ));
                defaults.extend(self.overrides.iter().filter(|(it, _)| it == key).cloned());
            }
        }
        Ok(defaults)
    }

    /// For a server that cannot write one.
    pub fn standard(path: &Path) -> Self {
        let start = StartupConfig {
            bind: ANY_ADDRESS,
            password: None,
            mode: None,
            map: None,
            world: None,
            seed: 0,
        };
        let max_players = MAX_PLAYERS as u8;
        let (greeting, rules) = Default::default();
        Self {
            path: path.to_owned(),
            startup: start,
            max_players,
            greeting,
            rules,
            overrides: Vec::new(),
        }
    }
}

impl Server {
    /// `overrides` beat the file's rules, which beat what the world has kept.
    pub fn configure(
        &mut self,
        config: ServerConfig,
        overrides: &[(String, String)],
    ) -> Result<()> {
        self.set_rules(config.rules.iter().chain(overrides))?;
        self.config = Some(ServerConfig { overrides: overrides.to_vec(), ..config });
        Ok(())
    }

    pub(super) fn set_rules<'a>(
        &mut self,
        changes: impl IntoIterator<Item = &'a (String, String)>,
    ) -> Result<()> {
        let mut rules = self.world.rules();
        changes.into_iter().try_for_each(|(key, value)| rules.set(key, value))?;
        self.world.set_rules(rules);
        Ok(())
    }

    /// Only the rules that have changed in the file are set, so that flags and commands still hold.
    pub(super) fn reload_config(&mut self) -> Result<()> {
        let Some(old) = self.config.clone() else { return Ok(()) };
        let mut new =
            ServerConfig { overrides: old.overrides.clone(), ..ServerConfig::read(&old.path)? };
        self.set_rules(&new.defaults_since(&old)?)?;
        self.set_rules(new.rules.iter().filter(|it| !old.rules.contains(it)))?;
        let wanted = std::mem::replace(&mut new.startup, old.startup.clone());
        self.config = Some(new);
        ensure!(
            wanted == old.startup,
            "{}: a change of `bind`, `password`, `mode`, `map`, `world` or `seed` needs a new start; the rest is in force",
            old.path.display()
        );
        Ok(())
    }
}
