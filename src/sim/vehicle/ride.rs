//! A player's place in a vehicle: where they may look, where their eyes are, and the turret's trigger.

use glam::{FloatExt, Quat, Vec3};
use serde::{Deserialize, Serialize};

use super::{Vehicle, VehicleId};
use crate::base::{Guid, TICK_SECONDS, ViewAngles, ease, yaw_rotation};
use crate::content::{GunDef, VehicleDef};
use crate::sim::Stance;

/// A driver and a passenger can look this many degrees to each side.
const DRIVER_YAW: f32 = 160.0;
const PASSENGER_YAW: f32 = 90.0;
const HEAD_EASING: f32 = 4.0;
/// A turret overheats after this long of firing, and then takes this long to cool.
const OVERHEAT_SECONDS: f32 = 5.0;
const COOLING_SECONDS: f32 = 3.5;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct VehicleSeat {
    pub vehicle: VehicleId,
    /// Seat 0 is the driver's.
    pub index: u8,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct RideState {
    pub seat: VehicleSeat,
    /// The driver's copy is the real one, and the world's follows it. A passenger's follows the world's.
    pub vehicle: Vehicle,
    /// Each is a minimum and a maximum, in degrees relative to the vehicle.
    yaw_limits: [f32; 2],
    pitch_limits: [f32; 2],
    /// The head has moved this many metres to the right.
    head_offset: f32,
    /// The seat's turret shoots like this gun.
    pub gun: Option<Guid>,
    /// Heat runs from 0 to 1, at which the turret stops until it is cold.
    pub heat: f32,
    pub is_overheated: bool,
    /// The next shot is this many ticks away.
    cooldown: f32,
}

impl RideState {
    pub fn new(seat: VehicleSeat, vehicle: Vehicle, def: &VehicleDef) -> Self {
        let turret = def.turret_at(seat.index);
        let seated = Stance::Sit.pitch_range();
        let yaw = if seat.index == 0 { DRIVER_YAW } else { PASSENGER_YAW };
        Self {
            seat,
            vehicle,
            yaw_limits: turret.map_or([-yaw, yaw], |turret| turret.yaw),
            pitch_limits: turret.map_or([*seated.start(), *seated.end()], |turret| turret.pitch),
            gun: turret.and_then(|turret| turret.shoots_like),
            head_offset: 0.0,
            heat: 0.0,
            is_overheated: false,
            cooldown: 0.0,
        }
    }

    pub fn is_driving(&self) -> bool {
        self.seat.index == 0
    }

    pub fn stance(&self) -> Stance {
        if self.is_driving() { Stance::Drive } else { Stance::Sit }
    }

    pub fn clamp_look(&self, look: ViewAngles) -> ViewAngles {
        let look = look.clamped(ViewAngles::FULL_PITCH_RANGE);
        let within = |angle: f32, [min, max]: [f32; 2]| angle.max(min).min(max);
        let yaw = within((look - ViewAngles::NORTH).x, self.yaw_limits);
        ViewAngles {
            yaw: if yaw == (look - ViewAngles::NORTH).x { look.yaw } else { yaw.rem_euclid(360.0) },
            pitch: within(look.pitch, self.pitch_limits),
        }
    }

    /// Turns a `look` that is relative to the vehicle into a rotation in world space.
    pub fn facing(&self, look: ViewAngles) -> Quat {
        self.vehicle.chassis.rotation * look.rotation()
    }

    /// Returns the seat's position in the vehicle's own space.
    pub fn seat_offset(&self, def: &VehicleDef) -> Vec3 {
        def.seats.get(usize::from(self.seat.index)).copied().unwrap_or_default()
    }

    pub fn position(&self, def: &VehicleDef) -> Vec3 {
        self.vehicle.chassis.transform().transform_point3(self.seat_offset(def))
    }

    /// A turret's aim point stands in for the eyes.
    pub fn eye(&self, look: ViewAngles, eye_height: f32, def: &VehicleDef) -> Vec3 {
        let turret = def.turret_at(self.seat.index);
        let sight = turret.and_then(|turret| {
            Some(yaw_rotation(look.yaw) * turret.pivot + look.rotation() * turret.sight?)
        });
        let height =
            eye_height + def.passenger_offset + f32::from(self.is_driving()) * def.driver_offset;
        let offset = sight.unwrap_or(Vec3::new(self.head_offset, height, 0.0));
        self.vehicle.chassis.transform().transform_point3(self.seat_offset(def) + offset)
    }

    /// Eases the head toward the side that the player looks to. Call it once a tick.
    pub fn turn_head(&mut self, look: ViewAngles) {
        self.head_offset =
            ease(self.head_offset, (look - ViewAngles::NORTH).x / 360.0, HEAD_EASING, TICK_SECONDS);
    }

    /// Runs one tick of the turret, and returns whether it fires.
    pub fn step_turret(&mut self, gun: &GunDef, is_pulled: bool) -> bool {
        let is_firing = is_pulled && !self.is_overheated;
        let fires = is_firing && self.cooldown <= 0.0;
        self.cooldown = if fires {
            self.cooldown + gun.ticks_between_shots() - 1.0
        } else {
            (self.cooldown - 1.0).max(-f32::from(is_firing))
        };
        let seconds = if is_firing { OVERHEAT_SECONDS } else { -COOLING_SECONDS };
        self.heat = (self.heat + TICK_SECONDS / seconds).clamp(0.0, 1.0);
        self.is_overheated = self.heat == 1.0 || (self.is_overheated && self.heat > 0.0);
        fires
    }

    #[must_use]
    pub fn lerp(self, later: Self, share: f32) -> Self {
        if self.seat != later.seat {
            return later;
        }
        Self {
            vehicle: self.vehicle.lerp(later.vehicle, share),
            head_offset: self.head_offset.lerp(later.head_offset, share),
            ..later
        }
    }
}
