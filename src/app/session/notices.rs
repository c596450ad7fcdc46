//! The one queue of messages for the player. Each is logged as it is queued.

use std::cell::RefCell;
use std::rc::Rc;

struct QueuedNotice {
    text: String,
    is_warning: bool,
}

/// A handle to the queue, which the frontend shares with each session that it shows.
///
/// A window drains it into a dialog or onto the HUD. Without a window, the log is all there is.
#[derive(Clone, Default)]
pub struct NoticeQueue(Rc<RefCell<Vec<QueuedNotice>>>);

impl NoticeQueue {
    pub fn info(&self, text: impl Into<String>) {
        let text = text.into();
        tracing::info!("{text}");
        self.0.borrow_mut().push(QueuedNotice { text, is_warning: false });
    }

    /// Reports an error after which the game goes on.
    pub fn failure(&self, error: &anyhow::Error) {
        self.info(format!("{error:#}"));
    }

    /// Queues a notice that matters enough to pause a game that can be paused.
    pub fn warn(&self, text: impl Into<String>) {
        let text = text.into();
        tracing::warn!("{text}");
        self.show_warning(text);
    }

    /// Queues a warning that is in the log already.
    pub fn show_warning(&self, text: String) {
        self.0.borrow_mut().push(QueuedNotice { text, is_warning: true });
    }

    pub fn has_warning(&self) -> bool {
        self.0.borrow().iter().any(|notice| notice.is_warning)
    }

    pub fn take(&self) -> Vec<String> {
        self.0.take().into_iter().map(|notice| notice.text).collect()
    }
}
