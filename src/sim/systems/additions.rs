//! Decides which of a map's additions a saved world leaves out, because something of its own is in the way.
//!
//! Each addition is decided once, when the world first meets it, and the verdict is saved.

use std::cell::LazyCell;
use std::collections::BTreeSet;

use glam::Vec3;

use crate::base::Aabb;
use crate::content::Content;
use crate::content::map::{AdditionId, MapAddition};
use crate::content::model::{FixtureKind, Model};
use crate::sim::building::BuildingPiece;
use crate::sim::space::BODY_RADIUS;
use crate::sim::{ArenaRecord, Stance, World};

/// A dropped item is taken to reach this many metres from its middle.
const ITEM_RADIUS: f32 = 0.1;
/// A body may touch a floor by this many metres without being in it.
const SOLE: f32 = 0.1;

/// If the world has yet to meet some of the additions, `record` must hold every player.
pub(super) fn left_out(world: &World, record: &ArenaRecord) -> BTreeSet<AdditionId> {
    let things = LazyCell::new(|| saved_things(world, record));
    let is_left_out = |addition: &&MapAddition| match record.state.additions.get(&addition.id()) {
        Some(is_built) => !is_built,
        None => overlaps(addition, &things, &world.content),
    };
    world.space.layout.additions.iter().filter(is_left_out).map(MapAddition::id).collect()
}

/// Returns a box round each saved piece, player, vehicle and dropped item.
fn saved_things(world: &World, record: &ArenaRecord) -> Vec<Aabb> {
    let content = &world.content;
    let mut things = Vec::new();
    for saved in record.pieces.values() {
        let piece = BuildingPiece::new(saved.kind, saved.site, saved.owner, content);
        let shape = piece.and_then(|piece| piece.placed_shape(&world.space, content));
        things
            .push(shape.map_or(Aabb::from_points([saved.site.position()]), |shape| shape.bounds()));
    }
    for living in record.players.values().filter_map(|player| player.living) {
        let feet = living.pawn.motion.position;
        let side = Vec3::new(BODY_RADIUS, 0.0, BODY_RADIUS);
        let head = feet + Vec3::Y * Stance::Stand.capsule_height();
        things.push(Aabb { min: feet + Vec3::Y * SOLE - side, max: head + side });
    }
    for vehicle in &record.state.vehicles {
        let def = content.vehicle_named(&vehicle.kind).ok().and_then(|kind| content.vehicle(kind));
        let hull = def.into_iter().flat_map(|def| &def.hull);
        things.extend(hull.map(|part| part.transformed(vehicle.chassis.transform())));
    }
    let items = record.state.dropped_items.iter().chain(record.heaps.values().flatten());
    things.extend(items.map(|item| Aabb::from_points([item.position]).expanded(ITEM_RADIUS)));
    things
}

fn overlaps(addition: &MapAddition, things: &[Aabb], content: &Content) -> bool {
    let Some(model) = content.models.get(&addition.model) else { return false };
    // The story cannot do without a station.
    if model.fixture.as_ref().is_some_and(|fixture| fixture.kind == FixtureKind::Station) {
        return false;
    }
    let old_model = addition.replaces.as_ref().and_then(|id| content.models.get(id));
    let boxes = new_boxes(model, old_model, content);
    let Some(whole) = boxes.iter().copied().reduce(Aabb::union) else { return false };
    let transform = addition.prop.transform();
    let near = things.iter().filter(|thing| thing.overlaps(whole.transformed(transform)));
    let mut in_model_space = near.map(|thing| thing.transformed(transform.inverse()));
    in_model_space.any(|thing| boxes.iter().any(|part| part.overlaps(thing)))
}

/// Lists the room that a model takes and `old_model` did not. A new building's rooms count, since it could shut somebody in.
fn new_boxes(model: &Model, old_model: Option<&Model>, content: &Content) -> Vec<Aabb> {
    /// Two hulls are the same if their boxes agree to this many metres.
    const TOLERANCE: f32 = 0.02;
    let hulls = |model: &Model| -> Vec<Aabb> {
        model.hulls.iter().map(|hull| Aabb::from_points(hull.points.iter().copied())).collect()
    };
    let mut boxes = hulls(model);
    for included in &model.attachments.fixtures {
        let door = content.models.get(&included.model).filter(|model| model.is_door());
        boxes.extend(door.map(|door| door.bounds.transformed(included.transform)));
    }
    match old_model {
        Some(old_model) => {
            let old = hulls(old_model);
            let is_within = |new: &Aabb, old: Aabb| old.contains(new.min) && old.contains(new.max);
            boxes.retain(|new| !old.iter().any(|old| is_within(new, old.expanded(TOLERANCE))));
        }
        None => boxes.extend(model.rooms.iter().chain(&model.cellars)),
    }
    boxes
}
