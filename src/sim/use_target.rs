//! What the use button would act on. The server acts on it, and the HUD names it.

use glam::{Affine3A, Vec3};

use crate::base::Aabb;
use crate::content::map::{FixtureId, MapFixture};
use crate::sim::{DoorState, Ray};

use super::building::{BuildingPiece, PieceId, PieceLayer};
use super::space::{SolidContact, VehicleColliderSet, ray_to_box};
use super::{AimLine, CollisionSpace, DroppedItemId, DroppedItemState, StepContext, VehicleId};
use crate::content::model::ItemDispenserDef;
use crate::content::{Content, PieceRole};

const USE_RANGE: f32 = 3.5;
/// The crosshair may always miss a dropped item's centre by this many metres.
const MIN_TARGET_RADIUS: f32 = 0.3;
/// An item is seen if the way is clear to this many metres above its centre.
const SIGHT_LIFT: f32 = 0.05;

#[derive(Clone, Copy, Debug)]
pub enum UseTarget<'a> {
    Rack(&'a ItemDispenserDef),
    Dropped(DroppedItemId, DroppedItemState),
    /// The piece is a door, a crate or a bed.
    Piece(PieceId, &'a BuildingPiece),
    Fixture(FixtureId, &'a MapFixture),
    /// The water is a well or a lake.
    Water,
    Vehicle(VehicleId),
    /// The lever that switches the bullets has its handle here.
    Lever(Vec3),
}

/// The target must be under the crosshair, and near the eyes with nothing solid between. Of several
/// dropped items, it is the one nearest the crosshair.
pub fn find_use_target<'a>(
    context: StepContext<'a>,
    dropped: impl Iterator<Item = (DroppedItemId, DroppedItemState)>,
    line: AimLine,
) -> Option<UseTarget<'a>> {
    let StepContext { space, content, mode_rules, .. } = context;
    let near_ray = dropped
        .filter_map(|(id, item)| Some((id, item, crosshair_miss(space, content, &item, line)?)));
    let nearest = near_ray.min_by(|a, b| a.2.total_cmp(&b.2));
    let dropped = nearest.map(|(id, item, _)| UseTarget::Dropped(id, item));
    rack_item_in_reach(space, line)
        .map(UseTarget::Rack)
        .or(dropped)
        .or_else(|| if mode_rules.levers { lever_in_reach(space, line) } else { None })
        .or_else(|| vehicle_in_reach(space, line))
        .or_else(|| usable_piece_in_reach(space, content, line))
        .or_else(|| fixture_in_reach(space, line))
        .or_else(|| if mode_rules.hunger { water_in_reach(space, content, line) } else { None })
}

/// An open door can be taken by its leaf, and also by its doorway if nothing else is in reach through that.
fn fixture_in_reach(space: &CollisionSpace, line: AimLine) -> Option<UseTarget<'_>> {
    /// No fixture reaches further than this many metres from its origin.
    const MAX_RADIUS: f32 = 8.0;
    let ray = line.crosshair();
    let mut best: Option<(f32, UseTarget)> = None;
    for (id, fixture) in space.layout.fixtures_with_ids() {
        if line.eye.distance(fixture.transform.translation.into()) > USE_RANGE + MAX_RADIUS {
            continue;
        }
        let poses: &[(f32, f32)] = match space.door(id) {
            DoorState::Untouched | DoorState::Shut => &[(0.0, 0.0)],
            DoorState::Open => &[(1.0, 0.0), (0.0, USE_RANGE)],
            DoorState::Broken => &[],
        };
        for &(openness, penalty) in poses {
            if let Some(point) = entry_point(ray, fixture.bounds, fixture.swung(openness))
                && let rank = point.distance(line.eye) + penalty
                && best.is_none_or(|(least, _)| rank < least)
                && is_reachable(space, line.eye, point.move_towards(line.eye, SIGHT_LIFT))
            {
                best = Some((rank, UseTarget::Fixture(id, fixture)));
            }
        }
    }
    best.map(|(_, target)| target)
}

/// Returns where `ray` enters `bounds`, which `transform` takes into the world.
fn entry_point(ray: Ray, bounds: Aabb, transform: Affine3A) -> Option<Vec3> {
    let inverse = transform.inverse();
    let local = Ray {
        origin: inverse.transform_point3(ray.origin),
        direction: inverse.transform_vector3(ray.direction).try_normalize()?,
    };
    Some(transform.transform_point3(local.at(ray_to_box(
        local,
        bounds.center(),
        bounds.half_extents(),
    )?)))
}

fn lever_in_reach(space: &CollisionSpace, line: AimLine) -> Option<UseTarget<'static>> {
    const HANDLE_HEIGHT: f32 = 1.1;
    const EXTENT: Vec3 = Vec3::new(0.3, 0.45, 0.3);
    let layout = &space.layout;
    let feet = layout.map.levers.iter().map(|lever| layout.terrain.on_ground(lever.at));
    let is_pointed_at = |handle: &Vec3| {
        ray_to_box(line.crosshair(), *handle, EXTENT).is_some()
            && is_reachable(space, line.eye, *handle)
    };
    feet.map(|foot| foot + Vec3::Y * HANDLE_HEIGHT).find(is_pointed_at).map(UseTarget::Lever)
}

fn vehicle_in_reach(space: &CollisionSpace, line: AimLine) -> Option<UseTarget<'static>> {
    let range = USE_RANGE + line.camera.distance(line.eye);
    let (id, hit) =
        space.cast_at_vehicles(line.crosshair(), range, VehicleColliderSet::Hull, None)?;
    is_reachable(space, line.eye, hit.point).then_some(UseTarget::Vehicle(id))
}

fn water_in_reach(
    space: &CollisionSpace,
    content: &Content,
    line: AimLine,
) -> Option<UseTarget<'static>> {
    let layout = &space.layout;
    let ray = line.crosshair();
    let is_well = |hit: &SolidContact| {
        let prop = hit.prop.and_then(|id| layout.prop(id));
        prop.is_some_and(|(model, _)| content.resources.wells.iter().any(|well| well == model))
    };
    let is_fresh = |hit: &SolidContact| {
        layout.map.terrain.lakes.iter().any(|lake| (lake.level - hit.point.y).abs() < SIGHT_LIFT)
    };
    let well = space.cast_ray(ray, USE_RANGE + line.camera.distance(line.eye)).filter(is_well);
    let hit = well.or_else(|| space.cast_at_water(ray).filter(is_fresh))?;
    is_reachable(space, line.eye, hit.point + hit.normal * SIGHT_LIFT).then_some(UseTarget::Water)
}

/// Finds the piece that is under the crosshair, and near the eyes with nothing solid between.
pub fn piece_in_reach(space: &CollisionSpace, line: AimLine) -> Option<(PieceId, &BuildingPiece)> {
    let hit = space.cast_ray(line.crosshair(), USE_RANGE + line.camera.distance(line.eye))?;
    let id = hit.piece?;
    if !is_reachable(space, line.eye, hit.point + hit.normal * SIGHT_LIFT) {
        return None;
    }
    Some((id, space.pieces().get(id)?))
}

/// A doorway stands for its door.
fn usable_piece_in_reach<'a>(
    space: &'a CollisionSpace,
    content: &Content,
    line: AimLine,
) -> Option<UseTarget<'a>> {
    let (id, struck) = piece_in_reach(space, line)?;
    let id =
        space.pieces().at(struck.site.base.id, struck.site.spot, PieceLayer::Door).unwrap_or(id);
    let piece = space.pieces().get(id)?;
    let can_be_used = matches!(piece.role, PieceRole::Door | PieceRole::Bed)
        || content.piece(piece.kind)?.storage.area() > 0;
    can_be_used.then_some(UseTarget::Piece(id, piece))
}

/// Whether a dropped item can be taken from the inventory screen, whichever way the player faces.
pub fn is_nearby(space: &CollisionSpace, eye: Vec3, item: &DroppedItemState) -> bool {
    !item.is_live && is_reachable(space, eye, item.position + Vec3::Y * SIGHT_LIFT)
}

fn is_reachable(space: &CollisionSpace, eye: Vec3, point: Vec3) -> bool {
    eye.distance(point) <= USE_RANGE && space.has_line_of_sight(eye, point)
}

fn rack_item_in_reach(space: &CollisionSpace, line: AimLine) -> Option<&ItemDispenserDef> {
    let pickups = space.layout.attachments.pickups.iter();
    let ray = line.crosshair();
    let hits =
        pickups.filter_map(|pickup| Some((pickup, ray_to_box(ray, pickup.at, pickup.extent)?)));
    let (pickup, distance) = hits.min_by(|a, b| a.1.total_cmp(&b.1))?;
    is_reachable(space, line.eye, ray.at(distance)).then_some(pickup)
}

/// Returns how far the crosshair passes from the item's centre, if that is near enough to take it.
fn crosshair_miss(
    space: &CollisionSpace,
    content: &Content,
    item: &DroppedItemState,
    line: AimLine,
) -> Option<f32> {
    let ray = line.crosshair();
    let along = (item.position - ray.origin).dot(ray.direction);
    if along < 0.0 || line.eye.distance(item.position) > USE_RANGE + SIGHT_LIFT {
        return None;
    }
    let extent = content.models.get(&content.item(item.guid)?.model)?.bounds.half_extents();
    let miss = ray.at(along).distance(item.position);
    (miss <= extent.max_element().max(MIN_TARGET_RADIUS) && is_nearby(space, line.eye, item))
        .then_some(miss)
}
