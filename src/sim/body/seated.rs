//! Sitting in a vehicle, with the hands on its wheel, its stick or its gun.

use glam::{Affine3A, Quat, Vec3};

use super::pose::{sided, tipped, turned};
use super::skeleton::{gripping, hand_holding};
use super::{BodyPose, LimbTarget, Physique, PoseContext, SIDES};
use crate::base::ViewAngles;
use crate::sim::{PlayerFigure, Vehicle};

const PELVIS: Vec3 = Vec3::new(0.0, 0.46, 0.02);
/// The hands follow the wheel for at most this many radians, and then let it slip.
const MAX_WHEEL_TURN: f32 = 1.1;
/// A turret's gun whose model has no `grip` is held here.
const DEFAULT_TURRET_GRIP: Vec3 = Vec3::new(0.1, 0.0, 0.25);
/// A pilot holds a stick here.
const STICK: Vec3 = Vec3::new(0.03, 0.66, -0.36);

/// Returns the degrees by which a seated player looks to the left of their body. A gunner's body turns with them.
pub(super) fn seated_turn(figure: &PlayerFigure) -> f32 {
    let is_fixed = figure.seat.is_some() && !figure.is_gunner;
    -(figure.look - ViewAngles::NORTH).x * figure.handedness() * f32::from(is_fixed)
}

impl BodyPose {
    /// A passenger's chest turns left by `twist` degrees more, to hold what they carry.
    pub(super) fn seated(figure: &PlayerFigure, twist: f32, context: PoseContext) -> Self {
        let left = seated_turn(figure);
        let pitch = 90.0 - figure.look.pitch;
        let is_passenger = !figure.is_gunner && figure.seat.is_some_and(|seat| seat.index > 0);
        let following = if figure.held.is_some() { 0.8 } else { 0.3 };
        let twist = if is_passenger { left * following + twist } else { left * 0.12 };
        let rotations = [
            tipped(6.0),
            turned(2.0, twist, 0.0),
            turned(0.7 * pitch, (following.max(0.75) * left).clamp(-85.0, 85.0), 0.0),
        ];
        let mut pose = Self::trunk(&Physique::AVERAGE, PELVIS, rotations);
        pose.legs = SIDES.map(|side| {
            LimbTarget::firm(
                sided(side, 0.14, 0.1, -0.56),
                sided(side, 0.15, 1.0, -0.4),
                tipped(8.0),
            )
        });
        let on_knees = SIDES.map(|side| {
            LimbTarget::limp(sided(side, 0.16, 0.6, -0.24), sided(side, 0.6, -0.4, 1.0))
        });
        pose.arms = hands_on_controls(figure, context).unwrap_or(on_knees);
        pose
    }
}

fn hands_on_controls(figure: &PlayerFigure, context: PoseContext) -> Option<[LimbTarget; 2]> {
    let seat = figure.seat?;
    let vehicle = context.vehicle?;
    let def = context.content.vehicle(vehicle.kind)?;
    let models = &context.content.models;
    let elbow = |side: f32| sided(side, 0.6, -1.0, 0.3);
    if let Some(turret) = def.turret_at(seat.index) {
        let barrel = models.get(&turret.barrel)?;
        let grip =
            if barrel.has_point("grip") { barrel.point("grip") } else { DEFAULT_TURRET_GRIP };
        let pitch = tipped(90.0 - figure.look.pitch);
        let hand = |side: f32| {
            gripping(
                side,
                turret.pivot + pitch * (grip * Vec3::ONE.with_x(side)),
                hand_holding(pitch),
                elbow(side),
            )
        };
        return Some(SIDES.map(hand));
    }
    if seat.index > 0 {
        return None;
    }
    let Some(wheel) = def.steering_wheel.as_ref().and_then(|id| models.get(id)) else {
        let hand = |side: f32| {
            gripping(
                side,
                STICK * Vec3::ONE.with_x(side),
                hand_holding(Quat::IDENTITY),
                elbow(side),
            )
        };
        return Some(SIDES.map(hand));
    };
    let mirror = Vec3::ONE.with_x(figure.handedness());
    let hub = (models.get(&def.model)?.point("steering") - *def.seats.first()?) * mirror;
    let turn = (vehicle.steering_wheel_angle() * figure.handedness())
        .clamp(-MAX_WHEEL_TURN, MAX_WHEEL_TURN);
    let rotation =
        Quat::from_rotation_x(Vehicle::STEERING_WHEEL_RAKE) * Quat::from_rotation_z(turn);
    let to_rim = Affine3A::from_rotation_translation(rotation, hub);
    let radius = 0.92 * wheel.bounds.max.x;
    Some(SIDES.map(|side| {
        let rim = to_rim.transform_point3(sided(side, 0.97, 0.26, 0.0) * radius);
        gripping(side, rim, hand_holding(rotation * turned(25.0, 0.0, side * 15.0)), elbow(side))
    }))
}
