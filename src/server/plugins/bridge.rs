//! How a script's calls reach the server, from the script's thread.

use std::sync::mpsc::{Sender, channel};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use glam::Vec3;
use rhai::{Array, Dynamic, EvalAltResult, Position};

use super::hooks::PluginHooks;
use super::meter::PluginMeter;
use super::store::SharedPluginStore;
use crate::server::chat::ChatService;
use crate::server::moderation::ModerationContext;
use crate::server::players::PlayerTable;
use crate::server::{AccessControl, ServerLog};
use crate::sim::{RequestRefusal, World};

/// A call to the server is charged as this many steps, which take about as long.
const STEPS_PER_SERVER_CALL: u64 = 50;

pub type PluginResult<T> = Result<T, Box<EvalAltResult>>;

/// The parts of the server that a script can reach.
pub struct PluginServerContext<'a> {
    pub world: &'a mut World,
    pub players: &'a mut PlayerTable,
    pub access: &'a mut AccessControl,
    pub chat: &'a mut ChatService,
    pub log: &'a mut ServerLog,
}

impl PluginServerContext<'_> {
    pub(super) fn moderator(&mut self) -> ModerationContext<'_> {
        ModerationContext {
            players: self.players,
            access: self.access,
            world: self.world,
            log: self.log,
        }
    }
}

/// What a script's thread sends to the server's.
pub enum PluginThreadMessage {
    Call(Box<dyn FnOnce(&mut PluginServerContext) + Send>),
    Done(PluginResult<()>),
}

/// The game or the script has refused something. Unlike any other error, it is not a failure.
#[derive(Clone, Debug)]
pub struct PluginRefusal(pub String);

pub fn refused<T>(why: impl ToString) -> PluginResult<T> {
    Err(EvalAltResult::ErrorRuntime(Dynamic::from(PluginRefusal(why.to_string())), Position::NONE)
        .into())
}

pub fn or_refusal<T>(outcome: Result<T, RequestRefusal>) -> PluginResult<T> {
    outcome.or_else(refused)
}

/// Turns an error into one that counts as a mistake in the script.
pub fn or_script_error<T>(outcome: anyhow::Result<T>) -> PluginResult<T> {
    outcome.map_err(|error| format!("{error:#}").into())
}

pub fn parse_number(value: &Dynamic) -> PluginResult<f32> {
    match value.as_float().or(value.as_int().map(|int| int as f64)) {
        Ok(number) if (number as f32).is_finite() => Ok(number as f32),
        _ => Err(format!("`{value}` is not a number").into()),
    }
}

pub fn parse_position(list: &Array) -> PluginResult<Vec3> {
    let [x, y, z] = &list[..] else { return Err("a position is [x, y, z]".into()) };
    Ok(Vec3::new(parse_number(x)?, parse_number(y)?, parse_number(z)?))
}

pub fn position_value(point: Vec3) -> Dynamic {
    point.to_array().map(|coordinate| Dynamic::from_float(coordinate.into())).to_vec().into()
}

/// What the functions that a script calls can use, on the script's thread.
#[derive(Clone)]
pub struct PluginBridge {
    pub messages: Sender<PluginThreadMessage>,
    pub meter: Arc<PluginMeter>,
    pub hooks: Arc<Mutex<PluginHooks>>,
    pub store: SharedPluginStore,
}

pub fn lock<T>(shared: &Mutex<T>) -> MutexGuard<'_, T> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}

impl PluginBridge {
    /// Runs `call` on the server's thread, and waits for its result.
    pub fn call_server<T: Send + 'static>(
        &self,
        call: impl FnOnce(&mut PluginServerContext) -> PluginResult<T> + Send + 'static,
    ) -> PluginResult<T> {
        let (reply, answer) = channel();
        self.meter.charge(STEPS_PER_SERVER_CALL);
        let call_and_reply = move |host: &mut PluginServerContext| {
            reply.send(call(host)).ok();
        };
        self.messages.send(PluginThreadMessage::Call(Box::new(call_and_reply))).ok();
        answer.recv().unwrap_or_else(|_| Err("the server has gone".into()))
    }

    pub fn hooks(&self) -> MutexGuard<'_, PluginHooks> {
        lock(&self.hooks)
    }
}
