//! Pieces coming and going: building, damage, collapse, repair and salvage.

use glam::Vec2;

use super::items;
use super::progression::{award_xp, reach_goal};
use crate::base::PlayerId;
use crate::content::PieceRole;
use crate::sim::building::{
    BuildContext, BuildingPiece, PieceId, PieceSupportRequirement, PlacementPose, generate_town,
};
use crate::sim::{
    ContainerId, DamageCause, DamageInfo, GameEvent, GestureKind, HandGesture, Pawn,
    PieceEventKind, RequestRefusal, TutorialGoal, World, piece_in_reach,
};

/// Zombies within this many metres of a builder hear the work.
const NOISE_RADIUS: f32 = 8.0;
/// Building a piece earns this much experience, and salvaging one takes it back.
const BUILD_XP: i32 = 1;
/// A door of stone has this much health.
const STRONG_DOOR_HEALTH: u16 = 700;
/// In one collapse, only this many pieces are seen and heard to break.
const MAX_COLLAPSE_EVENTS: usize = 24;

/// Places a piece and tells the zombies and the vehicles. No save hears of it.
pub(super) fn place_piece(world: &mut World, id: PieceId, piece: Option<BuildingPiece>) {
    world.lag_compensation.before_piece_changes(id, &world.space);
    for bounds in world.structures.place(&mut world.space, &world.content, id, piece) {
        world.zombie_ai.on_solids_changed(bounds);
        world.vehicles.wake_near(bounds);
    }
}

pub(super) fn set_piece(world: &mut World, id: PieceId, piece: Option<BuildingPiece>) {
    place_piece(world, id, piece);
    world.structures.record_change(&world.space, id);
}

/// Nothing is checked but the world's limit.
pub fn add_piece(world: &mut World, mut piece: BuildingPiece) -> Result<PieceId, RequestRefusal> {
    let id = world.structures.allocate_id().ok_or(RequestRefusal::TooManyPieces)?;
    piece.site = world.structures.assign_base_id(piece.site);
    set_piece(world, id, Some(piece));
    Ok(id)
}

pub fn add_town(
    world: &mut World,
    center: Vec2,
    count: usize,
    owner: PlayerId,
) -> Result<(), RequestRefusal> {
    let town = generate_town(world.build_context(), center, world.structures.next_base_id(), owner);
    let pieces: Vec<_> = town.take(count).collect();
    if pieces.len() < count {
        let why = format!("there is room here for only {} pieces", pieces.len());
        return Err(RequestRefusal::BadCommand(why));
    }
    for piece in pieces {
        add_piece(world, piece)?;
    }
    Ok(())
}

pub(super) fn raise_piece_event(
    world: &mut World,
    by: PlayerId,
    piece: &BuildingPiece,
    action: PieceEventKind,
) {
    let foot = piece.site.position();
    let middle =
        piece.placed_shape(&world.space, &world.content).map(|shape| shape.bounds().center());
    let at = middle.map_or(foot, |middle| middle.with_y(middle.y.max(foot.y)));
    world.events.push(GameEvent::PieceChanged { by, at, kind: piece.kind, action });
}

/// Returns the piece that the item in the player's hand would become at `placement`.
pub fn validate_build(
    world: &World,
    by: PlayerId,
    placement: PlacementPose,
) -> Result<BuildingPiece, RequestRefusal> {
    let pawn = &world.players.find(by)?.pawn;
    let kind = pawn.in_hand.guid().filter(|guid| world.content.piece(*guid).is_some());
    let kind = kind.ok_or(RequestRefusal::NoPiece)?;
    let eye = Some(pawn.motion.eye());
    let site = world.build_context().validate_placement(kind, placement, eye, world.occupants())?;
    let is_allied = |owner: PlayerId| world.groups.are_allied(by, owner);
    world.build_context().check_claims(kind, site.position(), is_allied)?;
    BuildingPiece::new(kind, site, by, &world.content).ok_or(RequestRefusal::NoPiece)
}

pub fn begin_building(
    world: &mut World,
    by: PlayerId,
    placement: PlacementPose,
) -> Result<(), RequestRefusal> {
    validate_build(world, by, placement)?;
    let player = world.players.find_mut(by)?;
    if player.pawn.is_busy() || player.pawn.motion.stance.needs_both_hands() {
        return Err(RequestRefusal::HandsBusy);
    }
    player.placement = Some(placement);
    player.pawn.gesture = Some(HandGesture::work(GestureKind::Build));
    player.interventions += 1;
    Ok(())
}

pub(super) fn on_hammered(world: &mut World, pawn: &Pawn) {
    let by = pawn.id;
    let Some(placement) = world.players.get(&by).and_then(|player| player.placement) else {
        return;
    };
    let Some(kind) = pawn.in_hand.guid() else { return };
    let at = placement.position;
    world.events.push(GameEvent::PieceChanged { by, at, kind, action: PieceEventKind::Hammered });
    world.make_noise(by, pawn.motion.position, NOISE_RADIUS);
}

/// The placement is validated again. If it no longer holds, the piece is put away.
pub(super) fn finish_building(world: &mut World, by: PlayerId) -> Result<(), RequestRefusal> {
    let Some(placement) = world.players.find_mut(by)?.placement.take() else { return Ok(()) };
    let built = validate_build(world, by, placement)
        .and_then(|piece| Ok((add_piece(world, piece)?, piece)));
    if built.is_ok() {
        items::change_gear(world, by, |gear, _| gear.take_held(1)).ok();
    } else {
        items::change_gear(world, by, |gear, _| gear.equip(None)).ok();
    }
    let (id, piece) = built?;
    if piece.role == PieceRole::Bed {
        world.structures.claim_bed(&world.space, by, id);
    }
    world.dropped_items.move_out_of(&mut world.space, &piece);
    raise_piece_event(world, by, &piece, PieceEventKind::Built);
    award_xp(world, by, BUILD_XP);
    if piece.role == PieceRole::Door {
        reach_goal(world, by, TutorialGoal::Shelter);
        if piece.health >= STRONG_DOOR_HEALTH {
            reach_goal(world, by, TutorialGoal::Fortify);
        }
    } else if piece.role == PieceRole::Bed {
        reach_goal(world, by, TutorialGoal::Bed);
    }
    Ok(())
}

/// A blow with a hammer repairs a piece of the striker's own group.
pub(super) fn damage_piece(world: &mut World, id: PieceId, damage: DamageInfo) {
    let Some(mut piece) = world.space.pieces().get(id).copied() else { return };
    let Some(def) = world.content.piece(piece.kind) else { return };
    let by = damage.cause.attacker().unwrap_or(PlayerId::NOBODY);
    let held = world.players.get(&by).and_then(|player| player.pawn.in_hand.guid());
    let repairs = held.and_then(|guid| world.content.melee(guid)).map_or(0, |tool| tool.repairs);
    let is_melee = matches!(damage.cause, DamageCause::Melee(_));
    if is_melee && repairs > 0 && world.groups.are_allied(by, piece.owner) {
        piece.health = piece.health.saturating_add(repairs).min(def.health);
        raise_piece_event(world, by, &piece, PieceEventKind::Repaired);
    } else {
        let share = if matches!(damage.cause, DamageCause::Shot(_)) { def.bullets } else { 1.0 };
        let amount = damage.amount * share * raiding_share(world, by, piece.owner);
        piece.health = piece.health.saturating_sub(amount.round() as u16);
    }
    if piece.health == 0 {
        demolish(world, id, by, PieceEventKind::Broke);
    } else {
        world.structures.update_health(&mut world.space, &world.content, id, piece);
    }
}

/// Returns the share of a player's damage that the host's rules let a stranger's piece take.
fn raiding_share(world: &World, by: PlayerId, owner: PlayerId) -> f32 {
    let is_stranger =
        by != PlayerId::NOBODY && owner != PlayerId::NOBODY && !world.groups.are_allied(by, owner);
    let is_defended = || world.players.keys().any(|id| world.groups.are_allied(*id, owner));
    if !is_stranger || world.mode_rules.matches {
        1.0
    } else if !world.rules.pvp {
        0.0
    } else if is_defended() {
        1.0
    } else {
        world.rules.offline_damage
    }
}

pub(super) fn salvage(world: &mut World, pawn: &Pawn) -> Result<(), RequestRefusal> {
    let Some((id, &piece)) = piece_in_reach(&world.space, pawn.aim_line(world.step_context()))
    else {
        return Ok(());
    };
    if !world.groups.are_allied(pawn.id, piece.owner) {
        return Err(RequestRefusal::NotYours);
    }
    if world.rules.collapse && world.build_context().is_load_bearing(id, &piece) {
        return Err(RequestRefusal::LoadBearing);
    }
    items::change_gear(world, pawn.id, |gear, content| {
        gear.inventory.add(content.item(piece.kind).ok_or(RequestRefusal::UnknownItem)?, 1);
        Ok(())
    })?;
    demolish(world, id, pawn.id, PieceEventKind::Salvaged);
    award_xp(world, pawn.id, -BUILD_XP);
    world.events.push(GameEvent::PickedUp { by: pawn.id, item: piece.kind });
    Ok(())
}

/// Removes a piece and, if the rules allow collapse, all that then has nothing left to stand on.
pub fn demolish(world: &mut World, id: PieceId, by: PlayerId, action: PieceEventKind) {
    let mut to_check = vec![id];
    let mut removed = 0;
    while let Some(next) = to_check.pop() {
        let Some(&piece) = world.space.pieces().get(next) else { continue };
        if next != id
            && world.build_context().is_supported(
                piece.role,
                piece.site,
                PieceSupportRequirement::ToStand,
            )
        {
            continue;
        }
        if removed < MAX_COLLAPSE_EVENTS {
            raise_piece_event(
                world,
                by,
                &piece,
                if next == id { action } else { PieceEventKind::Broke },
            );
        }
        removed += 1;
        remove_piece(world, next, &piece);
        if world.rules.collapse {
            world.build_context().collect_dependents(&piece, &mut to_check);
        }
    }
}

/// What a container held falls out.
fn remove_piece(world: &mut World, id: PieceId, piece: &BuildingPiece) {
    set_piece(world, id, None);
    if let Some(container) = world.structures.release(id, piece) {
        for player in world.players.values_mut() {
            player.open_container.take_if(|open| *open == ContainerId::Piece(id));
        }
        let items = container.items.into_iter().map(|entry| entry.item);
        world.dropped_items.spill_from_container(&mut world.space, piece, items);
    }
}

/// The workzone's edit moves a piece, or with no placement removes it. Nothing collapses, so that a
/// wall can be changed under its roof.
pub fn edit_piece(
    world: &mut World,
    by: PlayerId,
    id: PieceId,
    to: Option<PlacementPose>,
) -> Result<(), RequestRefusal> {
    let piece = *world.space.pieces().get(id).ok_or(RequestRefusal::OutOfReach)?;
    let Some(placement) = to else {
        raise_piece_event(world, by, &piece, PieceEventKind::Salvaged);
        remove_piece(world, id, &piece);
        return Ok(());
    };
    let context = BuildContext { ignoring: Some(id), ..world.build_context() };
    let site = context.validate_placement(piece.kind, placement, None, world.occupants())?;
    let moved =
        BuildingPiece { site: world.structures.assign_base_id(site), is_open: false, ..piece };
    set_piece(world, id, Some(moved));
    world.dropped_items.move_out_of(&mut world.space, &moved);
    raise_piece_event(world, by, &moved, PieceEventKind::Hammered);
    Ok(())
}
