//! The steps from a command line to a window with a game in it.

use std::sync::Arc;

use anyhow::Result;
use winit::event_loop::ActiveEventLoop;
use winit::window::Window;

use super::session_launcher::backdrop;
use crate::app::diagnostics::crash;
use crate::app::platform::window::{InitialWindowSize, create_window};
use crate::app::session::GameSession;
use crate::app::{ConsoleScript, Frontend, LaunchOptions};
use crate::console::ToggleablePanel;
use crate::content::{Content, StringTable};
use crate::settings::{QualityTier, Settings};
use crate::ui::GameUi;
use crate::ui::menu::{MenuDialog, MenuPage};

/// The title page shows this many lines of what is wrong with mods. The log has them all.
const MAX_MOD_PROBLEM_LINES: usize = 4;

#[derive(Default)]
pub struct WindowStartOptions {
    /// The window opens at the main menu, with the game only as its backdrop.
    pub at_title: bool,
    /// Others may join from the start.
    pub hosts: bool,
    pub script: Option<ConsoleScript>,
    /// The main menu shows this text before anything else.
    pub notice: Option<String>,
}

/// If mods are broken, the main menu opens without them, and their problems are returned. Whoever
/// started the game from a desktop would see nothing of an error.
pub fn load_content(
    launch: &LaunchOptions,
    start: &WindowStartOptions,
) -> Result<(Arc<Content>, Option<String>)> {
    match launch.load_content() {
        Ok(content) => Ok((content, None)),
        Err(error) if start.at_title && start.script.is_none() => {
            tracing::warn!("{error:#}");
            let without_mods = LaunchOptions { data_dir: None, ..launch.clone() };
            Ok((without_mods.load_content()?, Some(format!("{error:#}"))))
        }
        Err(error) => Err(error),
    }
}

/// The settings are read twice, because they name the adapter and the adapter decides the default tier.
pub fn open_frontend(
    event_loop: &ActiveEventLoop,
    launch: &LaunchOptions,
) -> Result<(Arc<Window>, Frontend, Settings)> {
    let (mut settings, warnings) = launch.read_settings(QualityTier::Low)?;
    let mut frontend = Frontend::new(launch);
    let output = settings.display.output.clone();
    let size = match output.resolution.0 {
        Some(resolution) => InitialWindowSize::Pixels(resolution),
        None => InitialWindowSize::Points(launch.size),
    };
    let window = create_window(event_loop, size)?;
    for warning in warnings {
        frontend.notices.info(format!("warning: {warning}"));
    }
    frontend.apply_settings(&settings);
    frontend.open_window(&window, &output, |gpu| {
        settings = launch.read_settings(gpu.default_tier())?.0;
        Ok((settings.graphics, settings.strategy))
    })?;
    frontend.ui.machine.languages = StringTable::names(&launch.language_folders());
    frontend.ui.show(ToggleablePanel::Guide, true);
    Ok((window, frontend, settings))
}

/// A server that cannot be joined leaves the player at the menu with the reason, unless a script was to play.
pub fn open_session(
    launch: &LaunchOptions,
    start: &WindowStartOptions,
    content: Arc<Content>,
    settings: Settings,
    frontend: &mut Frontend,
) -> Result<GameSession> {
    let mut start_session = |launch: &LaunchOptions| {
        let notices = frontend.notices.clone();
        let show_progress = |step| frontend.show_progress(step);
        GameSession::start(launch, content.clone(), settings.clone(), notices, show_progress)
    };
    let multiplayer = &launch.multiplayer;
    let is_joining = multiplayer.connect.is_some();
    let session = match start_session(launch) {
        Ok(session) => session,
        Err(error) if is_joining && start.script.is_none() => {
            let session = start_session(&backdrop(launch))?;
            tracing::info!("{error:#}");
            frontend.ui.menu.reset_to(Some(MenuPage::Main));
            frontend.ui.menu.show_dialog(MenuDialog::NotJoined(format!("{error:#}")));
            session
        }
        Err(error) => return Err(error),
    };
    frontend.list_worlds();
    let lobby = &mut frontend.ui.lobby;
    lobby.name = session.identities.name(0);
    lobby.recent_servers = session.identities.known_servers.addresses();
    if let Some(address) = multiplayer.bind {
        lobby.port = address.port();
    }
    // Another server's password must not become the one to host with.
    if !is_joining {
        lobby.password = multiplayer.password.clone().unwrap_or_default();
    }
    Ok(session)
}

pub fn open_title(
    ui: &mut GameUi,
    launch: &LaunchOptions,
    start: &WindowStartOptions,
    mod_problems: Option<String>,
) {
    ui.menu.open(MenuPage::Main);
    if launch.tier.is_none() && launch.settings_file().is_some_and(|file| !file.exists()) {
        ui.menu.show_dialog(MenuDialog::Welcome);
    }
    let mut paragraphs = Vec::new();
    if let Some(notice) = &start.notice {
        paragraphs.push(notice.clone());
    }
    if let Some(log) = launch.data_dir.as_deref().and_then(crash::take_unseen_log) {
        paragraphs.push(ui.language.format("notice.crashed", &[("log", &log)]));
    }
    if let Some(problems) = mod_problems {
        let problems = problems.lines().take(MAX_MOD_PROBLEM_LINES).collect::<Vec<_>>().join("\n");
        paragraphs.push(ui.language.format("notice.broken_mods", &[("problems", &problems)]));
    }
    if !paragraphs.is_empty() {
        ui.menu.show_dialog(MenuDialog::Notice(paragraphs.join("\n\n")));
    }
}
