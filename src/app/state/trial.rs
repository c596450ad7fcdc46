//! The part of `state` that is about the trials.

use glam::{Vec2, Vec3};
use serde::Serialize;

use crate::client::Client;

#[derive(Serialize)]
pub struct TrialJson<'a> {
    stage: &'a str,
    hits: u8,
    misses: u8,
    /// The middle of the target, once the client has been sent it.
    target: Option<Vec3>,
    last_miss: Option<MissJson>,
    score: Option<u8>,
    best_score: Option<u8>,
}

#[derive(Serialize)]
struct MissJson {
    cause: &'static str,
    /// The bullet passed this many metres right of the target's middle, and above it.
    offset: Vec2,
}

impl<'a> TrialJson<'a> {
    pub fn new(client: &'a Client) -> Option<Self> {
        let state = client.trial()?;
        let layout = &client.space.layout;
        let stage = state.stage_def(layout)?;
        Some(Self {
            stage: &stage.id,
            hits: state.hits,
            misses: state.misses,
            target: client.trial_target(1.0).map(|actor| actor.center()),
            last_miss: state
                .last_miss
                .map(|it| MissJson { cause: it.cause.into(), offset: it.offset() }),
            score: state.final_score(layout),
            best_score: client.best_scores.get(&stage.id).copied(),
        })
    }
}
