//! Vehicles, with their wheels, rotors, turrets, headlights and smoke, and the wind of flight.

use std::f32::consts::TAU;

use glam::{Affine3A, FloatExt, Quat, Vec3, Vec4};

use super::heat::HeatHistory;
use super::{FrameContext, ModelCatalog, lamps, wind};
use crate::base::{Rng, ViewAngles, smoothstep, yaw_rotation};
use crate::content::VehicleDef;
use crate::render::{
    EffectSprite, EntityId, EnvironmentLighting, MeshInstance, SpriteShape, ViewportFrame,
};
use crate::sim::{PlayerFigure, Vehicle, VehicleId, VehicleSeat, wheel_rise};

const WRECK_TINT: Vec3 = Vec3::splat(0.07);
const COLD_HEAT: f32 = 0.03;
const RUNNING_HEAT: f32 = 0.6;
/// Wheels follow the ground only within this many metres of the camera.
const SUSPENSION_DISTANCE: f32 = 60.0;
/// A vehicle smokes, and then burns, below these shares of its health.
const SMOKING_HEALTH: f32 = 0.5;
const BURNING_HEALTH: f32 = 0.2;
const PUFFS: u8 = 10;
const PUFF_SECONDS: f64 = 1.8;
const FIRE: Vec4 = Vec4::new(3.0, 1.0, 0.2, 0.0);
const STREAKS: u8 = 28;
const STREAK_SECONDS: f64 = 0.35;

pub fn add_to_frame(
    context: &FrameContext,
    catalog: &ModelCatalog,
    daylight: &EnvironmentLighting,
    history: &HeatHistory,
    frame: &mut ViewportFrame,
) {
    let light = daylight.sky_light + daylight.key_light * 0.6;
    for (id, vehicle) in context.client.vehicles(context.blend) {
        let Some(def) = context.client.content.vehicle(vehicle.kind) else { continue };
        let transform = vehicle.chassis.transform();
        let shade = context.baked_shade(vehicle.chassis.position);
        let tint = if vehicle.is_wreck() { WRECK_TINT } else { shade };
        let heat = COLD_HEAT.lerp(RUNNING_HEAT, history.engine(id));
        let instances = frame.entities.add(EntityId::new("vehicle", id));
        let mut draw = |model: &str, local: Affine3A| {
            instances.extend(
                catalog.instances(model, transform * local).map(|instance| MeshInstance {
                    tint,
                    heat,
                    ..instance
                }),
            );
        };
        draw(&def.model, Affine3A::IDENTITY);
        add_wheels(&vehicle, def, context, &mut draw);
        add_moving_parts(id, &vehicle, def, context, &mut draw);
        let Some(model) = catalog.model(&def.model) else { continue };
        if vehicle.is_running {
            lamps::add_headlights(
                &model.attachments.lamps,
                transform,
                daylight.night,
                context,
                frame,
            );
        }
        add_smoke(
            &vehicle,
            transform.transform_point3(def.hull[0].center() + Vec3::new(0.0, 0.5, -1.3)),
            context,
            light,
            frame,
        );
    }
    add_wind_streaks(context, light, frame);
}

fn add_wheels(
    vehicle: &Vehicle,
    def: &VehicleDef,
    context: &FrameContext,
    draw: &mut impl FnMut(&str, Affine3A),
) {
    let Some(model) = &def.wheels.model else { return };
    let is_near =
        vehicle.chassis.position.distance(context.camera.viewpoint.position) < SUSPENSION_DISTANCE;
    for &hub in &def.wheels.hubs {
        let rise = if is_near {
            wheel_rise(&vehicle.chassis, hub, def, &context.client.space)
        } else {
            0.0
        };
        let steering = if hub.z < 0.0 { vehicle.steering } else { 0.0 };
        let rotation = yaw_rotation(steering) * Quat::from_rotation_x(-vehicle.laps.x * TAU);
        draw(model, Affine3A::from_rotation_translation(rotation, hub + Vec3::Y * rise));
    }
}

fn add_moving_parts(
    id: VehicleId,
    vehicle: &Vehicle,
    def: &VehicleDef,
    context: &FrameContext,
    draw: &mut impl FnMut(&str, Affine3A),
) {
    let point = |name: &str| {
        context.client.content.models.get(&def.model).map_or(Vec3::ZERO, |model| model.point(name))
    };
    if !vehicle.is_wreck() {
        for rotor in &def.rotors {
            let rotation = Quat::from_scaled_axis(rotor.spin * vehicle.laps.y * TAU);
            draw(&rotor.model, Affine3A::from_rotation_translation(rotation, point(&rotor.point)));
        }
    }
    if let Some(model) = &def.steering_wheel {
        let rotation = Quat::from_rotation_x(Vehicle::STEERING_WHEEL_RAKE)
            * Quat::from_rotation_z(vehicle.steering_wheel_angle());
        draw(model, Affine3A::from_rotation_translation(rotation, point("steering")));
    }
    if let Some(turret) = &def.turret {
        let seat = Some(VehicleSeat { vehicle: id, index: turret.seat - 1 });
        let others = context.client.remote_players(context.blend).map(|(_, figure)| figure);
        let gunner = std::iter::once(context.local_figure())
            .chain(others)
            .find(|figure| figure.seat == seat);
        let [base, barrel] =
            turret_transforms(def, gunner.map_or(ViewAngles::NORTH, |gunner| gunner.look))
                .unwrap_or_default();
        draw(&turret.base, base);
        draw(&turret.barrel, barrel);
    }
}

/// Returns the transforms of a turret's base and its barrel, in the vehicle's space.
fn turret_transforms(def: &VehicleDef, look: ViewAngles) -> Option<[Affine3A; 2]> {
    let turret = def.turret.as_ref()?;
    let base = Affine3A::from_rotation_translation(
        yaw_rotation(look.yaw),
        *def.seats.get(usize::from(turret.seat - 1))?,
    );
    let pitch = ViewAngles { yaw: 0.0, ..look }.rotation();
    Some([base, base * Affine3A::from_rotation_translation(pitch, turret.pivot)])
}

/// Returns the world position of the muzzle of the turret that `gunner` operates.
pub fn turret_muzzle_position(gunner: &PlayerFigure, context: &FrameContext) -> Option<Vec3> {
    let vehicle = context.client.vehicle(gunner.seat?.vehicle, context.blend)?;
    let content = &context.client.content;
    let def = content.vehicle(vehicle.kind)?;
    let tip = content.models.get(&def.turret.as_ref()?.barrel)?.point("muzzle");
    let [_, barrel] = turret_transforms(def, gunner.look)?;
    Some((vehicle.chassis.transform() * barrel).transform_point3(tip))
}

/// Returns the age, from 0 to 1, and the generator of one of `count` particles that respawn for
/// ever.
fn looping_particle(seconds: f64, lifetime: f64, index: u8, count: u8) -> (f32, Rng) {
    let cycles = seconds / lifetime + f64::from(index) / f64::from(count);
    (cycles.fract() as f32, Rng::keyed(&[index.into(), cycles as u64]))
}

fn add_smoke(
    vehicle: &Vehicle,
    from: Vec3,
    context: &FrameContext,
    light: Vec3,
    frame: &mut ViewportFrame,
) {
    if vehicle.health >= SMOKING_HEALTH {
        return;
    }
    let is_burning = vehicle.health < BURNING_HEALTH;
    for index in 0..PUFFS {
        let (age, mut rng) = looping_particle(context.seconds, PUFF_SECONDS, index, PUFFS);
        let blown = wind::smoke_drift(context) * PUFF_SECONDS as f32;
        let drift =
            Vec3::new(rng.signed(), 4.5, rng.signed()) - vehicle.chassis.velocity * 0.5 + blown;
        let opacity = 0.6 * smoothstep(0.0, 0.1, age) * (1.0 - age);
        let color = (light * if is_burning { 0.03 } else { 0.3 } * opacity).extend(opacity);
        let puff = EffectSprite {
            shape: SpriteShape::Smoke { angle: rng.unit() * TAU + age, seed: rng.unit() },
            position: from + drift * age,
            radius: 0.35 + 1.2 * age,
            color,
            heat: 0.0,
        };
        let flame = EffectSprite {
            position: from + drift * age * 0.25,
            radius: 0.55 * (1.0 - age),
            color: FIRE * (1.0 - age),
            heat: 1.0,
            ..puff
        };
        frame.sprites.push(puff);
        if is_burning {
            frame.sprites.push(flame);
        }
    }
}

/// The streaks pass round the edge of the view, along the line of flight.
fn add_wind_streaks(context: &FrameContext, light: Vec3, frame: &mut ViewportFrame) {
    let view = &context.camera;
    if view.wind <= 0.0 {
        return;
    }
    let Some(ride) = context.client.interpolated_pawn(context.blend).ride else { return };
    let Some(direction) = ride.vehicle.chassis.velocity.try_normalize() else { return };
    for index in 0..STREAKS {
        let (age, mut rng) = looping_particle(context.seconds, STREAK_SECONDS, index, STREAKS);
        let aside = Quat::from_axis_angle(direction, rng.unit() * TAU)
            * direction.any_orthonormal_vector()
            * rng.between(3.0, 6.0);
        let position = view.viewpoint.position + aside + direction * (11.0 - 12.0 * age);
        let color = (light * 0.5 * view.wind * smoothstep(0.0, 0.4, age)).extend(0.0);
        frame.sprites.push(EffectSprite {
            shape: SpriteShape::Streak { tail: position + direction * 2.5 },
            position,
            radius: 0.012,
            color,
            heat: 0.0,
        });
    }
}
