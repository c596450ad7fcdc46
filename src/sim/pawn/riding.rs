//! The part of a step for somebody who sits in a vehicle.

use glam::Vec3;

use super::{Deed, Pawn, Surroundings};
use crate::base::{Look, Turn};
use crate::content::Content;
use crate::sim::vehicle::{Helm, SAFE_IMPACT};
use crate::sim::{Button, Command, Ride, Rules, Skill, Space, Stance, Vehicle};

/// The tangent of half a turret's cone. Its mount takes the recoil.
const TURRET_SPREAD: f32 = 0.004;

impl Pawn {
    pub fn is_driving(&self) -> bool {
        self.ride.is_some_and(|it| it.is_driving())
    }

    /// In any seat but the driver's.
    pub fn passage(&self) -> Option<Ride> {
        self.ride.filter(|it| !it.is_driving())
    }

    /// So that the mouse steers, and no longer looks.
    pub fn is_flying(&self, content: &Content) -> bool {
        let def = self.ride.and_then(|it| content.vehicle(it.vehicle.kind));
        self.is_driving() && def.is_some_and(|it| it.engine.flies())
    }

    /// Facing the way that the vehicle does.
    pub fn sit(&mut self, ride: Ride, content: &Content, rules: &Rules) {
        self.ride = Some(ride);
        self.gesture = None;
        self.aim.lower();
        self.jump_to(Look::NORTH, rules);
        self.carry(ride.vehicle, content);
    }

    /// Facing the way that they did.
    pub fn stand_up(&mut self, feet: Vec3, space: &Space, rules: &Rules) {
        let look = Look::along(self.facing() * Vec3::NEG_Z);
        if self.ride.take().is_some() {
            self.motion.stance = Stance::Stand;
            self.jump_to(look, rules);
        }
        self.motion.teleport(feet, space);
    }

    fn jump_to(&mut self, look: Look, rules: &Rules) {
        self.aim.recoil(look - (self.hand + self.aim.offset), Turn::ZERO);
        self.teleports = self.teleports.wrapping_add(1);
        self.outlook.obey(rules, self.is_driving());
    }

    /// Puts them where their seat in `vehicle` is.
    pub fn carry(&mut self, vehicle: Vehicle, content: &Content) -> Option<()> {
        let look = self.look();
        let def = content.vehicle(vehicle.kind)?;
        let ride = self.ride.as_mut()?;
        ride.vehicle = vehicle;
        let eye = ride.eye(look, self.motion.eye_height, def);
        self.motion.sit(ride.stance(), ride.position(def), eye, vehicle.chassis.velocity);
        Some(())
    }

    /// A turret's sight may swing out past the hull, but not through a wall.
    pub(super) fn seated_eye(&self, space: &Space) -> Vec3 {
        let seat = self.motion.position;
        let eye = self.motion.eye();
        space.first_entered(seat, eye).map_or(eye, |wall| seat.lerp(wall.point, 0.95))
    }

    pub(super) fn ride_on(&mut self, command: &Command, around: Surroundings) -> Option<Deed> {
        let mut ride = self.ride?;
        let content = around.content;
        let def = content.vehicle(ride.vehicle.kind)?;
        let helm = Helm::new(command, def, self.skills.mastery(Skill::Mechanics).reduces_by(0.5));
        let impact = ride
            .is_driving()
            .then(|| ride.vehicle.step(ride.seat.vehicle, Some(helm), content, around.space));
        let gun = ride.gun.and_then(|guid| Some((guid, content.gun(guid)?)));
        let gun = gun.filter(|(_, gun)| ride.work_turret(gun, command.held.has(Button::Fire)));
        ride.turn_head(self.look());
        self.ride = Some(ride);
        self.vitals.exert(false, false);
        self.motion.settle_eyes();
        self.carry(ride.vehicle, content);
        let crash = impact.filter(|it| *it > SAFE_IMPACT / 2.0).map(Deed::Crashed);
        crash.or_else(|| {
            gun.map(|(guid, gun)| Deed::Fired(self.volley(guid, gun, TURRET_SPREAD, around)))
        })
    }
}
