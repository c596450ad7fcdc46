//! The whole simulated world, which only the server has.

use std::collections::BTreeMap;
use std::sync::Arc;

use anyhow::Result;
use glam::Vec3;
use slotmap::SlotMap;
use strum::VariantArray;

use super::{
    Actor, ActorId, Button, Command, Deed, Event, Kit, Mode, Pawn, Ray, Refusal, Rules, Space,
    Spawnable, Surroundings, rack, trace,
};
use crate::base::{PlayerId, TimeOfDay, heading};
use crate::content::map::Layout;
use crate::content::{Content, Slot};

const MOST_ACTORS: usize = 1024;
/// How far up and aside a teleport looks for room, in metres.
const TELEPORT_RISES: [f32; 6] = [0.0, 0.01, 0.25, 0.5, 1.0, 2.0];
const TELEPORT_SIDESTEPS: [f32; 3] = [0.0, 0.5, 1.0];
const HIGHEST_PLACE: f32 = 5_000.0;

pub struct Player {
    pub pawn: Pawn,
    pub kit: Kit,
    /// Counts the changes to the pawn that no command made, and so no client could predict.
    pub interventions: u32,
}

pub struct World {
    pub content: Arc<Content>,
    pub mode: Mode,
    pub space: Space,
    pub time: TimeOfDay,
    pub players: BTreeMap<PlayerId, Player>,
    pub actors: SlotMap<ActorId, Actor>,
    /// Since the server last took them.
    pub events: Vec<Event>,
}

impl World {
    pub fn new(content: Arc<Content>, mode: Mode, seed: u64) -> Result<Self> {
        let layout = Layout::generate(&content, mode.map(), seed)?;
        let (map, terrain, mut actors) = (&layout.map, &layout.terrain, SlotMap::with_key());
        for plate in &map.plates {
            actors.insert(Actor::plate(terrain.on_ground(plate.at), plate.diameter));
        }
        for (kind, stands) in [(Spawnable::Dummy, &map.dummies), (Spawnable::Zombie, &map.zombies)]
        {
            for stand in stands {
                actors.insert(Actor::spawned(kind, terrain.on_ground(stand.at), stand.yaw));
            }
        }
        let time = map.day_from.map_or(TimeOfDay::NOON, |hour| hour.0);
        let (space, players, events) = (Space::new(layout, &content), BTreeMap::new(), Vec::new());
        Ok(Self { content, mode, space, time, players, actors, events })
    }

    pub fn join(&mut self, id: PlayerId) {
        let pawn = Pawn::new(id, &self.space);
        self.players.insert(id, Player { pawn, kit: Kit::default(), interventions: 0 });
    }

    /// Moves everything that no player drives by one tick.
    pub fn step(&mut self, rules: &Rules) {
        let map = &self.space.layout.map;
        if map.day_from.is_some() && rules.day_minutes > 0.0 {
            self.time = self.time.ticked(rules.day_minutes);
        }
        for actor in self.actors.values_mut() {
            actor.wander(&self.space);
            actor.step(map.gravity);
        }
    }

    pub fn obey(&mut self, by: PlayerId, command: &Command) {
        let Some(Player { pawn, kit, .. }) = self.players.get_mut(&by) else { return };
        let deed = pawn.step(command, Surroundings { content: &self.content, space: &self.space });
        if let Some(weapon) = &pawn.weapon {
            kit.store(&self.content, weapon);
        }
        if command.pressed.has(Button::Vision)
            && let Some(on) = kit.wardrobe.toggle_vision()
            && let Some(glasses) = kit.wardrobe.worn(Slot::Glasses)
        {
            self.events.push(Event::Switched { by, glasses: glasses.guid, on });
        }
        let pawn = *pawn;
        match deed {
            Some(Deed::Fired(ray)) => self.shoot(&pawn, ray),
            Some(Deed::BeganReload) => self.events.push(Event::BeganReload { by }),
            Some(Deed::Clicked) => self.events.push(Event::Clicked { by }),
            None => {}
        }
        if command.pressed.has(Button::Use) {
            self.take_from_rack(&pawn);
        }
    }

    fn shoot(&mut self, pawn: &Pawn, ray: Ray) {
        let (Some(weapon), Some(gun)) = (pawn.weapon, pawn.gun(&self.content)) else { return };
        let found = trace(&self.space, self.actors.iter(), ray, gun.range);
        let to = found.map_or(ray.at(gun.range), |(hit, _)| hit.point);
        self.events.push(Event::Fired { by: pawn.id, gun: weapon.gun, from: ray.origin, to });
        let Some((hit, actor)) = found else { return };
        self.events.push(Event::Hit { by: pawn.id, hit });
        if let Some(actor) = actor.and_then(|id| self.actors.get_mut(id)) {
            actor.take(&hit, ray.direction, gun);
        }
    }

    fn take_from_rack(&mut self, pawn: &Pawn) {
        let Some(pickup) = rack::pickup_in_reach(&self.space, pawn.aim_ray()).cloned() else {
            return;
        };
        let Ok(item) = self.content.item_named(&pickup.item).map(|item| item.guid) else { return };
        let event = match self.change_kit(pawn.id, |kit, content| rack::take(kit, content, &pickup))
        {
            Ok(()) => Event::Took { by: pawn.id, item },
            Err(why) => Event::CouldNotTake { by: pawn.id, why },
        };
        self.events.push(event);
    }

    /// The one way to change what a player owns. It brings the pawn up to date and raises the events.
    pub fn change_kit(
        &mut self,
        by: PlayerId,
        change: impl FnOnce(&mut Kit, &Content) -> Result<(), Refusal>,
    ) -> Result<(), Refusal> {
        let Some(Player { pawn, kit, interventions }) = self.players.get_mut(&by) else {
            return Ok(());
        };
        let before = kit.clone();
        kit.transact(|kit| change(kit, &self.content))?;
        *interventions += 1;

        for &slot in Slot::VARIANTS {
            let (old, new) = (before.wardrobe.worn(slot), kit.wardrobe.worn(slot));
            if let Some(garment) = new.or(old).filter(|_| old != new) {
                self.events.push(Event::Dressed { by, slot, garment: garment.guid });
            }
        }
        if before.held() != kit.held() {
            self.events.push(Event::Handled { by });
        }
        pawn.speed_multiplier = kit.wardrobe.speed_multiplier(&self.content);
        pawn.weapon = match (pawn.weapon, kit.weapon(&self.content)) {
            (Some(old), Some(new)) if old.gun == new.gun => Some(old.refreshed(new)),
            (_, other) => {
                pawn.aim.lower();
                other
            }
        };
        Ok(())
    }

    /// Moves a player to `feet`, or as near as there is room.
    pub fn teleport(&mut self, id: PlayerId, feet: Vec3) -> Result<(), Refusal> {
        self.check_place(feet)?;
        let Some(Player { pawn, interventions, .. }) = self.players.get_mut(&id) else {
            return Ok(());
        };
        let around = |aside: f32| {
            (0..8u8).map(move |eighth| heading(f32::from(eighth) * 45.0) * Vec3::X * aside)
        };
        let offsets = TELEPORT_SIDESTEPS.into_iter().flat_map(around);
        let mut places =
            offsets.flat_map(|offset| TELEPORT_RISES.map(|rise| feet + offset + Vec3::Y * rise));
        let place =
            places.find(|&place| self.space.body_fits(place, pawn.motion.stance.capsule_height()));
        let no_room = || Refusal::BadPlace("inside something solid or under the ground".to_owned());
        pawn.motion.teleport(place.ok_or_else(no_room)?, &self.space);
        *interventions += 1;
        Ok(())
    }

    pub fn spawn(&mut self, what: Spawnable, position: Vec3) -> Result<(), Refusal> {
        /// Toward the firing line.
        const FACING: f32 = 180.0;
        self.check_place(position)?;
        if self.actors.len() >= MOST_ACTORS {
            return Err(Refusal::BadCommand(format!(
                "the world already has {MOST_ACTORS} things in it"
            )));
        }
        self.actors.insert(Actor::spawned(what, position, FACING));
        Ok(())
    }

    fn check_place(&self, place: Vec3) -> Result<(), Refusal> {
        let on_map = self.space.within_bounds(place) == place && place.y.abs() <= HIGHEST_PLACE;
        if on_map { Ok(()) } else { Err(Refusal::BadPlace("outside the map".to_owned())) }
    }
}
