//! One plugin: its thread, calling into it, and switching it off.

use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Duration;

use anyhow::Result;
use rhai::{AST, Dynamic, Engine, EvalAltResult, Position};

use super::bridge::{PluginBridge, PluginMessage, ScriptRefusal, ScriptResult, lock};
use super::hooks::{self, PluginCallback, PluginCommand, PluginHooks};
use super::meter::{PluginBudget, PluginLimitError, PluginMeter};
use super::{PluginEvent, calls, engine, player, store};
use crate::base::text;
use crate::net::MAX_CHAT_CHARS;
use crate::server::Server;

/// A script's deepest recursion, and freeing its deepest value, both fit in this.
const STACK_BYTES: usize = 64 << 20;
/// What being called costs, in steps.
const STEPS_PER_CALLBACK: u64 = 100;
/// The meter cannot stop a script within a step, so the server gives up after this many waits in
/// one call. Counting waits keeps a machine that was suspended from blaming the plugin.
const MAX_WAITS: u32 = 20;
const WAIT: Duration = Duration::from_millis(100);
/// In letters, of the words for a failure.
const MAX_FAILURE_LENGTH: usize = 500;

/// With no hook, the script's own body.
type PluginJob = Option<(PluginCallback, Vec<Dynamic>)>;

/// Why a plugin is called, which decides what a failure of that call costs.
#[derive(Clone, Copy, PartialEq)]
pub enum PluginCallKind {
    /// A failure switches the plugin off.
    Event,
    /// It is asked about what a guest has typed or is building. A mistake only refuses that.
    Guest,
    /// Commands have a budget of their own, and even passing a limit only ends that command.
    Command,
}

/// How a call went wrong.
enum PluginFailure {
    Refused(String),
    Mistake(String),
    Limit(String),
    /// It cannot be called again.
    Fatal(String),
}

pub struct Plugin {
    pub name: String,
    /// With its file and line. It is never called again.
    pub failure: Option<String>,
    path: PathBuf,
    /// Dropping it ends the thread.
    thread: Option<(Sender<PluginJob>, Receiver<PluginMessage>)>,
    hooks: Arc<Mutex<PluginHooks>>,
    meter: Arc<PluginMeter>,
    budget: PluginBudget,
    command_budget: PluginBudget,
    /// The last refusal or failure that was logged, since it may come again and again.
    last_logged: String,
}

impl Plugin {
    pub fn start(name: String, path: &Path, server: &mut Server) -> Self {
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
        match plugin.spawn(server) {
            Ok(()) => {
                let outcome = plugin.run(None, PluginBudget::TO_START, server);
                let outcome = outcome
                    .or_else(|fault| plugin.on_failure(fault, PluginCallKind::Event, server));
                plugin.log_refusal(outcome, server);
            }
            Err(error) => plugin.disable(&format!("{error:#}"), server),
        }
        if plugin.failure.is_none() {
            server.note(|| format!("started the plugin {}", plugin.name));
        }
        plugin
    }

    fn spawn(&mut self, server: &mut Server) -> Result<()> {
        let (jobs, queue) = channel();
        let (messages, inbox) = channel();
        let store =
            server.plugins.stores.open(&self.name, &self.path.with_extension("store.json"))?;
        let bridge =
            PluginBridge { messages, meter: self.meter.clone(), hooks: self.hooks.clone(), store };
        let mut engine = engine::sandboxed(self.meter.clone());
        calls::register(&mut engine, &bridge, &self.name);
        for it in [hooks::register, player::register, store::register].iter() {
            it(&mut engine, &bridge);
        }
        let script = engine::compile(&engine, &self.path)?;
        let thread = std::thread::Builder::new().name("plugin".to_owned()).stack_size(STACK_BYTES);
        thread.spawn(move || run_jobs(&engine, &script, &queue, &bridge))?;
        self.thread = Some((jobs, inbox));
        Ok(())
    }

    /// The error is a refusal, in words for a player.
    pub fn call(
        &mut self,
        hook: &PluginCallback,
        arguments: Vec<Dynamic>,
        reason: PluginCallKind,
        server: &mut Server,
    ) -> Result<(), String> {
        let budget = *self.budget_for(reason);
        let outcome = self.run(Some((hook.clone(), arguments)), budget, server);
        let has_overrun =
            reason == PluginCallKind::Command && matches!(outcome, Err(PluginFailure::Limit(_)));
        *self.budget_for(reason) =
            if has_overrun { PluginBudget::on_probation() } else { self.meter.budget() };
        outcome.or_else(|fault| self.on_failure(fault, reason, server))
    }

    fn budget_for(&mut self, reason: PluginCallKind) -> &mut PluginBudget {
        if reason == PluginCallKind::Command { &mut self.command_budget } else { &mut self.budget }
    }

    fn run(
        &self,
        job: PluginJob,
        budget: PluginBudget,
        server: &mut Server,
    ) -> Result<(), PluginFailure> {
        let Some((jobs, inbox)) = &self.thread else { return Ok(()) };
        let first_line = job.as_ref().map_or(1, |(hook, _)| hook.line);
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
                Ok(PluginMessage::Call(act)) => self.meter.time(|| act(server)),
                Ok(PluginMessage::Done(outcome)) => {
                    return outcome.map_err(|it| classify_error(*it, &locate));
                }
                Err(RecvTimeoutError::Timeout) => waits += 1,
                Err(RecvTimeoutError::Disconnected) => break,
            }
        }
        Err(PluginFailure::Fatal(locate(Position::NONE, "its engine has stopped answering")))
    }

    /// A plugin that is switched off refuses nothing but the command that did it.
    fn on_failure(
        &mut self,
        fault: PluginFailure,
        reason: PluginCallKind,
        server: &mut Server,
    ) -> Result<(), String> {
        let refusal = format!("the plugin {} failed on that; the server's log says why", self.name);
        match (fault, reason) {
            (PluginFailure::Refused(why), _) => Err(text::sanitize_line(&why, MAX_CHAT_CHARS)),
            (PluginFailure::Mistake(why), PluginCallKind::Guest | PluginCallKind::Command)
            | (PluginFailure::Limit(why), PluginCallKind::Command) => {
                let why = text::sanitize_line(&why, MAX_FAILURE_LENGTH);
                if why != self.last_logged {
                    server.warnings.push(format!("{why}; only that call failed"));
                    self.last_logged = why;
                }
                Err(refusal)
            }
            (
                PluginFailure::Mistake(why) | PluginFailure::Limit(why) | PluginFailure::Fatal(why),
                _,
            ) => {
                self.disable(&why, server);
                if reason == PluginCallKind::Command { Err(refusal) } else { Ok(()) }
            }
        }
    }

    /// For a refusal that has no player to go to.
    pub fn log_refusal(&mut self, outcome: Result<(), String>, server: &mut Server) {
        if let Some(why) = outcome.err().filter(|why| *why != self.last_logged) {
            server.note(|| format!("[{}] refused: {why}", self.name));
            self.last_logged = why;
        }
    }

    fn disable(&mut self, why: &str, server: &mut Server) {
        let why = text::sanitize_line(why, MAX_FAILURE_LENGTH);
        server
            .warnings
            .push(format!("{why}; the plugin {} is switched off until `reload`", self.name));
        self.failure = Some(why);
        self.thread = None;
    }

    fn hooks(&self) -> Option<MutexGuard<'_, PluginHooks>> {
        self.failure.is_none().then(|| lock(&self.hooks))
    }

    pub fn listeners(&self, happening: &PluginEvent) -> Vec<PluginCallback> {
        let Some(hooks) = self.hooks() else { return Vec::new() };
        hooks
            .listeners
            .iter()
            .filter(|(name, _)| happening.has_name(name))
            .map(|it| it.1.clone())
            .collect()
    }

    pub fn command(&self, name: &str) -> Option<PluginCommand> {
        self.hooks()?.commands.get(name).cloned()
    }

    /// Each with what it does.
    pub fn commands(&self) -> Vec<(String, String)> {
        let Some(hooks) = self.hooks() else { return Vec::new() };
        hooks.commands.iter().map(|(name, it)| (name.clone(), it.help.clone())).collect()
    }

    pub fn run_timers(&mut self, server: &mut Server) {
        let mut due = Vec::new();
        for (number, timer) in self.hooks().iter_mut().flat_map(|it| &mut it.timers) {
            timer.ticks_left -= 1;
            due.extend((timer.ticks_left == 0).then_some(*number));
        }
        for number in due {
            // An earlier one may have cancelled it.
            let Some(hook) = self.hooks().and_then(|mut it| it.fire(number)) else {
                continue;
            };
            let outcome = self.call(&hook, Vec::new(), PluginCallKind::Event, server);
            self.log_refusal(outcome, server);
        }
    }

    pub fn end_tick(&mut self) {
        self.budget.begin_tick();
        self.command_budget.begin_tick();
    }
}

/// That of the innermost error. `locate` puts a file and a line before words.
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
            Ok(ScriptRefusal(why)) => PluginFailure::Refused(why),
            Err(value) => PluginFailure::Mistake(locate(position, &value.to_string())),
        },
        EvalAltResult::ErrorTerminated(value, _) => {
            let excess = value.try_cast().unwrap_or(PluginLimitError::Time);
            let why = locate(Position::NONE, &excess.to_string());
            if excess == PluginLimitError::Memory {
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

fn run_jobs(engine: &Engine, script: &AST, queue: &Receiver<PluginJob>, bridge: &PluginBridge) {
    for job in queue {
        let outcome = match job {
            None => engine.run_ast(script).map(|()| Dynamic::UNIT),
            Some((hook, arguments)) => invoke(engine, script, &hook, arguments),
        };
        bridge.meter.end_call();
        bridge.messages.send(PluginMessage::Done(outcome.map(drop))).ok();
    }
    // Here, where the stack is deep enough.
    *bridge.hooks() = PluginHooks::default();
}

/// A function may leave out the last of the arguments that it is offered.
fn invoke(
    engine: &Engine,
    script: &AST,
    PluginCallback { function, .. }: &PluginCallback,
    mut arguments: Vec<Dynamic>,
) -> ScriptResult<Dynamic> {
    if let Some(written) = script.iter_functions().find(|it| it.name == function.fn_name()) {
        let wanted = written.params.len().saturating_sub(function.curry().len());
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
