//! What each player could see, so that no client is told of anything that only a cheat could show.
//!
//! Nothing in a closed room is told to anybody outside it. Players are also hidden by terrain and by
//! opaque solids, with a margin for all that the viewer's camera can do before the next snapshot.
//! What is hidden can still be heard.

mod hearing;
mod pairs;
mod volumes;

use glam::Vec3;
pub use hearing::Source;
use pairs::{End, Pairs};

use super::Server;
use super::interest::sight_range;
use crate::base::{PlayerId, Tick};
use crate::content::VisionKind;
use crate::net::{MOST_PLAYERS, Tag};
use crate::sim::building::{RoomId, Survey};
use crate::sim::{Event, Medium, Overheard, Permission, Player, Team, World};

/// Metres above something's origin at which its room is looked for, so that it is clear of the floor.
const ROOM_LIFT: f32 = 0.15;
/// Metres within which a headlamp's light shows round any corner, and within which steps are heard.
const LAMP_RANGE: f32 = 96.0;
const STEP_RANGE: f32 = 25.0;
const MAX_STEPS_HEARD: usize = 3;

/// What one player can and cannot see.
#[derive(Clone, Copy, Default)]
pub struct View {
    /// A permission exempts them.
    pub sees_all: bool,
    pub room: Option<RoomId>,
    ears: Vec3,
    /// Both masks have a bit for each player's tag. Friends are their team, their group and themself.
    hidden: u128,
    friends: u128,
}

impl View {
    pub fn hides_player(&self, tag: Tag) -> bool {
        self.hidden >> tag.0 & 1 == 1
    }

    fn is_friend(&self, tag: Tag) -> bool {
        self.friends >> tag.0 & 1 == 1
    }
}

/// A player, as of the last update.
struct Subject {
    id: PlayerId,
    body: End,
    feet: Vec3,
    team: Option<Team>,
    room: Option<RoomId>,
    has_a_lamp: bool,
    /// A foot has come down since the update before.
    has_stepped: bool,
}

/// What is remembered of a player from one update to the next.
#[derive(Clone, Copy, Default, PartialEq)]
struct Trail {
    /// The pawn's count of teleports is part of it, so that a jump counts as a newcomer.
    identity: Option<(PlayerId, u8)>,
    footfalls: u32,
}

pub struct Visibility {
    pairs: Pairs,
    subjects: Vec<Subject>,
    /// Trails, views and rooms are indexed by tag. A room is kept with the position that it was found for.
    trails: Vec<Trail>,
    views: Vec<View>,
    rooms: Vec<(Vec3, Option<RoomId>)>,
    updated_at: Option<Tick>,
}

impl Default for Visibility {
    fn default() -> Self {
        Self {
            pairs: Pairs::default(),
            subjects: Vec::new(),
            trails: vec![Trail::default(); MOST_PLAYERS],
            views: vec![View::default(); MOST_PLAYERS],
            rooms: Vec::new(),
            updated_at: None,
        }
    }
}

pub fn room_at(world: &mut World, origin: Vec3) -> Option<RoomId> {
    let survey = Survey::new(&world.space, &world.content);
    world.estate.rooms.at(origin + Vec3::Y * ROOM_LIFT, survey)
}

impl Visibility {
    pub fn view(&self, tag: Tag) -> &View {
        &self.views[usize::from(tag.0)]
    }

    pub fn hides(&self, view: &View, tag: Tag) -> bool {
        if tag.is_a_players() {
            return view.hides_player(tag);
        }
        let room = self.rooms.get(usize::from(tag.0)).and_then(|(_, room)| *room);
        !view.sees_all && room.is_some() && room != view.room
    }

    /// A client makes the steps of those whom it sees. These are the ones that it cannot.
    pub fn hidden_steps<'a>(&'a self, view: &'a View) -> impl Iterator<Item = Event> + 'a {
        let stepping =
            self.subjects.iter().filter(|it| it.has_stepped && view.hides_player(it.body.tag));
        let near = stepping.filter(|it| it.feet.distance(view.ears) < STEP_RANGE);
        near.take(MAX_STEPS_HEARD).map(|it| Event::Heard {
            at: view.coarse(it.feet + Vec3::Y),
            sound: Overheard::Step { speed: it.body.speed as u8 },
        })
    }

    /// Some base has changed, so any thing may be in another room.
    pub fn forget_rooms(&mut self) {
        self.rooms.clear();
    }

    fn subject(&mut self, tag: Tag, player: &Player, world: &World) -> Subject {
        let pawn = &player.pawn;
        let gait = player.pawn.motion.gait();
        let trail =
            Trail { identity: Some((pawn.id, pawn.teleports)), footfalls: gait.footfalls(2.0) };
        let before = std::mem::replace(&mut self.trails[usize::from(tag.0)], trail);
        if before.identity != trail.identity {
            self.pairs.forget_player(tag);
        }
        let vision = player.kit.wardrobe.vision(&world.content);
        Subject {
            id: pawn.id,
            body: End {
                tag,
                volume: volumes::of_body(player),
                speed: pawn.motion.velocity.length(),
            },
            feet: pawn.motion.position,
            team: player.team,
            room: self.rooms.get(usize::from(tag.0)).and_then(|(_, room)| *room),
            has_a_lamp: vision.is_some_and(|it| it.kind == VisionKind::Headlamp),
            has_stepped: before.footfalls != trail.footfalls && gait.medium == Medium::Ground,
        }
    }

    fn look_from(&mut self, own: usize, now: Tick, world: &World) -> View {
        let me = &self.subjects[own];
        let player = &world.players[&me.id];
        let camera = End { volume: volumes::of_camera(player, world), ..me.body };
        let range = sight_range(&player.pawn, &world.content);
        let has_mates = world.mates_of(me.id).next().is_some();
        let mut view = View { room: me.room, ears: player.pawn.motion.eye(), ..View::default() };
        for other in &self.subjects {
            let bit = 1 << other.body.tag.0;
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
        self.world.is_a_course() || exempting.into_iter().any(|it| permissions.has(it))
    }

    /// Works out the views of those who are about to be sent a snapshot. It follows a census.
    pub(super) fn update_visibility(&mut self, viewers: &[PlayerId]) {
        let mut restricted = Vec::new();
        for &id in viewers {
            let Some(member) = self.members.get(&id) else { continue };
            self.visibility.views[usize::from(member.tag.0)] =
                View { sees_all: true, ..View::default() };
            restricted.extend((!self.sees_all(id)).then_some(id));
        }
        let Self { visibility, world, members, census, tick, .. } = self;
        let cleared = std::mem::take(&mut world.estate.cleared);
        if !cleared.is_empty() {
            visibility.pairs.forget_occluders(&cleared);
        }
        if restricted.is_empty() {
            return;
        }
        if visibility.updated_at.replace(*tick) != Some(*tick) {
            visibility.pairs.earn();
        }
        // A newcomer is not in the census yet.
        let everybody = members.values().zip(world.players.values());
        let players: Vec<_> =
            everybody.map(|(it, player)| (it.tag, player.pawn.motion.position)).collect();
        let things = census.positions().filter(|(tag, _)| !tag.is_a_players());
        for (tag, position) in things.chain(players) {
            let index = usize::from(tag.0);
            visibility.rooms.resize(visibility.rooms.len().max(index + 1), (Vec3::NAN, None));
            if visibility.rooms[index].0 != position {
                visibility.rooms[index] = (position, room_at(world, position));
            }
        }
        let everybody = members.values().zip(world.players.values());
        visibility.subjects =
            everybody.map(|(it, player)| visibility.subject(it.tag, player, world)).collect();
        // A different viewer goes first each time, so that a short budget is shared.
        let first = tick.0 as usize / 2 % restricted.len();
        restricted.rotate_left(first);
        for id in restricted {
            if let Ok(own) = visibility.subjects.binary_search_by_key(&id, |it| it.id) {
                let tag = visibility.subjects[own].body.tag;
                visibility.views[usize::from(tag.0)] = visibility.look_from(own, *tick, world);
            }
        }
    }

    /// An event that happens nowhere has none.
    pub(super) fn source_of(&mut self, event: &Event) -> Option<Source> {
        let doer = self.members.get(&event.by()).map(|member| member.tag);
        let eye = self.world.players.get(&event.by()).map(|it| it.pawn.motion.eye());
        let at = event.place().or(eye)?;
        let room = match (event, doer) {
            (Event::Flew { .. } | Event::Hit { .. }, Some(tag)) => {
                self.visibility.rooms.get(usize::from(tag.0)).and_then(|(_, room)| *room)
            }
            _ => room_at(&mut self.world, at),
        };
        Some(Source { doer, at, room })
    }
}
