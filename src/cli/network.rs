//! The flags that several commands share for passwords, joining and simulating a bad link.

use anyhow::{Result, ensure};
use clap::Args;

use crate::app::MultiplayerOptions;
use crate::base::text;
use crate::console::MAX_LOCAL_PLAYERS;
use crate::net::LinkConditions;

const PASSWORD_VARIABLE: &str = "NIGHTGLASS_PASSWORD";

#[derive(Args)]
pub struct PasswordArgs {
    /// A file whose first line is the server's password [default: the variable NIGHTGLASS_PASSWORD]
    #[arg(long, value_name = "FILE", value_parser = read_password, conflicts_with = "password")]
    password_file: Option<String>,
    /// The password itself, which others on this machine can then see
    #[arg(long, value_name = "P")]
    password: Option<String>,
}

impl PasswordArgs {
    /// The flags override the environment variable. An empty variable counts as unset, so it cannot
    /// remove a server's password.
    pub fn resolve(self) -> Option<String> {
        let inherited = std::env::var_os(PASSWORD_VARIABLE).filter(|value| !value.is_empty());
        self.password_file
            .or(self.password)
            .or(inherited.map(|value| value.to_string_lossy().into_owned()))
    }
}

/// Reads a file's first line. Trailing spaces are left out, since `echo` on Windows adds one.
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

/// An identity becomes part of a file name, so its characters are restricted.
fn parse_identity(word: &str) -> Result<String> {
    let is_plain = word.chars().all(|letter| letter.is_alphanumeric() || "-_ ".contains(letter));
    ensure!(
        is_plain && (1..=64).contains(&word.len()),
        "write it with letters, digits, - and _, in up to 64 bytes"
    );
    Ok(word.to_owned())
}
