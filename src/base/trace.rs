//! Spans of work on any thread, which the frame loop collects for the profiler.
//!
//! Ending a span neither locks nor allocates, so the audio thread can use one. Until some thread
//! collects, as none does on a dedicated server, spans are dropped.

use std::cell::{Cell, RefCell};
use std::io;
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};
use std::sync::{Mutex, OnceLock};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use strum::{EnumCount, IntoStaticStr, VariantArray};

/// The name of the thread that collects.
pub const FRAME_THREAD: &str = "main";
/// Between two collections, the frame thread keeps this many spans, and all others together as many.
const MAX_WAITING_SPANS: usize = 512;

#[derive(Clone, Copy, Debug, PartialEq, Eq, EnumCount, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "snake_case")]
pub enum SpanKind {
    Tick,
    ServerTick,
    /// Built pieces are arriving, or their meshes are being batched.
    Streaming,
    Save,
    Loading,
    ShaderReload,
    /// The CPU waits for the GPU to draw and return a screenshot or a texture.
    Readback,
    Export,
    Packets,
    Mix,
    Plugin,
    Log,
}

#[derive(Clone, Copy, Debug)]
pub struct FinishedSpan {
    pub thread: &'static str,
    pub kind: SpanKind,
    pub started: Instant,
    pub length: Duration,
}

/// The span ends when this is dropped.
#[must_use]
pub struct OpenSpan {
    kind: SpanKind,
    started: Instant,
}

struct BackgroundSpans {
    sender: SyncSender<FinishedSpan>,
    receiver: Mutex<Receiver<FinishedSpan>>,
}

static BACKGROUND_SPANS: OnceLock<BackgroundSpans> = OnceLock::new();

thread_local! {
    static THREAD_NAME: Cell<&'static str> = const { Cell::new(FRAME_THREAD) };
    /// Each frame loop keeps its own spans, since a benchmark runs one beside the window's.
    static OWN_SPANS: RefCell<Vec<FinishedSpan>> = const { RefCell::new(Vec::new()) };
}

pub fn span(kind: SpanKind) -> OpenSpan {
    OpenSpan { kind, started: Instant::now() }
}

/// Gives the calling thread a track of its own in the profiler.
pub fn name_thread(name: &'static str) {
    THREAD_NAME.set(name);
}

/// Starts a thread that has `name` both in the profiler and in a debugger.
pub fn spawn<T: Send + 'static>(
    name: &'static str,
    work: impl FnOnce() -> T + Send + 'static,
) -> io::Result<JoinHandle<T>> {
    std::thread::Builder::new().name(name.to_owned()).spawn(move || {
        name_thread(name);
        work()
    })
}

/// Hands over every span that has ended since the last call, the calling thread's first.
pub fn collect(mut take: impl FnMut(FinishedSpan)) {
    OWN_SPANS.with_borrow_mut(|spans| {
        spans.drain(..).for_each(&mut take);
        spans.reserve(MAX_WAITING_SPANS);
    });
    let background = BACKGROUND_SPANS.get_or_init(|| {
        let (sender, receiver) = sync_channel(MAX_WAITING_SPANS);
        BackgroundSpans { sender, receiver: Mutex::new(receiver) }
    });
    if let Ok(receiver) = background.receiver.try_lock() {
        receiver.try_iter().take(MAX_WAITING_SPANS).for_each(take);
    }
}

impl Drop for OpenSpan {
    fn drop(&mut self) {
        let Some(background) = BACKGROUND_SPANS.get() else { return };
        let (thread, kind, started) = (THREAD_NAME.get(), self.kind, self.started);
        let span = FinishedSpan { thread, kind, started, length: started.elapsed() };
        if thread != FRAME_THREAD {
            background.sender.try_send(span).ok();
            return;
        }
        // A span may end while its thread's locals are being destroyed.
        let keep = |spans: &RefCell<Vec<FinishedSpan>>| {
            let mut spans = spans.borrow_mut();
            if spans.len() < spans.capacity() {
                spans.push(span);
            }
        };
        OWN_SPANS.try_with(keep).ok();
    }
}
