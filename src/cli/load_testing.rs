//! `nightglass bots` and `nightglass profile server`.

use anyhow::Result;
use clap::Args;

use super::network::{LinkConditionArgs, PasswordArgs};
use super::options::CommonArgs;
use super::output::print_report;
use crate::app::load_testing::{self, BotSwarmOptions, ServerLoadOptions};
use crate::app::{LaunchOptions, MultiplayerOptions, print};
use crate::base::text;
use crate::net::MAX_PLAYERS;

fn parse_seconds(word: &str) -> Result<f32> {
    text::parse_number("N", word, 0.1..=86_400.0)
}

fn parse_count(word: &str) -> Result<usize> {
    text::parse_number("N", word, 1..=MAX_PLAYERS)
}

#[derive(Args)]
pub struct BotsArgs {
    /// The server's name or IP address, with :PORT unless that is 27400
    #[arg(long, value_name = "ADDR")]
    connect: String,
    /// How many
    #[arg(long, value_name = "N", default_value = "8", value_parser = parse_count)]
    count: usize,
    /// How many seconds to run for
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
    link: LinkConditionArgs,
    #[command(flatten)]
    common: CommonArgs,
}

impl BotsArgs {
    pub fn execute(self) -> Result<()> {
        let multiplayer = MultiplayerOptions {
            password: self.password.resolve(),
            trusts_new_key: self.trust_new_key,
            conditions: self.link.into(),
            ..MultiplayerOptions::default()
        };
        let report = load_testing::run_bots(
            &LaunchOptions { multiplayer, ..self.common.into() },
            &self.connect,
            BotSwarmOptions { count: self.count, seconds: self.seconds, churn_seconds: self.churn },
        )?;
        print(serde_json::to_string(&report)?)
    }
}

#[derive(Args)]
pub struct ProfileServerArgs {
    /// How many players, all moving and firing within 100 m of each other
    #[arg(long, value_name = "N", default_value = "64", value_parser = parse_count)]
    players: usize,
    /// How many zombies, among and around the players
    #[arg(long, value_name = "N", default_value = "0", value_parser = |word: &str| text::parse_number("N", word, 0..=1000usize))]
    zombies: usize,
    /// How many built pieces, in blocks of flats round the players
    #[arg(long, value_name = "N", default_value = "0", value_parser = |word: &str| text::parse_number("N", word, 0..=50_000usize))]
    pieces: usize,
    /// How many seconds of game time to measure, after 2 to warm up
    #[arg(long, value_name = "N", default_value = "20", value_parser = parse_seconds)]
    seconds: f32,
    /// The pitch that they fire at: 90 is level, and at 70 each bullet flies for as long as it can
    #[arg(long, value_name = "DEGREES", default_value = "92", value_parser = |word: &str| text::parse_number("DEGREES", word, 10.0..=170.0f32))]
    pitch: f32,
    /// Print JSON instead of words
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    common: CommonArgs,
}

impl ProfileServerArgs {
    pub fn execute(self) -> Result<()> {
        let options = ServerLoadOptions {
            players: self.players,
            zombies: self.zombies,
            pieces: self.pieces,
            pitch: self.pitch,
            seconds: self.seconds,
        };
        let report = load_testing::profile_server(&self.common.into(), options)?;
        print_report(&report, self.json)
    }
}
