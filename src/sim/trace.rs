use super::building::PieceId;
use super::space::Grain;
use super::{Actor, ActorId, Figure, Hit, Ray, Space, Struck, VehicleId};
use crate::base::PlayerId;
use crate::content::map::PropId;

/// Something that can be hurt.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Target {
    Actor(ActorId),
    Player(PlayerId),
    Piece(PieceId),
    Prop(PropId),
    Vehicle(VehicleId),
}

/// What a bullet along `ray` hits first, and whose that is. `players` leaves out the shooter, who may sit `aboard` something.
pub fn trace(
    space: &Space,
    actors: impl Iterator<Item = (ActorId, Actor)>,
    players: impl Iterator<Item = (PlayerId, Figure)>,
    aboard: Option<VehicleId>,
    ray: Ray,
    range: f32,
) -> Option<(Hit, Option<Target>)> {
    let fixed = space.cast_ray(ray, range).into_iter().chain(space.cast_at_water(ray));
    let fixed = fixed.map(|it| (it, it.piece.map(Target::Piece).or(it.prop.map(Target::Prop))));
    let vehicle = space.cast_at_vehicles(ray, range, Grain::Solids, aboard);
    let world =
        fixed.chain(vehicle.map(|(id, it)| (it, Some(Target::Vehicle(id))))).map(|(it, target)| {
            let (point, normal, distance) = (it.point, it.normal, it.distance);
            (Hit { point, normal, distance, struck: Struck::World(it.surface) }, target)
        });
    let actors = actors.filter_map(|(id, it)| Some((it.hit_by(ray)?, Some(Target::Actor(id)))));
    let players = players.filter_map(|(id, it)| Some((it.hit_by(ray)?, Some(Target::Player(id)))));
    let hits = actors.chain(players).chain(world);
    hits.filter(|(hit, _)| hit.distance <= range)
        .min_by(|a, b| a.0.distance.total_cmp(&b.0.distance))
}
