//! `serve`: a server with no player of its own.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::host::{keep_open, listen};
use super::terminal::Terminal;
use super::{Invitation, Passport};
use crate::app::worlds::open_server;
use crate::app::{Launch, WorldChoice, logging, print, signals};
use crate::base::{PlayerId, disk};
use crate::server::{Config, write_example_plugins};
use crate::sim::Mode;

/// What the command line says beyond a `Launch`. Each beats the configuration.
pub struct Flags {
    pub config: Option<PathBuf>,
    pub mode: Option<Mode>,
    pub world: Option<PathBuf>,
    /// This one gives way to the configuration's.
    pub default_world: Option<PathBuf>,
    pub seed: Option<u64>,
    pub admins: Vec<PlayerId>,
    pub rules: Vec<(String, String)>,
}

/// The first start writes one, and the example plugins. One that is named must be there.
fn read_config(launch: &Launch, chosen: Option<PathBuf>) -> Result<Config> {
    let dir = launch.data_dir.clone().unwrap_or_default();
    let path = chosen.clone().unwrap_or(dir.join("server.toml"));
    if !dir.join("plugins").exists() {
        write_example_plugins(&dir.join("plugins")).ok();
    }
    match path.symlink_metadata() {
        Err(error) if error.kind() == ErrorKind::NotFound && chosen.is_none() => {}
        _ => return Config::read(&path).inspect(|config| hide_password(config, &path)),
    }
    match disk::write_private(&path, Config::template()) {
        Ok(()) => {
            tracing::info!("wrote {}, which has every rule and no password", path.display())
        }
        Err(error) => {
            tracing::warn!("{error:#}");
            return Ok(Config::standard(&path));
        }
    }
    Config::read(&path)
}

fn hide_password(config: &Config, path: &Path) {
    if config.start.password.is_some()
        && let Err(error) = disk::make_private(path)
    {
        tracing::warn!(
            "others on this machine can read the password in {}: {error}",
            path.display()
        );
    }
}

fn configured(launch: Launch, flags: &Flags, config: &Config) -> Launch {
    let start = config.start.clone();
    let mode = flags.mode.or(start.mode);
    let world = flags.world.clone().or(start.world).or(flags.default_world.clone());
    // The file's map goes with the file's mode.
    let map = launch.map.or(start
        .map
        .filter(|_| flags.mode.is_none() || start.mode.is_none_or(|it| Some(it) == mode)));
    Launch {
        mode: mode.unwrap_or(if world.is_some() { Mode::Survival } else { Mode::Skirmish }),
        map,
        world: world.filter(|_| launch.saves_survival).map(|path| WorldChoice {
            path,
            resumes: mode.is_none(),
            waits_for_disk: false,
        }),
        seed: flags.seed.unwrap_or(start.seed),
        ..launch
    }
}

pub fn serve(launch: Launch, flags: &Flags) -> Result<()> {
    let config = read_config(&launch, flags.config.clone())?;
    let launch = &configured(launch, flags, &config);
    let content = launch.content()?;
    let company = &launch.company;
    if launch.map == config.start.map {
        config.check_map(&content)?;
    }
    for it in launch.mods().iter().flat_map(|it| &it.mod_name) {
        tracing::info!("loaded the mod {it}");
    }
    let password = company.password.clone().or(config.start.password.clone());
    let listener = listen(
        company.bind.unwrap_or(config.start.bind),
        password,
        &Passport::new(launch),
        &content,
    )?;
    let mut server = open_server(launch, content)?;
    server.configure(config, &flags.rules)?;
    signals::watch()?;
    let mut terminal = Terminal::open()?;
    tracing::info!("{}", Invitation::to(&listener));
    logging::flush();
    print(format_args!("listening on {}", listener.address))?;
    keep_open(server, listener, &flags.admins, |server, ticks| {
        !signals::ask_to_quit() && terminal.serve(server, ticks)
    })
}
