//! `serve`: a server with no player of its own. Its standard input is its console, and may be closed.

use std::collections::VecDeque;
use std::io::{BufRead, ErrorKind};
use std::path::PathBuf;
use std::sync::mpsc::{Sender, channel};
use std::time::Duration;

use anyhow::{Result, bail};

use super::host::{keep_open, listen};
use super::logbook::Logbook;
use super::{Invitation, Passport};
use crate::app::worlds::open_server;
use crate::app::{Launch, WorldChoice, note, print, signals, state};
use crate::base::{PlayerId, text};
use crate::console::{self, Command, GearCommand};
use crate::profile::{Spread, resident_bytes};
use crate::server::{Config, Server, write_example_plugins};
use crate::sim::Mode;

/// What the command line says beyond a `Launch`. Each beats the configuration.
pub struct Flags {
    pub config: Option<PathBuf>,
    pub mode: Option<Mode>,
    pub world: Option<PathBuf>,
    pub admins: Vec<PlayerId>,
    pub rules: Vec<(String, String)>,
}

/// The first start writes one, and the example plugins.
fn read_config(launch: &Launch, chosen: Option<PathBuf>) -> Result<Config> {
    let dir = launch.data_dir.clone().unwrap_or_default();
    let path = chosen.clone().unwrap_or(dir.join("server.toml"));
    if !dir.join("plugins").exists() {
        write_example_plugins(&dir.join("plugins")).ok();
    }
    match path.symlink_metadata() {
        Err(error) if error.kind() == ErrorKind::NotFound => {}
        _ => return Config::read(&path),
    }
    match text::write(&path, Config::template()) {
        Ok(()) => {
            note(format_args!("wrote {}, which has every rule and no password", path.display()))
        }
        Err(error) if chosen.is_some() => return Err(error),
        Err(error) => {
            note(format_args!("warning: {error:#}"));
            return Ok(Config::standard(&path));
        }
    }
    Config::read(&path)
}

fn configured(launch: Launch, flags: &Flags, config: &Config) -> Launch {
    let start = config.start.clone();
    let (mode, world) = (flags.mode.or(start.mode), flags.world.clone().or(start.world));
    // The file's map goes with the file's mode.
    let map = launch.map.or(start
        .map
        .filter(|_| flags.mode.is_none() || start.mode.is_none_or(|it| Some(it) == mode)));
    Launch {
        mode: mode.unwrap_or(if world.is_some() { Mode::Survival } else { Mode::Skirmish }),
        map,
        world: world.map(|path| WorldChoice {
            path,
            resumes: mode.is_none(),
            waits_for_disk: false,
        }),
        seed: if launch.seed == 0 { start.seed } else { launch.seed },
        ..launch
    }
}

pub fn serve(launch: Launch, flags: &Flags) -> Result<()> {
    let config = read_config(&launch, flags.config.clone())?;
    let launch = &configured(launch, flags, &config);
    let (content, company) = (launch.content()?, &launch.company);
    if launch.map == config.start.map {
        config.check_map(&content)?;
    }
    launch
        .mods()
        .iter()
        .flat_map(|it| &it.mod_name)
        .for_each(|it| note(format_args!("loaded the mod {it}")));
    let password = company.password.clone().or(config.start.password.clone());
    let listener = listen(
        company.bind.unwrap_or(config.start.bind),
        password,
        &Passport::new(launch),
        &content,
    )?;
    let mut server = open_server(launch, content)?;
    server.configure(config, &flags.rules)?;
    if launch.world.is_none() && launch.mode == Mode::Survival {
        note(
            "warning: nothing of this game is saved; `--world FILE`, or `world` in server.toml, keeps it",
        );
    }
    let (sender, lines) = channel();
    signals::watch()?;
    std::thread::spawn(move || read_console(&sender));
    note(Invitation::to(&listener));
    print(format_args!("listening on {}", listener.address))?;
    keep_open(
        server,
        listener,
        &flags.admins,
        &Logbook::in_dir(launch.data_dir.as_deref()),
        |server, ticks| {
            !signals::ask_to_quit()
                && lines.try_iter().all(|line| {
                    obey(server, &line, ticks).unwrap_or_else(|error| {
                        note(format_args!("error: {error:#}"));
                        true
                    })
                })
        },
    )
}

fn read_console(console: &Sender<String>) {
    // In a shell's background, reading then fails, where it would have stopped the process.
    #[cfg(unix)]
    nix::sys::signal::SigSet::from(nix::sys::signal::SIGTTIN).thread_block().ok();
    for line in std::io::stdin().lock().split(b'\n') {
        match line {
            Ok(line) => drop(console.send(String::from_utf8_lossy(&line).into_owned())),
            Err(_) => std::thread::sleep(Duration::from_secs(1)),
        }
    }
}

fn health(Server { world, .. }: &Server, ticks: &VecDeque<f32>) -> serde_json::Value {
    serde_json::json!({
        "mode": world.arena.mode.to_string(),
        "map": world.arena.map,
        "time": world.time.to_string(),
        "world": {
            "players": world.players.len(),
            "pieces": world.space.built().count(),
            "zombies": world.actors.values().filter(|it| it.breed().is_some()).count(),
        },
        "tick_ms": Spread::of(ticks.iter().copied()),
        "resident_bytes": resident_bytes(),
    })
}

/// Returns whether the server goes on.
fn obey(server: &mut Server, line: &str, ticks: &VecDeque<f32>) -> Result<bool> {
    let line = line.trim().trim_start_matches(['/', '\u{feff}']);
    if server.plugin_commands().contains_key(&text::first_word(line).0.to_lowercase()) {
        return Ok(server.run_plugin_command(None, line).map(|()| true)?);
    }
    match console::parse(line)? {
        None => {}
        Some(Command::Quit) => return Ok(false),
        Some(Command::World(_)) => server.run_line(None, line)?.map_or(Ok(()), print)?,
        Some(Command::Gear(GearCommand::Say { text, .. })) => server.say(None, &text, false),
        Some(Command::Get { key }) => print(state::entry(&key, &server.world.rules().get(&key)?))?,
        Some(Command::Players) => print(state::players(server.roster().iter())?)?,
        Some(Command::State) => print(health(server, ticks))?,
        Some(Command::Help) => print(console::help(&server.plugin_commands()))?,
        Some(_) => bail!(
            "that command is for a player; the server takes those that change the world, `get`, `say`, `players`, `state` and `quit`"
        ),
    }
    Ok(true)
}
