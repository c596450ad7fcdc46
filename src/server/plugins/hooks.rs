//! What a script has asked to be called for: events, commands and timers.

use std::collections::BTreeMap;

use anyhow::ensure;
use rhai::{Dynamic, Engine, FnPtr, NativeCallContext};

use super::PluginEvent;
use super::bridge::{PluginBridge, PluginResult, or_script_error, parse_number};
use crate::base::{seconds_to_ticks, text};
use crate::console;
use crate::net::MAX_CHAT_CHARS;

/// This limits listeners, commands and timers together.
const MAX_HOOKS: usize = 1000;
const MAX_COMMAND_LENGTH: usize = 24;

#[derive(Clone)]
pub struct PluginCallback {
    pub function: FnPtr,
    /// The line that registered the function, for an error that has no line of its own.
    pub line: usize,
}

#[derive(Clone)]
pub struct PluginCommand {
    pub help: String,
    pub is_for_admins: bool,
    pub hook: PluginCallback,
}

pub struct PluginTimer {
    pub ticks_left: u32,
    /// The ticks between runs. A timer with no interval runs once.
    pub interval: Option<u32>,
    pub hook: PluginCallback,
}

#[derive(Default)]
pub struct PluginHooks {
    /// Each listener is paired with its event's name.
    pub listeners: Vec<(String, PluginCallback)>,
    pub commands: BTreeMap<String, PluginCommand>,
    /// The keys are the numbers that the script knows its timers by.
    pub timers: BTreeMap<i64, PluginTimer>,
    last_timer: i64,
}

impl PluginHooks {
    /// Returns the callback of a timer that has run out, and restarts or removes the timer.
    pub fn fire(&mut self, number: i64) -> Option<PluginCallback> {
        let timer = self.timers.remove(&number)?;
        if let Some(ticks_left) = timer.interval {
            self.timers
                .insert(number, PluginTimer { ticks_left, hook: timer.hook.clone(), ..timer });
        }
        Some(timer.hook)
    }
}

impl PluginBridge {
    fn hook(&self, call: &NativeCallContext, function: FnPtr) -> PluginResult<PluginCallback> {
        let PluginHooks { listeners, commands, timers, .. } = &*self.hooks();
        if listeners.len() + commands.len() + timers.len() >= MAX_HOOKS {
            return Err(format!("it has over {MAX_HOOKS} listeners, commands and timers").into());
        }
        Ok(PluginCallback { function, line: call.call_position().line().unwrap_or(1) })
    }

    fn listen(&self, event: &str, hook: PluginCallback) -> PluginResult<()> {
        let event = or_script_error(PluginEvent::parse_name(event))?;
        self.hooks().listeners.push((event, hook));
        Ok(())
    }

    fn add_command(&self, name: &str, command: PluginCommand) -> PluginResult<()> {
        let name = name.trim_start_matches('/').to_lowercase();
        let is_its_own = self.hooks().commands.contains_key(&name);
        let name = self.call_server(move |host| {
            let is_taken = host.chat.plugin_commands().contains_key(&name) && !is_its_own;
            or_script_error(check_name(&name, is_taken).map(|()| name))
        })?;
        self.hooks().commands.insert(name, command);
        Ok(())
    }

    fn add_timer(
        &self,
        seconds: &Dynamic,
        repeats: bool,
        hook: PluginCallback,
    ) -> PluginResult<i64> {
        let ticks = seconds_to_ticks(parse_number(seconds)?.max(0.0)).max(1);
        let hooks = &mut *self.hooks();
        hooks.last_timer += 1;
        hooks.timers.insert(
            hooks.last_timer,
            PluginTimer { ticks_left: ticks, interval: repeats.then_some(ticks), hook },
        );
        Ok(hooks.last_timer)
    }
}

fn check_name(name: &str, is_taken: bool) -> anyhow::Result<()> {
    let is_plain = name.chars().all(|letter| letter.is_alphanumeric() || letter == '_');
    ensure!(
        is_plain && (1..=MAX_COMMAND_LENGTH).contains(&name.len()),
        "a command's name is one short word, not `{name}`"
    );
    ensure!(
        !is_taken && !console::is_command(name),
        "there is a command `{name}` already; choose another name"
    );
    Ok(())
}

pub fn register(engine: &mut Engine, shared: &PluginBridge) {
    let bridge = shared.clone();
    engine.register_fn("on", move |call: NativeCallContext, event: &str, function: FnPtr| {
        bridge.listen(event, bridge.hook(&call, function)?)
    });
    for (function_name, is_for_admins) in [("command", false), ("admin_command", true)] {
        let bridge = shared.clone();
        engine.register_fn(
            function_name,
            move |call: NativeCallContext, name: &str, help: &str, function: FnPtr| {
                let help = text::sanitize_line(help, MAX_CHAT_CHARS);
                let hook = bridge.hook(&call, function)?;
                bridge.add_command(name, PluginCommand { help, is_for_admins, hook })
            },
        );
    }
    for (function_name, repeats) in [("after", false), ("every", true)] {
        let bridge = shared.clone();
        engine.register_fn(
            function_name,
            move |call: NativeCallContext, seconds: Dynamic, function: FnPtr| {
                bridge.add_timer(&seconds, repeats, bridge.hook(&call, function)?)
            },
        );
    }
    let bridge = shared.clone();
    engine.register_fn("cancel", move |timer: i64| bridge.hooks().timers.remove(&timer).is_some());
}
