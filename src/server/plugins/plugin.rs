//! One plugin: its thread, calling into it, and switching it off.

use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Duration;

use anyhow::Result;
use rhai::{AST, Dynamic, Engine, EvalAltResult, Position};

use super::bridge::{
    PluginBridge, PluginRefusal, PluginResult, PluginServerContext, PluginThreadMessage, lock,
};
use super::hooks::{self, PluginCallback, PluginCommand, PluginHooks};
use super::meter::{PluginBudget, PluginLimitError, PluginMeter};
use super::stores::PluginStores;
use super::{PluginEvent, calls, engine, player, store};
use crate::base::text;
use crate::base::trace::{self, SpanKind};
use crate::net::MAX_CHAT_CHARS;
use crate::server::ServerLog;

/// A script's deepest recursion, and freeing its deepest value, both fit in this.
const STACK_BYTES: usize = 64 << 20;
/// Each callback is charged as this many steps.
const STEPS_PER_CALLBACK: u64 = 100;
/// The meter cannot stop a script within a step, so the server gives up after this many waits in
/// one call. Counting waits keeps a machine that was suspended from blaming the plugin.
const MAX_WAITS: u32 = 20;
const WAIT: Duration = Duration::from_millis(100);
const MAX_FAILURE_CHARS: usize = 500;

/// What a plugin's thread is asked to run.
enum PluginJob {
    TopLevel,
    Callback(PluginCallback, Vec<Dynamic>),
}

/// Why a plugin is called, which decides what a failure of that call costs.
#[derive(Clone, Copy, PartialEq)]
pub enum PluginCallKind {
    /// A failure switches the plugin off.
    Event,
    /// The plugin is asked about what a guest has typed or is building. A mistake only refuses that.
    Guest,
    /// Commands have a budget of their own, and even passing a limit only ends that command.
    Command,
}

/// How a call went wrong.
enum PluginFailure {
    Refused(String),
    Mistake(String),
    Limit(String),
    /// The plugin cannot be called again.
    Fatal(String),
}

pub struct Plugin {
    pub name: String,
    /// Why the plugin was switched off, with the file and line. It is then never called again.
    pub failure: Option<String>,
    path: PathBuf,
    /// The channels to and from the plugin's thread. Dropping them ends it.
    thread: Option<(Sender<PluginJob>, Receiver<PluginThreadMessage>)>,
    hooks: Arc<Mutex<PluginHooks>>,
    meter: Arc<PluginMeter>,
    budget: PluginBudget,
    command_budget: PluginBudget,
    /// The last refusal or failure that was logged, since it may come again and again.
    last_logged: String,
}

impl Plugin {
    /// Compiles the script, and runs its top level. A plugin that fails is returned switched off.
    pub fn start(
        name: String,
        path: &Path,
        stores: &mut PluginStores,
        host: &mut PluginServerContext,
    ) -> Self {
        let mut plugin = Self {
            name,
            failure: None,
            path: path.to_owned(),
            thread: None,
            hooks: Arc::default(),
            meter: Arc::default(),
            budget: PluginBudget::FULL,
            command_budget: PluginBudget::FULL,
            last_logged: String::new(),
        };
        match plugin.spawn(stores) {
            Ok(()) => {
                let outcome = plugin.run(PluginJob::TopLevel, PluginBudget::STARTUP, host);
                let outcome = outcome
                    .or_else(|failure| plugin.on_failure(failure, PluginCallKind::Event, host.log));
                plugin.log_refusal(outcome, host.log);
            }
            Err(error) => plugin.disable(&format!("{error:#}"), host.log),
        }
        if plugin.failure.is_none() {
            host.log.info(format_args!("started the plugin {}", plugin.name));
        }
        plugin
    }

    fn spawn(&mut self, stores: &mut PluginStores) -> Result<()> {
        let (jobs, queue) = channel();
        let (messages, inbox) = channel();
        let store = stores.open(&self.name, &self.path.with_extension("store.json"))?;
        let bridge =
            PluginBridge { messages, meter: self.meter.clone(), hooks: self.hooks.clone(), store };
        let mut engine = engine::sandboxed(self.meter.clone());
        calls::register(&mut engine, &bridge, &self.name);
        hooks::register(&mut engine, &bridge);
        player::register(&mut engine, &bridge);
        store::register(&mut engine, &bridge);
        let script = engine::compile(&engine, &self.path)?;
        let thread = std::thread::Builder::new().name("plugin".to_owned()).stack_size(STACK_BYTES);
        thread.spawn(move || run_jobs(&engine, &script, &queue, &bridge))?;
        self.thread = Some((jobs, inbox));
        Ok(())
    }

    /// Runs a callback within its budget. The error is a refusal, in words for a player.
    pub fn call(
        &mut self,
        hook: &PluginCallback,
        arguments: Vec<Dynamic>,
        kind: PluginCallKind,
        host: &mut PluginServerContext,
    ) -> Result<(), String> {
        let budget = *self.budget_for(kind);
        let outcome = self.run(PluginJob::Callback(hook.clone(), arguments), budget, host);
        let has_overrun =
            kind == PluginCallKind::Command && matches!(outcome, Err(PluginFailure::Limit(_)));
        *self.budget_for(kind) =
            if has_overrun { PluginBudget::on_probation() } else { self.meter.budget() };
        outcome.or_else(|failure| self.on_failure(failure, kind, host.log))
    }

    fn budget_for(&mut self, kind: PluginCallKind) -> &mut PluginBudget {
        if kind == PluginCallKind::Command { &mut self.command_budget } else { &mut self.budget }
    }

    /// Hands a job to the plugin's thread, and serves its calls until it is done.
    fn run(
        &self,
        job: PluginJob,
        budget: PluginBudget,
        host: &mut PluginServerContext,
    ) -> Result<(), PluginFailure> {
        let Some((jobs, inbox)) = &self.thread else { return Ok(()) };
        let first_line = match &job {
            PluginJob::TopLevel => 1,
            PluginJob::Callback(hook, _) => hook.line,
        };
        self.meter.begin_call(budget);
        self.meter.charge(STEPS_PER_CALLBACK);
        jobs.send(job).ok();
        let locate = |position: Position, why: &str| {
            let line = position.line().or(self.meter.line()).unwrap_or(first_line);
            format!("{}:{line}: {why}", self.path.display())
        };
        let mut waits = 0;
        while waits < MAX_WAITS {
            match inbox.recv_timeout(WAIT) {
                Ok(PluginThreadMessage::Call(call)) => self.meter.time(|| call(host)),
                Ok(PluginThreadMessage::Done(outcome)) => {
                    return outcome.map_err(|error| classify_error(*error, &locate));
                }
                Err(RecvTimeoutError::Timeout) => waits += 1,
                Err(RecvTimeoutError::Disconnected) => break,
            }
        }
        Err(PluginFailure::Fatal(locate(Position::NONE, "its engine has stopped answering")))
    }

    /// Logs a failure, and switches the plugin off if it is serious. A plugin that is switched off
    /// refuses nothing but the command that caused it.
    fn on_failure(
        &mut self,
        failure: PluginFailure,
        kind: PluginCallKind,
        log: &mut ServerLog,
    ) -> Result<(), String> {
        let refusal = format!("the plugin {} failed on that; the server's log says why", self.name);
        match (failure, kind) {
            (PluginFailure::Refused(why), _) => Err(text::sanitize_line(&why, MAX_CHAT_CHARS)),
            (PluginFailure::Mistake(why), PluginCallKind::Guest | PluginCallKind::Command)
            | (PluginFailure::Limit(why), PluginCallKind::Command) => {
                let why = text::sanitize_line(&why, MAX_FAILURE_CHARS);
                if why != self.last_logged {
                    log.warn(format!("{why}; only that call failed"));
                    self.last_logged = why;
                }
                Err(refusal)
            }
            (
                PluginFailure::Mistake(why) | PluginFailure::Limit(why) | PluginFailure::Fatal(why),
                _,
            ) => {
                self.disable(&why, log);
                if kind == PluginCallKind::Command { Err(refusal) } else { Ok(()) }
            }
        }
    }

    /// Logs a refusal that has no player to go to.
    pub fn log_refusal(&mut self, outcome: Result<(), String>, log: &ServerLog) {
        if let Err(why) = outcome
            && why != self.last_logged
        {
            log.info(format_args!("[{}] refused: {why}", self.name));
            self.last_logged = why;
        }
    }

    fn disable(&mut self, why: &str, log: &mut ServerLog) {
        let why = text::sanitize_line(why, MAX_FAILURE_CHARS);
        log.warn(format!("{why}; the plugin {} is switched off until `reload`", self.name));
        self.failure = Some(why);
        self.thread = None;
    }

    fn hooks(&self) -> Option<MutexGuard<'_, PluginHooks>> {
        self.failure.is_none().then(|| lock(&self.hooks))
    }

    pub fn listeners(&self, event: &PluginEvent) -> Vec<PluginCallback> {
        let Some(hooks) = self.hooks() else { return Vec::new() };
        hooks
            .listeners
            .iter()
            .filter(|(name, _)| event.has_name(name))
            .map(|(_, callback)| callback.clone())
            .collect()
    }

    pub fn command(&self, name: &str) -> Option<PluginCommand> {
        self.hooks()?.commands.get(name).cloned()
    }

    /// The name and the help text of each command.
    pub fn commands(&self) -> Vec<(String, String)> {
        let Some(hooks) = self.hooks() else { return Vec::new() };
        hooks.commands.iter().map(|(name, command)| (name.clone(), command.help.clone())).collect()
    }

    pub fn run_timers(&mut self, host: &mut PluginServerContext) {
        let mut due = Vec::new();
        if let Some(mut hooks) = self.hooks() {
            for (number, timer) in &mut hooks.timers {
                timer.ticks_left -= 1;
                if timer.ticks_left == 0 {
                    due.push(*number);
                }
            }
        }
        for number in due {
            // An earlier timer may have cancelled this one.
            let Some(hook) = self.hooks().and_then(|mut hooks| hooks.fire(number)) else {
                continue;
            };
            let outcome = self.call(&hook, Vec::new(), PluginCallKind::Event, host);
            self.log_refusal(outcome, host.log);
        }
    }

    pub fn refill_budgets(&mut self) {
        self.budget.begin_tick();
        self.command_budget.begin_tick();
    }
}

/// Classifies the innermost error. `locate` puts a file and a line before a message.
fn classify_error(
    mut error: EvalAltResult,
    locate: &dyn Fn(Position, &str) -> String,
) -> PluginFailure {
    let position = error.take_position();
    match error {
        EvalAltResult::ErrorInFunctionCall(.., inner, _) => {
            classify_error(*inner, &|inner, why| locate(inner.or_else(position), why))
        }
        EvalAltResult::ErrorRuntime(value, _) => match value.try_cast_result() {
            Ok(PluginRefusal(why)) => PluginFailure::Refused(why),
            Err(value) => PluginFailure::Mistake(locate(position, &value.to_string())),
        },
        EvalAltResult::ErrorTerminated(value, _) => {
            let limit = value.try_cast().unwrap_or(PluginLimitError::Time);
            let why = locate(Position::NONE, &limit.to_string());
            if limit == PluginLimitError::Memory {
                PluginFailure::Fatal(why)
            } else {
                PluginFailure::Limit(why)
            }
        }
        other if other.is_system_exception() => {
            PluginFailure::Limit(locate(Position::NONE, &other.to_string()))
        }
        other => {
            let why = other.to_string().replace("&str | ImmutableString | String", "string");
            PluginFailure::Mistake(locate(position, &why))
        }
    }
}

/// The body of a plugin's thread.
fn run_jobs(engine: &Engine, script: &AST, queue: &Receiver<PluginJob>, bridge: &PluginBridge) {
    trace::name_thread("plugin");
    for job in queue {
        let _span = trace::span(SpanKind::Plugin);
        let outcome = match job {
            PluginJob::TopLevel => engine.run_ast(script),
            PluginJob::Callback(hook, arguments) => {
                invoke(engine, script, &hook, arguments).map(drop)
            }
        };
        bridge.meter.end_call();
        bridge.messages.send(PluginThreadMessage::Done(outcome)).ok();
    }
    // The script's values are freed on this thread, whose stack is deep enough for that.
    *bridge.hooks() = PluginHooks::default();
}

/// A function may leave out the last of the arguments that it is offered.
fn invoke(
    engine: &Engine,
    script: &AST,
    PluginCallback { function, .. }: &PluginCallback,
    mut arguments: Vec<Dynamic>,
) -> PluginResult<Dynamic> {
    if let Some(definition) =
        script.iter_functions().find(|defined| defined.name == function.fn_name())
    {
        let wanted = definition.params.len().saturating_sub(function.curry().len());
        let offered = arguments.len();
        if wanted > offered {
            return Err(format!(
                "this function takes {wanted} arguments, and is given only {offered}"
            )
            .into());
        }
        arguments.truncate(wanted);
    }
    function.call(engine, script, arguments)
}
