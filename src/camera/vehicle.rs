//! The third-person vehicle camera, and the strength of the wind in an aircraft.

use glam::{Quat, Vec3};

use crate::base::{ViewAngles, ease_factor, wrap_degrees};
use crate::content::{VehicleClass, VehicleDef};
use crate::settings::{CameraSettings, ChaseCameraMode};
use crate::sim::{CollisionSpace, Ray, RideState, Stance, sweep_camera};

/// The camera falls back by this many metres for each metre a second of speed.
const DISTANCE_PER_SPEED: f32 = 0.1;
/// The boom points from the pivot to the camera, in camera space.
const BOOM_DIRECTION: Vec3 = Vec3::new(0.0, 0.5, 1.5);
/// A pilot's mouse steers and cannot orbit, so their detached camera may trail the heading by
/// itself.
const TRAIL_EASING: f32 = 2.5;
/// The wind reaches full strength this many metres a second above the speed at which it starts.
const WIND_SPAN: f32 = 8.0;

/// The third-person camera that orbits a vehicle.
#[derive(Debug, Default)]
pub struct VehicleOrbitCamera {
    /// The player has swung the camera this many degrees to the right.
    pub yaw: f32,
    /// The heading that a detached camera treats as ahead. It is `None` on foot.
    bearing: Option<f32>,
}

impl VehicleOrbitCamera {
    pub fn update(
        &mut self,
        seconds: f32,
        riding: Option<(RideState, &VehicleDef)>,
        may_trail: bool,
    ) {
        let Some((ride, def)) = riding else {
            *self = Self::default();
            return;
        };
        let heading = ride.vehicle.chassis.bearing();
        let bearing = self.bearing.get_or_insert(heading);
        if may_trail && ride.is_driving() && def.engine.flies() {
            *bearing += wrap_degrees(heading - *bearing) * ease_factor(TRAIL_EASING, seconds);
        }
    }

    /// Returns the camera's position and rotation. `shake` is applied before the sweep, as on foot.
    pub fn view(
        &self,
        (ride, def): (RideState, &VehicleDef),
        look: ViewAngles,
        shake: Quat,
        mode: ChaseCameraMode,
        space: &CollisionSpace,
    ) -> (Vec3, Quat) {
        let chassis = ride.vehicle.chassis;
        let yaw = look.yaw + self.yaw;
        let facing = match mode {
            ChaseCameraMode::Detached => {
                ViewAngles { yaw: yaw + self.bearing.unwrap_or(chassis.bearing()), ..look }
                    .rotation()
            }
            ChaseCameraMode::Fixed => ride.facing(ViewAngles { yaw, ..look }),
        };
        let rotation = facing * shake;
        let origin = chassis.transform().transform_point3(
            ride.seat_offset(def).with_x(0.0) + Vec3::Y * Stance::Sit.camera_height(),
        );
        let length = def.follow_distance + DISTANCE_PER_SPEED * chassis.velocity.length();
        let boom = Ray { origin, direction: rotation * BOOM_DIRECTION.normalize() };
        (sweep_camera(boom, length, space), rotation)
    }
}

/// A weapon that is aimed from a seat turns with the chassis, and its user must see where it points.
pub fn chase_mode(def: &VehicleDef, is_aiming: bool, settings: &CameraSettings) -> ChaseCameraMode {
    match (is_aiming, def.engine.flies()) {
        (true, _) => ChaseCameraMode::Fixed,
        (false, true) => settings.in_aircraft,
        (false, false) => settings.in_cars,
    }
}

/// Returns the strength of the wind, from 0 to 1.
pub fn wind_strength((ride, def): (RideState, &VehicleDef)) -> f32 {
    let calm_speed = match def.engine {
        VehicleClass::Car => return 0.0,
        VehicleClass::Plane => 16.0,
        VehicleClass::Helicopter | VehicleClass::Blimp => 8.0,
    };
    ((ride.vehicle.chassis.speed() - calm_speed) / WIND_SPAN).clamp(0.0, 1.0)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::base::{seeded_cases, yaw_rotation};
    use crate::settings::Settings;
    use crate::sim::testing::ME;
    use crate::sim::{GameMode, World};

    /// The vehicle goes north at `speed`, high over the range.
    fn flying(kind: &str, speed: f32) -> (World, RideState) {
        let mut world = World::of(GameMode::Range, 0);
        world.drive(kind, Vec3::Y * 100.0);
        let mut ride = world.players[&ME].pawn.ride.unwrap();
        ride.vehicle.chassis.velocity = Vec3::NEG_Z * speed;
        (world, ride)
    }

    fn view(
        orbit: &VehicleOrbitCamera,
        world: &World,
        ride: RideState,
        look: ViewAngles,
    ) -> (Vec3, Quat) {
        let riding = (ride, world.content.vehicle(ride.vehicle.kind).unwrap());
        orbit.view(
            riding,
            look,
            Quat::IDENTITY,
            chase_mode(riding.1, ride.gun.is_some(), &Settings::default().camera),
            &world.space,
        )
    }

    #[test]
    fn wind_rises_over_8_m_a_second_from_16_for_a_plane_and_from_8_for_the_others() {
        for (kind, expected) in [
            ("plane", [0.0, 0.0, 0.0, 0.5, 1.0]),
            ("helicopter", [0.0, 0.0, 0.5, 1.0, 1.0]),
            ("blimp", [0.0, 0.0, 0.5, 1.0, 1.0]),
            ("car", [0.0; 5]),
        ] {
            let found = [-30.0, 8.0, 12.0, 20.0, 30.0].map(|speed| {
                let (world, ride) = flying(kind, speed);
                wind_strength((ride, world.content.vehicle(ride.vehicle.kind).unwrap()))
            });
            assert_eq!(found, expected, "{kind}");
        }
    }

    #[test]
    fn the_camera_is_the_follow_distance_and_a_tenth_of_the_speed_from_0_7_m_over_the_seats() {
        for (speed, distance) in [(0.0, 5.5), (20.0, 7.5)] {
            let (world, ride) = flying("car", speed);
            let (position, _) =
                view(&VehicleOrbitCamera::default(), &world, ride, ViewAngles::NORTH);
            assert!((position.distance(Vec3::Y * (100.0 + 0.5 + 0.7)) - distance).abs() < 1e-3);
        }
    }

    #[test]
    fn a_cars_camera_turns_and_tilts_with_it_and_an_aircrafts_keeps_its_heading_and_a_level_horizon()
     {
        let turned = yaw_rotation(70.0) * Quat::from_rotation_z(0.5);
        for (kind, expected) in [("car", turned), ("plane", Quat::IDENTITY)] {
            let (world, mut ride) = flying(kind, 0.0);
            let mut orbit = VehicleOrbitCamera::default();
            ride.seat.index = 1;
            for rotation in [Quat::IDENTITY, turned] {
                ride.vehicle.chassis.rotation = rotation;
                let def = world.content.vehicle(ride.vehicle.kind).unwrap();
                orbit.update(1.0, Some((ride, def)), true);
            }
            assert!(
                view(&orbit, &world, ride, ViewAngles::NORTH).1.abs_diff_eq(expected, 1e-5),
                "{kind}"
            );
        }
    }

    #[test]
    fn a_pilots_detached_camera_trails_the_heading_unless_that_is_switched_off() {
        for (may_trail, expected) in [(true, yaw_rotation(70.0)), (false, Quat::IDENTITY)] {
            let (world, mut ride) = flying("plane", 0.0);
            let mut orbit = VehicleOrbitCamera::default();
            let def = world.content.vehicle(ride.vehicle.kind).unwrap();
            for yaw in [0.0, 70.0] {
                ride.vehicle.chassis.rotation = yaw_rotation(yaw);
                orbit.update(10.0, Some((ride, def)), may_trail);
            }
            assert!(view(&orbit, &world, ride, ViewAngles::NORTH).1.abs_diff_eq(expected, 1e-4));
        }
    }

    #[test]
    fn in_the_village_and_on_the_hill_it_never_gets_into_or_behind_anything() {
        let mut world = World::of(GameMode::Survival, 0);
        world.drive("car", Vec3::Y * 200.0);
        let places =
            prop_oneof![(212.0..218.0f32, 300.0..380.0f32), (0.0..60.0f32, -150.0..-60.0f32)];
        proptest!(seeded_cases(500), |((x, z) in places, yaw in 0.0..360.0f32, pitch in 60.0..120.0f32)| {
            let mut ride = world.me().ride.unwrap();
            let space = &world.space;
            ride.vehicle.chassis.position = space.layout.terrain.on_ground(glam::vec2(x, z));
            let pivot = ride.vehicle.chassis.position + Vec3::Y * 1.2;
            prop_assume!(space.body_fits(ride.vehicle.chassis.position + Vec3::Y * 0.1, 2.0));
            let (position, _) = view(&VehicleOrbitCamera { yaw, bearing: None }, &world, ride, ViewAngles { yaw: 0.0, pitch });
            prop_assert!(space.has_line_of_sight(pivot, position) && position.y > space.terrain_under(position).0 + 0.3);
        });
    }
}
