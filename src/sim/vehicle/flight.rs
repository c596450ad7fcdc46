//! How aircraft fly. It is meant to be learnt in a minute: controls ask for rates of turn, and wings
//! turn the flight toward the nose.

use glam::{Vec2, Vec3};

use super::wheels::AIR_GRAVITY;
use super::{ChassisState, DriverInput, Vehicle};
use crate::base::{TICK_SECONDS, ease, move_toward, smoothstep};
use crate::content::VehicleDef;

/// Shares of a plane's top speed at which its wings begin to bear, and bear all of it.
const LIFT_SPEEDS: [f32; 2] = [0.2, 0.48];
/// The share of that lift while a wheel is down, so that it leaves the ground only when asked.
const GROUND_LIFT: f32 = 0.6;
/// The share of a sideways or upward drift that wings take away in a second.
const WING_GRIP: f32 = 3.0;
/// Degrees a second: from the rudder, from a full bank, and of the nose's fall in a stall.
const RUDDER: f32 = 22.0;
const BANK_TURN: f32 = 55.0;
const STALL_DIP: f32 = 30.0;
/// The share of full power that comes or goes in a second.
const SPOOLING: f32 = 0.6;
/// Metres a second up or down, and degrees a second round.
const HELICOPTER_RATES: [f32; 2] = [7.0, 70.0];
const BLIMP_RATES: [f32; 2] = [4.0, 26.0];
/// The sine of the tilt past which a helicopter pushes back.
const MAX_TILT: f32 = 0.5;
/// Metres a second at which a blimp with no engine comes down.
const SETTLING: f32 = 2.0;

impl ChassisState {
    /// Eases its spin toward `stick`'s roll and pitch and `yaw` to the right, all in degrees a second,
    /// and toward standing `upright`, by that share of its roll and its pitch a second.
    fn steer(&mut self, stick: Vec2, yaw: f32, upright: Vec2, authority: f32) {
        const RESPONSE: f32 = 7.0;
        let ahead = self.forward();
        let right = self.rotation * Vec3::X;
        let asked = (ahead * stick.x - right * stick.y - Vec3::Y * yaw).map(f32::to_radians);
        let righting = ahead * right.y * upright.x - right * ahead.y * upright.y;
        self.angular_velocity =
            ease(self.angular_velocity, asked + righting, RESPONSE * authority, TICK_SECONDS);
    }

    fn accelerate(&mut self, by: Vec3) {
        self.velocity += by * TICK_SECONDS;
    }
}

/// Forward and back work the throttle, which stays where it is left.
pub fn step_plane(vehicle: &mut Vehicle, helm: DriverInput, def: &VehicleDef, is_grounded: bool) {
    let lever = if vehicle.is_running { helm.push.y } else { -1.0 };
    vehicle.power = (vehicle.power + lever * SPOOLING * TICK_SECONDS).clamp(0.0, 1.0);
    let chassis = &mut vehicle.chassis;
    let ahead = chassis.forward();
    let share = chassis.speed() / def.top_speed;
    let borne = smoothstep(LIFT_SPEEDS[0], LIFT_SPEEDS[1], share) * f32::from(vehicle.health > 0.0);
    let lift = AIR_GRAVITY * borne * if is_grounded { GROUND_LIFT } else { 1.0 };
    let thrust = def.acceleration * (vehicle.power - share * (0.35 + 0.65 * share.abs()))
        - lift * ahead.y * 0.6;
    let drift = chassis.velocity.reject_from_normalized(ahead);
    chassis.accelerate(Vec3::Y * lift + ahead * thrust - drift * WING_GRIP * borne);

    let aloft = f32::from(!is_grounded);
    let stick = helm.stick * def.agility * Vec2::new(1.6 * aloft, 1.0)
        + Vec2::Y * STALL_DIP * (1.0 - borne) * aloft;
    let yaw = helm.push.x * RUDDER - (chassis.rotation * Vec3::X).y * BANK_TURN;
    chassis.steer(stick, yaw, Vec2::new(0.35, 0.0), borne.max(0.2 * aloft));
}

/// Forward and back climb and sink, and with neither it holds its height. The brake levels and stops it.
pub fn step_helicopter(
    vehicle: &mut Vehicle,
    helm: DriverInput,
    def: &VehicleDef,
    is_grounded: bool,
) {
    vehicle.power = move_toward(vehicle.power, vehicle.is_running.into(), SPOOLING * TICK_SECONDS);
    let chassis = &mut vehicle.chassis;
    let bite = vehicle.power.powi(4);
    if is_grounded && helm.push.y <= 0.0 {
        return;
    }
    let up = chassis.rotation * Vec3::Y;
    let level = chassis.velocity.with_y(0.0);
    let climb = AIR_GRAVITY + (helm.push.y * HELICOPTER_RATES[0] - chassis.velocity.y) * 2.5;
    let drag = def.acceleration / def.top_speed + f32::from(helm.brakes) * 1.2;
    let thrust = (up.with_y(0.0) / MAX_TILT).clamp_length_max(1.0) * def.acceleration;
    chassis.accelerate((Vec3::Y * climb * f32::from(up.y > 0.0) + thrust - level * drag) * bite);
    let excess = smoothstep(MAX_TILT * 0.8, MAX_TILT * 1.4, up.with_y(0.0).length());
    let upright = Vec2::new(0.5, 0.08) + 3.0 * excess.max(helm.brakes.into());
    let yaw = helm.push.x * HELICOPTER_RATES[1]
        - (chassis.rotation * Vec3::X).y * chassis.speed().max(0.0) * 3.0;
    chassis.steer(helm.stick * def.agility, yaw, upright, bite);
}

/// It goes where its nose points. Jump and crouch raise and lower it.
pub fn step_blimp(vehicle: &mut Vehicle, helm: DriverInput, def: &VehicleDef, is_grounded: bool) {
    let helm = if vehicle.is_running { helm } else { DriverInput::default() };
    let wanted = f32::from(vehicle.is_running) * (0.25 + 0.75 * helm.push.y.abs());
    vehicle.power = move_toward(vehicle.power, wanted, SPOOLING * TICK_SECONDS);
    let chassis = &mut vehicle.chassis;
    if vehicle.health <= 0.0 || (is_grounded && !helm.brakes) {
        return;
    }
    let rise = match vehicle.is_running {
        true => (f32::from(helm.brakes) - f32::from(helm.sinks)) * BLIMP_RATES[0],
        false => -SETTLING,
    };
    let ahead = chassis.forward();
    let speed = chassis.speed();
    let thrust = def.acceleration * (helm.push.y - speed / def.top_speed);
    let drift = chassis.velocity - ahead * speed - Vec3::Y * rise;
    chassis.accelerate(Vec3::Y * AIR_GRAVITY + ahead * thrust - drift * 1.2);
    let stick = helm.stick * def.agility;
    chassis.steer(
        stick * Vec2::new(0.3, 1.0),
        helm.push.x * BLIMP_RATES[1] + 2.0 * stick.x,
        Vec2::new(1.2, 0.6),
        0.4,
    );
}
