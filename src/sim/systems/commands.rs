//! A player's command for one tick: their pawn's step, and all that it does to the world.

use glam::Vec3;

use super::{
    combat, construction, explosions, items, progression, seats, spawning, using, vehicle_damage,
    vehicle_pushing,
};
use crate::base::PlayerId;
use crate::sim::{
    CommandButton, GameEvent, MovementMedium, Pawn, PawnAction, PlayerCommand, RequestRefusal,
    RideState, Stance, StepContext, World,
};

pub fn run_command(world: &mut World, by: PlayerId, command: &PlayerCommand) {
    let rewind = &mut world.lag_compensation;
    rewind.rewind_to(world.rules.rewind.then_some(command.view_time));
    let bodies = rewind.bodies_around(&world.players, &world.actors, by, command);
    let Some(player) = world.players.get_mut(&by) else { return };
    player.lag = command.lag;
    // A gunner's shot leaves from where their vehicle was drawn.
    if let Some(ride) = player.pawn.passenger_ride()
        && let Some(as_drawn) = rewind.rewound_vehicle(ride.seat.vehicle)
    {
        player.pawn.follow_vehicle(as_drawn, &world.content);
    }

    let before = player.pawn;
    let context = StepContext {
        content: &world.content,
        space: &world.space,
        rules: world.rules,
        mode_rules: world.mode_rules,
        bodies: &bodies,
    };
    let outcome = player.pawn.step(command, context);
    if !before.vitals.is_alive() {
        return spawning::respawn_if_due(world, by, command);
    }
    player.report_perspective(&before, &mut world.events);
    if let Some(weapon) = player.pawn.weapon() {
        player.gear.sync_weapon(&world.content, weapon);
    }
    let pawn = player.pawn;
    if command.pressed.has(CommandButton::Vision) {
        player.toggle_vision(&world.content, &world.mode_rules, &mut world.events);
    }
    if before.motion.gait().medium == MovementMedium::Air && pawn.motion.stance == Stance::Swim {
        let feet = before.motion.position;
        let at = feet + Vec3::Y * world.space.water_depth(feet);
        world.events.push(GameEvent::Splashed { by, at, speed: before.motion.velocity.length() });
    }
    if let Some(ride) = pawn.ride {
        sync_vehicle(world, ride);
        if let Some(earlier) = before.ride.filter(RideState::is_driving) {
            vehicle_pushing::push_touched_vehicle(
                world,
                ride.seat.vehicle,
                earlier.vehicle.chassis.velocity,
                by,
            );
        }
    }

    if let Some(action) = outcome.action
        && let Err(why) = apply_action(world, &pawn, action)
    {
        world.events.push(GameEvent::Refused { by, why });
    }
    if let Some(player) = world.players.get_mut(&by) {
        using::close_distant_container(player, &world.space);
    }
    let used = match world.players.get(&by).and_then(|player| player.pawn.ride) {
        Some(ride) => seats::run_seat_command(world, by, ride, command),
        None if command.pressed.has(CommandButton::Use) => using::use_target_in_reach(world, &pawn),
        None => Ok(()),
    };
    if let Err(why) = used {
        world.events.push(GameEvent::Refused { by, why });
    }
    if let Some(damage) = outcome.damage {
        combat::on_player_hurt(world, by, damage);
    }
    world.arena.mode.controller().on_player_command(world, by, command);
}

/// A driver's copy of the vehicle becomes the real one. A passenger returns from the rewound copy to it.
fn sync_vehicle(world: &mut World, ride: RideState) {
    let id = ride.seat.vehicle;
    let vehicle = match world.vehicles.get(id) {
        Some(real) if !ride.is_driving() => *real,
        _ => ride.vehicle,
    };
    world.vehicles.set(&mut world.space, &mut world.players, &world.content, id, vehicle);
}

fn apply_action(world: &mut World, pawn: &Pawn, action: PawnAction) -> Result<(), RequestRefusal> {
    match action {
        PawnAction::Fired(pellets) => combat::shoot(world, pawn.id, pellets),
        PawnAction::Cosmetic(event) => world.events.push(event),
        PawnAction::Struck(attack) => combat::melee_attack(world, pawn, attack),
        PawnAction::Crashed(impact) => {
            if let Some(ride) = pawn.ride {
                vehicle_damage::on_crash(world, ride.seat.vehicle, pawn.id, impact);
            }
        }
        PawnAction::Marked => combat::mark_place(world, pawn),
        PawnAction::Threw => explosions::throw_grenade(world, pawn),
        PawnAction::Consumed => items::consume_held(world, pawn),
        PawnAction::Hammered => construction::on_hammered(world, pawn),
        PawnAction::Built => construction::finish_building(world, pawn.id)?,
        PawnAction::Salvaged => construction::salvage(world, pawn)?,
        PawnAction::HealedOther => progression::heal_other(world, pawn)?,
    }
    Ok(())
}
