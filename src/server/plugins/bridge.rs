//! How a script's calls reach the server, from the script's thread.

use std::sync::mpsc::{Sender, channel};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use glam::Vec3;
use rhai::{Array, Dynamic, EvalAltResult, Position};

use super::hooks::Hooks;
use super::meter::Meter;
use super::store::SharedStore;
use crate::server::Server;
use crate::sim::Refusal;

/// What asking the server costs, in steps, since it takes as long as about this many.
const STEPS_A_CALL: u64 = 50;

pub type Answer<T> = Result<T, Box<EvalAltResult>>;

/// From a script's thread.
pub enum Message {
    Call(Box<dyn FnOnce(&mut Server) + Send>),
    Done(Answer<()>),
}

/// The game said no. Unlike any other error, that is no fault of the plugin's.
#[derive(Clone, Debug)]
pub struct Refused(pub String);

pub fn refused<T>(why: impl ToString) -> Answer<T> {
    Err(EvalAltResult::ErrorRuntime(Dynamic::from(Refused(why.to_string())), Position::NONE).into())
}

pub fn granted<T>(outcome: Result<T, Refusal>) -> Answer<T> {
    outcome.or_else(refused)
}

/// For a mistake in the script.
pub fn checked<T>(outcome: anyhow::Result<T>) -> Answer<T> {
    outcome.map_err(|error| format!("{error:#}").into())
}

pub fn number(value: &Dynamic) -> Answer<f32> {
    let number = value.as_float().or(value.as_int().map(|it| it as f64)).ok().map(|it| it as f32);
    number.filter(|it| it.is_finite()).ok_or_else(|| format!("`{value}` is not a number").into())
}

pub fn point(list: &Array) -> Answer<Vec3> {
    let [x, y, z] = &list[..] else { return Err("a position is [x, y, z]".into()) };
    Ok(Vec3::new(number(x)?, number(y)?, number(z)?))
}

pub fn position(point: Vec3) -> Dynamic {
    point.to_array().map(|it| Dynamic::from_float(it.into())).to_vec().into()
}

#[derive(Clone)]
pub struct Bridge {
    pub messages: Sender<Message>,
    pub meter: Arc<Meter>,
    pub hooks: Arc<Mutex<Hooks>>,
    pub store: SharedStore,
}

pub fn lock<T>(shared: &Mutex<T>) -> MutexGuard<'_, T> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Bridge {
    /// Waits while the server's thread does it.
    pub fn ask<T: Send + 'static>(
        &self,
        act: impl FnOnce(&mut Server) -> Answer<T> + Send + 'static,
    ) -> Answer<T> {
        let (reply, answer) = channel();
        self.meter.charge(STEPS_A_CALL);
        self.messages
            .send(Message::Call(Box::new(move |server| drop(reply.send(act(server))))))
            .ok();
        answer.recv().unwrap_or_else(|_| Err("the server has gone".into()))
    }

    pub fn hooks(&self) -> MutexGuard<'_, Hooks> {
        lock(&self.hooks)
    }
}
