//! Interpolation of the predicted pawn, for frames that fall between ticks.

use glam::{FloatExt, Vec3};

use super::{CameraBoom, Pawn, PlayerFigure, RideState};
use crate::base::{TICK_SECONDS, ViewAngles, ViewDelta};

/// The local player as they are drawn, between two ticks.
#[derive(Clone, Copy, Debug)]
pub struct InterpolatedPawn {
    pub figure: PlayerFigure,
    pub boom: CameraBoom,
    /// Add this to the newest tick's look. It is the sway, less the recoil that is not yet due.
    pub look_offset: ViewDelta,
    pub seconds_dead: f32,
    pub ride: Option<RideState>,
}

impl InterpolatedPawn {
    pub fn between(from: &Pawn, to: &Pawn, blend: f32) -> Self {
        let turned = |pawn: &Pawn| ViewAngles::NORTH + pawn.aim.offset + pawn.aim.sway;
        let seconds_dead = |pawn: &Pawn| pawn.vitals.ticks_dead as f32 * TICK_SECONDS;
        Self {
            figure: PlayerFigure::of(from).lerp(PlayerFigure::of(to), blend),
            boom: from.boom().lerp(to.boom(), blend),
            look_offset: to.aim.sway - (turned(to) - turned(from)) * (1.0 - blend),
            ride: to.ride.map(|ride| from.ride.unwrap_or(ride).lerp(ride, blend)),
            seconds_dead: seconds_dead(from).lerp(seconds_dead(to), blend),
        }
    }

    #[must_use]
    pub fn shifted(mut self, by: Vec3) -> Self {
        for point in [&mut self.figure.position, &mut self.boom.feet, &mut self.boom.eye] {
            *point += by;
        }
        if let Some(ride) = &mut self.ride {
            ride.vehicle.chassis.position += by;
        }
        self
    }
}
