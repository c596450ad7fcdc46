use std::collections::VecDeque;

use crate::content::Content;
use crate::net::Snapshot;
use crate::sim::{Command, Outcome, Pawn, Stride, Surroundings};

/// A move of more than this in one tick, in metres, is a teleport, and is not drawn as a slide.
const LONGEST_STRIDE: f32 = 1.0;

/// The local pawn, run ahead of the server on the commands that it has not yet confirmed.
pub struct Prediction {
    pub pawn: Pawn,
    /// One tick earlier.
    previous: Pawn,
    /// Each unconfirmed command, with the pawn that it led to.
    pending: VecDeque<(Command, Pawn)>,
    sequence: u32,
    interventions: u32,
    pub corrections: u32,
}

impl Prediction {
    pub fn new(first: &Snapshot) -> Self {
        Self {
            pawn: first.pawn,
            previous: first.pawn,
            pending: VecDeque::new(),
            sequence: first.acknowledged,
            interventions: first.interventions,
            corrections: 0,
        }
    }

    /// Numbers `command` and runs it.
    pub fn advance(&mut self, command: Command, around: Surroundings) -> (Command, Outcome) {
        self.sequence += 1;
        let command = Command { sequence: self.sequence, ..command };
        self.previous = self.pawn;
        let outcome = self.pawn.step(&command, around);
        self.pending.push_back((command, self.pawn));
        (command, outcome)
    }

    /// Takes the server's word and, if that differs, runs the unconfirmed commands again on top.
    pub fn reconcile(&mut self, snapshot: &Snapshot, restarted: bool, around: Surroundings) {
        let mut predicted = None;
        while let Some((_, pawn)) =
            self.pending.pop_front_if(|(it, _)| it.sequence <= snapshot.acknowledged)
        {
            predicted = Some(pawn);
        }
        let intervened = restarted || self.interventions != snapshot.interventions;
        self.interventions = snapshot.interventions;
        if !intervened {
            if predicted.is_none_or(|pawn| pawn == snapshot.pawn) {
                return;
            }
            self.corrections += 1;
        }
        self.pawn = snapshot.pawn;
        for (command, after) in &mut self.pending {
            self.previous = self.pawn;
            self.pawn.step(command, around);
            *after = self.pawn;
        }
        if restarted
            || self.previous.vitals.is_alive() != self.pawn.vitals.is_alive()
            || self.previous.motion.position.distance(self.pawn.motion.position) > LONGEST_STRIDE
        {
            self.previous = self.pawn;
        }
    }

    pub fn stride(&self, blend: f32, content: &Content) -> Stride {
        Stride::between(&self.previous, &self.pawn, blend, content)
    }
}
