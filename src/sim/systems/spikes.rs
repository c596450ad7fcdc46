//! Spikes wound the zombies and strangers who stand in them, and wear out as they do.

use glam::Vec3;

use super::{combat, construction};
use crate::base::{Aabb, PlayerId, TICKS_PER_SECOND};
use crate::sim::building::PieceId;
use crate::sim::{DamageCause, DamageInfo, DamageTarget, World};

const WOUND_TICKS: u32 = TICKS_PER_SECOND / 2;
/// Feet within this many metres of the piece's solid base are in its spikes.
const REACH: f32 = 0.25;

/// A few bodies have their turn in each tick.
pub(super) fn step(world: &mut World) {
    if world.space.pieces().count() == 0 {
        return;
    }
    let actors = world.actors.iter().filter(|(_, actor)| actor.roams() && !actor.is_down());
    let actors = actors.map(|(id, actor)| (id.number(), DamageTarget::Actor(id), actor.position));
    let players = world.players.living().filter(|player| player.pawn.ride.is_none());
    let players = players.map(|player| {
        (player.pawn.id.0 as u32, DamageTarget::Player(player.pawn.id), player.feet())
    });
    let due = actors
        .chain(players)
        .filter(|(phase, ..)| world.age.wrapping_add(*phase).is_multiple_of(WOUND_TICKS));
    let caught: Vec<_> =
        due.filter_map(|(_, body, feet)| Some((body, spikes_under(world, body, feet)?))).collect();
    for (body, id) in caught {
        wound(world, body, id);
    }
}

fn spikes_under(world: &World, body: DamageTarget, feet: Vec3) -> Option<PieceId> {
    let spares = |owner: PlayerId| match body {
        DamageTarget::Player(id) => {
            let is_person = !world.players[&id].is_raider;
            world.groups.are_allied(id, owner) || (is_person && !world.rules.pvp)
        }
        _ => false,
    };
    let mut near = world.space.pieces_in(Aabb::from_points([feet]).expanded(REACH));
    let (id, _) = near.find(|(_, piece)| {
        world.content.piece(piece.kind).is_some_and(|def| def.spikes.is_some())
            && !spares(piece.owner)
    })?;
    Some(id)
}

fn wound(world: &mut World, body: DamageTarget, id: PieceId) {
    let Some(&piece) = world.space.pieces().get(id) else { return };
    let Some(spikes) = world.content.piece(piece.kind).and_then(|def| def.spikes) else { return };
    let damage =
        DamageInfo { amount: spikes.damage, cause: DamageCause::Spikes, direction: Vec3::Y };
    if combat::can_hurt(world, damage.cause, body) {
        world.sound(PlayerId::NOBODY, piece.site.position(), "spikes");
        combat::deal_damage(world, body, damage);
        construction::damage_piece(world, id, DamageInfo { amount: spikes.wear, ..damage });
    }
}
