use std::collections::VecDeque;

use glam::Vec3;

use super::InterpolationBuffer;
use crate::base::{TICK_SECONDS, ease};
use crate::content::Content;
use crate::net::{MAX_REDUNDANT_COMMANDS, PlayerState};
use crate::sim::{InterpolatedPawn, Pawn, PlayerCommand, StepContext, StepOutcome, Vehicle};

/// Metres. A larger correction is shown at once, since a slide would pass through walls.
const MAX_SMOOTHED_METRES: f32 = 3.0;
const SMOOTHING_RATE: f32 = 10.0;
/// Metres. Less of a correction than this is over.
const MIN_SMOOTHED_METRES: f32 = 1e-3;

/// The local pawn, run ahead of the server on the commands that it has not yet confirmed.
pub struct PawnPrediction {
    pub pawn: Pawn,
    /// One tick earlier.
    previous: Pawn,
    /// Each unconfirmed command, with the pawn that it led to.
    pending: VecDeque<(PlayerCommand, Pawn)>,
    /// How far from the truth `previous` and `pawn` are drawn, so that a correction is a glide.
    error_offsets: [Vec3; 2],
    sequence: u32,
    interventions: u32,
    pub corrections: u32,
}

fn step(
    pawn: &mut Pawn,
    command: &PlayerCommand,
    around: StepContext,
    others: &InterpolationBuffer,
) -> StepOutcome {
    let bodies = others.bodies_around(pawn.motion.position, command);
    pawn.step(command, StepContext { bodies: &bodies, ..around })
}

impl PawnPrediction {
    pub fn new(first: &PlayerState) -> Self {
        Self {
            pawn: first.pawn,
            previous: first.pawn,
            pending: VecDeque::new(),
            error_offsets: [Vec3::ZERO; 2],
            sequence: first.acked_sequence,
            interventions: first.interventions,
            corrections: 0,
        }
    }

    /// Numbers `command` and runs it.
    pub fn advance(
        &mut self,
        command: PlayerCommand,
        around: StepContext,
        others: &InterpolationBuffer,
    ) -> StepOutcome {
        self.sequence += 1;
        let command = PlayerCommand { sequence: self.sequence, ..command };
        self.previous = self.pawn;
        let outcome = step(&mut self.pawn, &command, around, others);
        self.pending.push_back((command, self.pawn));
        let offset = ease(self.error_offsets[1], Vec3::ZERO, SMOOTHING_RATE, TICK_SECONDS);
        self.error_offsets = [
            self.error_offsets[1],
            if offset.length() < MIN_SMOOTHED_METRES { Vec3::ZERO } else { offset },
        ];
        outcome
    }

    /// How many ticks the pawn is ahead of the newest snapshot.
    pub fn ticks_ahead(&self) -> usize {
        self.pending.len()
    }

    /// The newest of those that the server has not confirmed.
    pub fn unacked_commands(&self) -> Vec<PlayerCommand> {
        let older = self.pending.len().saturating_sub(MAX_REDUNDANT_COMMANDS);
        self.pending.iter().skip(older).map(|(command, _)| *command).collect()
    }

    /// Takes the server's word and, if that differs, runs the unconfirmed commands again on top.
    pub fn reconcile(
        &mut self,
        snapshot: &PlayerState,
        restarted: bool,
        around: StepContext,
        others: &InterpolationBuffer,
    ) {
        let mut predicted = None;
        while let Some((_, pawn)) =
            self.pending.pop_front_if(|(it, _)| it.sequence <= snapshot.acked_sequence)
        {
            predicted = Some(pawn);
        }
        let intervened = restarted || self.interventions != snapshot.interventions;
        self.interventions = snapshot.interventions;
        // Where a passenger is, is for their vehicle to say.
        let carrier = self
            .pawn
            .passenger_ride()
            .filter(|it| snapshot.pawn.passenger_ride().is_some_and(|told| told.seat == it.seat));
        let carried = |mut pawn: Pawn| {
            carrier.and_then(|it| pawn.follow_vehicle(it.vehicle, around.content));
            pawn
        };
        if !intervened {
            if predicted.is_none_or(|pawn| carried(pawn) == carried(snapshot.pawn)) {
                return;
            }
            self.corrections += 1;
        }
        let before = [self.previous, self.pawn];
        self.pawn = carried(snapshot.pawn);
        for (command, after) in &mut self.pending {
            self.previous = self.pawn;
            step(&mut self.pawn, command, around, others);
            *after = self.pawn;
        }
        self.smooth_correction(before, restarted);
    }

    /// Keeps the picture where `before` had it, unless the pawn was sent elsewhere.
    fn smooth_correction(&mut self, before: [Pawn; 2], restarted: bool) {
        let offset = self.error_offsets[1] + before[1].motion.position - self.pawn.motion.position;
        let has_jumped = restarted
            || before[1].teleports != self.pawn.teleports
            || offset.length() > MAX_SMOOTHED_METRES;
        if has_jumped || self.previous.vitals.is_alive() != self.pawn.vitals.is_alive() {
            self.previous = self.pawn;
        }
        let earlier =
            self.error_offsets[0] + before[0].motion.position - self.previous.motion.position;
        self.error_offsets = if has_jumped { [Vec3::ZERO; 2] } else { [earlier, offset] };
    }

    /// A passenger is drawn wherever their `carrier` is.
    pub fn interpolated_pawn(
        &self,
        blend: f32,
        carrier: Option<Vehicle>,
        content: &Content,
    ) -> InterpolatedPawn {
        if let Some(vehicle) = carrier {
            let mut ends = [self.previous, self.pawn];
            for end in ends.iter_mut() {
                end.follow_vehicle(vehicle, content).unwrap_or_default();
            }
            return InterpolatedPawn::between(&ends[0], &ends[1], blend);
        }
        InterpolatedPawn::between(&self.previous, &self.pawn, blend)
            .shifted(self.error_offsets[0].lerp(self.error_offsets[1], blend))
    }
}
