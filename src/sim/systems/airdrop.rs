//! The daily airdrop: where it comes down, and what is in it.

use glam::{Vec3, Vec3Swizzles};

use super::construction;
use crate::base::{Aabb, PlayerId, TICKS_PER_SECOND, TimeOfDay};
use crate::content::{Content, ItemDef, StoryDef};
use crate::sim::building::{BaseId, BaseLattice, BuildingPiece, LatticeSpot, PieceId, PieceSite};
use crate::sim::world::loot::loot_item;
use crate::sim::{
    AIRDROP_HEIGHT, AIRDROP_TICKS, AirdropState, CollisionSpace, ContainerId, PieceEventKind,
    RequestRefusal, StorageContainer, World,
};

/// The crate lands between these many metres from one of the players.
const DISTANCES: [f32; 2] = [160.0, 320.0];
const ATTEMPTS: usize = 200;
/// It needs this many metres of room round it, and ground whose normal rises by this much.
const CLEARANCE: f32 = 2.0;
const MIN_NORMAL_Y: f32 = 0.97;
/// It keeps this many metres from the places that raiders or zombies hold.
const PLACE_DISTANCE: f32 = 70.0;
const LANDING_NOISE_RADIUS: f32 = 70.0;

pub(super) fn step(world: &mut World, story: &StoryDef, time_before: TimeOfDay) {
    let Some(def) = &story.airdrop else { return };
    if time_before < def.at.0 && def.at.0 <= world.time {
        // A day with nobody in the world, or no room, has no airdrop.
        send(world, story).ok();
    }
    if let Some(airdrop) = world.story.airdrop
        && !airdrop.has_landed
        && !(1..=AIRDROP_TICKS).contains(&airdrop.landing_tick.wrapping_sub(world.weather.ticks))
        && !is_somebody_under(world, airdrop.at)
    {
        world.story.airdrop =
            land(world, story, airdrop.at).map(|()| AirdropState { has_landed: true, ..airdrop });
    }
    if world.age.is_multiple_of(TICKS_PER_SECOND) && is_spent(world, story) {
        remove_crate(world, story);
    }
}

/// Finds the last airdrop's crate, if that has landed and still stands.
fn find_crate(world: &World, story: &StoryDef) -> Option<PieceId> {
    let item = world.content.item_named(&story.airdrop.as_ref()?.item).ok()?;
    let near = Aabb::from_points([world.story.airdrop?.at]).expanded(CLEARANCE);
    world.space.pieces_in(near).find(|(_, piece)| piece.kind == item.guid).map(|(id, _)| id)
}

/// An empty crate's smoke would call players to nothing. It stays while somebody has it open.
fn is_spent(world: &World, story: &StoryDef) -> bool {
    let is_wanted = |id: PieceId| {
        world.structures.container(id).is_some_and(|it| !it.items.is_empty())
            || world.players.people().any(|it| it.open_container == Some(ContainerId::Piece(id)))
    };
    world.story.airdrop.is_some_and(|it| it.has_landed)
        && !find_crate(world, story).is_some_and(is_wanted)
}

/// What is still in the crate falls out.
fn remove_crate(world: &mut World, story: &StoryDef) {
    if let Some(id) = find_crate(world, story) {
        construction::demolish(world, id, PlayerId::NOBODY, PieceEventKind::Broke);
    }
    world.story.airdrop = None;
}

/// The new airdrop takes the place of the last.
pub fn send(world: &mut World, story: &StoryDef) -> Result<Vec3, RequestRefusal> {
    let refusal = |why: &str| RequestRefusal::BadCommand(why.to_owned());
    story.airdrop.as_ref().ok_or_else(|| refusal("this map has no airdrops"))?;
    let at = (0..ATTEMPTS).find_map(|_| try_landing_place(world));
    let at = at.ok_or_else(|| refusal("there is no open ground near any player"))?;

    remove_crate(world, story);
    let landing_tick = world.weather.ticks.wrapping_add(AIRDROP_TICKS);
    world.story.airdrop = Some(AirdropState { at, landing_tick, has_landed: false });
    world.far_sound(at + Vec3::Y * AIRDROP_HEIGHT, "plane_pass");
    Ok(at)
}

fn try_landing_place(world: &mut World) -> Option<Vec3> {
    let people: Vec<Vec3> = world.players.people().map(|player| player.feet()).collect();
    let near = *world.rng.pick(&people)?;
    let offset =
        world.rng.in_disc().try_normalize()? * world.rng.between(DISTANCES[0], DISTANCES[1]);
    let at = world.space.layout.terrain.on_ground(near.xz() + offset);
    is_open_ground(&world.space, at).then_some(at)
}

fn is_open_ground(space: &CollisionSpace, at: Vec3) -> bool {
    let layout = &space.layout;
    let places = layout.map.places.iter().zip(&layout.place_centers);
    let mut guarded = places.filter(|(place, _)| !place.raiders.is_empty());
    let column =
        [Vec3::ZERO, Vec3::X, Vec3::NEG_X, Vec3::Z, Vec3::NEG_Z].map(|side| at + side * CLEARANCE);
    space.clamp_to_map(at) == at
        && space.water_depth(at - Vec3::Y) == 0.0
        && space.terrain_under(at).1.y > MIN_NORMAL_Y
        && layout.map.site_at(at.xz()).is_none()
        && !layout.map.is_in_safezone(at + Vec3::Y)
        && guarded.all(|(_, center)| center.distance(at.xz()) > PLACE_DISTANCE)
        && layout.outdoor_sky_exposure(at) == 1.0
        && column.into_iter().all(|foot| space.body_fits(foot + Vec3::Y * 0.6, 2.0))
        && space.pieces_in(Aabb::from_points([at]).expanded(PLACE_DISTANCE / 4.0)).next().is_none()
}

/// The crate hangs just above whoever is in its way.
fn is_somebody_under(world: &World, at: Vec3) -> bool {
    let mut bodies = world.players.values().map(|player| player.feet());
    bodies.any(|feet| feet.distance(at) < CLEARANCE)
}

fn land(world: &mut World, story: &StoryDef, at: Vec3) -> Option<()> {
    let def = story.airdrop.as_ref()?;
    let content = world.content.clone();
    let item = content.item_named(&def.item).ok()?;
    let base = BaseLattice { id: BaseId::NEW, origin: at, yaw: world.rng.unit() * 360.0 };
    let site = PieceSite { base, spot: LatticeSpot::default(), turn: 0 };
    let id = construction::add_piece(
        world,
        BuildingPiece::new(item.guid, site, PlayerId::NOBODY, &content)?,
    )
    .ok()?;

    let table = def.loot.get(usize::from(world.story.dawns)).or(def.loot.last())?;
    let mut container = StorageContainer { size: item.piece.as_ref()?.storage, items: Vec::new() };
    for def in homeless_items(world, story, &content) {
        container.add(&content, loot_item(def, 1));
    }
    for (def, count) in content.find_loot(table, 1.0, &mut world.rng) {
        container.add(&content, loot_item(def, count));
    }
    world.structures.set_container(&world.space, id, container);
    world.far_sound(at, "crate_land");
    world.make_noise(PlayerId::NOBODY, at, LANDING_NOISE_RADIUS);
    Some(())
}

/// Lists what the story needs and no container holds, because this world has left its building out.
fn homeless_items<'a>(world: &World, story: &StoryDef, content: &'a Content) -> Vec<&'a ItemDef> {
    let layout = &world.space.layout;
    let of_steps = story.steps.iter().flat_map(|step| step.needs.iter().chain(&step.find));
    let keys = layout.fixtures.iter().filter_map(|fixture| fixture.def.key.as_ref());
    let of_vehicles = layout.map.vehicles.iter().filter_map(|spawn| spawn.needs.as_ref());
    let mut needed: Vec<&String> = of_steps.chain(keys).chain(of_vehicles).collect();
    needed.sort_unstable();
    needed.dedup();
    needed.retain(|id| layout.caches_of(id).next().is_none());
    needed.into_iter().filter_map(|id| content.item_named(id).ok()).collect()
}
