//! Vehicles. One tick is a pure function, which the server runs and a driver's client predicts.
//!
//! `wheels` and `flight` change the velocities, and rapier then moves the body and settles its contacts.

mod flight;
mod ride;
mod wheels;

use glam::{Affine3A, FloatExt, Quat, Vec2, Vec3, Vec4};
pub use ride::{RideState, VehicleSeat};
use serde::{Deserialize, Serialize};
pub use wheels::wheel_rise;

use super::{CollisionSpace, CommandButton, MapEdgeApproach, PlayerCommand};
use crate::base::{TICK_SECONDS, ViewAngles, ViewDelta, yaw_rotation};
use crate::content::{Content, VehicleClass, VehicleDef, VehicleDefId};

pub const MAX_VEHICLES: u8 = 64;
/// A vehicle may lose this many metres a second in one tick unharmed.
pub const SAFE_IMPACT: f32 = 6.0;
/// Each further metre a second costs this share of its health.
const DAMAGE_PER_IMPACT: f32 = 0.03;
/// Under water, a vehicle loses this share of its health a second.
const FLOOD_DAMAGE_RATE: f32 = 0.02;
/// A pump fills this share of the tank a second.
const REFUEL_RATE: f32 = 0.12;
const PUMP_REACH: f32 = 7.0;
const IDLE_FUEL_SHARE: f32 = 0.15;
/// A vehicle sleeps after `SLEEP_TICKS` below `SLEEP_SPEED`, in both metres and radians a second.
const SLEEP_TICKS: u8 = 30;
const SLEEP_SPEED: f32 = 0.12;
/// A pose crosses the wire in this many steps to the metre, and to a quaternion's unit.
const POSITION_STEPS: f32 = 1000.0;
const ROTATION_STEPS: f32 = 8000.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct VehicleId(pub u8);

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ChassisState {
    /// This is the position of the model's origin, which rests on the ground.
    pub position: Vec3,
    pub rotation: Quat,
    /// This is the velocity of the centre of mass.
    pub velocity: Vec3,
    /// The rates are radians a second, about the world's axes.
    pub angular_velocity: Vec3,
}

impl ChassisState {
    pub fn parked(position: Vec3, yaw: f32) -> Self {
        Self { position, rotation: yaw_rotation(yaw), ..Self::default() }
    }

    pub fn transform(&self) -> Affine3A {
        Affine3A::from_rotation_translation(self.rotation, self.position)
    }

    pub fn forward(&self) -> Vec3 {
        self.rotation * Vec3::NEG_Z
    }

    /// The speed is negative in reverse.
    pub fn speed(&self) -> f32 {
        self.velocity.dot(self.forward())
    }

    pub fn bearing(&self) -> f32 {
        ViewAngles::from_direction(self.forward()).yaw
    }

    fn turn_from_map_edge(&mut self, space: &CollisionSpace) {
        if let Some(degrees) = MapEdgeApproach::new(space, self.position, self.velocity).turn() {
            self.rotation = (yaw_rotation(degrees) * self.rotation).normalize();
            self.velocity = yaw_rotation(degrees) * self.velocity;
        }
    }

    pub fn quantized_pose(&self) -> [i32; 7] {
        let [x, y, z] = (self.position * POSITION_STEPS).round().as_ivec3().to_array();
        let [i, j, k, w] =
            (Vec4::from(self.rotation) * ROTATION_STEPS).round().as_ivec4().to_array();
        [x, y, z, i, j, k, w]
    }

    /// The chassis that this returns is at rest.
    pub fn from_quantized_pose(words: [i32; 7]) -> Self {
        let [x, y, z, i, j, k, w] = words.map(|word| word as f32);
        let position = (Vec3::new(x, y, z) / POSITION_STEPS).clamp_length_max(1e5);
        Self {
            position,
            rotation: Quat::from_vec4(Vec4::new(i, j, k, w).normalize_or(Vec4::W)),
            ..Self::default()
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Vehicle {
    pub kind: VehicleDefId,
    pub chassis: ChassisState,
    /// Health and fuel each run from 1, full, to 0. With no health the vehicle is a wreck.
    pub health: f32,
    pub fuel: f32,
    /// The engine's power runs from 0 to 1.
    pub power: f32,
    pub is_running: bool,
    /// The front wheels are turned this many degrees to the right.
    pub steering: f32,
    /// X counts the turns of the wheels, and Y the seconds of full power that the rotors have had.
    /// Both wrap at `LAP`, and only animate the model.
    pub laps: Vec2,
    pub still_ticks: u8,
}

/// What the driver asks for.
#[derive(Clone, Copy, Default)]
pub struct DriverInput {
    /// The axes are right and forward, each from −1 to 1.
    push: Vec2,
    /// The stick rolls right and noses down, in degrees of the mouse a tick.
    stick: ViewDelta,
    brakes: bool,
    sinks: bool,
    /// This multiplies the fuel that is used.
    fuel_factor: f32,
}

impl DriverInput {
    pub fn new(command: &PlayerCommand, def: &VehicleDef, fuel_factor: f32) -> Self {
        let held = |button: CommandButton| command.held.has(button);
        let axis =
            |more: CommandButton, less: CommandButton, mouse: f32| match (held(more), held(less)) {
                (false, false) => mouse,
                (more, less) => (f32::from(more) - f32::from(less)) * def.air_turn_responsiveness,
            };
        let mouse = command.steering();
        let push = command.direction();
        Self {
            // A diagonal must not halve the throttle.
            push: (push * std::f32::consts::SQRT_2).clamp(Vec2::NEG_ONE, Vec2::ONE),
            stick: ViewDelta::new(
                axis(CommandButton::RollRight, CommandButton::RollLeft, mouse.x),
                axis(CommandButton::PitchDown, CommandButton::PitchUp, mouse.y),
            ),
            brakes: held(CommandButton::Jump),
            sinks: held(CommandButton::Crouch),
            fuel_factor,
        }
    }
}

impl Vehicle {
    /// A steering wheel is tipped by this many radians about X.
    pub const STEERING_WHEEL_RAKE: f32 = -0.3;

    /// Returns the radians by which the steering wheel is turned to the left.
    pub fn steering_wheel_angle(&self) -> f32 {
        /// It turns this many degrees for each degree of the road wheels.
        const STEERING_RATIO: f32 = 3.5;
        -(self.steering * STEERING_RATIO).to_radians()
    }

    pub const LAP: f32 = 100.0;

    pub fn new(kind: VehicleDefId, chassis: ChassisState) -> Self {
        Self {
            kind,
            chassis,
            health: 1.0,
            fuel: 1.0,
            power: 0.0,
            is_running: false,
            steering: 0.0,
            laps: Vec2::ZERO,
            still_ticks: 0,
        }
    }

    pub fn is_asleep(&self) -> bool {
        self.still_ticks >= SLEEP_TICKS
    }

    pub fn wake(&mut self) {
        self.still_ticks = 0;
    }

    pub fn is_wreck(&self) -> bool {
        self.health <= 0.0
    }

    /// Rounds the pose as the wire does, so that a client predicts a walk along the vehicle exactly.
    #[must_use]
    pub fn quantized(self) -> Self {
        Self { chassis: ChassisState::from_quantized_pose(self.chassis.quantized_pose()), ..self }
    }

    #[must_use]
    pub fn lerp(self, later: Self, share: f32) -> Self {
        let from = self.chassis;
        let to = later.chassis;
        let turned = (later.laps - self.laps + Self::LAP / 2.0).rem_euclid(Vec2::splat(Self::LAP));
        Self {
            chassis: ChassisState {
                position: from.position.lerp(to.position, share),
                rotation: from.rotation.lerp(to.rotation, share),
                velocity: from.velocity.lerp(to.velocity, share.min(1.0)),
                ..to
            },
            steering: self.steering.lerp(later.steering, share.min(1.0)),
            laps: self.laps + (turned - Self::LAP / 2.0) * share,
            ..later
        }
    }

    /// Runs one tick, and returns the speed that the vehicle lost to what it struck.
    pub fn step(
        &mut self,
        id: VehicleId,
        driver: Option<DriverInput>,
        content: &Content,
        space: &CollisionSpace,
    ) -> f32 {
        let Some(def) = content.vehicle(self.kind) else { return 0.0 };
        if self.is_asleep() && driver.is_none() {
            return 0.0;
        }
        let middle = self.chassis.transform().transform_point3(def.hull[0].center());
        let is_flooded = space.water_depth(middle) > 0.0;
        self.is_running = driver.is_some() && self.fuel > 0.0 && !is_flooded && !self.is_wreck();
        let input = driver.unwrap_or_default();
        let is_grounded = wheels::apply_wheel_forces(self, input, def, space);
        match def.engine {
            VehicleClass::Car => wheels::step_car(self, input, def),
            VehicleClass::Plane => flight::step_plane(self, input, def, is_grounded),
            VehicleClass::Helicopter => flight::step_helicopter(self, input, def, is_grounded),
            VehicleClass::Blimp => flight::step_blimp(self, input, def, is_grounded),
        }
        self.chassis.velocity.y -= wheels::gravity(def, space) * TICK_SECONDS;
        if is_flooded {
            self.chassis.velocity *= 0.9;
            self.chassis.angular_velocity *= 0.9;
        }
        self.chassis.turn_from_map_edge(space);
        let before = self.chassis.velocity;
        self.chassis = space.integrate_vehicle(id, self, def);
        let impact = before.distance(self.chassis.velocity);
        let wear = (impact - SAFE_IMPACT).max(0.0) * DAMAGE_PER_IMPACT
            + f32::from(is_flooded) * FLOOD_DAMAGE_RATE * TICK_SECONDS;
        self.health = (self.health - wear).max(0.0);
        self.update_fuel_and_sleep(input, def, content, space);
        if driver.is_some() || (is_flooded && !self.is_wreck()) {
            self.wake();
        }
        impact
    }

    /// This step also turns the wheels and the rotors.
    fn update_fuel_and_sleep(
        &mut self,
        input: DriverInput,
        def: &VehicleDef,
        content: &Content,
        space: &CollisionSpace,
    ) {
        let ChassisState { position, velocity, angular_velocity, .. } = self.chassis;
        let burnt =
            f32::from(self.is_running) * input.fuel_factor * IDLE_FUEL_SHARE.lerp(1.0, self.power)
                / (60.0 * def.fuel_minutes);
        let mut pumps = content
            .resources
            .pumps
            .iter()
            .filter_map(|model| space.layout.props.get(model))
            .flatten();
        let is_at_pump = velocity.length() < 1.0
            && pumps.any(|pump| pump.position.distance(position) < PUMP_REACH);
        let fuel_rate = if is_at_pump { REFUEL_RATE } else { -burnt };
        self.fuel = (self.fuel + fuel_rate * TICK_SECONDS).clamp(0.0, 1.0);

        let rates = Vec2::new(
            self.chassis.speed() / (std::f32::consts::TAU * def.wheels.radius),
            self.power,
        );
        self.laps = (self.laps + rates * TICK_SECONDS).rem_euclid(Vec2::splat(Self::LAP));
        let is_still =
            velocity.length().max(angular_velocity.length()) < SLEEP_SPEED && self.power == 0.0;
        self.still_ticks = if is_still { self.still_ticks.saturating_add(1) } else { 0 };
        if self.is_asleep() {
            self.chassis.velocity = Vec3::ZERO;
            self.chassis.angular_velocity = Vec3::ZERO;
        }
    }
}
