//! What a script has asked to be called for: events, commands and timers.

use std::collections::BTreeMap;

use anyhow::{anyhow, ensure};
use rhai::{Dynamic, Engine, FnPtr, NativeCallContext};

use super::Happening;
use super::bridge::{Answer, Bridge, checked, number};
use crate::base::{text, ticks_in};
use crate::console;
use crate::net::LONGEST_CHAT;

/// Of all three kinds together.
const MOST_HOOKS: usize = 1000;
const LONGEST_COMMAND: usize = 24;

#[derive(Clone)]
pub struct Hook {
    pub function: FnPtr,
    /// Where it was handed over, for an error that has no line of its own.
    pub line: usize,
}

#[derive(Clone)]
pub struct PluginCommand {
    pub does: String,
    pub is_for_admins: bool,
    pub hook: Hook,
}

pub struct Timer {
    pub ticks_left: u32,
    /// In ticks. With none it runs once.
    pub every: Option<u32>,
    pub hook: Hook,
}

#[derive(Default)]
pub struct Hooks {
    /// Each with its event's name.
    pub listeners: Vec<(String, Hook)>,
    pub commands: BTreeMap<String, PluginCommand>,
    /// By their numbers.
    pub timers: BTreeMap<i64, Timer>,
    last_timer: i64,
}

impl Hooks {
    /// Winds a timer that has run out up again, or else removes it.
    pub fn fire(&mut self, number: i64) -> Option<Hook> {
        let timer = self.timers.remove(&number)?;
        self.timers.extend(
            timer.every.map(|ticks_left| {
                (number, Timer { ticks_left, hook: timer.hook.clone(), ..timer })
            }),
        );
        Some(timer.hook)
    }
}

impl Bridge {
    fn hook(&self, call: &NativeCallContext, function: FnPtr) -> Answer<Hook> {
        let Hooks { listeners, commands, timers, .. } = &*self.hooks();
        if listeners.len() + commands.len() + timers.len() >= MOST_HOOKS {
            return Err(format!("it has over {MOST_HOOKS} listeners, commands and timers").into());
        }
        Ok(Hook { function, line: call.call_position().line().unwrap_or(1) })
    }

    fn listen(&self, event: &str, hook: Hook) -> Answer<()> {
        let event = checked(Happening::named(event))?;
        self.hooks().listeners.push((event, hook));
        Ok(())
    }

    fn add_command(&self, name: &str, command: PluginCommand) -> Answer<()> {
        let name = name.trim_start_matches('/').to_lowercase();
        let is_its_own = self.hooks().commands.contains_key(&name);
        let name = self.ask(move |server| {
            let is_taken = server.plugins.commands.contains_key(&name) && !is_its_own;
            checked(check_name(&name, is_taken).map(|()| name))
        })?;
        self.hooks().commands.insert(name, command);
        Ok(())
    }

    fn add_timer(&self, seconds: &Dynamic, repeats: bool, hook: Hook) -> Answer<i64> {
        let ticks = ticks_in(number(seconds)?.max(0.0)).max(1);
        let hooks = &mut *self.hooks();
        hooks.last_timer += 1;
        hooks.timers.insert(
            hooks.last_timer,
            Timer { ticks_left: ticks, every: repeats.then_some(ticks), hook },
        );
        Ok(hooks.last_timer)
    }
}

fn check_name(name: &str, is_taken: bool) -> anyhow::Result<()> {
    let is_plain = name.chars().all(|it| it.is_alphanumeric() || it == '_');
    ensure!(
        is_plain && (1..=LONGEST_COMMAND).contains(&name.len()),
        "a command's name is one short word, not `{name}`"
    );
    match is_taken || console::is_a_command(name) {
        true => Err(anyhow!("there is a command `{name}` already; choose another name")),
        false => Ok(()),
    }
}

pub fn register(engine: &mut Engine, bridge: &Bridge) {
    let it = bridge.clone();
    engine.register_fn("on", move |call: NativeCallContext, event: &str, function: FnPtr| {
        it.listen(event, it.hook(&call, function)?)
    });
    for (verb, is_for_admins) in [("command", false), ("admin_command", true)] {
        let it = bridge.clone();
        engine.register_fn(
            verb,
            move |call: NativeCallContext, name: &str, does: &str, function: FnPtr| {
                let does = text::tidy(does, LONGEST_CHAT);
                let hook = it.hook(&call, function)?;
                it.add_command(name, PluginCommand { does, is_for_admins, hook })
            },
        );
    }
    for (verb, repeats) in [("after", false), ("every", true)] {
        let it = bridge.clone();
        engine.register_fn(
            verb,
            move |call: NativeCallContext, seconds: Dynamic, function: FnPtr| {
                it.add_timer(&seconds, repeats, it.hook(&call, function)?)
            },
        );
    }
    let it = bridge.clone();
    engine.register_fn("cancel", move |timer: i64| it.hooks().timers.remove(&timer).is_some());
}
