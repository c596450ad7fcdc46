//! Putting a player or a thing at a place that somebody has named.

use glam::Vec3;

use super::{World, absent};
use crate::base::{PlayerId, heading};
use crate::sim::{Actor, ActorId, Origin, Refusal, Spawnable};

const MOST_ACTORS: usize = 1024;
/// How far up and aside a teleport looks for room, in metres.
const TELEPORT_RISES: [f32; 6] = [0.0, 0.01, 0.25, 0.5, 1.0, 2.0];
const TELEPORT_SIDESTEPS: [f32; 3] = [0.0, 0.5, 1.0];
const HIGHEST_PLACE: f32 = 5_000.0;

impl World {
    /// Moves a player to `feet`, or as near as there is room.
    pub fn teleport(&mut self, id: PlayerId, feet: Vec3) -> Result<(), Refusal> {
        self.check_place(feet)?;
        let pawn = &mut self.players.get_mut(&id).ok_or_else(|| absent(id))?.pawn;
        let around = |aside: f32| {
            (0..8u8).map(move |eighth| heading(f32::from(eighth) * 45.0) * Vec3::X * aside)
        };
        let offsets = TELEPORT_SIDESTEPS.into_iter().flat_map(around);
        let mut places =
            offsets.flat_map(|offset| TELEPORT_RISES.map(|rise| feet + offset + Vec3::Y * rise));
        let place =
            places.find(|&place| self.space.body_fits(place, pawn.motion.stance.capsule_height()));
        let no_room = || Refusal::BadPlace("inside something solid or under the ground".to_owned());
        let place = place.ok_or_else(no_room)?;
        pawn.teleports = pawn.teleports.wrapping_add(1);
        self.alight(id, place);
        Ok(())
    }

    pub fn spawn(&mut self, what: Spawnable, position: Vec3) -> Result<ActorId, Refusal> {
        /// Toward the firing line.
        const FACING: f32 = 180.0;
        match what {
            Spawnable::Zombie(breed) => self.raise(breed, position, Origin::Placed),
            _ => self.add_actor(Actor::spawned(what, position, FACING)),
        }
    }

    pub(super) fn add_actor(&mut self, actor: Actor) -> Result<ActorId, Refusal> {
        self.check_place(actor.position)?;
        if self.actors.len() >= MOST_ACTORS {
            return Err(Refusal::BadCommand(format!(
                "the world already has {MOST_ACTORS} things in it"
            )));
        }
        Ok(self.actors.insert(actor))
    }

    pub fn check_place(&self, place: Vec3) -> Result<(), Refusal> {
        let on_map = self.space.within_bounds(place) == place && place.y.abs() <= HIGHEST_PLACE;
        if on_map { Ok(()) } else { Err(Refusal::BadPlace("outside the map".to_owned())) }
    }
}
