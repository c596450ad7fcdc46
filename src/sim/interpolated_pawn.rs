use glam::{FloatExt, Vec3};

use super::{CameraBoom, Pawn, PlayerFigure, RideState};
use crate::base::{TICK_SECONDS, ViewAngles, ViewDelta};

/// The local player as they are drawn, between two ticks.
#[derive(Clone, Copy, Debug)]
pub struct InterpolatedPawn {
    pub figure: PlayerFigure,
    pub boom: CameraBoom,
    /// What to add to the newest tick's look: sway, less the recoil that is not yet due.
    pub look_offset: ViewDelta,
    pub seconds_dead: f32,
    pub ride: Option<RideState>,
}

impl InterpolatedPawn {
    pub fn between(from: &Pawn, to: &Pawn, blend: f32) -> Self {
        let turned = |pawn: &Pawn| ViewAngles::NORTH + pawn.aim.offset + pawn.aim.sway;
        let dead = |pawn: &Pawn| pawn.vitals.ticks_dead as f32 * TICK_SECONDS;
        Self {
            figure: PlayerFigure::of(from).lerp(PlayerFigure::of(to), blend),
            boom: from.boom().lerp(to.boom(), blend),
            look_offset: to.aim.sway - (turned(to) - turned(from)) * (1.0 - blend),
            ride: to.ride.map(|it| from.ride.unwrap_or(it).lerp(it, blend)),
            seconds_dead: dead(from).lerp(dead(to), blend),
        }
    }

    #[must_use]
    pub fn shifted(mut self, by: Vec3) -> Self {
        for point in [&mut self.figure.position, &mut self.boom.feet, &mut self.boom.eye] {
            *point += by;
        }
        for it in self.ride.iter_mut() {
            it.vehicle.chassis.position += by;
        }
        self
    }
}
