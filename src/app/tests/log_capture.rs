//! Collects what the server logs on a test's own thread.

use std::cell::RefCell;
use std::fmt::Debug;
use std::sync::Once;

use tracing::field::Field;
use tracing::{Event, Level, Subscriber};
use tracing_subscriber::filter::Targets;
use tracing_subscriber::layer::Context;
use tracing_subscriber::prelude::*;

thread_local! {
    static LINES: RefCell<Vec<String>> = const { RefCell::new(Vec::new()) };
}

struct LogCaptureLayer;

impl<S: Subscriber> tracing_subscriber::Layer<S> for LogCaptureLayer {
    fn on_event(&self, event: &Event, _: Context<S>) {
        event.record(&mut |_: &Field, value: &dyn Debug| {
            LINES.with_borrow_mut(|lines| lines.push(format!("{value:?}")));
        });
    }
}

/// Starts this thread's log afresh. One subscriber serves all threads, because `tracing` caches
/// for the whole process whether anybody listens to each call site.
pub fn start() {
    static INSTALL: Once = Once::new();
    INSTALL.call_once(|| {
        let own_events = Targets::new().with_target(env!("CARGO_CRATE_NAME"), Level::INFO);
        let subscriber = tracing_subscriber::registry().with(own_events).with(LogCaptureLayer);
        tracing::subscriber::set_global_default(subscriber).unwrap();
    });
    LINES.take();
}

/// Takes the lines that have been logged since the last call.
pub fn take() -> Vec<String> {
    LINES.take()
}
