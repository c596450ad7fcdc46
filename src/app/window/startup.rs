//! From a command line to a window with a game in it.

use std::sync::Arc;
use std::time::Instant;

use anyhow::Result;
use winit::event_loop::ActiveEventLoop;
use winit::keyboard::ModifiersState;
use winit::window::Window;

use super::WindowStartOptions;
use super::game_window::{GameWindow, egui_state};
use super::hot_reload::HotReloader;
use super::lobby::backdrop;
use super::mouse_capture::MouseCapture;
use super::pacing::FramePacer;
use super::system::{InitialWindowSize, WindowSystem, create_window};
use crate::app::diagnostics::crash;
use crate::app::game::Game;
use crate::app::multiplayer::MultiplayerOptions;
use crate::app::session::GameSession;
use crate::app::{ConsoleScript, Frontend, LaunchOptions};
use crate::audio::AudioSystem;
use crate::console::OverlayPanel;
use crate::content::{Content, StringTable};
use crate::input::{Gamepads, MenuInputRepeater};
use crate::settings::{QualityTier, Settings};
use crate::ui::menu::{MenuDialog, MenuPage};

impl GameWindow {
    pub fn open(
        event_loop: &ActiveEventLoop,
        launch: LaunchOptions,
        start: WindowStartOptions,
    ) -> Result<Self> {
        let (content, broken_mods) = load_content(&launch, &start)?;
        let (window, mut stage, settings) = open_stage(event_loop, &launch)?;
        stage.audio = Some(AudioSystem::start(content.clone()));
        let (gamepads, report) = Gamepads::open();
        tracing::info!("{report}");
        if start.at_title {
            open_title(&mut stage, &launch, &start, broken_mods);
        }
        let output = settings.display.output.clone();
        let session = open_session(&launch, &start, content, settings, &mut stage)?;
        let mut playing = Self {
            egui: egui_state(&stage, &window),
            game: Game::new(session, stage),
            system: WindowSystem::of(event_loop),
            pointer: MouseCapture::new(WindowSystem::of(event_loop)),
            composition: String::new(),
            modifiers: ModifiersState::empty(),
            notches: 0.0,
            placed: Instant::now(),
            watcher: launch.source.as_deref().and_then(HotReloader::start),
            window,
            launch,
            gamepads,
            repeater: MenuInputRepeater::default(),
            repeaters: Default::default(),
            output,
            probation: None,
            restored_size: None,
            wanted_size: None,
            has_yielded: false,
            bench: None,
            is_quitting: false,
            script: start.script,
            consoles: std::array::from_fn(ConsoleScript::of_seat),
            call: None,
            inspection: None,
            was_warned_of_loss: false,
            asking: MultiplayerOptions::default(),
            pacer: FramePacer::new(),
        };
        playing.place_window();
        if start.hosts {
            playing.open_doors()?;
            if playing.script.is_none() {
                playing.open_menu(0, MenuPage::Multiplayer);
            }
        }
        Ok(playing)
    }
}

/// The main menu opens without mods that are broken, and their problems come back too. Whoever
/// started the game from a desktop would see nothing of an error.
fn load_content(
    launch: &LaunchOptions,
    start: &WindowStartOptions,
) -> Result<(Arc<Content>, Option<String>)> {
    match launch.load_content() {
        Err(error) if start.at_title && start.script.is_none() => {
            tracing::warn!("{error:#}");
            Ok((
                LaunchOptions { data_dir: None, ..launch.clone() }.load_content()?,
                Some(format!("{error:#}")),
            ))
        }
        content => Ok((content?, None)),
    }
}

/// The settings are read twice, because they name the adapter and the adapter decides the default tier.
fn open_stage(
    event_loop: &ActiveEventLoop,
    launch: &LaunchOptions,
) -> Result<(Arc<Window>, Frontend, Settings)> {
    let (mut settings, warnings) = launch.read_settings(QualityTier::Low)?;
    let mut stage = Frontend::new(launch);
    let output = settings.display.output.clone();
    let size = output
        .resolution
        .0
        .map_or(InitialWindowSize::Points(launch.size), InitialWindowSize::Pixels);
    let window = create_window(event_loop, size)?;
    for warning in warnings {
        stage.notify(format!("warning: {warning}"));
    }
    stage.apply_settings(&settings);
    stage.open_window(&window, &output, |gpu| {
        settings = launch.read_settings(gpu.default_tier())?.0;
        Ok(settings.graphics)
    })?;
    stage.ui.machine.languages = StringTable::names(&launch.language_folders());
    stage.ui.show(OverlayPanel::Guide, true);
    Ok((window, stage, settings))
}

/// A server that cannot be joined leaves the player at the menu with the reason, unless a script was to play.
fn open_session(
    launch: &LaunchOptions,
    start: &WindowStartOptions,
    content: Arc<Content>,
    settings: Settings,
    stage: &mut Frontend,
) -> Result<GameSession> {
    let mut open = |launch: &LaunchOptions| {
        GameSession::start(launch, content.clone(), settings.clone(), |step| {
            stage.show_progress(step)
        })
    };
    let session = open(launch);
    let company = &launch.multiplayer;
    let session = match session {
        Err(error) if company.connect.is_some() && start.script.is_none() => {
            let session = open(&backdrop(launch))?;
            tracing::info!("{error:#}");
            stage.ui.menu.reset_to(Some(MenuPage::Main));
            stage.ui.menu.show_dialog(MenuDialog::NotJoined(format!("{error:#}")));
            session
        }
        other => other?,
    };
    stage.list_worlds();
    let lobby = &mut stage.ui.lobby;
    lobby.name = session.identities.name(0);
    lobby.recent_servers = session.identities.known_servers.addresses();
    lobby.port = company.bind.map_or(lobby.port, |address| address.port());
    lobby.password =
        company.password.clone().filter(|_| company.connect.is_none()).unwrap_or_default();
    Ok(session)
}

fn open_title(
    stage: &mut Frontend,
    launch: &LaunchOptions,
    start: &WindowStartOptions,
    broken_mods: Option<String>,
) {
    const MOST_LINES: usize = 4;
    stage.ui.menu.open(MenuPage::Main);
    if launch.tier.is_none() && launch.settings_file().is_some_and(|file| !file.exists()) {
        stage.ui.menu.show_dialog(MenuDialog::Welcome);
    }
    let language = &stage.ui.language;
    let crashed = launch.data_dir.as_deref().and_then(crash::take_unseen_log);
    let problems =
        broken_mods.map(|all| all.lines().take(MOST_LINES).collect::<Vec<_>>().join("\n"));
    let news = [
        start.notice.clone(),
        crashed.map(|log| language.format("notice.crashed", &[("log", &log)])),
        problems.map(|it| language.format("notice.broken_mods", &[("problems", &it)])),
    ];
    let news: Vec<String> = news.into_iter().flatten().collect();
    if !news.is_empty() {
        stage.ui.menu.show_dialog(MenuDialog::Notice(news.join("\n\n")));
    }
}
