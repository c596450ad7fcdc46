use super::building::PieceId;
use glam::Vec3;

use super::space::{BODY_RADIUS, VehicleShapeDetail};
use super::{
    Actor, ActorId, BodyPose, CollisionSpace, HitSurface, PlayerFigure, Ray, Stance, TraceHit,
    VehicleId,
};
use crate::base::PlayerId;
use crate::content::map::PropId;

/// Something that can be hurt.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum DamageTarget {
    Actor(ActorId),
    Player(PlayerId),
    Piece(PieceId),
    Prop(PropId),
    Vehicle(VehicleId),
}

/// What a bullet along `ray` hits first, and whose that is. `players` leaves out the shooter, who may sit `aboard` something.
pub fn trace(
    space: &CollisionSpace,
    actors: impl Iterator<Item = (ActorId, Actor)>,
    players: impl Iterator<Item = (PlayerId, PlayerFigure)>,
    aboard: Option<VehicleId>,
    ray: Ray,
    range: f32,
) -> Option<(TraceHit, Option<DamageTarget>)> {
    let fixed = space.cast_ray(ray, range).into_iter().chain(space.cast_at_water(ray));
    let fixed =
        fixed.map(|it| (it, it.piece.map(DamageTarget::Piece).or(it.prop.map(DamageTarget::Prop))));
    let vehicle = space.cast_at_vehicles(ray, range, VehicleShapeDetail::Solids, aboard);
    let world = fixed.chain(vehicle.map(|(id, it)| (it, Some(DamageTarget::Vehicle(id))))).map(
        |(it, target)| {
            let point = it.point;
            let normal = it.normal;
            let distance = it.distance;
            (TraceHit { point, normal, distance, struck: HitSurface::World(it.surface) }, target)
        },
    );
    let mut nearest = None;
    for (hit, target) in world {
        keep_nearer(&mut nearest, hit, target, range);
    }
    // Posing somebody costs far more than seeing that they stand behind the shooter, or past a hit.
    let is_passed = |feet: Vec3, nearest: &Option<(TraceHit, Option<DamageTarget>)>| {
        let furthest = nearest.map_or(range, |it| it.0.distance);
        !(-BodyPose::MAX_REACH..=furthest + BodyPose::MAX_REACH)
            .contains(&(feet - ray.origin).dot(ray.direction))
    };
    for (id, it) in actors {
        let is_skipped = it.breed().is_some() && is_passed(it.position, &nearest);
        if let Some(hit) = (!is_skipped).then(|| it.cast_ray(ray)).flatten()
            && is_attached(space, it.position, Stance::Stand, &hit)
        {
            keep_nearer(&mut nearest, hit, Some(DamageTarget::Actor(id)), range);
        }
    }
    for (id, it) in players {
        if let Some(hit) = (!is_passed(it.position, &nearest)).then(|| it.cast_ray(ray)).flatten()
            && is_attached(space, it.position, it.stance, &hit)
        {
            keep_nearer(&mut nearest, hit, Some(DamageTarget::Player(id)), range);
        }
    }
    nearest
}

/// Only the capsule is kept out of solids. A limb that pokes through one cannot be hit beyond it.
fn is_attached(space: &CollisionSpace, feet: Vec3, stance: Stance, hit: &TraceHit) -> bool {
    let height = (hit.point.y - feet.y).min(stance.capsule_height() - BODY_RADIUS);
    let spine = feet + Vec3::Y * height.max(BODY_RADIUS);
    !matches!(hit.struck, HitSurface::Body(_)) || !space.crosses_solid(spine, hit.point)
}

fn keep_nearer(
    nearest: &mut Option<(TraceHit, Option<DamageTarget>)>,
    hit: TraceHit,
    target: Option<DamageTarget>,
    range: f32,
) {
    if hit.distance <= range && nearest.is_none_or(|it| hit.distance < it.0.distance) {
        *nearest = Some((hit, target));
    }
}
