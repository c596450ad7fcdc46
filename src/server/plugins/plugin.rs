//! One plugin: its thread, calling into it, and switching it off.

use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{Arc, Mutex};

use anyhow::Result;
use rhai::{AST, Dynamic, Engine, EvalAltResult, Position};

use super::bridge::{Answer, Bridge, Message, Refused, State, lock};
use super::engine::{self, Meter};
use super::hooks::{self, Hook, PluginCommand};
use super::store::{self, Store};
use super::{Happening, calls, player};
use crate::base::{TICKS_PER_SECOND, text};
use crate::server::Server;

/// A script's deepest recursion, and freeing its deepest value, both fit in this.
const STACK_BYTES: usize = 64 << 20;
/// A store that keeps changing is written this seldom.
const TICKS_A_WRITE: u32 = 2 * TICKS_PER_SECOND;
/// What being called costs, in steps.
const STEPS_A_CALL: u64 = 100;

/// With no hook, the script's own body.
type Job = Option<(Hook, Vec<Dynamic>)>;

pub struct Plugin {
    pub name: String,
    /// With its file and line. It is never called again.
    pub failure: Option<String>,
    path: PathBuf,
    /// Dropping it ends the thread.
    thread: Option<(Sender<Job>, Receiver<Message>)>,
    state: Arc<Mutex<State>>,
    meter: Arc<Meter>,
    ticks_since_write: u32,
    /// The last that was logged, since a timer may meet it again and again.
    refusal: String,
}

impl Plugin {
    pub fn start(name: String, path: &Path, server: &mut Server) -> Self {
        let (failure, thread, state, meter) = Default::default();
        let mut plugin = Self {
            name,
            failure,
            path: path.to_owned(),
            thread,
            state,
            meter,
            ticks_since_write: TICKS_A_WRITE,
            refusal: String::new(),
        };
        match plugin.spawn() {
            Ok(()) => {
                let outcome = plugin.run(None, server);
                plugin.shrug(outcome, server);
            }
            Err(error) => plugin.fail(&format!("{error:#}"), server),
        }
        if plugin.failure.is_none() {
            server.note(|| format!("started the plugin {}", plugin.name));
        }
        plugin
    }

    fn store_path(&self) -> PathBuf {
        self.path.with_extension("store.json")
    }

    fn spawn(&mut self) -> Result<()> {
        let ((jobs, queue), (messages, inbox)) = (channel(), channel());
        let bridge = Bridge { messages, meter: self.meter.clone(), state: self.state.clone() };
        let mut engine = engine::confined(self.meter.clone());
        calls::register(&mut engine, &bridge, &self.name);
        [hooks::register, player::register, store::register]
            .iter()
            .for_each(|it| it(&mut engine, &bridge));
        let script = engine::compile(&engine, &self.path)?;
        bridge.state().store = Store::read(&self.store_path())?;
        let thread = std::thread::Builder::new().name("plugin".to_owned()).stack_size(STACK_BYTES);
        thread.spawn(move || work(&engine, &script, &queue, &bridge))?;
        self.thread = Some((jobs, inbox));
        Ok(())
    }

    /// The error is a refusal, in words for a player. A failure switches it off, and refuses nothing.
    pub fn call(
        &mut self,
        hook: &Hook,
        arguments: Vec<Dynamic>,
        server: &mut Server,
    ) -> Result<(), String> {
        self.run(Some((hook.clone(), arguments)), server)
    }

    fn run(&mut self, job: Job, server: &mut Server) -> Result<(), String> {
        let Some((jobs, inbox)) = &self.thread else { return Ok(()) };
        let line = job.as_ref().map_or(1, |(hook, _)| hook.line);
        self.meter.charge(STEPS_A_CALL);
        jobs.send(job).ok();
        let outcome = loop {
            match inbox.recv() {
                Ok(Message::Call(act)) => act(server),
                Ok(Message::Done(outcome)) => break outcome,
                Err(_) => break Err("its engine has stopped".into()),
            }
        };
        let Err(error) = outcome else { return Ok(()) };
        let is_of_a_limit = error.is_system_exception();
        let (why, position) = cause(*error);
        let position = if is_of_a_limit { Position::NONE } else { position };
        match why {
            Ok(Refused(why)) => return Err(text::tidy(&why, crate::net::LONGEST_CHAT)),
            Err(why) => self.fail(
                &format!(
                    "{}:{}: {why}",
                    self.path.display(),
                    position.line().or(self.meter.line()).unwrap_or(line)
                ),
                server,
            ),
        }
        Ok(())
    }

    /// For a refusal that has no player to go to.
    pub fn shrug(&mut self, outcome: Result<(), String>, server: &mut Server) {
        if let Some(why) = outcome.err().filter(|why| *why != self.refusal) {
            server.note(|| format!("[{}] refused: {why}", self.name));
            self.refusal = why;
        }
    }

    fn fail(&mut self, why: &str, server: &mut Server) {
        const LONGEST: usize = 500;
        let why = text::tidy(why, LONGEST);
        server
            .warnings
            .push(format!("{why}; the plugin {} is switched off until `reload`", self.name));
        (self.failure, self.thread) = (Some(why), None);
    }

    fn state(&self) -> Option<std::sync::MutexGuard<'_, State>> {
        self.failure.is_none().then(|| lock(&self.state))
    }

    pub fn listeners(&self, happening: &Happening) -> Vec<Hook> {
        let Some(state) = self.state() else { return Vec::new() };
        state
            .hooks
            .listeners
            .iter()
            .filter(|(name, _)| happening.is_called(name))
            .map(|it| it.1.clone())
            .collect()
    }

    pub fn command(&self, name: &str) -> Option<PluginCommand> {
        self.state()?.hooks.commands.get(name).cloned()
    }

    /// Each with what it does.
    pub fn commands(&self) -> Vec<(String, String)> {
        let Some(state) = self.state() else { return Vec::new() };
        state.hooks.commands.iter().map(|(name, it)| (name.clone(), it.does.clone())).collect()
    }

    pub fn run_timers(&mut self, server: &mut Server) {
        let mut due = Vec::new();
        for (number, timer) in self.state().iter_mut().flat_map(|it| &mut it.hooks.timers) {
            timer.ticks_left -= 1;
            due.extend((timer.ticks_left == 0).then_some(*number));
        }
        for number in due {
            // An earlier one may have cancelled it.
            let Some(hook) = self.state().and_then(|mut it| it.hooks.fire(number)) else {
                continue;
            };
            let outcome = self.call(&hook, Vec::new(), server);
            self.shrug(outcome, server);
        }
    }

    pub fn end_tick(&mut self, server: &mut Server) {
        self.meter.begin_tick();
        self.ticks_since_write = self.ticks_since_write.saturating_add(1);
        if self.ticks_since_write >= TICKS_A_WRITE {
            self.keep_store(server);
        }
    }

    /// After a failure to write, it tries again with the next change.
    pub fn keep_store(&mut self, server: &mut Server) {
        let store = &mut lock(&self.state).store;
        if std::mem::take(&mut store.has_changed) {
            self.ticks_since_write = 0;
            server
                .warnings
                .extend(store.write(&self.store_path()).err().map(|it| format!("{it:#}")));
        }
    }
}

/// The innermost error, as a refusal or else in words, and the innermost place that is known.
fn cause(mut error: EvalAltResult) -> (Result<Refused, String>, Position) {
    let position = error.take_position();
    let why = match error {
        EvalAltResult::ErrorInFunctionCall(.., inner, _) => {
            let (why, inner) = cause(*inner);
            return (why, inner.or_else(position));
        }
        EvalAltResult::ErrorRuntime(value, _) | EvalAltResult::ErrorTerminated(value, _) => {
            value.try_cast_result().map_err(|value| value.to_string())
        }
        other => Err(other.to_string().replace("&str | ImmutableString | String", "string")),
    };
    (why, position)
}

fn work(engine: &Engine, script: &AST, queue: &Receiver<Job>, bridge: &Bridge) {
    for job in queue {
        bridge.meter.begin_call();
        let outcome = match job {
            None => engine.run_ast(script).map(|()| Dynamic::UNIT),
            Some((hook, arguments)) => invoke(engine, script, &hook, arguments),
        };
        bridge.messages.send(Message::Done(outcome.map(drop))).ok();
    }
    // Here, where the stack is deep enough.
    bridge.state().hooks = Default::default();
}

/// A function may leave out the last of the arguments that it is offered.
fn invoke(
    engine: &Engine,
    script: &AST,
    Hook { function, .. }: &Hook,
    mut arguments: Vec<Dynamic>,
) -> Answer<Dynamic> {
    if let Some(written) = script.iter_functions().find(|it| it.name == function.fn_name()) {
        let (wanted, offered) =
            (written.params.len().saturating_sub(function.curry().len()), arguments.len());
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
