//! `serve`, `bots`, `profile server`, and the flags for joining.

use std::net::SocketAddr;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::Args;

use super::options::{CommonArgs, parse_mode};
use crate::app::multiplayer;
use crate::app::multiplayer::{
    BotSwarmOptions, DedicatedServerOptions, MultiplayerOptions, ServerLoadOptions,
};
use crate::app::{LaunchOptions, print};
use crate::base::{PlayerId, text};
use crate::console::MAX_LOCAL_PLAYERS;
use crate::net::{LinkConditions, MAX_PLAYERS, parse_bind};
use crate::sim::GameMode;

const PASSWORD_VARIABLE: &str = "NIGHTGLASS_PASSWORD";

#[derive(Args)]
struct PasswordArgs {
    /// A file whose first line is the server's password [default: the variable NIGHTGLASS_PASSWORD]
    #[arg(long, value_name = "FILE", value_parser = read_password, conflicts_with = "password")]
    password_file: Option<String>,
    /// The password itself, which others on this machine can then see
    #[arg(long, value_name = "P")]
    password: Option<String>,
}

impl PasswordArgs {
    /// A variable that is empty is as if it were not set, so it cannot lift a server's password.
    fn resolve(self) -> Option<String> {
        let inherited = std::env::var_os(PASSWORD_VARIABLE).filter(|it| !it.is_empty());
        self.password_file
            .or(self.password)
            .or(inherited.map(|it| it.to_string_lossy().into_owned()))
    }
}

/// Spaces at the end are left out, since `echo` on Windows adds one.
fn read_password(path: &str) -> Result<String, String> {
    let contents = text::read(path.as_ref()).map_err(|error| format!("{error:#}"))?;
    let first_line = contents.lines().next().map(str::trim_end).filter(|line| !line.is_empty());
    first_line.map(str::to_owned).ok_or_else(|| "its first line is empty".to_owned())
}

/// Who plays, and where.
#[derive(Args)]
pub struct JoinArgs {
    /// Join the server at this name or IP address, with :PORT unless that is 27400
    #[arg(long, value_name = "ADDR")]
    pub connect: Option<String>,
    /// Accept a server whose key is not the one that it had last time
    #[arg(long, requires = "connect")]
    trust_new_key: bool,
    #[command(flatten)]
    password: PasswordArgs,
    /// Be another player on this machine, with a key of their own
    #[arg(long, value_name = "NAME", value_parser = parse_identity)]
    identity: Option<String>,
    /// What others see [default: the identity, or as last typed in the menu]
    #[arg(long)]
    name: Option<String>,
    /// Split the screen between 1 to 4 players
    #[arg(long, value_name = "N", default_value = "1", value_parser = |word: &str| text::parse_number("N", word, 1..=MAX_LOCAL_PLAYERS))]
    players: usize,
}

impl From<JoinArgs> for MultiplayerOptions {
    fn from(
        JoinArgs { connect, trust_new_key, password, identity, name, players }: JoinArgs,
    ) -> Self {
        Self {
            connect,
            trusts_new_key: trust_new_key,
            password: password.resolve(),
            identity,
            name,
            extra_players: players - 1,
            ..Self::default()
        }
    }
}

/// A bad link, for testing.
#[derive(Args)]
pub struct LinkConditionArgs {
    /// Delay the link by this much, there and back
    #[arg(long, value_name = "MS", default_value = "0", value_parser = parse_delay)]
    latency: f32,
    /// Make each packet early or late by up to this much
    #[arg(long, value_name = "MS", default_value = "0", value_parser = parse_delay)]
    jitter: f32,
    /// Lose this share of the packets each way
    #[arg(long, value_name = "PERCENT", default_value = "0", value_parser = |word: &str| text::parse_number("PERCENT", word.trim_end_matches('%'), 0.0..=90.0f32))]
    loss: f32,
}

impl From<LinkConditionArgs> for LinkConditions {
    fn from(LinkConditionArgs { latency, jitter, loss }: LinkConditionArgs) -> Self {
        Self { latency_ms: latency, jitter_ms: jitter, loss: loss / 100.0 }
    }
}

fn parse_delay(word: &str) -> Result<f32> {
    text::parse_number("MS", word, 0.0..=5000.0)
}

fn parse_seconds(word: &str) -> Result<f32> {
    text::parse_number("N", word, 0.1..=86_400.0)
}

fn parse_count(word: &str) -> Result<usize> {
    text::parse_number("N", word, 1..=MAX_PLAYERS)
}

/// It names a file.
fn parse_identity(word: &str) -> Result<String> {
    let is_plain = word.chars().all(|letter| letter.is_alphanumeric() || "-_ ".contains(letter));
    ensure!(
        is_plain && (1..=64).contains(&word.len()),
        "write it with letters, digits, - and _, in up to 64 bytes"
    );
    Ok(word.to_owned())
}

#[derive(Args)]
pub struct ServeArgs {
    /// The configuration [default: server.toml in the data folder, which the first start writes]
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    /// Play on this map, such as one from a mod [default: the mode's own]
    #[arg(long, value_name = "ID")]
    map: Option<String>,
    /// range, survival, skirmish or course [default: skirmish, or with --world survival]
    #[arg(long, value_parser = parse_mode)]
    mode: Option<GameMode>,
    /// Go on with the world in this file, or make it, and save it
    #[arg(long, value_name = "FILE")]
    world: Option<PathBuf>,
    /// The same, but only if the configuration names no world
    #[arg(long, value_name = "FILE")]
    default_world: Option<PathBuf>,
    /// Save nothing. Survival otherwise goes in the data folder's worlds/survival.world, unless a world is named
    #[arg(long, conflicts_with = "world")]
    no_save: bool,
    /// Where to listen; port 0 picks a free one [default: 0.0.0.0:27400]
    #[arg(long, value_name = "ADDR", value_parser = parse_bind)]
    bind: Option<SocketAddr>,
    #[command(flatten)]
    password: PasswordArgs,
    /// Make the player with this id an admin; may be repeated. The log shows each player's as they join
    #[arg(long, value_name = "ID")]
    admin: Vec<u64>,
    #[command(flatten)]
    common: CommonArgs,
}

impl ServeArgs {
    pub fn execute(self) -> Result<()> {
        let company = MultiplayerOptions {
            bind: self.bind,
            password: self.password.resolve(),
            ..MultiplayerOptions::default()
        };
        let config = self.config;
        let admins = self.admin.into_iter().map(PlayerId).collect();
        let flags = DedicatedServerOptions {
            config,
            mode: self.mode,
            world: self.world,
            default_world: self.default_world,
            seed: self.common.seed,
            admins,
            rules: self.common.rule_overrides(),
        };
        multiplayer::serve(
            LaunchOptions {
                map: self.map,
                saves_survival: !self.no_save,
                multiplayer: company,
                ..self.common.into()
            }
            .with_default_data_dir(),
            &flags,
        )
    }
}

#[derive(Args)]
pub struct BotsArgs {
    /// The server's name or IP address, with :PORT unless that is 27400
    #[arg(long, value_name = "ADDR")]
    connect: String,
    /// How many
    #[arg(long, value_name = "N", default_value = "8", value_parser = parse_count)]
    count: usize,
    /// For how long
    #[arg(long, value_name = "N", default_value = "30", value_parser = parse_seconds)]
    seconds: f32,
    /// Every so many seconds, one leaves and a newcomer joins
    #[arg(long, value_name = "N", value_parser = parse_seconds)]
    churn: Option<f32>,
    #[command(flatten)]
    password: PasswordArgs,
    /// Accept a server whose key is not the one that it had last time
    #[arg(long)]
    trust_new_key: bool,
    #[command(flatten)]
    spoiling: LinkConditionArgs,
    #[command(flatten)]
    common: CommonArgs,
}

impl BotsArgs {
    pub fn execute(self) -> Result<()> {
        let company = MultiplayerOptions {
            password: self.password.resolve(),
            trusts_new_key: self.trust_new_key,
            conditions: self.spoiling.into(),
            ..MultiplayerOptions::default()
        };
        let report = multiplayer::run_bots(
            &LaunchOptions { multiplayer: company, ..self.common.into() },
            &self.connect,
            BotSwarmOptions { count: self.count, seconds: self.seconds, churn_seconds: self.churn },
        )?;
        print(serde_json::to_string(&report)?)
    }
}

#[derive(Args)]
pub struct ProfileServerArgs {
    /// All moving and firing, within 100 m of each other
    #[arg(long, value_name = "N", default_value = "64", value_parser = parse_count)]
    players: usize,
    /// Among and around them
    #[arg(long, value_name = "N", default_value = "0", value_parser = |word: &str| text::parse_number("N", word, 0..=1000usize))]
    zombies: usize,
    /// Built pieces, in blocks of flats round them
    #[arg(long, value_name = "N", default_value = "0", value_parser = |word: &str| text::parse_number("N", word, 0..=50_000usize))]
    pieces: usize,
    /// Of game time, after 2 to warm up
    #[arg(long, value_name = "N", default_value = "20", value_parser = parse_seconds)]
    seconds: f32,
    /// Print JSON instead of words
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    common: CommonArgs,
}

impl ProfileServerArgs {
    pub fn execute(self) -> Result<()> {
        let load = ServerLoadOptions {
            players: self.players,
            zombies: self.zombies,
            pieces: self.pieces,
            seconds: self.seconds,
        };
        let report = multiplayer::profile_server(&self.common.into(), load)?;
        if self.json { print(serde_json::to_string(&report)?) } else { print(report) }
    }
}
