//! Client-side prediction and server reconciliation for the local pawn.
//!
//! Each command runs at once, through the same step function as on the server. When a snapshot
//! disagrees with what was predicted, the unacknowledged commands are replayed on the server's pawn.

use std::collections::VecDeque;

use glam::Vec3;

use super::InterpolationBuffer;
use crate::base::{TICK_SECONDS, ease};
use crate::content::Content;
use crate::net::{MAX_REDUNDANT_COMMANDS, PlayerState};
use crate::sim::{InterpolatedPawn, Pawn, PlayerCommand, StepContext, StepOutcome, Vehicle};

/// A larger correction is shown at once, since a slide would pass through walls.
const MAX_SMOOTHED_METRES: f32 = 3.0;
const SMOOTHING_RATE: f32 = 10.0;
/// Smoothing ends when the error that is left is smaller than this.
const MIN_SMOOTHED_METRES: f32 = 1e-3;

/// The local pawn, run ahead of the server on the commands that the server has not acknowledged.
pub struct PawnPrediction {
    pub pawn: Pawn,
    /// The pawn as it was one tick earlier.
    previous: Pawn,
    /// Each unacknowledged command, with the pawn that it led to.
    pending: VecDeque<(PlayerCommand, Pawn)>,
    /// The pawn is drawn this far from its predicted position, so that a correction is a glide.
    error_offset: Vec3,
    previous_error_offset: Vec3,
    /// The sequence number of the newest command.
    sequence: u32,
    /// The server's count of its own changes to the pawn, as of the last snapshot.
    interventions: u32,
    pub corrections: u32,
}

fn step(
    pawn: &mut Pawn,
    command: &PlayerCommand,
    context: StepContext,
    others: &InterpolationBuffer,
) -> StepOutcome {
    let bodies = others.bodies_around(pawn.motion.position, command);
    pawn.step(command, StepContext { bodies: &bodies, ..context })
}

impl PawnPrediction {
    pub fn new(initial: &PlayerState) -> Self {
        Self {
            pawn: initial.pawn,
            previous: initial.pawn,
            pending: VecDeque::new(),
            error_offset: Vec3::ZERO,
            previous_error_offset: Vec3::ZERO,
            sequence: initial.acked_sequence,
            interventions: initial.interventions,
            corrections: 0,
        }
    }

    /// Gives `command` the next sequence number, and runs it.
    pub fn advance(
        &mut self,
        command: PlayerCommand,
        context: StepContext,
        others: &InterpolationBuffer,
    ) -> StepOutcome {
        self.sequence += 1;
        let command = PlayerCommand { sequence: self.sequence, ..command };
        self.previous = self.pawn;
        let outcome = step(&mut self.pawn, &command, context, others);
        self.pending.push_back((command, self.pawn));
        self.previous_error_offset = self.error_offset;
        self.error_offset = ease(self.error_offset, Vec3::ZERO, SMOOTHING_RATE, TICK_SECONDS);
        if self.error_offset.length() < MIN_SMOOTHED_METRES {
            self.error_offset = Vec3::ZERO;
        }
        outcome
    }

    /// Returns how many ticks the pawn is ahead of the newest snapshot.
    pub fn ticks_ahead(&self) -> usize {
        self.pending.len()
    }

    /// Returns the newest unacknowledged commands, as many as one datagram repeats.
    pub fn unacked_commands(&self) -> Vec<PlayerCommand> {
        let older = self.pending.len().saturating_sub(MAX_REDUNDANT_COMMANDS);
        self.pending.iter().skip(older).map(|(command, _)| *command).collect()
    }

    /// Compares the server's pawn with what was predicted for the same command. If they differ, it
    /// replays the unacknowledged commands on the server's pawn.
    pub fn reconcile(
        &mut self,
        server: &PlayerState,
        restarted: bool,
        context: StepContext,
        others: &InterpolationBuffer,
    ) {
        let mut predicted = None;
        while let Some((_, pawn)) =
            self.pending.pop_front_if(|(command, _)| command.sequence <= server.acked_sequence)
        {
            predicted = Some(pawn);
        }
        let intervened = restarted || self.interventions != server.interventions;
        self.interventions = server.interventions;
        // A passenger follows the interpolated vehicle, so pawns are compared in the same place.
        let ride = self.pawn.passenger_ride();
        let server_seat = server.pawn.passenger_ride().map(|ride| ride.seat);
        let seated = |mut pawn: Pawn| {
            if let Some(ride) = ride
                && server_seat == Some(ride.seat)
            {
                pawn.follow_vehicle(ride.vehicle, context.content);
            }
            pawn
        };
        if !intervened {
            if predicted.is_none_or(|pawn| seated(pawn) == seated(server.pawn)) {
                return;
            }
            self.corrections += 1;
        }
        let old_previous = self.previous;
        let old_pawn = self.pawn;
        self.pawn = seated(server.pawn);
        for (command, after) in &mut self.pending {
            self.previous = self.pawn;
            step(&mut self.pawn, command, context, others);
            *after = self.pawn;
        }
        self.smooth_correction(&old_previous, &old_pawn, restarted);
    }

    /// Keeps the pawn drawn where it was before the correction, unless it has teleported.
    fn smooth_correction(&mut self, old_previous: &Pawn, old_pawn: &Pawn, restarted: bool) {
        let offset = self.error_offset + old_pawn.motion.position - self.pawn.motion.position;
        let has_jumped = restarted
            || old_pawn.teleports != self.pawn.teleports
            || offset.length() > MAX_SMOOTHED_METRES;
        if has_jumped || self.previous.vitals.is_alive() != self.pawn.vitals.is_alive() {
            self.previous = self.pawn;
        }
        if has_jumped {
            self.previous_error_offset = Vec3::ZERO;
            self.error_offset = Vec3::ZERO;
        } else {
            self.previous_error_offset = self.previous_error_offset + old_previous.motion.position
                - self.previous.motion.position;
            self.error_offset = offset;
        }
    }

    /// Returns the pawn as it is drawn. A passenger is drawn wherever `passenger_vehicle` is.
    pub fn interpolated_pawn(
        &self,
        blend: f32,
        passenger_vehicle: Option<Vehicle>,
        content: &Content,
    ) -> InterpolatedPawn {
        if let Some(vehicle) = passenger_vehicle {
            let mut previous = self.previous;
            let mut current = self.pawn;
            previous.follow_vehicle(vehicle, content);
            current.follow_vehicle(vehicle, content);
            return InterpolatedPawn::between(&previous, &current, blend);
        }
        InterpolatedPawn::between(&self.previous, &self.pawn, blend)
            .shifted(self.previous_error_offset.lerp(self.error_offset, blend))
    }
}
