//! What a ray meets first among the world, vehicles, actors and players.

use glam::Vec3;
use smallvec::SmallVec;

use super::building::PieceId;
use super::space::{BODY_RADIUS, CoverHit, SolidContact};
use super::{
    Actor, ActorId, BodyPose, CollisionSpace, HitSurface, PlayerFigure, Ray, Stance, TraceHit,
    VehicleId,
};
use crate::base::PlayerId;
use crate::content::Content;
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

/// Finds what a bullet along `ray` hits first, and the target that it belongs to. That is `cover`, unless a body
/// is in front of it. `players` must leave out the shooter. `pose` is asked only for those near the ray.
pub fn trace(
    (space, content): (&CollisionSpace, &Content),
    cover: Option<CoverHit>,
    actors: impl Iterator<Item = (ActorId, Actor)>,
    players: impl Iterator<Item = (PlayerId, PlayerFigure)>,
    pose: impl Fn(PlayerId, &PlayerFigure) -> BodyPose,
    ray: Ray,
    range: f32,
) -> Option<(TraceHit, Option<DamageTarget>)> {
    let mut nearest = cover.map(|CoverHit { contact, vehicle, .. }| {
        // A rewound piece may have gone since.
        let piece = contact.piece.filter(|id| space.pieces().get(*id).is_some());
        let solid = piece.map(DamageTarget::Piece).or(contact.prop.map(DamageTarget::Prop));
        (world_hit(contact), vehicle.map(DamageTarget::Vehicle).or(solid))
    });
    // Posing somebody costs far more than seeing that they stand behind the shooter, or past a hit.
    let is_passed = |feet: Vec3, nearest: &Option<(TraceHit, Option<DamageTarget>)>| {
        let furthest = nearest.map_or(range, |(hit, _)| hit.distance);
        !(-BodyPose::MAX_REACH..=furthest + BodyPose::MAX_REACH)
            .contains(&(feet - ray.origin).dot(ray.direction))
    };
    // The nearest come first, so that a hit on the front of a crowd spares posing the rest.
    let along_ray = |actor: &Actor| (actor.position - ray.origin).dot(ray.direction);
    let mut actors: SmallVec<[(ActorId, Actor); 32]> = actors
        .filter(|(_, actor)| !actor.is_plain_zombie() || BodyPose::may_be_hit(actor.position, ray))
        .collect();
    actors.sort_unstable_by(|a, b| along_ray(&a.1).total_cmp(&along_ray(&b.1)));
    for (id, actor) in actors {
        let is_skipped = actor.is_plain_zombie() && is_passed(actor.position, &nearest);
        if !is_skipped
            && let Some(hit) = actor.cast_ray(ray, space, content)
            && is_attached(space, actor.position, Stance::Stand, &hit)
        {
            keep_nearer(&mut nearest, hit, Some(DamageTarget::Actor(id)), range);
        }
    }
    for (id, figure) in players {
        // Bullets pass through the dead.
        if figure.fallen == 0.0
            && !is_passed(figure.position, &nearest)
            && BodyPose::may_be_hit(figure.position, ray)
            && let Some(hit) = pose(id, &figure).skeleton().cast_ray(figure.transform(), ray)
            && is_attached(space, figure.position, figure.stance, &hit)
        {
            keep_nearer(&mut nearest, hit, Some(DamageTarget::Player(id)), range);
        }
    }
    nearest
}

fn world_hit(contact: SolidContact) -> TraceHit {
    let SolidContact { point, normal, distance, surface, .. } = contact;
    TraceHit { point, normal, distance, struck: HitSurface::World(surface) }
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
    if hit.distance <= range && nearest.is_none_or(|(best, _)| hit.distance < best.distance) {
        *nearest = Some((hit, target));
    }
}
