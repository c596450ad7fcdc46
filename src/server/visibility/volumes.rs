//! Where a player's camera may be by the time that a snapshot is drawn, and where their body may be seen.

use glam::Vec3;

use crate::base::{TICK_SECONDS, ease_factor};
use crate::sim::{BoundingCylinder, Player, SPEED_EASING, Stance, World};

/// A client's claim of lag counts up to this many ticks, so that no larger one sees round corners.
const MAX_LAG: u8 = 26;
/// Ticks that are added to it, for the wait until the next snapshot and for one that is lost.
const SPARE_TICKS: u8 = 5;
/// Metres from the body: of a lean, of a camera that is just swinging out, of one that is out, and of the dead's.
const LEAN_REACH: f32 = 0.5;
const SWINGING_REACH: f32 = 1.0;
const BOOM_REACH: f32 = 2.4;
const DEATH_CAMERA_REACH: f32 = 4.5;
/// Metres above the feet: of the eyes, of a boom at its highest, and of a hat.
const EYE_HEIGHT: f32 = 1.8;
const BOOM_HEIGHT: f32 = 3.1;
const BODY_HEIGHT: f32 = 2.1;
/// Metres from a body's middle: bare, with what it holds, and lying.
const BODY_RADII: [f32; 3] = [0.7, 1.5, 2.0];
/// Others are drawn in the past, so a body needs only these seconds, for what is drawn between snapshots.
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
    let (reach, height) = match pawn.boom_state.is_third_person {
        _ if !pawn.vitals.is_alive() => (DEATH_CAMERA_REACH, DEATH_CAMERA_REACH),
        true => (BOOM_REACH, BOOM_HEIGHT),
        false if world.rules().camera.is_third_person(true, false) => (SWINGING_REACH, EYE_HEIGHT),
        false => (LEAN_REACH, EYE_HEIGHT),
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
    let [bare, holding, lying] = BODY_RADII;
    let radius = match pawn.motion.stance {
        _ if !pawn.vitals.is_alive() => lying,
        Stance::Prone | Stance::Swim => lying,
        _ if pawn.in_hand.guid().is_some() => holding,
        _ => bare,
    };
    let travel: Vec3 = pawn.motion.velocity.abs() * BODY_SECONDS;
    let heights = [-travel.y, BODY_HEIGHT + travel.y + (radius - bare) / 2.0];
    BoundingCylinder::above(pawn.motion.position, radius + travel.with_y(0.0).length(), heights)
}
