//! Conservative bounds: where a player's camera may be by the time that a snapshot is drawn, and
//! where their body may be seen.

use glam::Vec3;

use crate::base::{TICK_SECONDS, ease_factor};
use crate::sim::{BoundingCylinder, Player, SPEED_EASING, Stance, World};

/// A client's claim of lag counts up to this many ticks, so that no larger one sees round corners.
const MAX_LAG: u8 = 26;
/// This many ticks are added to the lag, for the wait until the next snapshot and for one that is lost.
const SPARE_TICKS: u8 = 5;
/// How far the camera can be from the body, in metres: in a lean, while it swings out to third
/// person, in third person, and after death.
const LEAN_REACH: f32 = 0.5;
const SWINGING_REACH: f32 = 1.0;
const BOOM_REACH: f32 = 2.4;
const DEATH_CAMERA_REACH: f32 = 4.5;
/// Heights above the feet, in metres: the eyes, the boom at its highest, and the top of a hat.
const EYE_HEIGHT: f32 = 1.8;
const BOOM_HEIGHT: f32 = 3.1;
const BODY_HEIGHT: f32 = 2.1;
/// A body's radius in metres: with empty hands, with what it holds, and lying down.
const BARE_RADIUS: f32 = 0.7;
const HOLDING_RADIUS: f32 = 1.5;
const LYING_RADIUS: f32 = 2.0;
/// Others are drawn in the past, so a body is swept only over the time between snapshots.
const BODY_SECONDS: f32 = 0.12;

pub fn of_camera(player: &Player, world: &World) -> BoundingCylinder {
    let pawn = &player.pawn;
    let map = &world.space.layout.map;
    let feet = pawn.motion.position;
    let velocity = pawn.motion.velocity;
    let seconds = f32::from(player.lag.min(MAX_LAG) + SPARE_TICKS) * TICK_SECONDS;
    if let Some(def) = pawn.ride.and_then(|ride| world.content.vehicle(ride.vehicle.kind)) {
        let boom = if pawn.boom_state.is_third_person { def.follow_distance } else { 0.0 };
        let reach = BOOM_REACH + boom + velocity.length() * seconds;
        return BoundingCylinder::above(feet, reach, [-reach, BOOM_HEIGHT + reach]);
    }
    let (reach, height) = if !pawn.vitals.is_alive() {
        (DEATH_CAMERA_REACH, DEATH_CAMERA_REACH)
    } else if pawn.boom_state.is_third_person {
        (BOOM_REACH, BOOM_HEIGHT)
    } else if world.rules().camera.is_third_person(true, false) {
        (SWINGING_REACH, EYE_HEIGHT)
    } else {
        (LEAN_REACH, EYE_HEIGHT)
    };
    // The speed that they have carries them for `coasting` seconds, and for the rest they may sprint any way.
    let coasting = ease_factor(SPEED_EASING, seconds) / SPEED_EASING;
    let drift = velocity.with_y(0.0) * coasting / 2.0;
    let sprint = Stance::Sprint.speed() * pawn.speed_factor() * (seconds - coasting);
    let rise = map.jump_height.min((2.0 * map.gravity * map.jump_height).sqrt() * seconds);
    let fall = velocity.y.min(0.0) * seconds;
    BoundingCylinder::above(feet + drift, drift.length() + sprint + reach, [fall, height + rise])
}

pub fn of_body(player: &Player) -> BoundingCylinder {
    let pawn = &player.pawn;
    let is_lying =
        !pawn.vitals.is_alive() || matches!(pawn.motion.stance, Stance::Prone | Stance::Swim);
    let radius = if is_lying {
        LYING_RADIUS
    } else if pawn.in_hand.guid().is_some() {
        HOLDING_RADIUS
    } else {
        BARE_RADIUS
    };
    let travel: Vec3 = pawn.motion.velocity.abs() * BODY_SECONDS;
    let heights = [-travel.y, BODY_HEIGHT + travel.y + (radius - BARE_RADIUS) / 2.0];
    BoundingCylinder::above(pawn.motion.position, radius + travel.with_y(0.0).length(), heights)
}
