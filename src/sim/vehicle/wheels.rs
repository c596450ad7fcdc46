//! Raycast suspension and tyres. Each wheel is a ray, and skids are wheels that never roll.

use glam::Vec3;

use super::{ChassisState, DriverInput, Vehicle};
use crate::base::{TICK_SECONDS, move_toward, yaw_rotation};
use crate::content::{VehicleClass, VehicleDef};
use crate::sim::space::SolidContact;
use crate::sim::{CollisionSpace, Ray};

/// A wheel's ray starts `BUMP` metres above its rest, and the wheel hangs at most `DROOP` below it.
const BUMP: f32 = 0.45;
const DROOP: f32 = 0.16;
/// The springs have this share of critical damping.
const DAMPING: f32 = 0.55;
/// A tyre takes away this share of its sideways speed a second, up to `GRIP` times its load.
const STIFFNESS: f32 = 16.0;
const GRIP: f32 = 1.1;
const HANDBRAKE_GRIP: f32 = 0.35;
/// Tyres push at this share of their depth below the centre of mass, so a car leans and does not tip.
const LEVERAGE: f32 = 0.3;
/// Braking and coasting slow a vehicle by these metres a second, each second.
const BRAKES: f32 = 18.0;
const COASTING: f32 = 1.6;
const REVERSE_SHARE: f32 = 0.35;
/// The front wheels turn this many degrees at a standstill, and half as far at `HALF_LOCK_SPEED`.
const STEERING_LOCK: f32 = 34.0;
const HALF_LOCK_SPEED: f32 = 9.0;
/// The front wheels turn at this many degrees a second.
const STEERING_RATE: f32 = 110.0;
/// Below this many metres a second, and with no throttle, a vehicle holds on any slope.
const CREEP: f32 = 0.8;
/// A map's gravity suits a jump, and would drop an aircraft like a stone.
pub const AIR_GRAVITY: f32 = 12.0;

pub fn gravity(def: &VehicleDef, space: &CollisionSpace) -> f32 {
    if def.engine.flies() { AIR_GRAVITY } else { space.layout.map.gravity }
}

fn ground_under(
    chassis: &ChassisState,
    hub: Vec3,
    def: &VehicleDef,
    space: &CollisionSpace,
) -> Option<SolidContact> {
    let ray = Ray {
        origin: chassis.transform().transform_point3(hub + Vec3::Y * BUMP),
        direction: (chassis.rotation * Vec3::NEG_Y).try_normalize()?,
    };
    space.cast_ray(ray, BUMP + def.wheels.radius + DROOP).filter(|ground| ground.distance > 0.0)
}

/// Returns how far above its rest the wheel at `hub` is.
pub fn wheel_rise(
    chassis: &ChassisState,
    hub: Vec3,
    def: &VehicleDef,
    space: &CollisionSpace,
) -> f32 {
    ground_under(chassis, hub, def, space)
        .map_or(-DROOP, |ground| (BUMP + def.wheels.radius - ground.distance).min(DROOP))
}

/// Returns the wheels' forward acceleration, and the most that the brakes may take away.
fn thrust_and_brakes(vehicle: &Vehicle, input: DriverInput, def: &VehicleDef) -> (f32, f32) {
    let speed = vehicle.chassis.speed();
    let throttle = input.push.y * f32::from(vehicle.is_running);
    let pushes_against_travel = def.engine == VehicleClass::Car && input.push.y * speed < -CREEP;
    if def.wheels.model.is_none() || input.brakes || pushes_against_travel {
        return (0.0, BRAKES);
    }
    match def.engine {
        VehicleClass::Car if throttle != 0.0 => {
            let top = def.top_speed * if throttle < 0.0 { REVERSE_SHARE } else { 1.0 };
            (throttle * def.acceleration * (1.0 - (speed / top).powi(2)), 0.0)
        }
        VehicleClass::Car if vehicle.is_running => (0.0, COASTING),
        VehicleClass::Plane if vehicle.power > 0.0 => (0.0, COASTING / 2.0),
        VehicleClass::Car
        | VehicleClass::Plane
        | VehicleClass::Helicopter
        | VehicleClass::Blimp => (0.0, BRAKES / 3.0),
    }
}

/// Returns whether any wheel is on the ground.
pub fn apply_wheel_forces(
    vehicle: &mut Vehicle,
    input: DriverInput,
    def: &VehicleDef,
    space: &CollisionSpace,
) -> bool {
    let chassis = vehicle.chassis;
    let count = def.wheels.hubs.len() as f32;
    let lock = STEERING_LOCK / (1.0 + chassis.speed().abs() / HALF_LOCK_SPEED)
        * f32::from(def.wheels.model.is_some());
    vehicle.steering =
        move_toward(vehicle.steering, input.push.x * lock, STEERING_RATE * TICK_SECONDS);
    let gravity = gravity(def, space);
    let center = chassis.transform().transform_point3(def.center_of_mass());
    let (thrust, brakes) = thrust_and_brakes(vehicle, input, def);
    let is_holding = brakes > 0.0 && thrust == 0.0 && chassis.velocity.length() < CREEP;
    let mut force = Vec3::ZERO;
    let mut torque = Vec3::ZERO;
    let mut is_grounded = false;
    for &hub in &def.wheels.hubs {
        let Some(ground) = ground_under(&chassis, hub, def, space) else { continue };
        let arm = ground.point - center;
        let normal = ground.normal;
        let velocity = chassis.velocity + chassis.angular_velocity.cross(arm);
        let compression = BUMP + def.wheels.radius + DROOP - ground.distance;
        let damping = 2.0 * DAMPING * (gravity / DROOP).sqrt() * velocity.dot(normal);
        let load = (gravity * compression / DROOP - damping).max(0.0) / count;
        let turned = yaw_rotation(if hub.z < 0.0 { vehicle.steering } else { 0.0 });
        let ahead = (chassis.rotation * turned * Vec3::NEG_Z)
            .reject_from_normalized(normal)
            .normalize_or_zero();
        let aside = ahead.cross(normal);
        let grip = load * if input.brakes && hub.z > 0.0 { HANDBRAKE_GRIP } else { GRIP };
        let limit = |push: f32, max: f32| push.min(max).max(-max);
        let lateral = limit(-velocity.dot(aside) * STIFFNESS / count, grip);
        let braking = limit(-velocity.dot(ahead) * STIFFNESS, brakes);
        let longitudinal = limit((thrust + braking) / count, load * GRIP);
        let tyre = aside * lateral + ahead * longitudinal;
        let spring = if is_holding { Vec3::Y } else { normal } * load;
        force += spring + tyre;
        torque +=
            arm.cross(spring) + (arm - normal * arm.dot(normal) * (1.0 - LEVERAGE)).cross(tyre);
        is_grounded = true;
    }
    vehicle.chassis.velocity += force * TICK_SECONDS;
    vehicle.chassis.angular_velocity +=
        chassis.rotation * (chassis.rotation.inverse() * torque / def.inertia()) * TICK_SECONDS;
    is_grounded
}

/// Sets the power that a car's engine note follows. A car that has stopped on its side or its roof
/// rolls back the way that is steered.
pub fn step_car(vehicle: &mut Vehicle, input: DriverInput, def: &VehicleDef) {
    const RIGHTING_SPIN: f32 = 3.2;
    let chassis = &mut vehicle.chassis;
    let wanted = 0.7 * (chassis.speed().abs() / def.top_speed).min(1.0) + 0.3 * input.push.y.abs();
    vehicle.power =
        move_toward(vehicle.power, wanted * f32::from(vehicle.is_running), 1.5 * TICK_SECONDS);
    if (chassis.rotation * Vec3::Y).y < 0.4
        && chassis.velocity.length() < 5.0
        && input.push.x != 0.0
    {
        chassis.angular_velocity = chassis.forward() * input.push.x * RIGHTING_SPIN;
    }
}
