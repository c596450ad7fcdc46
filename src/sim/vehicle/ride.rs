//! A player's place in a vehicle: where they may look, where their eyes are, and the turret's trigger.

use glam::{FloatExt, Quat, Vec3};
use serde::{Deserialize, Serialize};

use super::{Vehicle, VehicleId};
use crate::base::{Guid, TICK_SECONDS, ViewAngles, ease, yaw_rotation};
use crate::content::{GunDef, VehicleDef};
use crate::sim::Stance;

/// Degrees to each side.
const DRIVER_YAW: f32 = 160.0;
const PASSENGER_YAW: f32 = 90.0;
const HEAD_EASING: f32 = 4.0;
/// Seconds of firing that overheat a turret, and that it then takes to cool.
const HEATING: [f32; 2] = [5.0, 3.5];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct VehicleSeat {
    pub vehicle: VehicleId,
    /// From 0, the driver's.
    pub index: u8,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct RideState {
    pub seat: VehicleSeat,
    /// The driver's is the real one, and the world's follows it. A passenger's follows the world's.
    pub vehicle: Vehicle,
    /// The least and the most, relative to the vehicle.
    yaw_limits: [f32; 2],
    pitch_limits: [f32; 2],
    /// Metres to the right.
    head_offset: f32,
    /// What the seat's turret shoots like.
    pub gun: Option<Guid>,
    /// From 0 to 1, at which it stops until it is cold.
    pub heat: f32,
    pub is_overheated: bool,
    /// Ticks until the next shot.
    cooldown: f32,
}

impl RideState {
    pub fn new(seat: VehicleSeat, vehicle: Vehicle, def: &VehicleDef) -> Self {
        let turret = def.turret_at(seat.index);
        let seated = Stance::Sit.pitch_range();
        let yaw = if seat.index == 0 { DRIVER_YAW } else { PASSENGER_YAW };
        let (head, heat, is_overheated, cooldown) = Default::default();
        Self {
            seat,
            vehicle,
            yaw_limits: turret.map_or([-yaw, yaw], |it| it.yaw),
            pitch_limits: turret.map_or([*seated.start(), *seated.end()], |it| it.pitch),
            gun: turret.and_then(|it| it.shoots_like),
            head_offset: head,
            heat,
            is_overheated,
            cooldown,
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
        let within = |angle: f32, [least, most]: [f32; 2]| angle.max(least).min(most);
        let yaw = within((look - ViewAngles::NORTH).x, self.yaw_limits);
        ViewAngles {
            yaw: if yaw == (look - ViewAngles::NORTH).x { look.yaw } else { yaw.rem_euclid(360.0) },
            pitch: within(look.pitch, self.pitch_limits),
        }
    }

    /// Of a `look` that is relative to the vehicle.
    pub fn facing(&self, look: ViewAngles) -> Quat {
        self.vehicle.chassis.rotation * look.rotation()
    }

    /// Of the seat, in the vehicle's own space.
    pub fn seat_offset(&self, def: &VehicleDef) -> Vec3 {
        def.seats.get(usize::from(self.seat.index)).copied().unwrap_or_default()
    }

    pub fn position(&self, def: &VehicleDef) -> Vec3 {
        self.vehicle.chassis.transform().transform_point3(self.seat_offset(def))
    }

    /// A turret's aim point stands in for the eyes.
    pub fn eye(&self, look: ViewAngles, eye_height: f32, def: &VehicleDef) -> Vec3 {
        let turret = def.turret_at(self.seat.index);
        let sight = turret
            .and_then(|it| Some(yaw_rotation(look.yaw) * it.pivot + look.rotation() * it.sight?));
        let height =
            eye_height + def.passenger_offset + f32::from(self.is_driving()) * def.driver_offset;
        let offset = sight.unwrap_or(Vec3::new(self.head_offset, height, 0.0));
        self.vehicle.chassis.transform().transform_point3(self.seat_offset(def) + offset)
    }

    /// Once a tick.
    pub fn turn_head(&mut self, look: ViewAngles) {
        self.head_offset =
            ease(self.head_offset, (look - ViewAngles::NORTH).x / 360.0, HEAD_EASING, TICK_SECONDS);
    }

    /// Once a tick. Returns whether it fires.
    pub fn step_turret(&mut self, gun: &GunDef, is_pulled: bool) -> bool {
        let is_firing = is_pulled && !self.is_overheated;
        let fires = is_firing && self.cooldown <= 0.0;
        self.cooldown = if fires {
            self.cooldown + gun.ticks_between_shots() - 1.0
        } else {
            (self.cooldown - 1.0).max(-f32::from(is_firing))
        };
        self.heat = (self.heat + TICK_SECONDS / if is_firing { HEATING[0] } else { -HEATING[1] })
            .clamp(0.0, 1.0);
        self.is_overheated = self.heat == 1.0 || (self.is_overheated && self.heat > 0.0);
        fires
    }

    #[must_use]
    pub fn lerp(self, later: Self, share: f32) -> Self {
        match self.seat == later.seat {
            true => Self {
                vehicle: self.vehicle.lerp(later.vehicle, share),
                head_offset: self.head_offset.lerp(later.head_offset, share),
                ..later
            },
            false => later,
        }
    }
}
