//! What each player could see, so that no client is told of anything that only a cheat could show.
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

use super::Server;
use super::replication::interest::sight_range;
use crate::base::{PlayerId, Tick};
use crate::content::VisionEffectKind;
use crate::net::{MAX_PLAYERS, NetId};
use crate::sim::building::{BuildContext, RoomId};
use crate::sim::{GameEvent, MovementMedium, OverheardSound, Permission, Player, Team, World};

/// Metres above something's origin at which its room is looked for, so that it is clear of the floor.
const ROOM_LIFT: f32 = 0.15;
/// Metres within which a headlamp's light shows round any corner, and within which steps are heard.
const LAMP_RANGE: f32 = 96.0;
const STEP_RANGE: f32 = 25.0;
const MAX_STEPS_HEARD: usize = 3;

/// What one player can and cannot see.
#[derive(Clone, Copy, Default)]
pub struct PlayerVisibility {
    /// A permission exempts them.
    pub sees_all: bool,
    pub room: Option<RoomId>,
    ears: Vec3,
    /// Both masks have a bit for each player's tag. Friends are their team, their group and themself.
    hidden: u128,
    friends: u128,
}

impl PlayerVisibility {
    pub fn hides_player(&self, tag: NetId) -> bool {
        self.hidden >> tag.0 & 1 == 1
    }

    fn is_friend(&self, tag: NetId) -> bool {
        self.friends >> tag.0 & 1 == 1
    }
}

/// A player, as of the last update.
struct VisibilityTarget {
    id: PlayerId,
    body: SightLineEnd,
    feet: Vec3,
    team: Option<Team>,
    room: Option<RoomId>,
    has_a_lamp: bool,
    /// A foot has come down since the update before.
    has_stepped: bool,
}

/// What is remembered of a player from one update to the next.
#[derive(Clone, Copy, Default, PartialEq)]
struct VisibilityHistory {
    /// The pawn's count of teleports is part of it, so that a jump counts as a newcomer.
    identity: Option<(PlayerId, u8)>,
    footfalls: u32,
}

pub struct VisibilityCuller {
    pairs: SightLineCache,
    targets: Vec<VisibilityTarget>,
    /// Trails, views and rooms are indexed by tag. A room is kept with the position that it was found for.
    histories: Vec<VisibilityHistory>,
    views: Vec<PlayerVisibility>,
    rooms: Vec<(Vec3, Option<RoomId>)>,
    updated_at: Option<Tick>,
}

impl Default for VisibilityCuller {
    fn default() -> Self {
        Self {
            pairs: SightLineCache::default(),
            targets: Vec::new(),
            histories: vec![VisibilityHistory::default(); MAX_PLAYERS],
            views: vec![PlayerVisibility::default(); MAX_PLAYERS],
            rooms: Vec::new(),
            updated_at: None,
        }
    }
}

pub fn room_at(world: &mut World, origin: Vec3) -> Option<RoomId> {
    let survey = BuildContext::new(&world.space, &world.content);
    world.structures.rooms.room_at(origin + Vec3::Y * ROOM_LIFT, survey)
}

impl VisibilityCuller {
    pub fn view(&self, tag: NetId) -> &PlayerVisibility {
        &self.views[usize::from(tag.0)]
    }

    pub fn hides(&self, view: &PlayerVisibility, tag: NetId) -> bool {
        if tag.is_player() {
            return view.hides_player(tag);
        }
        let room = self.rooms.get(usize::from(tag.0)).and_then(|(_, room)| *room);
        !view.sees_all && room.is_some() && room != view.room
    }

    /// A client makes the steps of those whom it sees. These are the ones that it cannot.
    pub fn hidden_steps<'a>(
        &'a self,
        view: &'a PlayerVisibility,
    ) -> impl Iterator<Item = GameEvent> + 'a {
        let stepping =
            self.targets.iter().filter(|it| it.has_stepped && view.hides_player(it.body.net_id));
        let near = stepping.filter(|it| it.feet.distance(view.ears) < STEP_RANGE);
        near.take(MAX_STEPS_HEARD).map(|it| GameEvent::Heard {
            at: view.quantize(it.feet + Vec3::Y),
            sound: OverheardSound::Step { speed: it.body.speed as u8 },
        })
    }

    /// Some base has changed, so any thing may be in another room.
    pub fn forget_rooms(&mut self) {
        self.rooms.clear();
    }

    fn make_target(&mut self, tag: NetId, player: &Player, world: &World) -> VisibilityTarget {
        let pawn = &player.pawn;
        let gait = player.pawn.motion.gait();
        let trail = VisibilityHistory {
            identity: Some((pawn.id, pawn.teleports)),
            footfalls: gait.footfalls(2.0),
        };
        let before = std::mem::replace(&mut self.histories[usize::from(tag.0)], trail);
        if before.identity != trail.identity {
            self.pairs.forget_player(tag);
        }
        let vision = player.kit.wardrobe.vision(&world.content);
        VisibilityTarget {
            id: pawn.id,
            body: SightLineEnd {
                net_id: tag,
                volume: volumes::of_body(player),
                speed: pawn.motion.velocity.length(),
            },
            feet: pawn.motion.position,
            team: player.team,
            room: self.rooms.get(usize::from(tag.0)).and_then(|(_, room)| *room),
            has_a_lamp: vision.is_some_and(|it| it.kind == VisionEffectKind::Headlamp),
            has_stepped: before.footfalls != trail.footfalls
                && gait.medium == MovementMedium::Ground,
        }
    }

    fn compute_view(&mut self, own: usize, now: Tick, world: &World) -> PlayerVisibility {
        let me = &self.targets[own];
        let player = &world.players[&me.id];
        let camera = SightLineEnd { volume: volumes::of_camera(player, world), ..me.body };
        let range = sight_range(&player.pawn, &world.content);
        let has_mates = world.mates_of(me.id).next().is_some();
        let mut view = PlayerVisibility {
            room: me.room,
            ears: player.pawn.motion.eye(),
            ..PlayerVisibility::default()
        };
        for other in &self.targets {
            let bit = 1 << other.body.net_id.0;
            let gap = other.feet.distance_squared(view.ears);
            let is_friend = other.id == me.id
                || (me.team.is_some() && other.team == me.team)
                || (has_mates && world.are_allied(me.id, other.id));
            let is_lit = other.has_a_lamp && gap < LAMP_RANGE * LAMP_RANGE;
            if is_friend {
                view.friends |= bit;
            } else if other.room != me.room
                || gap > range * range
                || (!is_lit && self.pairs.is_hidden(&camera, &other.body, now, &world.space))
            {
                view.hidden |= bit;
            }
        }
        view
    }
}

impl Server {
    /// Whether they may know where everybody is. A course is seen from the side, all at once.
    fn sees_all(&self, id: PlayerId) -> bool {
        let permissions = self.members[&id].permissions;
        let exempting = [Permission::FreeCamera, Permission::SpectatorStats];
        self.world.is_course() || exempting.into_iter().any(|it| permissions.has(it))
    }

    /// Works out the views of those who are about to be sent a snapshot. It follows a census.
    pub(super) fn update_visibility(&mut self, viewers: &[PlayerId]) {
        let mut restricted = Vec::new();
        for &id in viewers {
            let Some(member) = self.members.get(&id) else { continue };
            self.visibility.views[usize::from(member.net_id.0)] =
                PlayerVisibility { sees_all: true, ..PlayerVisibility::default() };
            restricted.extend((!self.sees_all(id)).then_some(id));
        }
        let Self { visibility, world, members, census, tick, .. } = self;
        let cleared = std::mem::take(&mut world.structures.cleared);
        if !cleared.is_empty() {
            visibility.pairs.forget_occluders(&cleared);
        }
        if restricted.is_empty() {
            return;
        }
        if visibility.updated_at.replace(*tick) != Some(*tick) {
            visibility.pairs.refill_budget();
        }
        // A newcomer is not in the census yet.
        let everybody = members.values().zip(world.players.values());
        let players: Vec<_> =
            everybody.map(|(it, player)| (it.net_id, player.pawn.motion.position)).collect();
        let things = census.positions().filter(|(tag, _)| !tag.is_player());
        for (tag, position) in things.chain(players) {
            let index = usize::from(tag.0);
            visibility.rooms.resize(visibility.rooms.len().max(index + 1), (Vec3::NAN, None));
            if visibility.rooms[index].0 != position {
                visibility.rooms[index] = (position, room_at(world, position));
            }
        }
        let everybody = members.values().zip(world.players.values());
        visibility.targets = everybody
            .map(|(it, player)| visibility.make_target(it.net_id, player, world))
            .collect();
        // A different viewer goes first each time, so that a short budget is shared.
        let first = tick.0 as usize / 2 % restricted.len();
        restricted.rotate_left(first);
        for id in restricted {
            if let Ok(own) = visibility.targets.binary_search_by_key(&id, |it| it.id) {
                let tag = visibility.targets[own].body.net_id;
                visibility.views[usize::from(tag.0)] = visibility.compute_view(own, *tick, world);
            }
        }
    }

    /// An event that happens nowhere has none.
    pub(super) fn source_of(&mut self, event: &GameEvent) -> Option<EventOrigin> {
        let doer = self.members.get(&event.by()).map(|member| member.net_id);
        let eye = self.world.players.get(&event.by()).map(|it| it.pawn.motion.eye());
        let at = event.position().or(eye)?;
        let room = match (event, doer) {
            (GameEvent::BulletTrace { .. } | GameEvent::Hit { .. }, Some(tag)) => {
                self.visibility.rooms.get(usize::from(tag.0)).and_then(|(_, room)| *room)
            }
            _ => room_at(&mut self.world, at),
        };
        Some(EventOrigin { player: doer, at, room })
    }
}
