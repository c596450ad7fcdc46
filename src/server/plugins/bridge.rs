//! How a script's calls reach the server, from the script's thread.

use std::sync::mpsc::{Sender, channel};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use glam::Vec3;
use rhai::{Array, Dynamic, EvalAltResult, Position};

use super::hooks::PluginHooks;
use super::meter::PluginMeter;
use super::store::SharedPluginStore;
use crate::server::Server;
use crate::sim::RequestRefusal;

/// What asking the server costs, in steps, since it takes as long as about this many.
const STEPS_PER_SERVER_CALL: u64 = 50;

pub type ScriptResult<T> = Result<T, Box<EvalAltResult>>;

/// From a script's thread.
pub enum PluginMessage {
    Call(Box<dyn FnOnce(&mut Server) + Send>),
    Done(ScriptResult<()>),
}

/// The game said no. Unlike any other error, that is no fault of the plugin's.
#[derive(Clone, Debug)]
pub struct ScriptRefusal(pub String);

pub fn refused<T>(why: impl ToString) -> ScriptResult<T> {
    Err(EvalAltResult::ErrorRuntime(Dynamic::from(ScriptRefusal(why.to_string())), Position::NONE)
        .into())
}

pub fn or_refusal<T>(outcome: Result<T, RequestRefusal>) -> ScriptResult<T> {
    outcome.or_else(refused)
}

/// For a mistake in the script.
pub fn or_script_error<T>(outcome: anyhow::Result<T>) -> ScriptResult<T> {
    outcome.map_err(|error| format!("{error:#}").into())
}

pub fn parse_number(value: &Dynamic) -> ScriptResult<f32> {
    let number = value.as_float().or(value.as_int().map(|it| it as f64)).ok().map(|it| it as f32);
    number.filter(|it| it.is_finite()).ok_or_else(|| format!("`{value}` is not a number").into())
}

pub fn parse_position(list: &Array) -> ScriptResult<Vec3> {
    let [x, y, z] = &list[..] else { return Err("a position is [x, y, z]".into()) };
    Ok(Vec3::new(parse_number(x)?, parse_number(y)?, parse_number(z)?))
}

pub fn position_value(point: Vec3) -> Dynamic {
    point.to_array().map(|it| Dynamic::from_float(it.into())).to_vec().into()
}

#[derive(Clone)]
pub struct PluginBridge {
    pub messages: Sender<PluginMessage>,
    pub meter: Arc<PluginMeter>,
    pub hooks: Arc<Mutex<PluginHooks>>,
    pub store: SharedPluginStore,
}

pub fn lock<T>(shared: &Mutex<T>) -> MutexGuard<'_, T> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}

impl PluginBridge {
    /// Waits while the server's thread does it.
    pub fn call_server<T: Send + 'static>(
        &self,
        act: impl FnOnce(&mut Server) -> ScriptResult<T> + Send + 'static,
    ) -> ScriptResult<T> {
        let (reply, answer) = channel();
        self.meter.charge(STEPS_PER_SERVER_CALL);
        self.messages
            .send(PluginMessage::Call(Box::new(move |server| drop(reply.send(act(server))))))
            .ok();
        answer.recv().unwrap_or_else(|_| Err("the server has gone".into()))
    }

    pub fn hooks(&self) -> MutexGuard<'_, PluginHooks> {
        lock(&self.hooks)
    }
}
