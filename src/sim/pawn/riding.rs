//! The part of a step for somebody who sits in a vehicle.

use glam::Vec3;

use super::{Pawn, PawnAction, StepContext};
use crate::base::{ViewAngles, ViewDelta};
use crate::content::Content;
use crate::sim::vehicle::{DriverInput, SAFE_IMPACT};
use crate::sim::{
    CollisionSpace, CommandButton, GameRules, PlayerCommand, RideState, Skill, Stance, Vehicle,
};

/// This is the tangent of half a turret's cone. Its mount takes the recoil.
const TURRET_SPREAD: f32 = 0.004;

impl Pawn {
    pub fn is_driving(&self) -> bool {
        self.ride.is_some_and(|ride| ride.is_driving())
    }

    /// Returns the ride unless the pawn is in the driver's seat.
    pub fn passenger_ride(&self) -> Option<RideState> {
        self.ride.filter(|ride| !ride.is_driving())
    }

    /// A passenger has no wheel or turret to hold, and so can use what they carry.
    pub fn has_free_hands(&self) -> bool {
        match self.ride {
            Some(ride) => !ride.is_driving() && ride.gun.is_none(),
            None => !self.motion.stance.needs_both_hands(),
        }
    }

    /// Whether the player's look points a weapon from a seat: a turret, or a passenger's own.
    pub fn aims_from_seat(&self) -> bool {
        let is_armed = self.weapon().is_some() && self.has_free_hands();
        self.ride.is_some_and(|ride| ride.gun.is_some() || is_armed)
    }

    /// While a player flies, the mouse steers and no longer looks.
    pub fn is_flying(&self, content: &Content) -> bool {
        let def = self.ride.and_then(|ride| content.vehicle(ride.vehicle.kind));
        self.is_driving() && def.is_some_and(|def| def.engine.flies())
    }

    /// Takes a seat, facing the way that the vehicle does.
    pub fn sit(&mut self, ride: RideState, content: &Content, rules: &GameRules) {
        self.ride = Some(ride);
        self.gesture = None;
        self.aim.lower();
        self.snap_view(ViewAngles::NORTH, rules);
        self.follow_vehicle(ride.vehicle, content);
    }

    /// Leaves any seat for `feet`, still facing the same way.
    pub fn stand_up(&mut self, feet: Vec3, space: &CollisionSpace, rules: &GameRules) {
        let look = ViewAngles::from_direction(self.facing() * Vec3::NEG_Z);
        if self.ride.take().is_some() {
            self.motion.stance = Stance::Stand;
            self.snap_view(look, rules);
        }
        self.motion.teleport(feet, space);
    }

    fn snap_view(&mut self, look: ViewAngles, rules: &GameRules) {
        self.aim.add_recoil(look - (self.input_look + self.aim.offset), ViewDelta::ZERO);
        self.teleports = self.teleports.wrapping_add(1);
        self.boom_state.apply_rules(rules, self.is_driving());
    }

    /// Moves the pawn to where its seat in `vehicle` is.
    pub fn follow_vehicle(&mut self, vehicle: Vehicle, content: &Content) -> Option<()> {
        let look = self.look();
        let def = content.vehicle(vehicle.kind)?;
        let ride = self.ride.as_mut()?;
        ride.vehicle = vehicle;
        let eye = ride.eye(look, self.motion.eye_height, def);
        self.motion.sit(ride.stance(), ride.position(def), eye, vehicle.chassis.velocity);
        Some(())
    }

    /// A turret's sight may swing out past the hull, but not through a wall.
    pub(super) fn seated_eye(&self, space: &CollisionSpace) -> Vec3 {
        let seat = self.motion.position;
        let eye = self.motion.eye();
        space.first_entered(seat, eye).map_or(eye, |wall| seat.lerp(wall.point, 0.95))
    }

    pub(super) fn step_ride(
        &mut self,
        command: &PlayerCommand,
        context: StepContext,
    ) -> Option<PawnAction> {
        let mut ride = self.ride?;
        let content = context.content;
        let def = content.vehicle(ride.vehicle.kind)?;
        let input =
            DriverInput::new(command, def, self.skills.mastery(Skill::Mechanics).reduces_by(0.5));
        let impact = if ride.is_driving() {
            ride.vehicle.step(ride.seat.vehicle, Some(input), content, context.space)
        } else {
            0.0
        };
        let mut fired = None;
        if let Some(guid) = ride.gun
            && let Some(gun) = content.gun(guid)
            && ride.step_turret(gun, command.held.has(CommandButton::Fire))
        {
            fired = Some((guid, gun));
        }
        ride.turn_head(self.look());
        self.ride = Some(ride);
        self.vitals.step_stamina(false, false);
        self.motion.ease_eye_height();
        self.follow_vehicle(ride.vehicle, content);
        if impact > SAFE_IMPACT / 2.0 {
            return Some(PawnAction::Crashed(impact));
        }
        let (guid, gun) = fired?;
        Some(PawnAction::Fired(self.pellets(guid, gun, TURRET_SPREAD, context)))
    }
}
