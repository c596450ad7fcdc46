//! Server-side visibility culling: what each player could see, so that no client is told of anything that only a cheat could show.
//!
//! Nothing in a closed room is told to anybody outside it. Players are also hidden by terrain and by
//! opaque solids, with a margin for all that the viewer's camera can do before the next snapshot.
//! What is hidden can still be heard.

mod hearing;
mod sight_lines;
mod volumes;

use glam::Vec3;
pub use hearing::EventOrigin;
use sight_lines::{SightLineCache, SightLineEnd};

use super::players::PlayerTable;
use super::replication::sight_range;
use crate::base::{PlayerId, Tick};
use crate::content::VisionEffectKind;
use crate::net::{NetId, PLAYER_SLOTS, PackedEntities};
use crate::sim::building::{BuildContext, RoomId};
use crate::sim::{
    GameEvent, MovementMedium, OverheardSound, Permission, PermissionSet, Player, Ray, Team, World,
    glint_strength,
};

/// An entity's room is looked for this many metres above its origin, which is clear of the floor.
const ROOM_LIFT: f32 = 0.15;
/// A headlamp's light shows round any corner within this many metres.
const LAMP_RANGE: f32 = 96.0;
/// Footsteps are heard within this many metres.
const STEP_RANGE: f32 = 25.0;
const MAX_STEPS_HEARD: usize = 3;

/// What one player can and cannot see.
#[derive(Clone, Copy, Default)]
pub struct PlayerVisibility {
    /// Whether nothing is hidden from this player.
    sees_all: bool,
    /// The closed room that the player is in.
    room: Option<RoomId>,
    listener_position: Vec3,
    /// Both masks have a bit for each player's `NetId`. Friends are the player, their team and
    /// their group.
    hidden: u128,
    friends: u128,
    /// A bit for each player whose lens flashes at the viewer, who is then in range however far off.
    pub glinting: u128,
}

impl PlayerVisibility {
    pub fn hides_player(&self, net_id: NetId) -> bool {
        self.hidden >> net_id.0 & 1 == 1
    }

    fn is_friend(&self, net_id: NetId) -> bool {
        self.friends >> net_id.0 & 1 == 1
    }
}

/// A player as others might see them, as of the last update.
struct VisibilityTarget {
    id: PlayerId,
    body: SightLineEnd,
    feet: Vec3,
    team: Option<Team>,
    room: Option<RoomId>,
    has_lamp: bool,
    /// The line of sight of a raised lens that may glint.
    lens: Option<Ray>,
    /// Whether a foot has come down since the update before.
    has_stepped: bool,
}

/// What is remembered of a player from one update to the next.
#[derive(Clone, Copy, Default, PartialEq)]
struct VisibilityTargetHistory {
    /// The player's id and count of teleports, so that one who teleports counts as a newcomer.
    identity: Option<(PlayerId, u8)>,
    footfalls: u32,
}

pub struct ServerVisibilityCuller {
    sight_lines: SightLineCache,
    /// Every player, in order of id.
    targets: Vec<VisibilityTarget>,
    /// Histories, views and rooms are indexed by `NetId`.
    histories: Vec<VisibilityTargetHistory>,
    views: Vec<PlayerVisibility>,
    /// Each entity's room is cached with the position that it was found for.
    rooms: Vec<(Vec3, Option<RoomId>)>,
    updated_at: Option<Tick>,
}

impl Default for ServerVisibilityCuller {
    fn default() -> Self {
        Self {
            sight_lines: SightLineCache::default(),
            targets: Vec::new(),
            histories: vec![VisibilityTargetHistory::default(); PLAYER_SLOTS],
            views: vec![PlayerVisibility::default(); PLAYER_SLOTS],
            rooms: Vec::new(),
            updated_at: None,
        }
    }
}

/// The closed room that an entity at `origin` is in.
pub fn room_at(world: &mut World, origin: Vec3) -> Option<RoomId> {
    let context = BuildContext::new(&world.space, &world.content);
    world.structures.rooms.room_at(origin + Vec3::Y * ROOM_LIFT, context)
}

impl ServerVisibilityCuller {
    pub fn view(&self, net_id: NetId) -> &PlayerVisibility {
        &self.views[usize::from(net_id.0)]
    }

    pub fn hides(&self, view: &PlayerVisibility, net_id: NetId) -> bool {
        if net_id.is_player() {
            return view.hides_player(net_id);
        }
        let room = self.cached_room(net_id);
        !view.sees_all && room.is_some() && room != view.room
    }

    /// The footsteps of hidden players. A client makes those of the players that it sees itself.
    pub fn hidden_steps<'a>(
        &'a self,
        view: &'a PlayerVisibility,
    ) -> impl Iterator<Item = GameEvent> + 'a {
        let stepping = self
            .targets
            .iter()
            .filter(|target| target.has_stepped && view.hides_player(target.body.net_id));
        let near =
            stepping.filter(|target| target.feet.distance(view.listener_position) < STEP_RANGE);
        near.take(MAX_STEPS_HEARD).map(|target| GameEvent::Heard {
            at: view.quantize(target.feet + Vec3::Y),
            sound: OverheardSound::Step { speed: target.body.speed as u8 },
        })
    }

    /// Call this when a base has changed, since any entity may then be in another room.
    pub fn forget_rooms(&mut self) {
        self.rooms.clear();
    }

    /// Works out the views of the players who are about to be sent a snapshot of `entities`.
    pub fn update(
        &mut self,
        viewers: &[PlayerId],
        players: &PlayerTable,
        entities: &PackedEntities,
        world: &mut World,
        tick: Tick,
    ) {
        let mut restricted = Vec::new();
        for &id in viewers {
            let player = &players[id];
            self.views[usize::from(player.net_id.0)] =
                PlayerVisibility { sees_all: true, ..PlayerVisibility::default() };
            if !sees_all(player.permissions, world) {
                restricted.push(id);
            }
        }
        let cleared = std::mem::take(&mut world.structures.cleared);
        if !cleared.is_empty() {
            self.sight_lines.forget_occluders(&cleared);
        }
        if restricted.is_empty() {
            return;
        }
        if self.updated_at != Some(tick) {
            self.updated_at = Some(tick);
            self.sight_lines.refill_budget();
        }
        for (net_id, position) in entities.positions().filter(|(net_id, _)| !net_id.is_player()) {
            self.update_room(net_id, position, world);
        }
        // Players are read from the world, because one who has just joined is not in `entities`.
        for player in players.with_raiders() {
            let position = world.players[&player.id].pawn.motion.position;
            self.update_room(player.net_id, position, world);
        }
        self.targets = players
            .with_bodies(world)
            .map(|(player, body)| self.make_target(player.net_id, body, world))
            .collect();
        // A different viewer goes first each time, so that a short budget is shared.
        let first = tick.0 as usize / 2 % restricted.len();
        restricted.rotate_left(first);
        for id in restricted {
            if let Ok(index) = self.targets.binary_search_by_key(&id, |target| target.id) {
                let net_id = self.targets[index].body.net_id;
                self.views[usize::from(net_id.0)] = self.compute_view(index, tick, world);
            }
        }
    }

    /// Who made an event, and where. Returns `None` for one that happens nowhere.
    pub fn origin_of(
        &self,
        event: &GameEvent,
        players: &PlayerTable,
        world: &mut World,
    ) -> Option<EventOrigin> {
        let player = players.get(event.by()).map(|player| player.net_id);
        let eye = world.players.get(&event.by()).map(|body| body.pawn.motion.eye());
        let at = event.position().or(eye)?;
        let is_bullet = matches!(
            event,
            GameEvent::BulletTrace { .. }
                | GameEvent::BulletLaunched { .. }
                | GameEvent::Hit { .. }
        );
        let room = match player {
            Some(shooter) if is_bullet => self.cached_room(shooter),
            _ => room_at(world, at),
        };
        Some(EventOrigin { player, at, room })
    }

    fn cached_room(&self, net_id: NetId) -> Option<RoomId> {
        self.rooms.get(usize::from(net_id.0)).and_then(|(_, room)| *room)
    }

    fn update_room(&mut self, net_id: NetId, position: Vec3, world: &mut World) {
        let index = usize::from(net_id.0);
        if self.rooms.len() <= index {
            // No position equals NaN, so a new entry is always looked up.
            self.rooms.resize(index + 1, (Vec3::NAN, None));
        }
        if self.rooms[index].0 != position {
            self.rooms[index] = (position, room_at(world, position));
        }
    }

    fn make_target(&mut self, net_id: NetId, player: &Player, world: &World) -> VisibilityTarget {
        let pawn = &player.pawn;
        let gait = pawn.motion.gait();
        let history = VisibilityTargetHistory {
            identity: Some((pawn.id, pawn.teleports)),
            footfalls: gait.footfalls(),
        };
        let before = std::mem::replace(&mut self.histories[usize::from(net_id.0)], history);
        if before.identity != history.identity {
            self.sight_lines.forget_player(net_id);
        }
        let vision = player.gear.wardrobe.vision(&world.content);
        VisibilityTarget {
            id: pawn.id,
            body: SightLineEnd {
                net_id,
                volume: volumes::of_body(player),
                speed: pawn.motion.velocity.length(),
            },
            feet: pawn.motion.position,
            team: player.team,
            room: self.cached_room(net_id),
            has_lamp: vision.is_some_and(|vision| vision.kind == VisionEffectKind::Headlamp)
                || pawn.lit_lamp(&world.content).is_some_and(|lamp| !lamp.infrared),
            lens: player.figure().bare_lens(&world.content),
            has_stepped: before.footfalls != history.footfalls
                && gait.speed > 0.0
                && gait.medium == MovementMedium::Ground,
        }
    }

    fn compute_view(&mut self, index: usize, now: Tick, world: &World) -> PlayerVisibility {
        let viewer = &self.targets[index];
        let player = &world.players[&viewer.id];
        let camera = SightLineEnd { volume: volumes::of_camera(player, world), ..viewer.body };
        let range = sight_range(&player.pawn, &world.content);
        let has_mates = world.groups.mates_of(viewer.id).next().is_some();
        let mut view = PlayerVisibility {
            room: viewer.room,
            listener_position: player.pawn.motion.eye(),
            ..PlayerVisibility::default()
        };
        for other in &self.targets {
            let bit = 1 << other.body.net_id.0;
            let distance_squared = other.feet.distance_squared(view.listener_position);
            let is_friend = other.id == viewer.id
                || (viewer.team.is_some() && other.team == viewer.team)
                || (has_mates && world.groups.are_allied(viewer.id, other.id));
            let is_lit = other.has_lamp && distance_squared < LAMP_RANGE * LAMP_RANGE;
            let eye = view.listener_position;
            let is_glinting = other
                .lens
                .is_some_and(|lens| glint_strength(lens, eye, world.time, &world.weather) > 0.0);
            if is_glinting {
                view.glinting |= bit;
            }
            if is_friend {
                view.friends |= bit;
            } else if other.room != viewer.room
                || (distance_squared > range * range && !is_glinting)
                || (!is_lit && self.sight_lines.is_hidden(&camera, &other.body, now, &world.space))
            {
                view.hidden |= bit;
            }
        }
        view
    }
}

/// Whether a player may know where everybody is. A course is seen from the side, all at once.
fn sees_all(permissions: PermissionSet, world: &World) -> bool {
    world.mode_rules.is_side_on()
        || permissions.has(Permission::FreeCamera)
        || permissions.has(Permission::SpectatorStats)
}
