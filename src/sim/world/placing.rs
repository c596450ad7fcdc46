//! Putting a player or a thing at a place that somebody has named.

use glam::{IVec2, Vec3, Vec3Swizzles};

use super::{World, unknown_player};
use crate::base::{PlayerId, yaw_rotation};
use crate::sim::building::EnclosureQuery;
use crate::sim::{Actor, ActorId, RequestRefusal, SpawnKind, Stance, ZombieOrigin};

const MAX_ACTORS: usize = 1024;
/// How far up and aside a teleport looks for room, in metres.
const TELEPORT_RISES: [f32; 6] = [0.0, 0.01, 0.25, 0.5, 1.0, 2.0];
const TELEPORT_SIDESTEPS: [f32; 3] = [0.0, 0.5, 1.0];
/// The way there is traced this many metres above the feet, so that it does not graze the floor.
const ANKLE_HEIGHT: f32 = 0.1;
/// Somebody whose place is taken is put in these rings round it, each so many metres out.
const FALLBACK_RINGS: [i32; 10] = [2, 3, 4, 6, 8, 12, 16, 24, 32, 48];
const MAX_HEIGHT: f32 = 5_000.0;

impl World {
    /// Moves a player to `feet`, or as near as there is room on the same side of every solid.
    pub fn teleport(&mut self, id: PlayerId, feet: Vec3) -> Result<(), RequestRefusal> {
        self.check_position(feet)?;
        let pawn = &mut self.players.get_mut(&id).ok_or_else(|| unknown_player(id))?.pawn;
        let around = |aside: f32| {
            (0..8u8).map(move |eighth| yaw_rotation(f32::from(eighth) * 45.0) * Vec3::X * aside)
        };
        let offsets = TELEPORT_SIDESTEPS.into_iter().flat_map(around);
        let mut places =
            offsets.flat_map(|offset| TELEPORT_RISES.map(|rise| feet + offset + Vec3::Y * rise));
        let height = pawn.motion.stance.capsule_height();
        let ankle = Vec3::Y * ANKLE_HEIGHT;
        let place = places.find(|&place| {
            self.space.body_fits(place, height)
                && !self.space.crosses_solid(feet + ankle, place + ankle)
        });
        let no_room =
            || RequestRefusal::BadPlace("inside something solid or under the ground".to_owned());
        let place = place.ok_or_else(no_room)?;
        pawn.teleports = pawn.teleports.wrapping_add(1);
        self.stand_at(id, place);
        Ok(())
    }

    /// The buildings of those who are not in the group of `id`.
    fn strangers_buildings(
        &self,
        id: PlayerId,
        around: Vec3,
    ) -> EnclosureQuery<'_, impl Fn(PlayerId) -> bool> {
        let is_a_stranger =
            move |owner: PlayerId| owner != PlayerId::NOBODY && !self.are_allied(id, owner);
        EnclosureQuery::around(around, &self.space, is_a_stranger)
    }

    pub fn is_in_strangers_building(&self, id: PlayerId, feet: Vec3) -> bool {
        self.strangers_buildings(id, feet).contains(feet)
    }

    /// Puts somebody who is coming into the world at `feet`, or else on open ground near by, and never
    /// in a stranger's building. Returns whether there was such a place.
    pub(super) fn place_near(&mut self, id: PlayerId, feet: Vec3) -> bool {
        if self.teleport(id, feet).is_ok()
            && !self.is_in_strangers_building(id, self.players[&id].pawn.motion.position)
        {
            return true;
        }
        let ways = [(0, 1), (1, 0), (0, -1), (-1, 0), (1, 1), (1, -1), (-1, -1), (-1, 1)];
        let offsets =
            FALLBACK_RINGS.into_iter().flat_map(|ring| ways.map(|way| IVec2::from(way) * ring));
        let terrain = &self.space.layout.terrain;
        let mut places = offsets.map(|offset| terrain.on_ground(feet.xz() + offset.as_vec2()));
        let mut buildings = self.strangers_buildings(id, feet);
        let place = places.find(|&place| {
            self.space.body_fits(place, Stance::Stand.capsule_height())
                && self.space.water_depth(place) <= self.space.water_depth(feet)
                && !buildings.contains(place)
        });
        drop(buildings);
        place.is_some_and(|place| self.teleport(id, place).is_ok())
    }

    pub fn spawn(&mut self, what: SpawnKind, position: Vec3) -> Result<ActorId, RequestRefusal> {
        /// Toward the firing line.
        const FACING: f32 = 180.0;
        match what {
            SpawnKind::Zombie(breed) => self.spawn_zombie(breed, position, ZombieOrigin::Placed),
            _ => self.add_actor(Actor::spawned(what, position, FACING)),
        }
    }

    pub(super) fn add_actor(&mut self, actor: Actor) -> Result<ActorId, RequestRefusal> {
        self.check_position(actor.position)?;
        if self.actors.len() >= MAX_ACTORS {
            return Err(RequestRefusal::BadCommand(format!(
                "the world already has {MAX_ACTORS} things in it"
            )));
        }
        Ok(self.actors.insert(actor))
    }

    pub fn check_position(&self, place: Vec3) -> Result<(), RequestRefusal> {
        let on_map = self.space.clamp_to_map(place) == place && place.y.abs() <= MAX_HEIGHT;
        if on_map { Ok(()) } else { Err(RequestRefusal::BadPlace("outside the map".to_owned())) }
    }
}
