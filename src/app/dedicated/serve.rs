//! Starting a dedicated server from its configuration file and the command line.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::terminal::ServerTerminal;
use crate::app::diagnostics::logging;
use crate::app::launch::open_world::open_server;
use crate::app::multiplayer::{LocalIdentities, ServerJoinDetails, listen, run_server_loop};
use crate::app::platform::signals;
use crate::app::{LaunchOptions, WorldFileOptions, print};
use crate::base::{PlayerId, disk};
use crate::server::{ServerConfig, ServerLog, write_example_plugins};
use crate::sim::GameMode;

/// The flags of `serve` that `LaunchOptions` lacks. Each overrides the configuration file.
pub struct DedicatedServerOptions {
    pub config: Option<PathBuf>,
    pub mode: Option<GameMode>,
    pub world: Option<PathBuf>,
    /// This world is used only if the configuration file names none.
    pub default_world: Option<PathBuf>,
    pub seed: Option<u64>,
    pub admins: Vec<PlayerId>,
    pub rules: Vec<(String, String)>,
}

/// Reads the configuration file. The first start writes a default one, and the example plugins.
/// A file that the command line names must exist.
fn read_config(launch: &LaunchOptions, chosen: Option<PathBuf>) -> Result<ServerConfig> {
    let dir = launch.data_dir.clone().unwrap_or_default();
    let path = chosen.clone().unwrap_or(dir.join("server.toml"));
    if !dir.join("plugins").exists() {
        write_example_plugins(&dir.join("plugins")).ok();
    }
    let is_missing =
        path.symlink_metadata().is_err_and(|error| error.kind() == ErrorKind::NotFound);
    if chosen.is_some() || !is_missing {
        let config = ServerConfig::read(&path)?;
        protect_password(&config, &path);
        return Ok(config);
    }
    if let Err(error) = disk::write_private(&path, ServerConfig::template()) {
        tracing::warn!("{error:#}");
        return Ok(ServerConfig::standard(&path));
    }
    tracing::info!("wrote {}, which has every rule and no password", path.display());
    ServerConfig::read(&path)
}

/// Makes a configuration file that holds a password readable by its owner alone.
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
    options: &DedicatedServerOptions,
    config: &ServerConfig,
) -> LaunchOptions {
    let startup = config.startup.clone();
    let mode = options.mode.or(startup.mode);
    let world = options.world.clone().or(startup.world).or(options.default_world.clone());
    // The file's map belongs to the file's mode, so it is ignored if the command line picks another.
    let overrides_mode = startup.mode.is_some() && startup.mode != mode;
    let map = if overrides_mode { launch.map } else { launch.map.or(startup.map) };
    let default_mode = if world.is_some() { GameMode::Survival } else { GameMode::Skirmish };
    let saved_world = if launch.saves_survival { world } else { None };
    LaunchOptions {
        mode: mode.unwrap_or(default_mode),
        map,
        world: saved_world.map(|path| WorldFileOptions {
            path,
            resumes_last_mode: mode.is_none(),
            waits_for_disk: false,
        }),
        seed: options.seed.unwrap_or(startup.seed),
        ..launch
    }
}

pub fn serve(launch: LaunchOptions, options: &DedicatedServerOptions) -> Result<()> {
    let config = read_config(&launch, options.config.clone())?;
    let launch = &apply_config(launch, options, &config);
    let content = launch.load_content()?;
    let multiplayer = &launch.multiplayer;
    if launch.map == config.startup.map {
        config.check_map(&content)?;
    }
    for name in launch.mods().iter().filter_map(|source| source.mod_name.as_ref()) {
        tracing::info!("loaded the mod {name}");
    }
    let password = multiplayer.password.clone().or(config.startup.password.clone());
    let listener = listen(
        multiplayer.bind.unwrap_or(config.startup.bind),
        password,
        &LocalIdentities::new(launch),
        &content,
    )?;
    let mut server = open_server(launch, content, ServerLog::public())?;
    server.configure(config, &options.rules)?;
    signals::install_handlers()?;
    let mut terminal = ServerTerminal::open()?;
    tracing::info!("{}", ServerJoinDetails::for_listener(&listener));
    logging::flush();
    print(format_args!("listening on {}", listener.address))?;
    run_server_loop(server, listener, &options.admins, |server, tick_times| {
        !signals::is_quit_requested() && terminal.run_pending_lines(server, tick_times)
    })
}
