use super::building::PieceId;
use super::{Actor, ActorId, Figure, Hit, Ray, Space, Struck};
use crate::base::PlayerId;
use crate::content::map::PropId;

/// Something that can be hurt.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Target {
    Actor(ActorId),
    Player(PlayerId),
    Piece(PieceId),
    Prop(PropId),
}

/// What a bullet along `ray` hits first, and whose that is. `players` leaves out the shooter.
pub fn trace(
    space: &Space,
    actors: impl Iterator<Item = (ActorId, Actor)>,
    players: impl Iterator<Item = (PlayerId, Figure)>,
    ray: Ray,
    range: f32,
) -> Option<(Hit, Option<Target>)> {
    let world =
        space.cast_ray(ray, range).into_iter().chain(space.cast_at_water(ray)).map(|contact| {
            let (point, normal, distance) = (contact.point, contact.normal, contact.distance);
            (
                Hit { point, normal, distance, struck: Struck::World(contact.surface) },
                contact.piece.map(Target::Piece).or(contact.prop.map(Target::Prop)),
            )
        });
    let actors = actors.filter_map(|(id, it)| Some((it.hit_by(ray)?, Some(Target::Actor(id)))));
    let players = players.filter_map(|(id, it)| Some((it.hit_by(ray)?, Some(Target::Player(id)))));
    let hits = actors.chain(players).chain(world);
    hits.filter(|(hit, _)| hit.distance <= range)
        .min_by(|a, b| a.0.distance.total_cmp(&b.0.distance))
}
