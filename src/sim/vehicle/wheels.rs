//! Springs and tyres. Each wheel is a ray, and skids are wheels that never roll.

use glam::Vec3;

use super::{ChassisState, DriverInput, Vehicle};
use crate::base::{TICK_SECONDS, move_toward, yaw_rotation};
use crate::content::{VehicleDef, VehicleEngineKind};
use crate::sim::space::SolidContact;
use crate::sim::{CollisionSpace, Ray};

/// Metres from where a wheel rests: up to where its ray starts, and down to where it hangs.
const BUMP: f32 = 0.45;
const DROOP: f32 = 0.16;
/// A share of critical damping.
const DAMPING: f32 = 0.55;
/// A tyre takes away this share of its sideways speed a second, up to `GRIP` times its load.
const STIFFNESS: f32 = 16.0;
const GRIP: f32 = 1.1;
const HANDBRAKE_GRIP: f32 = 0.35;
/// The share of their height under the centre of mass at which tyres push. It leans, and does not tip.
const LEVERAGE: f32 = 0.3;
/// Metres a second lost each second: to the brakes, and to rolling.
const BRAKES: f32 = 18.0;
const COASTING: f32 = 1.6;
const REVERSE_SHARE: f32 = 0.35;
/// Degrees at a standstill, which are halved at the second speed, and degrees a second.
const LOCK: [f32; 2] = [34.0, 9.0];
const STEERING_RATE: f32 = 110.0;
/// Slower than this, with no throttle, it holds on any slope.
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
    space.cast_ray(ray, BUMP + def.wheels.radius + DROOP).filter(|it| it.distance > 0.0)
}

/// How far above its rest the wheel at `hub` is.
pub fn wheel_rise(
    chassis: &ChassisState,
    hub: Vec3,
    def: &VehicleDef,
    space: &CollisionSpace,
) -> f32 {
    ground_under(chassis, hub, def, space)
        .map_or(-DROOP, |it| (BUMP + def.wheels.radius - it.distance).min(DROOP))
}

/// What the wheels do along their way: the push, and the most that the brakes take.
fn thrust_and_brakes(vehicle: &Vehicle, helm: DriverInput, def: &VehicleDef) -> (f32, f32) {
    let speed = vehicle.chassis.speed();
    let throttle = helm.push.y * f32::from(vehicle.is_running);
    match def.engine {
        _ if def.wheels.model.is_none()
            || helm.brakes
            || helm.push.y * speed < -CREEP && def.engine == VehicleEngineKind::Car =>
        {
            (0.0, BRAKES)
        }
        VehicleEngineKind::Car if throttle != 0.0 => {
            let top = def.top_speed * if throttle < 0.0 { REVERSE_SHARE } else { 1.0 };
            (throttle * def.acceleration * (1.0 - (speed / top).powi(2)), 0.0)
        }
        VehicleEngineKind::Car if vehicle.is_running => (0.0, COASTING),
        VehicleEngineKind::Plane if vehicle.power > 0.0 => (0.0, COASTING / 2.0),
        _ => (0.0, BRAKES / 3.0),
    }
}

/// Returns whether any wheel is on the ground.
pub fn apply_wheel_forces(
    vehicle: &mut Vehicle,
    helm: DriverInput,
    def: &VehicleDef,
    space: &CollisionSpace,
) -> bool {
    let chassis = vehicle.chassis;
    let count = def.wheels.hubs.len() as f32;
    let lock =
        LOCK[0] / (1.0 + chassis.speed().abs() / LOCK[1]) * f32::from(def.wheels.model.is_some());
    vehicle.steering =
        move_toward(vehicle.steering, helm.push.x * lock, STEERING_RATE * TICK_SECONDS);
    let gravity = gravity(def, space);
    let center = chassis.transform().transform_point3(def.center_of_mass());
    let (thrust, brakes) = thrust_and_brakes(vehicle, helm, def);
    let is_holding = brakes > 0.0 && thrust == 0.0 && chassis.velocity.length() < CREEP;
    let mut force = Vec3::ZERO;
    let mut torque = Vec3::ZERO;
    let mut is_grounded = false;
    for &hub in &def.wheels.hubs {
        let Some(ground) = ground_under(&chassis, hub, def, space) else { continue };
        let arm = ground.point - center;
        let normal = ground.normal;
        let velocity = chassis.velocity + chassis.angular_velocity.cross(arm);
        let squeeze = BUMP + def.wheels.radius + DROOP - ground.distance;
        let damping = 2.0 * DAMPING * (gravity / DROOP).sqrt() * velocity.dot(normal);
        let load = (gravity * squeeze / DROOP - damping).max(0.0) / count;
        let turned = yaw_rotation(if hub.z < 0.0 { vehicle.steering } else { 0.0 });
        let ahead = (chassis.rotation * turned * Vec3::NEG_Z)
            .reject_from_normalized(normal)
            .normalize_or_zero();
        let aside = ahead.cross(normal);
        let grip = load * if helm.brakes && hub.z > 0.0 { HANDBRAKE_GRIP } else { GRIP };
        let within = |push: f32, most: f32| push.min(most).max(-most);
        let tyre = aside * within(-velocity.dot(aside) * STIFFNESS / count, grip)
            + ahead
                * within(
                    (thrust + within(-velocity.dot(ahead) * STIFFNESS, brakes)) / count,
                    load * GRIP,
                );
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

/// A car's engine note. One that has stopped on its side or its roof rolls back the way that is steered.
pub fn step_car(vehicle: &mut Vehicle, helm: DriverInput, def: &VehicleDef) {
    const RIGHTING_SPIN: f32 = 3.2;
    let chassis = &mut vehicle.chassis;
    let wanted = 0.7 * (chassis.speed().abs() / def.top_speed).min(1.0) + 0.3 * helm.push.y.abs();
    vehicle.power =
        move_toward(vehicle.power, wanted * f32::from(vehicle.is_running), 1.5 * TICK_SECONDS);
    if (chassis.rotation * Vec3::Y).y < 0.4 && chassis.velocity.length() < 5.0 && helm.push.x != 0.0
    {
        chassis.angular_velocity = chassis.forward() * helm.push.x * RIGHTING_SPIN;
    }
}
