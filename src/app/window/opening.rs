//! From a command line to a window with a game in it.

use std::sync::Arc;
use std::time::Instant;

use anyhow::Result;
use winit::event_loop::ActiveEventLoop;
use winit::keyboard::ModifiersState;
use winit::window::Window;

use super::Start;
use super::company::backdrop;
use super::pacing::Pacer;
use super::playing::{Playing, egui_state};
use super::pointer::Pointer;
use super::system::{FirstSize, WindowSystem, create_window};
use super::watcher::Watcher;
use crate::app::game::Game;
use crate::app::network::Company;
use crate::app::session::Session;
use crate::app::{Launch, Script, Stage, crash};
use crate::audio::Speaker;
use crate::console::Panel;
use crate::content::{Content, Language};
use crate::input::{Gamepads, Repeater};
use crate::settings::{Settings, Tier};
use crate::ui::menu::{Dialog, Page};

impl Playing {
    pub fn open(event_loop: &ActiveEventLoop, launch: Launch, start: Start) -> Result<Self> {
        let (content, broken_mods) = load_content(&launch, &start)?;
        let (window, mut stage, settings) = open_stage(event_loop, &launch)?;
        stage.speaker = Some(Speaker::start(content.clone()));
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
            pointer: Pointer::new(WindowSystem::of(event_loop)),
            composition: String::new(),
            modifiers: ModifiersState::empty(),
            notches: 0.0,
            placed: Instant::now(),
            watcher: launch.source.as_deref().and_then(Watcher::start),
            window,
            launch,
            gamepads,
            repeater: Repeater::default(),
            repeaters: Default::default(),
            output,
            probation: None,
            restored_size: None,
            wanted_size: None,
            has_yielded: false,
            bench: None,
            is_quitting: false,
            script: start.script,
            consoles: std::array::from_fn(Script::of_seat),
            call: None,
            inspection: None,
            was_warned_of_loss: false,
            asking: Company::default(),
            pacer: Pacer::new(),
        };
        playing.place_window();
        if start.hosts {
            playing.open_doors()?;
            if playing.script.is_none() {
                playing.open_menu(0, Page::Together);
            }
        }
        Ok(playing)
    }
}

/// The main menu opens without mods that are broken, and their problems come back too. Whoever
/// started the game from a desktop would see nothing of an error.
fn load_content(launch: &Launch, start: &Start) -> Result<(Arc<Content>, Option<String>)> {
    match launch.content() {
        Err(error) if start.at_title && start.script.is_none() => {
            tracing::warn!("{error:#}");
            Ok((Launch { data_dir: None, ..launch.clone() }.content()?, Some(format!("{error:#}"))))
        }
        content => Ok((content?, None)),
    }
}

/// The settings are read twice, because they name the adapter and the adapter decides the default tier.
fn open_stage(
    event_loop: &ActiveEventLoop,
    launch: &Launch,
) -> Result<(Arc<Window>, Stage, Settings)> {
    let (mut settings, warnings) = launch.read_settings(Tier::Low)?;
    let mut stage = Stage::new(launch);
    let output = settings.display.output.clone();
    let size = output.resolution.0.map_or(FirstSize::Points(launch.size), FirstSize::Pixels);
    let window = create_window(event_loop, size)?;
    for warning in warnings {
        stage.notify(format!("warning: {warning}"));
    }
    stage.follow(&settings);
    stage.open_window(&window, &output, |gpu| {
        settings = launch.read_settings(gpu.starting_tier())?.0;
        Ok(settings.graphics)
    })?;
    stage.ui.machine.languages = Language::names(&launch.language_folders());
    stage.ui.show(Panel::Guide, true);
    Ok((window, stage, settings))
}

/// A server that cannot be joined leaves the player at the menu with the reason, unless a script was to play.
fn open_session(
    launch: &Launch,
    start: &Start,
    content: Arc<Content>,
    settings: Settings,
    stage: &mut Stage,
) -> Result<Session> {
    let mut open = |launch: &Launch| {
        Session::start(launch, content.clone(), settings.clone(), |step| stage.show_progress(step))
    };
    let session = open(launch);
    let company = &launch.company;
    let session = match session {
        Err(error) if company.connect.is_some() && start.script.is_none() => {
            let session = open(&backdrop(launch))?;
            tracing::info!("{error:#}");
            stage.ui.menu.start_at(Some(Page::Main));
            stage.ui.menu.show_dialog(Dialog::NotJoined(format!("{error:#}")));
            session
        }
        other => other?,
    };
    stage.list_worlds();
    let lobby = &mut stage.ui.lobby;
    lobby.name = session.passport.name(0);
    lobby.remembered = session.passport.book.servers();
    lobby.port = company.bind.map_or(lobby.port, |address| address.port());
    lobby.password =
        company.password.clone().filter(|_| company.connect.is_none()).unwrap_or_default();
    Ok(session)
}

fn open_title(stage: &mut Stage, launch: &Launch, start: &Start, broken_mods: Option<String>) {
    const MOST_LINES: usize = 4;
    stage.ui.menu.open(Page::Main);
    if launch.tier.is_none() && launch.settings_file().is_some_and(|file| !file.exists()) {
        stage.ui.menu.show_dialog(Dialog::Welcome);
    }
    let language = &stage.ui.language;
    let crashed = launch.data_dir.as_deref().and_then(crash::take_unseen);
    let problems =
        broken_mods.map(|all| all.lines().take(MOST_LINES).collect::<Vec<_>>().join("\n"));
    let news = [
        start.news.clone(),
        crashed.map(|log| language.fill("notice.crashed", &[("log", &log)])),
        problems.map(|it| language.fill("notice.broken_mods", &[("problems", &it)])),
    ];
    let news: Vec<String> = news.into_iter().flatten().collect();
    if !news.is_empty() {
        stage.ui.menu.show_dialog(Dialog::Notice(news.join("\n\n")));
    }
}
