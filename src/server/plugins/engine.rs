//! An engine that can reach nothing but its bridge, and the limits that it runs under.

use std::path::Path;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow};
use rhai::debugger::{DebuggerCommand, DebuggerEvent};
use rhai::{AST, Dynamic, Engine, OptimizationLevel};

use super::bridge::Answer;
use crate::base::text;

/// For all that one plugin does in a tick.
const MOST_STEPS: u64 = 500_000;
/// One step may sort ten thousand values, so steps alone do not bound the time of a call.
const LONGEST_CALL: Duration = Duration::from_secs(2);
const MOST_MEBIBYTES: i64 = 256;
/// The clock and the memory are looked at this seldom.
const STEPS_A_GLANCE: u64 = 512;
/// In one value, with all that is nested in it.
const MOST_TEXT_BYTES: usize = 256 << 10;
const MOST_ELEMENTS: usize = 20_000;
const MOST_VARIABLES: usize = 1000;
const DEEPEST_CALL: usize = 64;

/// What a plugin has used.
#[derive(Default)]
pub struct Meter {
    steps: AtomicU64,
    /// The last that it ran in this call, or 0.
    line: AtomicUsize,
    use_so_far: Mutex<Use>,
}

#[derive(Default)]
struct Use {
    call_began: Option<Instant>,
    /// The process's memory at the last glance in this call.
    resident: Option<i64>,
    /// By how much that has grown while this plugin ran. It finds what closures hold, which the engine cannot weigh.
    grown: i64,
}

impl Meter {
    pub fn charge(&self, steps: u64) -> u64 {
        self.steps.fetch_add(steps, Relaxed) + steps
    }

    pub fn begin_tick(&self) {
        self.steps.store(0, Relaxed);
    }

    pub fn line(&self) -> Option<usize> {
        Some(self.line.load(Relaxed)).filter(|it| *it > 0)
    }

    pub fn begin_call(&self) {
        self.line.store(0, Relaxed);
        let mut used = self.use_so_far.lock().unwrap_or_else(PoisonError::into_inner);
        (used.call_began, used.resident) = (Some(Instant::now()), None);
    }

    /// Why the script must stop, if it must. `step` counts from the start of the call.
    fn step(&self, step: u64) -> Option<String> {
        if self.charge(1) > MOST_STEPS {
            return Some(format!(
                "it took over {MOST_STEPS} steps in one tick; look for a loop that never ends"
            ));
        }
        step.is_multiple_of(STEPS_A_GLANCE).then_some(())?;
        let mut used = self.use_so_far.lock().unwrap_or_else(PoisonError::into_inner);
        let resident = memory_stats::memory_stats().map_or(0, |it| it.physical_mem as i64);
        let before = used.resident.replace(resident).unwrap_or(resident);
        used.grown = (used.grown + resident - before).max(0);
        if used.grown >> 20 > MOST_MEBIBYTES {
            return Some(format!("it holds over {MOST_MEBIBYTES} MiB of memory"));
        }
        let is_late = used.call_began?.elapsed() > LONGEST_CALL;
        is_late.then(|| format!("one call ran for over {} s", LONGEST_CALL.as_secs()))
    }
}

/// Rhai is built without modules, so it has no way to read a file.
pub fn confined(meter: Arc<Meter>) -> Engine {
    let mut engine = Engine::new();
    follow_lines(&mut engine, meter.clone());
    engine
        .set_max_string_size(MOST_TEXT_BYTES)
        .set_max_array_size(MOST_ELEMENTS)
        .set_max_map_size(MOST_ELEMENTS)
        .set_max_variables(MOST_VARIABLES)
        .set_max_call_levels(DEEPEST_CALL)
        .set_max_expr_depths(DEEPEST_CALL, DEEPEST_CALL)
        .set_strict_variables(true)
        // It would fold away the lines that an error is to name.
        .set_optimization_level(OptimizationLevel::None)
        .disable_symbol("eval")
        // Its arguments are copied and never weighed, so a few steps of it could fill any memory.
        .disable_symbol("curry")
        .on_progress(move |step| meter.step(step).map(Dynamic::from));
    let no_sleep = || -> Answer<()> { Err("`sleep` would stop the game; use `after`".into()) };
    engine
        .register_fn("sleep", move |_: i64| no_sleep())
        .register_fn("sleep", move |_: f64| no_sleep());
    engine
}

/// An error of a limit loses its line as it leaves a function, so the debugger keeps track.
fn follow_lines(engine: &mut Engine, meter: Arc<Meter>) {
    #[expect(deprecated, reason = "it is Rhai's mark for an API that may change")]
    engine.register_debugger(
        |_, debugger| debugger,
        move |_, event, _, _, position| {
            let is_a_step = matches!(event, DebuggerEvent::Start | DebuggerEvent::Step);
            position
                .line()
                .filter(|_| is_a_step)
                .into_iter()
                .for_each(|line| meter.line.store(line, Relaxed));
            Ok(DebuggerCommand::StepInto)
        },
    );
}

pub fn compile(engine: &Engine, path: &Path) -> Result<AST> {
    engine.compile(text::read(path)?).map_err(|error| {
        anyhow!("{}:{}: {}", path.display(), error.position().line().unwrap_or(1), error.err_type())
    })
}

/// It is not run, so this finds only mistakes of syntax, and variables that do not exist.
pub fn check_plugin(path: &Path) -> Result<()> {
    compile(&confined(Arc::default()), path).map(drop)
}
