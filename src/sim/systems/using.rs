//! What the use button does: taking items, opening doors and containers, claiming beds, boarding and drinking.

use glam::Vec3;

use super::items::{self, PickupDestination};
use super::{construction, fixtures, resting, seats, story};
use crate::base::{Guid, PlayerId};
use crate::content::model::ItemDispenserDef;
use crate::content::{Content, PieceRole};
use crate::sim::building::{
    BuildSiteOccupant, BuildingPiece, PieceId, PieceLayer, PlacementError, PlacementObstacle,
};
use crate::sim::space::{PlacedPieceShape, PlacementBlocker};
use crate::sim::{
    CollisionSpace, ContainerId, DroppedItemId, GameEvent, Pawn, PieceEventKind, Player,
    PlayerGear, RequestRefusal, UseTarget, VehicleId, World, find_use_target, rack,
};

/// A container shuts when it is more than this many metres from the eyes.
const CONTAINER_REACH: f32 = 4.5;
/// That distance is measured to a point this many metres above the container's foot.
const CONTAINER_HEIGHT: f32 = 0.4;

pub(super) fn use_target_in_reach(world: &mut World, pawn: &Pawn) -> Result<(), RequestRefusal> {
    let by = pawn.id;
    let context = world.step_context();
    let dropped = world.dropped_items.states(&world.space);
    let target = find_use_target(context, dropped, pawn.aim_line(context));
    match target {
        Some(UseTarget::Rack(pickup)) => {
            let pickup = pickup.clone();
            let item = take_from_rack(world, by, &pickup)?;
            world.events.push(GameEvent::PickedUp { by, item });
        }
        Some(UseTarget::Dropped(id, state)) => take_from_ground(world, pawn, id, state.guid)?,
        Some(UseTarget::Piece(id, &piece)) => use_piece(world, by, id, piece)?,
        Some(UseTarget::Fixture(id, _)) => fixtures::use_fixture(world, by, id)?,
        Some(UseTarget::Vehicle(id)) => use_vehicle(world, by, id)?,
        Some(UseTarget::Lever(at)) => {
            world.is_lever_pulled = !world.is_lever_pulled;
            world.events.push(GameEvent::PulledLever { by, at });
        }
        Some(UseTarget::Water) => {
            world.players.find_mut(by)?.drink(&world.mode_rules, &mut world.events)
        }
        None => {}
    }
    Ok(())
}

/// The press that fits a missing part does not also board.
fn use_vehicle(world: &mut World, by: PlayerId, id: VehicleId) -> Result<(), RequestRefusal> {
    if story::mend_vehicle(world, by, id)? { Ok(()) } else { seats::board(world, by, id, 0) }
}

/// Empty hands take hold of what they can.
fn take_from_ground(
    world: &mut World,
    pawn: &Pawn,
    id: DroppedItemId,
    guid: Guid,
) -> Result<(), RequestRefusal> {
    let destination =
        PickupDestination::natural(world.players.find(pawn.id)?, guid, &world.content);
    items::pick_up(world, pawn.id, id, destination)?;
    if pawn.in_hand.guid().is_none() {
        items::change_gear(world, pawn.id, |gear, content| gear.equip(content.item(guid))).ok();
    }
    Ok(())
}

/// If there is no room, the fewest weapons make way, so that everything can be tried in turn.
fn take_from_rack(
    world: &mut World,
    by: PlayerId,
    pickup: &ItemDispenserDef,
) -> Result<Guid, RequestRefusal> {
    let take = |gear: &mut PlayerGear, content: &Content| rack::take(gear, content, pickup);
    let def = world.content.item_named(&pickup.item).map_err(|_| RequestRefusal::UnknownItem)?;
    if let Some(slot) = def.slot() {
        return items::change_clothes(world, by, slot, take);
    }
    let can_be_held = def.usage().is_some();
    let why = match items::change_gear(world, by, take) {
        Err(why) if can_be_held => why,
        result => return result,
    };
    for count in 1..=world.players.find(by)?.gear.inventory.entries().len() {
        let trade = |gear: &mut PlayerGear, content: &Content| {
            Ok((gear.take_weapons(content, count), take(gear, content)?))
        };
        if let Ok((given_up, taken)) = items::change_gear(world, by, trade) {
            for item in given_up {
                items::toss(world, by, item)?;
            }
            return Ok(taken);
        }
    }
    Err(why)
}

/// Doors, beds and containers are locked to their owner's group. Anybody else must break them.
fn use_piece(
    world: &mut World,
    by: PlayerId,
    id: PieceId,
    piece: BuildingPiece,
) -> Result<(), RequestRefusal> {
    let is_public = world.content.piece(piece.kind).is_some_and(|def| def.is_public);
    if !is_public && !world.groups.are_allied(by, piece.owner) {
        return Err(RequestRefusal::NotYours);
    }
    let action = if piece.role == PieceRole::Door {
        let swung = BuildingPiece { is_open: !piece.is_open, ..piece };
        if let Some(shape) = swung.placed_shape(&world.space, &world.content) {
            BuildSiteOccupant::check(&shape, world.occupants())?;
            check_swing(&world.space, &swung, &shape)?;
        }
        construction::set_piece(world, id, Some(swung));
        PieceEventKind::Swung
    } else if piece.role == PieceRole::Bed {
        world.structures.claim_bed(&world.space, by, id);
        PieceEventKind::Claimed
    } else {
        world.structures.open_container(&world.content, id, &piece);
        world.players.find_mut(by)?.open_container = Some(ContainerId::Piece(id));
        PieceEventKind::Opened
    };
    construction::raise_piece_event(world, by, &piece, action);
    if piece.role == PieceRole::Bed { resting::begin(world, by) } else { Ok(()) }
}

/// A door must not open through the wall of another base.
fn check_swing(
    space: &CollisionSpace,
    door: &BuildingPiece,
    shape: &PlacedPieceShape,
) -> Result<(), PlacementError> {
    let is_foreign_wall = |id: PieceId| {
        space.pieces().get(id).is_some_and(|other| {
            other.site.base.id != door.site.base.id
                && matches!(other.layer(), PieceLayer::Edge | PieceLayer::Door)
        })
    };
    if door.is_open
        && matches!(space.find_blocker(shape, is_foreign_wall), Some(PlacementBlocker::Piece(_)))
    {
        return Err(PlacementError::Obstructed(PlacementObstacle::Thing("wall".to_owned())));
    }
    Ok(())
}

pub(super) fn close_distant_container(player: &mut Player, space: &CollisionSpace) {
    let eye = player.pawn.motion.eye();
    let is_in_reach = match player.open_container {
        None => return,
        Some(ContainerId::Piece(id)) => space.pieces().get(id).is_some_and(|container| {
            let middle = container.site.position() + Vec3::Y * CONTAINER_HEIGHT;
            middle.distance(eye) < CONTAINER_REACH
                && space.first_between(eye, middle).is_none_or(|hit| hit.piece == Some(id))
        }),
        Some(ContainerId::Fixture(id)) => space
            .layout
            .fixture(id)
            .is_some_and(|fixture| fixture.world_bounds().distance(eye) < CONTAINER_REACH),
    };
    if !is_in_reach {
        player.open_container = None;
    }
}
