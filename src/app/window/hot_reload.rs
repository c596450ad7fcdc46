//! In development, shaders and models are reloaded as their files are saved.

use std::path::Path;
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};

use anyhow::Result;
use notify::{RecommendedWatcher, RecursiveMode, Watcher as _};

use crate::app::session::GameSession;
use crate::app::{Frontend, LaunchOptions};
use crate::base::trace::{self, SpanKind};

/// An editor may write a file in several steps, so a reload waits for this much quiet.
const DEBOUNCE: Duration = Duration::from_millis(150);

pub struct HotReloader {
    _watcher: RecommendedWatcher,
    events: Receiver<notify::Result<notify::Event>>,
    /// When each kind of file last changed, if it has not been reloaded since.
    shaders_changed: Option<Instant>,
    assets_changed: Option<Instant>,
}

impl HotReloader {
    /// Watches a checkout. If the system refuses, the game runs on without reloading.
    pub fn start(source: &Path) -> Option<Self> {
        let (sender, events) = channel();
        let watch = || -> notify::Result<RecommendedWatcher> {
            let mut watcher = notify::recommended_watcher(sender)?;
            for folder in ["shaders", "assets"] {
                watcher.watch(&source.join(folder), RecursiveMode::Recursive)?;
            }
            Ok(watcher)
        };
        let watcher =
            watch().inspect_err(|error| tracing::info!("no live reloading: {error}")).ok()?;
        Some(Self { _watcher: watcher, events, shaders_changed: None, assets_changed: None })
    }

    /// A file with a mistake is reported, and what was loaded before stays in use.
    pub fn update(
        &mut self,
        launch: &LaunchOptions,
        session: &GameSession,
        frontend: &mut Frontend,
    ) {
        let writes = self.events.try_iter().flatten().filter(|event| !event.kind.is_access());
        for path in writes.flat_map(|event| event.paths) {
            match path.extension().and_then(|extension| extension.to_str()) {
                Some("wgsl") => self.shaders_changed = Some(Instant::now()),
                Some("toml") => self.assets_changed = Some(Instant::now()),
                _ => {}
            }
        }
        let has_settled = |changed: &mut Instant| changed.elapsed() >= DEBOUNCE;
        if self.shaders_changed.take_if(has_settled).is_some() {
            let outcome = frontend.reload_shaders(session).map(drop);
            report("shaders", outcome, session, frontend);
        }
        if self.assets_changed.take_if(has_settled).is_some() {
            let _span = trace::span(SpanKind::Loading);
            let outcome = launch.load_content().map(|content| frontend.reload_models(content));
            report("models", outcome, session, frontend);
        }
    }
}

fn report(what: &str, outcome: Result<()>, session: &GameSession, frontend: &mut Frontend) {
    let text = match outcome {
        Ok(()) => format!("reloaded the {what}"),
        Err(error) => format!("keeping the old {what}: {error:#}"),
    };
    tracing::info!("{text}");
    frontend.announce(0, &text, session);
}
