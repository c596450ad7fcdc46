//! What a player could take or work by pressing use. The server acts on it, and the HUD names it.

use glam::Vec3;

use super::building::{Layer, Piece, PieceId};
use super::space::{Contact, Grain, ray_to_box};
use super::{LooseId, Sightline, Space, Strewn, VehicleId};
use crate::content::model::Pickup;
use crate::content::{Content, Role};

const REACH: f32 = 3.5;
/// The least by which the ray may pass a dropped item's centre, in metres.
const SMALLEST_TARGET: f32 = 0.3;
/// An item is seen if the way is clear to this far above its centre.
const SIGHT_LIFT: f32 = 0.05;

#[derive(Clone, Copy, Debug)]
pub enum Takeable<'a> {
    OnShow(&'a Pickup),
    Dropped(LooseId, Strewn),
    /// A door, a crate or a bed.
    Fitting(PieceId, &'a Piece),
    /// A well or a lake.
    Water,
    Vehicle(VehicleId),
}

/// It must be under the crosshair, and near the eyes with nothing solid between. Of several dropped
/// items, it is the one nearest the crosshair.
pub fn in_reach<'a>(
    space: &'a Space,
    content: &Content,
    dropped: impl Iterator<Item = (LooseId, Strewn)>,
    line: Sightline,
) -> Option<Takeable<'a>> {
    let near_ray = dropped.filter_map(|(id, it)| Some((id, it, miss(space, content, &it, line)?)));
    let nearest = near_ray.min_by(|a, b| a.2.total_cmp(&b.2));
    let dropped = nearest.map(|(id, item, _)| Takeable::Dropped(id, item));
    let thing = on_show(space, line).map(Takeable::OnShow).or(dropped);
    let thing = thing.or_else(|| vehicle(space, line));
    thing.or_else(|| fitting(space, content, line)).or_else(|| water(space, content, line))
}

fn vehicle(space: &Space, line: Sightline) -> Option<Takeable<'static>> {
    let range = REACH + line.camera.distance(line.eye);
    let (id, hit) = space.cast_at_vehicles(line.crosshair(), range, Grain::Hull, None)?;
    reaches(space, line.eye, hit.point).then_some(Takeable::Vehicle(id))
}

fn water(space: &Space, content: &Content, line: Sightline) -> Option<Takeable<'static>> {
    let layout = Some(&space.layout).filter(|it| it.map.survival)?;
    let ray = line.crosshair();
    let is_a_well = |hit: &Contact| {
        let prop = hit.prop.and_then(|id| layout.prop(id));
        prop.is_some_and(|(model, _)| content.resources.wells.iter().any(|it| it == model))
    };
    let is_fresh = |hit: &Contact| {
        layout.map.terrain.lakes.iter().any(|it| (it.level - hit.point.y).abs() < SIGHT_LIFT)
    };
    let well = space.cast_ray(ray, REACH + line.camera.distance(line.eye)).filter(is_a_well);
    let hit = well.or_else(|| space.cast_at_water(ray).filter(is_fresh))?;
    reaches(space, line.eye, hit.point + hit.normal * SIGHT_LIFT).then_some(Takeable::Water)
}

/// Under the crosshair, and near the eyes with nothing solid between.
pub fn piece_in_reach(space: &Space, line: Sightline) -> Option<(PieceId, &Piece)> {
    let hit = space.cast_ray(line.crosshair(), REACH + line.camera.distance(line.eye))?;
    let id = hit.piece.filter(|_| reaches(space, line.eye, hit.point + hit.normal * SIGHT_LIFT))?;
    Some((id, space.built().get(id)?))
}

/// A doorway stands for its door.
fn fitting<'a>(space: &'a Space, content: &Content, line: Sightline) -> Option<Takeable<'a>> {
    let (id, struck) = piece_in_reach(space, line)?;
    let id = space.built().at(struck.site.base.id, struck.site.spot, Layer::Door).unwrap_or(id);
    let piece = space.built().get(id)?;
    let can_be_used = matches!(piece.role, Role::Door | Role::Bed)
        || content.buildable(piece.kind)?.storage.area() > 0;
    can_be_used.then_some(Takeable::Fitting(id, piece))
}

/// Whether it can be taken from the inventory screen, whichever way the player faces.
pub fn is_nearby(space: &Space, eye: Vec3, item: &Strewn) -> bool {
    !item.is_live && reaches(space, eye, item.position + Vec3::Y * SIGHT_LIFT)
}

fn reaches(space: &Space, eye: Vec3, point: Vec3) -> bool {
    eye.distance(point) <= REACH && space.is_clear(eye, point)
}

fn on_show(space: &Space, line: Sightline) -> Option<&Pickup> {
    let pickups = space.layout.fittings.pickups.iter();
    let ray = line.crosshair();
    let hits =
        pickups.filter_map(|pickup| Some((pickup, ray_to_box(ray, pickup.at, pickup.extent)?)));
    let (pickup, distance) = hits.min_by(|a, b| a.1.total_cmp(&b.1))?;
    reaches(space, line.eye, ray.at(distance)).then_some(pickup)
}

/// By how far the crosshair passes the item's centre, if that is near enough to take it.
fn miss(space: &Space, content: &Content, item: &Strewn, line: Sightline) -> Option<f32> {
    let ray = line.crosshair();
    let along = (item.position - ray.origin).dot(ray.direction);
    if along < 0.0 {
        return None;
    }
    let extent = content.models.get(&content.item(item.guid)?.model)?.bounds.extent();
    let miss = ray.at(along).distance(item.position);
    (miss <= extent.max_element().max(SMALLEST_TARGET) && is_nearby(space, line.eye, item))
        .then_some(miss)
}
