//! Getting into a vehicle, changing seats and getting out.

use glam::Vec3;

use super::combat;
use crate::base::{PlayerId, TICKS_PER_SECOND};
use crate::content::Content;
use crate::sim::space::BODY_RADIUS;
use crate::sim::{
    CollisionSpace, CommandButton, GameEvent, HeldGun, PlayerCommand, Ray, RequestRefusal,
    RideState, Stance, VehicleId, VehicleSeat, VehicleSound, World,
};

/// Whoever gets out stands this many metres from the hull.
const EXIT_CLEARANCE: f32 = BODY_RADIUS + 0.2;
/// A ball with this radius, in metres, must pass from the seat to that position.
const EXIT_RADIUS: f32 = 0.3;
/// The ground is looked for this many metres under the chest of whoever gets out.
const STEP_DOWN: f32 = 3.5;
/// Use must be held this long to leave an aircraft that is more than `STEP_DOWN` above the ground.
const JUMP_OUT_TICKS: u32 = TICKS_PER_SECOND;
/// Zombies within this many metres hear a horn.
const HORN_RADIUS: f32 = 80.0;

/// Seats `by` in the first free seat from `first_seat` on, going round.
pub fn board(
    world: &mut World,
    by: PlayerId,
    id: VehicleId,
    first_seat: u8,
) -> Result<(), RequestRefusal> {
    let vehicle = *world.vehicles.get(id).ok_or(RequestRefusal::OutOfReach)?;
    if vehicle.is_wreck() {
        return Err(RequestRefusal::Wrecked);
    }
    let def = world.content.vehicle(vehicle.kind).ok_or(RequestRefusal::Wrecked)?;
    let mut seats =
        (0..def.seats.len() as u8).cycle().skip(first_seat.into()).take(def.seats.len());
    let index = seats.find(|seat| world.players.seat_occupant(id, *seat).is_none());
    let seat = VehicleSeat { vehicle: id, index: index.ok_or(RequestRefusal::NoFreeSeat)? };
    let player = world.players.find_mut(by)?;
    let before = player.pawn;
    player.sit(RideState::new(seat, vehicle, def), &world.content, &world.rules, &mut world.events);
    if before.ride.is_none() && !before.motion.on_ground() {
        combat::end_fall(world, by, vehicle.chassis.velocity.y - before.motion.velocity.y);
    }
    Ok(())
}

/// Runs the buttons of somebody who is seated: the horn, the next seat and the way out.
pub(super) fn run_seat_command(
    world: &mut World,
    by: PlayerId,
    ride: RideState,
    command: &PlayerCommand,
) -> Result<(), RequestRefusal> {
    let at = ride.vehicle.chassis.position;
    let is_a_car = world.content.vehicle(ride.vehicle.kind).is_some_and(|def| !def.engine.flies());
    if command.pressed.has(CommandButton::Fire) && ride.is_driving() && is_a_car {
        world.events.push(GameEvent::VehicleSounded { by, at, what: VehicleSound::Horn });
        world.make_noise(PlayerId::NOBODY, at, HORN_RADIUS);
    }
    // One button reloads a passenger's gun if it can, and otherwise changes seats.
    let is_reloading = world.players.get(&by).is_some_and(|player| {
        player.pawn.has_free_hands() && player.pawn.weapon().is_some_and(HeldGun::is_reloading)
    });
    if wants_to_exit(world, by, ride, command) {
        let feet = find_exit(&world.space, &world.content, ride).ok_or(RequestRefusal::NoWayOut)?;
        let player = world.players.find_mut(by)?;
        player.stand_at(feet, &world.space, &world.rules, &mut world.events);
        // The player goes on falling as fast as the vehicle did.
        player.pawn.motion.fall_at(-ride.vehicle.chassis.velocity.y);
    } else if command.pressed.has(CommandButton::Reload) && !is_reloading {
        board(world, by, ride.seat.vehicle, ride.seat.index + 1)?;
    }
    Ok(())
}

/// A tap is enough on the ground. In the air it only brings a hint to hold the button.
fn wants_to_exit(
    world: &mut World,
    by: PlayerId,
    ride: RideState,
    command: &PlayerCommand,
) -> bool {
    let Some(player) = world.players.get_mut(&by) else { return false };
    if command.pressed.has(CommandButton::Use) {
        if !is_airborne(&world.space, &world.content, ride) {
            player.leaving_ticks = None;
            return true;
        }
        player.leaving_ticks = Some(0);
        world.events.push(GameEvent::Refused { by, why: RequestRefusal::Airborne });
        return false;
    }
    player.leaving_ticks = match player.leaving_ticks {
        Some(ticks) if command.held.has(CommandButton::Use) => Some(ticks + 1),
        _ => None,
    };
    player.leaving_ticks.take_if(|ticks| *ticks >= JUMP_OUT_TICKS).is_some()
}

/// Whether whoever stepped out of this aircraft would fall. Beside a roof's edge, they might.
fn is_airborne(space: &CollisionSpace, content: &Content, ride: RideState) -> bool {
    let flies = content.vehicle(ride.vehicle.kind).is_some_and(|def| def.engine.flies());
    let would_fall = |feet: Vec3| {
        let down = Ray { origin: feet + Vec3::Y, direction: Vec3::NEG_Y };
        space.cast_ray(down, STEP_DOWN).is_none() && space.water_depth(down.at(STEP_DOWN)) == 0.0
    };
    flies && find_exit(space, content, ride).is_some_and(would_fall)
}

/// A free spot with a clear way to it: by their own door if possible, and else across, behind or ahead.
fn find_exit(space: &CollisionSpace, content: &Content, ride: RideState) -> Option<Vec3> {
    let def = content.vehicle(ride.vehicle.kind)?;
    let seat = *def.seats.get(usize::from(ride.seat.index))?;
    let to_world = ride.vehicle.chassis.transform();
    let hull = def.hull[0].expanded(EXIT_CLEARANCE);
    let own_side = if seat.x > 0.0 { 1.0 } else { -1.0 };
    let chest = seat + Vec3::Y * Stance::Sit.camera_height();
    let sides = [0.0, -1.2, 1.2].into_iter().flat_map(|along| {
        [own_side, -own_side].map(|side| chest.with_x(side * hull.max.x) + Vec3::Z * along)
    });
    let ends = [chest.with_z(hull.max.z), chest.with_z(hull.min.z)];
    let from = to_world.transform_point3(chest);
    sides.chain(ends).find_map(|spot| footing_at(space, from, to_world.transform_point3(spot)))
}

/// Where somebody stands whose chest has gone from `from` to `to`, if it can.
fn footing_at(space: &CollisionSpace, from: Vec3, to: Vec3) -> Option<Vec3> {
    let (direction, distance) = (to - from).normalize_and_length();
    if space.sweep_ball(EXIT_RADIUS, Ray { origin: from, direction }, distance).is_some() {
        return None;
    }
    let ground = space.cast_ray(Ray { origin: to, direction: Vec3::NEG_Y }, STEP_DOWN);
    let ground = ground.map_or(to - Vec3::Y, |hit| hit.point);
    let fits = |feet: &Vec3| {
        space.clamp_to_map(*feet) == *feet && space.body_fits(*feet, Stance::Stand.capsule_height())
    };
    [0.02, 0.3].map(|rise| ground + Vec3::Y * rise).into_iter().find(fits)
}

/// Puts a player out of any seat. With no way out, their body stays where it sat.
pub(super) fn eject(world: &mut World, id: PlayerId) {
    if let Some(player) = world.players.get_mut(&id)
        && let Some(ride) = player.pawn.ride
    {
        let feet = find_exit(&world.space, &world.content, ride).unwrap_or(player.feet());
        player.stand_at(feet, &world.space, &world.rules, &mut world.events);
    }
}
