//! `serve`: a server with no player of its own.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::terminal::ServerTerminal;
use crate::app::diagnostics::logging;
use crate::app::launch::open_world::open_server;
use crate::app::multiplayer::hosting::{listen, run_server_loop};
use crate::app::multiplayer::{JoinInstructions, LocalIdentities};
use crate::app::platform::signals;
use crate::app::{LaunchOptions, WorldFileOptions, print};
use crate::base::{PlayerId, disk};
use crate::server::{ServerConfig, write_example_plugins};
use crate::sim::GameMode;

/// What the command line says beyond a `LaunchOptions`. Each beats the configuration.
pub struct DedicatedServerOptions {
    pub config: Option<PathBuf>,
    pub mode: Option<GameMode>,
    pub world: Option<PathBuf>,
    /// This one gives way to the configuration's.
    pub default_world: Option<PathBuf>,
    pub seed: Option<u64>,
    pub admins: Vec<PlayerId>,
    pub rules: Vec<(String, String)>,
}

/// The first start writes one, and the example plugins. One that is named must be there.
fn read_config(launch: &LaunchOptions, chosen: Option<PathBuf>) -> Result<ServerConfig> {
    let dir = launch.data_dir.clone().unwrap_or_default();
    let path = chosen.clone().unwrap_or(dir.join("server.toml"));
    if !dir.join("plugins").exists() {
        write_example_plugins(&dir.join("plugins")).ok();
    }
    match path.symlink_metadata() {
        Err(error) if error.kind() == ErrorKind::NotFound && chosen.is_none() => {}
        _ => return ServerConfig::read(&path).inspect(|config| protect_password(config, &path)),
    }
    match disk::write_private(&path, ServerConfig::template()) {
        Ok(()) => {
            tracing::info!("wrote {}, which has every rule and no password", path.display())
        }
        Err(error) => {
            tracing::warn!("{error:#}");
            return Ok(ServerConfig::standard(&path));
        }
    }
    ServerConfig::read(&path)
}

fn protect_password(config: &ServerConfig, path: &Path) {
    if config.startup.password.is_some()
        && let Err(error) = disk::make_private(path)
    {
        tracing::warn!(
            "others on this machine can read the password in {}: {error}",
            path.display()
        );
    }
}

fn apply_config(
    launch: LaunchOptions,
    flags: &DedicatedServerOptions,
    config: &ServerConfig,
) -> LaunchOptions {
    let start = config.startup.clone();
    let mode = flags.mode.or(start.mode);
    let world = flags.world.clone().or(start.world).or(flags.default_world.clone());
    // The file's map goes with the file's mode.
    let map = launch.map.or(start
        .map
        .filter(|_| flags.mode.is_none() || start.mode.is_none_or(|it| Some(it) == mode)));
    LaunchOptions {
        mode: mode.unwrap_or(if world.is_some() { GameMode::Survival } else { GameMode::Skirmish }),
        map,
        world: world.filter(|_| launch.saves_survival).map(|path| WorldFileOptions {
            path,
            resumes_last_mode: mode.is_none(),
            waits_for_disk: false,
        }),
        seed: flags.seed.unwrap_or(start.seed),
        ..launch
    }
}

pub fn serve(launch: LaunchOptions, flags: &DedicatedServerOptions) -> Result<()> {
    let config = read_config(&launch, flags.config.clone())?;
    let launch = &apply_config(launch, flags, &config);
    let content = launch.load_content()?;
    let company = &launch.multiplayer;
    if launch.map == config.startup.map {
        config.check_map(&content)?;
    }
    for it in launch.mods().iter().flat_map(|it| &it.mod_name) {
        tracing::info!("loaded the mod {it}");
    }
    let password = company.password.clone().or(config.startup.password.clone());
    let listener = listen(
        company.bind.unwrap_or(config.startup.bind),
        password,
        &LocalIdentities::new(launch),
        &content,
    )?;
    let mut server = open_server(launch, content)?;
    server.configure(config, &flags.rules)?;
    signals::install_handlers()?;
    let mut terminal = ServerTerminal::open()?;
    tracing::info!("{}", JoinInstructions::for_listener(&listener));
    logging::flush();
    print(format_args!("listening on {}", listener.address))?;
    run_server_loop(server, listener, &flags.admins, |server, ticks| {
        !signals::is_quit_requested() && terminal.run_pending_lines(server, ticks)
    })
}
