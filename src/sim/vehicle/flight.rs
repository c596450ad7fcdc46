//! An arcade flight model, meant to be learnt in a minute: controls ask for rates of turn, and
//! wings turn the velocity toward the nose.

use glam::{Vec2, Vec3};

use super::wheels::AIR_GRAVITY;
use super::{ChassisState, DriverInput, Vehicle};
use crate::base::{TICK_SECONDS, ease, move_toward, smoothstep};
use crate::content::VehicleDef;

/// A plane's wings begin to lift at the first share of its top speed, and bear all of it at the second.
const LIFT_START_SHARE: f32 = 0.2;
const FULL_LIFT_SHARE: f32 = 0.48;
/// While a wheel is down, wings give this share of their lift, so a plane takes off only when asked.
const GROUND_LIFT: f32 = 0.6;
/// Wings take away this share of a sideways or upward drift in a second.
const WING_GRIP: f32 = 3.0;
/// The rudder, a full bank and a stall turn the nose by these degrees a second.
const RUDDER: f32 = 22.0;
const BANK_TURN: f32 = 55.0;
const STALL_DIP: f32 = 30.0;
/// An engine gains or loses this share of full power in a second.
const SPOOLING: f32 = 0.6;
/// Climb speeds are in metres a second, and yaw rates in degrees a second.
const HELICOPTER_CLIMB_SPEED: f32 = 7.0;
const HELICOPTER_YAW_RATE: f32 = 70.0;
const BLIMP_CLIMB_SPEED: f32 = 4.0;
const BLIMP_YAW_RATE: f32 = 26.0;
/// A helicopter pushes back once the sine of its tilt is past this.
const MAX_TILT: f32 = 0.5;
/// A blimp with no engine comes down at this many metres a second.
const BLIMP_SINK_SPEED: f32 = 2.0;

impl ChassisState {
    /// Eases the angular velocity toward the roll and pitch of `stick` and `yaw` to the right, all in
    /// degrees a second. It also levels the craft, by the `upright` shares of its roll and pitch a second.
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
pub fn step_plane(vehicle: &mut Vehicle, input: DriverInput, def: &VehicleDef, is_grounded: bool) {
    let lever = if vehicle.is_running { input.push.y } else { -1.0 };
    vehicle.power = (vehicle.power + lever * SPOOLING * TICK_SECONDS).clamp(0.0, 1.0);
    let chassis = &mut vehicle.chassis;
    let ahead = chassis.forward();
    let share = chassis.speed() / def.top_speed;
    let lift_share =
        smoothstep(LIFT_START_SHARE, FULL_LIFT_SHARE, share) * f32::from(vehicle.health > 0.0);
    let lift = AIR_GRAVITY * lift_share * if is_grounded { GROUND_LIFT } else { 1.0 };
    let thrust = def.acceleration * (vehicle.power - share * (0.35 + 0.65 * share.abs()))
        - lift * ahead.y * 0.6;
    let drift = chassis.velocity.reject_from_normalized(ahead);
    chassis.accelerate(Vec3::Y * lift + ahead * thrust - drift * WING_GRIP * lift_share);

    let aloft = f32::from(!is_grounded);
    let stick = input.stick * def.agility * Vec2::new(1.6 * aloft, 1.0)
        + Vec2::Y * STALL_DIP * (1.0 - lift_share) * aloft;
    let yaw = input.push.x * RUDDER - (chassis.rotation * Vec3::X).y * BANK_TURN;
    chassis.steer(stick, yaw, Vec2::new(0.35, 0.0), lift_share.max(0.2 * aloft));
}

/// Forward and back climb and sink, and with neither a helicopter holds its height. The brake levels and stops it.
pub fn step_helicopter(
    vehicle: &mut Vehicle,
    input: DriverInput,
    def: &VehicleDef,
    is_grounded: bool,
) {
    vehicle.power = move_toward(vehicle.power, vehicle.is_running.into(), SPOOLING * TICK_SECONDS);
    let chassis = &mut vehicle.chassis;
    let authority = vehicle.power.powi(4);
    if is_grounded && input.push.y <= 0.0 {
        return;
    }
    let up = chassis.rotation * Vec3::Y;
    let level = chassis.velocity.with_y(0.0);
    let climb = AIR_GRAVITY + (input.push.y * HELICOPTER_CLIMB_SPEED - chassis.velocity.y) * 2.5;
    let drag = def.acceleration / def.top_speed + f32::from(input.brakes) * 1.2;
    let thrust = (up.with_y(0.0) / MAX_TILT).clamp_length_max(1.0) * def.acceleration;
    chassis
        .accelerate((Vec3::Y * climb * f32::from(up.y > 0.0) + thrust - level * drag) * authority);
    let excess = smoothstep(MAX_TILT * 0.8, MAX_TILT * 1.4, up.with_y(0.0).length());
    let upright = Vec2::new(0.5, 0.08) + 3.0 * excess.max(input.brakes.into());
    let yaw = input.push.x * HELICOPTER_YAW_RATE
        - (chassis.rotation * Vec3::X).y * chassis.speed().max(0.0) * 3.0;
    chassis.steer(input.stick * def.agility, yaw, upright, authority);
}

/// A blimp goes where its nose points. Jump and crouch raise and lower it.
pub fn step_blimp(vehicle: &mut Vehicle, input: DriverInput, def: &VehicleDef, is_grounded: bool) {
    let input = if vehicle.is_running { input } else { DriverInput::default() };
    let wanted = f32::from(vehicle.is_running) * (0.25 + 0.75 * input.push.y.abs());
    vehicle.power = move_toward(vehicle.power, wanted, SPOOLING * TICK_SECONDS);
    let chassis = &mut vehicle.chassis;
    if vehicle.health <= 0.0 || (is_grounded && !input.brakes) {
        return;
    }
    let rise = if vehicle.is_running {
        (f32::from(input.brakes) - f32::from(input.sinks)) * BLIMP_CLIMB_SPEED
    } else {
        -BLIMP_SINK_SPEED
    };
    let ahead = chassis.forward();
    let speed = chassis.speed();
    let thrust = def.acceleration * (input.push.y - speed / def.top_speed);
    let drift = chassis.velocity - ahead * speed - Vec3::Y * rise;
    chassis.accelerate(Vec3::Y * AIR_GRAVITY + ahead * thrust - drift * 1.2);
    let stick = input.stick * def.agility;
    chassis.steer(
        stick * Vec2::new(0.3, 1.0),
        input.push.x * BLIMP_YAW_RATE + 2.0 * stick.x,
        Vec2::new(1.2, 0.6),
        0.4,
    );
}
